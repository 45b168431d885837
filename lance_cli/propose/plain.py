"""Plain messages that only restate the code, for when no better one can be trusted."""

import re
from collections.abc import Iterator, Sequence

from lance_cli.java import syntax
from lance_cli.propose.conditions import finding
from lance_cli.propose.shortlist import inputs, unfilled, values_in
from lance_cli.propose.situation import Situation, calls_in, caught_types
from lance_cli.propose.verbs import TIDYING, VERBS, ing_form
from lance_cli.statement import Statement
from lance_cli.words import words

_SHOWN_VALUES = 2
# Any other string could hold anything, a secret too.
_IDENTIFYING = re.compile(
    r"(?:^|(?<!session) )(?:id|uuid|name|path|file|dir|directory|folder|url|uri|host|port|type|state"
    r"|status|index|topic|table|queue|version|partition|offset|count|attempt|timeout)$"
)
_PROSE = re.compile(
    r'[(,=] ?"([A-Z][^"\\]* [^"\\]* [^"\\]*)"(?: \+ ([\w.]+(?:\(\))?))?(?: ?\+ "[.\'!]+")?[,);]'
)
_EXPLAINS = re.compile(r"(?i)^throw |(?:message|msg|error|fail|reason|warn|reject)\w* ?(?:=|\([^()]*)$")
_STILL_RUNS = re.compile(r"\(!(?:this\.)?([A-Za-z]{3,})\.awaitTermination\([^&|]*\)\)")
_CLEANUP = re.compile(rf"(?:this\.)?[a-z]\w*\.({'|'.join(TIDYING)})\(\);")
_CONTROL = re.compile(r"(?:if|for|while|do|try|switch|throw)\b")
_LIFECYCLE = frozenset(
    {
        "start",
        "stop",
        "close",
        "init",
        "initialize",
        "shutdown",
        "destroy",
        "configure",
        "kill",
    }
)
_MANAGING = frozenset({"create", "update", "delete", "remove", "save", "load", "deploy", "register"})
_MANAGER = re.compile(r"(\w+?)(?:Manager|Service|Controller|Dao|DAO|Repository)(?:Impl)?")
_SLIGHT = frozenset({"get", "set", "add", "put", "append", "mark", "format", "map", "print", "log", "count"})
_NO_THINGS = frozenset(
    {"id", "uuid", "true", "false", "null", "this", "super", "timeout", "ms", "millis", "time"}
)
_TROUBLE = re.compile(
    r"(?:invalid|missing|unrecognized|unsupported|unknown|malformed|no such|duplicate|expired) .+"
    r"|.+ (?:not found|already exists|failed|expired|denied|not supported|not allowed|unavailable)"
)
_BY_EXCEPTION = {
    "MalformedURLException": "Malformed URL",
    "URISyntaxException": "Malformed URI",
    "NumberFormatException": "Could not parse number",
    "NoSuchMethodException": "Method not found",
    "NoSuchFieldException": "Field not found",
    "EOFException": "Reached the end of the input",
}
_ABOUT_INPUT = (
    *_BY_EXCEPTION.values(),
    "Class not",
    "Unknown host",
    "Unsupported encoding",
    *(f"Failed to parse {number}" for number in ("int", "long", "double")),
)


def _phrase(name: str) -> list[str]:
    """A name as an action, or nothing: "load client" for `doLoadClientById0`."""
    action = (
        list(words(re.sub(r"(?<=[a-z])([A-Z]\w*?)By[A-Z].*|\d$", r"\1", name))) if name[:1].islower() else []
    )
    action = action[action[:1] == ["do"] :]
    action = action[: -1 if action[-1:] in (["internal"], ["impl"], ["quietly"], ["to"], ["from"]) else None]
    is_english = action[1:] != ["all"] and not any(word.isdigit() or word in ("by", "or") for word in action)
    return action if action and action[0] in VERBS and is_english else []


