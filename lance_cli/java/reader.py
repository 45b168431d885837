"""Reads existing log calls into neutral statements."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from tree_sitter import Node

from lance_cli.java import frameworks, syntax
from lance_cli.java.frameworks import LEVEL_OF, Framework, Placeholders
from lance_cli.java.syntax import arguments, field_text, parts, text, unwrap
from lance_cli.patterns import regex
from lance_cli.statement import Statement

FindFramework = Callable[[str], Framework | None]

_LEVEL_CALL = regex(
    r"(trace|debug|info|warn|error|fatal)[fv]?|warning|severe|fine[r]?|finest|config|[vdiwe]|wtf"
)
_GUARD = regex(
    r"\(\s*([\w.()]+?)\s*\.(?:is\w*(?:Enabled|Loggable)\w*\([\w., ]*\)|at\w+\(\)\.isEnabled\(\))\s*\)"
)
_HOLES: dict[Placeholders, re.Pattern[str]] = {
    "braces": regex(r"(?:(?<!\\)|(?<=\\\\))\{\}"),
    "indexed": regex(r"\{(\d+)(?:,[^{}]*)?\}"),
    "printf": regex(r"%%|%n|%(?:(\d+)\$)?[-#+0,(]*\d*(?:\.\d+)?[bcdefgosxSX]"),
}
_THROWABLE_PARAMETER = regex(r"(\w*(?:Exception|Throwable|Error))\s+([\w$]+)")
_ESCAPE = regex(r"\\(u+[0-9a-fA-F]{4}|[0-3]?[0-7]{1,2}|.)", re.S)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "s": " ", "\n": ""}


@dataclass(frozen=True, slots=True)
class LogCall:
    node: Node  # the whole statement
    receiver: str
    framework: Framework
    statement: Statement
    method: str  # the name called; `atInfo` and the like for a fluent chain
    placeholders: Placeholders  # how the call itself, not a nested format(), takes values
    is_plain: bool  # its first argument is the message
    guard: Node | None = None


def guard_receiver(condition: Node) -> str | None:
    """`log` for the condition `(log.isDebugEnabled())`."""
    found = _GUARD.fullmatch(text(condition)) if condition.end_byte - condition.start_byte < 120 else None
    return found[1] if found else None


def read_call(node: Node, framework_of: FindFramework, guard: Node | None = None) -> LogCall | None:
    """The log call that an expression statement is, if it is one."""
    call = node.named_child(0)
    if call is None or call.type != "method_invocation":
        return None
    name = field_text(call, "name")
    target = call.child_by_field_name("object")
    if target is None or not (name in ("log", "logp", "logf", "logv") or _LEVEL_CALL.fullmatch(name)):
        return None
    given = arguments(call)
    target, chain = _fluent_chain(target)
    receiver = compact(target) if target.end_byte - target.start_byte < 100 else ""
    qualifier = "this." if text(target).startswith("this.") else ""
    framework = framework_of(qualifier + receiver) if receiver else None
    if framework is None:
        return None
    count = len(given)
    throwable = None
    if starts := [step for step in chain if step.startswith("at")]:
        name = starts[0]
        level = _level(chain[name][0]) if chain[name] else LEVEL_OF.get(name[2:].lower())
        causes = chain.get("setCause") or chain.get("withCause") or chain.get("withThrowable")
        throwable = compact(causes[0]) if causes else None
        given = (given[:1] or chain.get("setMessage", [])) + chain.get("addArgument", []) + given[1:]
    elif name.startswith("log"):
        level = _level(given[0]) if given else None
        given = given[3 if name == "logp" else 1 :]
    else:
        level = LEVEL_OF.get(name) or LEVEL_OF[name[:-1]]
        given = given[1:] if framework is frameworks.ANDROID else given
    if level is None or not given:
        return None
    if (
        len(given) > 1
        and not _has_text(given[0])
        and (_has_text(given[1]) or (thrown_type(given[0]) and not thrown_type(given[1])))
    ):
        first = compact(given.pop(0))  # a throwable in front, or a marker
        is_thrown = first[0].islower() and not re.search("(?i)marker|^log(ger)?$", first)
        throwable = throwable or (first if is_thrown else None)
    texts, values = _pieces(given[0])
    styles = _styles(framework, name)
    if throwable is None and len(given) == 2 and "braces" not in styles and thrown_type(given[1]):
        styles = ()  # the overload for a throwable takes no pattern
    rest = [compact(part) for part in _spread(given[1:])]
    style, texts, values, rest = _fill(texts, values, rest, styles)
    if rest and throwable is None:
        throwable = rest[-1]
    statement = Statement(level, tuple(texts), tuple(values), throwable)
    return LogCall(node, receiver, framework, statement, name, style, len(given) == count, guard)


def _styles(framework: Framework, method: str) -> tuple[Placeholders, ...]:
    """The kinds of placeholder that a call may hold, the likeliest first."""
    if framework.is_wrapper:
        return tuple(_HOLES)
    if framework is frameworks.JBOSS and method.endswith("v"):
        return ("indexed",)
    return () if framework.placeholders == "none" else (framework.placeholders,)


def thrown_type(argument: Node) -> str | None:
    """The type of an argument that a clause around it catches, or that is a throwable parameter."""
    name, node = text(argument), argument.parent
    while node and argument.type == "identifier":
        caught = syntax.part_of_type(node, "catch_formal_parameter") if node.type == "catch_clause" else None
        if caught and field_text(caught, "name") == name:
            return text(syntax.part_of_type(caught, "catch_type"))
        for type_name, parameter in _THROWABLE_PARAMETER.findall(field_text(node, "parameters")):
            if parameter == name:
                return str(type_name)
        node = node.parent
    return None


def compact(expression: Node) -> str:
    """An expression as a value: no layout, no `this.`, and a supplier as what it supplies."""
    expression = unwrap(expression)
    if expression.type == "lambda_expression" and field_text(expression, "parameters") == "()":
        expression = syntax.child(expression, "body")
    if expression.type == "cast_expression" and field_text(expression, "type").endswith("Object"):
        expression = syntax.child(expression, "value")
    written = text(expression)
    if expression.type == "method_reference":
        written = written.replace("::", ".") + "()"
    written = " ".join(syntax.without_comments(written).split())
    return re.sub(r" ?\. ?", ".", written).removeprefix("this.")


def _level(argument: Node) -> str | None:
    return LEVEL_OF.get(text(argument).rpartition(".")[2].lower())


def _fluent_chain(target: Node) -> tuple[Node, dict[str, list[Node]]]:
    """`log.atInfo().setCause(e)` as `log` and the arguments of each step."""
    steps: dict[str, list[Node]] = {}
    current = target
    while current.type == "method_invocation" and (inner := current.child_by_field_name("object")):
        name = field_text(current, "name")
        steps[name] = arguments(current) + steps.get(name, [])
        if name == "tag" or (name.startswith("at") and name[2:].lower() in (*LEVEL_OF, "", "level")):
            return inner, {name: steps[name]} | {step: steps[step] for step in steps if step[:2] != "at"}
        current = inner
    return target, {}


def _spread(given: list[Node]) -> list[Node]:
    if (
        given
        and given[0].type == "array_creation_expression"
        and (listed := given[0].child_by_field_name("value"))
    ):
        return parts(listed) + given[1:]
    return given


def _has_text(expression: Node) -> bool:
    return any(_pieces(expression)[0])


def _pieces(expression: Node) -> tuple[list[str], list[str]]:
    """The texts and the values between them of a concatenation, a supplier or a format() call."""
    expression = unwrap(expression)
    if expression.type == "lambda_expression":
        return _pieces(syntax.child(expression, "body"))
    if expression.type in ("string_literal", "character_literal"):
        return [literal_text(expression)], []
    if expression.type == "method_invocation" and field_text(expression, "name") in ("format", "formatted"):
        given = arguments(expression)
        if field_text(expression, "name") == "formatted" and (
            pattern := expression.child_by_field_name("object")
        ):
            given = [pattern, *given]
        given = given[1:] if given and text(given[0]).startswith("Locale.") else given
        if given and any((pieces := _pieces(given[0]))[0]):
            return _fill(*pieces, [compact(part) for part in _spread(given[1:])], ("printf",))[1:3]
    is_call = expression.type == "method_invocation"
    if is_call and field_text(expression, "name") == "valueOf" and len(arguments(expression)) == 1:
        owner = field_text(expression, "object").removeprefix("java.lang.")
        expression = arguments(expression)[0] if owner == "String" else expression
    terms = syntax.operands(expression, "+")
    if len(terms) > 1 and b'"' in (expression.text or b""):
        texts, values = [""], []
        for term in terms:
            more_texts, more_values = _pieces(term)
            texts[-1] += more_texts[0]
            texts += more_texts[1:]
            values += more_values
        return texts, values
    return ["", ""], [compact(expression)]


def _fill(
    texts: list[str], values: list[str], given: list[str], styles: tuple[Placeholders, ...]
) -> tuple[Placeholders, list[str], list[str], list[str]]:
    """Puts format arguments in their holes. Returns the style found and the arguments left over."""
    style = next((style for style in styles if given and any(map(_HOLES[style].search, texts))), None)
    if style is None:
        return "none", texts, values, given
    new_texts, new_values, used = [], [], 0
    for index, piece in enumerate(texts):
        if style == "indexed":
            piece = re.sub("'(')?", r"\1", piece)
        pending, start = "", 0
        for hole in _HOLES[style].finditer(piece):
            pending += piece[start : hole.start()]
            start = hole.end()
            position = int(hole[1]) - (style == "printf") if hole.lastindex else used
            if hole[0] in ("%%", "%n") or not 0 <= position < len(given):
                pending += {"%%": "%", "%n": "\n"}.get(hole[0], hole[0])
                continue
            new_texts.append(pending.removesuffix("\\") if style == "braces" else pending)
            new_values.append(given[position])
            pending, used = "", max(used, position + 1)
        new_texts.append(pending + piece[start:])
        new_values += values[index : index + 1]
    if style == "braces":
        new_texts = [piece.replace("\\{}", "{}") for piece in new_texts]
    return style, new_texts, new_values, given[used:]


def literal_text(literal: Node) -> str:
    written = text(literal)
    inner = " ".join(written[3:-3].split()) if written.startswith('"""') else written[1:-1]
    return _ESCAPE.sub(_unescape, inner).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unescape(escape: re.Match[str]) -> str:
    code = escape[1]
    if len(code) > 4:
        return chr(int(code[-4:], 16))
    return chr(int(code, 8)) if code[0] in "01234567" else _ESCAPED.get(code, code)