def _action(head: str) -> list[str]:
    """What a statement does, and to what: "close writer" for `writer.close()`."""
    calls = calls_in(head)
    action = _phrase(calls[0]) if calls and not _CONTROL.match(head) else []
    is_chain = bool(re.search(r"\) ?\.\w+\(", head))
    if not action or is_chain or (action[0] == "get" and (len(calls) > 1 or len(action) == 1)):
        return []
    if len(action) > 1:
        return (
            []
            if action[0] == "get" and action[1:] in (["string"], ["int"], ["long"], ["boolean"])
            else action
        )
    # `Files.delete(file)` acts on its argument, `writer.close()` on its receiver.
    found = re.search(rf"\b([a-z]\w\w+)\.{calls[0]}\(\)|\b{calls[0]}\((?:this\.)?([a-z]\w\w+)[,)]", head)
    thing = words(found[1] or found[2]) if found else ()
    is_a_thing = 0 < len(thing) <= 3 and action[0] not in thing and thing[-1] not in _NO_THINGS
    return [*action, *thing] if is_a_thing else []


def _doing(action: list[str]) -> str:
    return " ".join([ing_form(action[0]), *action[1:]])


def _trouble(exception: str) -> str | None:
    """What its name says, if that reads as a sentence: "Invalid token"."""
    if known := next((said for name, said in _BY_EXCEPTION.items() if exception.endswith(name)), None):
        return known
    said = " ".join(words(exception.removesuffix("Exception")))
    return _capitalised(said) if _TROUBLE.fullmatch(said) else None


def _failure(around: Situation) -> str | None:
    if around.is_interrupted:
        is_waiting = re.search(r"\b(?:sleep|wait|await\w*|join|take|poll|get)\(", " ".join(around.lead_in))
        return f"Interrupted {'while waiting ' * bool(is_waiting)}in {around.method_name}"
    own, caught = _own_action(around), caught_types(around.header)
    if len(caught) == 1 and (trouble := _trouble(caught[0])):
        return f"{trouble} while {_doing(own)}" if len(own) > 1 else f"{trouble} in {around.method_name}"
    tried = _action(around.lead_in[0]) if len(around.lead_in) == 1 else []
    if not tried and (cleanup := _CLEANUP.fullmatch(" ".join(around.lead_in))):
        return f"Failed to {cleanup[1]} a resource in {around.method_name}"
    if attempt := tried or (own if around.is_whole_method and len(own) > 1 else []):
        return f"Failed to {' '.join(attempt).replace('init ', 'initialize ')}"
    return f"Exception while {_doing(own)}" if len(own) > 1 else None


def _own_action(around: Situation) -> list[str]:
    if around.is_deferred:
        return []
    own = ["create"] if around.method_name == around.class_name else _phrase(around.method_name)
    is_of_its_class = around.method_name == around.class_name or (len(own) == 1 and own[0] in _LIFECYCLE)
    if len(own) == 1 and own[0] in _MANAGING and (managed := _MANAGER.fullmatch(around.class_name)):
        return [*own, *words(managed[1])[-2:]]
    return [*own, around.class_name] if is_of_its_class else own


def _progress(around: Situation) -> str | None:
    """What is about to be done, or has just been done."""
    own = _own_action(around)
    if around.kind == "method" and around.is_at_start and around.after and len(own) > 1:
        return _capitalised(_doing(own))
    for heads, wording in ((around.after[:1], "{}"), (around.before[-1:], "Finished {}")):
        if heads and (action := _action(heads[0])) and action[0] not in _SLIGHT:
            return _capitalised(wording.format(_doing(action)))
    gives_up = around.after[:1] in (("return false;",), ("return null;",))
    follows_a_choice = any(head.startswith(("if", "switch", "try")) for head in around.before[-1:])
    returns = around.is_at_end or re.fullmatch(r"return \w*;", around.after[0])
    is_last = returns and not gives_up and not follows_a_choice
    return f"Finished {_doing(own)}" if around.kind == "method" and is_last and len(own) > 1 else None


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]


def _telling_lead(around: Situation) -> str | None:
    if around.kind == "catch":
        return _failure(around)
    if around.is_unhandled_case:
        return f"Unhandled case in {around.method_name}"
    if (found := finding(around)) is None:
        return _progress(around)
    (sentence, is_news), own = found, _own_action(around)
    where = f"while {_doing(own)}" if len(own) > 1 else f"in {around.method_name}"
    return (None if is_news else _progress(around)) or _capitalised(f"{sentence} {where}")


def _dull_lead(around: Situation) -> str:
    name = around.method_name
    if around.kind == "catch":
        return f"Exception in {around.class_name}.{name}"
    if around.kind == "method" and (around.is_at_start or around.is_at_end):
        return f"{'Entering' if around.is_at_start else 'Leaving'} {name}"
    is_short = len(around.header) < 60 and not re.search(r"[\"']|\d{3}", around.header)
    if around.kind in ("then", "else") and around.is_at_start and is_short:
        test = around.header[1:-1].strip()
        if around.kind == "then" and re.fullmatch(r"return(?: \w+)?;", " ".join(around.after)):
            return f"Returning from {name} since {test}"
        return f"Condition ({test}) is {'true' if around.kind == 'then' else 'false'} in {name}"
    is_on_its_way = around.kind in ("method", "try", "loop") and len(own := _own_action(around)) > 1
    return _capitalised(_doing(own)) if is_on_its_way else f"In {around.class_name}.{name}"


def idiom(around: Situation, level: str) -> Statement | None:
    """What a well-known test means."""
    waited = around.kind == "then" and around.is_at_start and _STILL_RUNS.fullmatch(around.header)
    return (
        Statement(level, (f"Timed out waiting for {' '.join(words(waited[1]))} to terminate",))
        if waited
        else None
    )


def own_explanation(around: Situation, level: str) -> Statement | None:
    """The sentence that a branch is about to throw or hand on."""
    found = (
        _PROSE.search(around.after[0]) if around.after and around.kind in ("catch", "then", "else") else None
    )
    if found is None or not _EXPLAINS.search(around.after[0][: found.start() + 1]):
        return None
    value = found[2] and found[2].removeprefix("this.")
    return Statement(level, (found[1], ""), (value,)) if value else Statement(level, (found[1].rstrip(": "),))


def _with_values(lead: str, around: Situation, level: str, simple_values: Sequence[str]) -> Statement:
    # Neither a variable that is tested for null nor one that a failed call was to fill tells anything.
    idle = syntax.IDENTIFIER.findall(around.header) if "null" in around.header else []
    idle += unfilled(around.lead_in) if around.kind == "catch" else []
    is_about_input = lead.startswith(_ABOUT_INPUT)
    given = inputs(around.lead_in) if is_about_input else []
    if around.kind == "catch":  # a local that the failed code never read is beside the point
        used = (*values_in(around.lead_in), *given, *around.parameters)
        simple_values = [value for value in simple_values if value in used]
    telling = (
        value
        for value in simple_values
        if value not in idle
        and not value.isupper()
        and (value in given or _IDENTIFYING.search(" ".join(words(value))))
    )
    values = tuple(telling)[:_SHOWN_VALUES]
    if (
        len(values) == 1
        and not is_about_input
        and not lead.endswith(around.method_name)
        and words(lead)[-1] in (*words(values[0])[:1], *words(values[0])[-1:])
    ):
        return Statement(level, (f"{lead} ", ""), values)
    labels = [f"{', ' if index else lead + ': '}{value}=" for index, value in enumerate(values)]
    return Statement(level, (*labels, "") if values else (lead,), values)


def telling_statement(around: Situation, level: str, simple_values: Sequence[str]) -> Statement | None:
    """One that names what failed, what the branch has found, or what is being done."""
    return _with_values(lead, around, level, simple_values) if (lead := _telling_lead(around)) else None


def plain_statements(around: Situation, level: str, simple_values: Sequence[str]) -> Iterator[Statement]:
    """From the most telling to one that is fit to print anywhere."""
    for lead in filter(None, (_telling_lead(around), _dull_lead(around))):
        yield _with_values(lead, around, level, simple_values)
        yield Statement(level, (lead,))
    yield Statement(level, ("Caught an exception" if around.kind == "catch" else "Reached this point",))
