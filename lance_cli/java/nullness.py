"""What single expressions and statements prove about null."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from lance_cli.java import syntax
from lance_cli.java.declarations import Variable
from lance_cli.java.syntax import child, field_text, text

_NEVER_NULL = frozenset(
    {"object_creation_expression", "array_creation_expression", "array_initializer", "string_literal", "this",
     "binary_expression", "class_literal"}
)  # fmt: skip
_FACTORY = re.compile(
    r"(?:List|Set|Map|Path|Optional|Immutable\w+|EnumSet|Duration)\.(?:of\w*|copyOf|noneOf|allOf)|Paths\.get"
    r"|Arrays\.(?:asList|copyOf)|(?:Lists|Sets|Maps|ConcurrentHashMap)\.new\w+|URI\.create|Class\.forName"
    r"|Collections\.(?:empty|singleton|unmodifiable|synchronized)\w*|Files?\.createTemp\w+"
    r"|Thread\.currentThread|String\.(?:format|join)"
    r"|(?:Objects\.)?requireNonNull|(?:Preconditions\.)?checkNotNull"
)
_CHECKS = frozenset({"requireNonNull", "checkNotNull"})
_ASSERTIONS = re.compile(r"(?:Assert|Validate)\.(?:notNull|notEmpty|notBlank|hasText|hasLength)")
_TRUE_IF_PRESENT = frozenset({"nonNull", "isNotEmpty", "isNotBlank", "hasText", "hasLength"})
_TRUE_IF_NULL = frozenset({"isNull", "isEmpty", "isBlank", "isNullOrEmpty"})
_UTILITIES = frozenset(
    {"Objects", "Strings", "StringUtils", "CollectionUtils", "MapUtils", "ArrayUtils", "TextUtils"}
)
_NON_NULL = frozenset({"@NonNull", "@Nonnull", "@NotNull", "@lombok.NonNull"})
_CATCHES_NULL_POINTER = re.compile(r"\b(?:Throwable|(?:Runtime|NullPointer)?Exception)\b")

_TAKE_EFFECT = frozenset(
    {"method_invocation", "array_access", "assignment_expression", "object_creation_expression"}
)
_PASS_THROUGH = {
    *("expression_statement", "return_statement", "throw_statement", "local_variable_declaration"),
    *("variable_declarator", "argument_list", "parenthesized_expression", "unary_expression"),
}
_INERT = re.compile(r"\w*(?:identifier|literal|_type|comment)|modifiers|this|true|false|type_arguments")


def is_annotated_non_null(variable: Variable) -> bool:
    return variable.kind == "parameter" and not _NON_NULL.isdisjoint(variable.modifiers)


def starts_non_null(variable: Variable) -> bool:
    if variable.kind == "element":
        return variable.initial is not None and field_text(variable.initial, "name") == "entrySet"
    return variable.kind in ("catch", "pattern")


def _callee(call: Node) -> str:
    """`Type.method` or `method`; empty for a call on anything but a simple name."""
    target, name = call.child_by_field_name("object"), field_text(call, "name")
    if target is None:
        return name
    return f"{text(target)}.{name}" if target.type == "identifier" else ""


def is_never_null(value: Node) -> bool:
    if value.type == "method_invocation":
        return bool(_FACTORY.fullmatch(_callee(value)))
    return value.type in _NEVER_NULL


def is_fixed_collection(value: Node) -> bool:
    return value.type == "method_invocation" and bool(re.fullmatch(r"\w+\.of|Arrays\.asList", _callee(value)))


def checked_by(call: Node) -> Node | None:
    """The argument of a call that throws if that argument is null."""
    name = field_text(call, "name")
    if name in _CHECKS or (name.startswith(("not", "has")) and _ASSERTIONS.fullmatch(_callee(call))):
        return next(iter(syntax.arguments(call)), None)
    return None


def implied_by(condition: Node) -> tuple[str, bool]:
    """A variable that a test such as `Objects.nonNull(x)` shows to be present, and for which outcome."""
    if condition.type == "method_invocation":
        utility, _, name = _callee(condition).partition(".")
        is_test = utility in _UTILITIES and (name in _TRUE_IF_PRESENT or name in _TRUE_IF_NULL)
        if is_test and len(given := syntax.arguments(condition)) == 1:
            return syntax.variable_name(given[0]), name in _TRUE_IF_PRESENT
    return "", False


def dereferenced_first(statement: Node) -> str:
    """The variable that a statement dereferences before it does anything else, if any."""
    pending = [(statement, False)]
    while pending:
        node, is_due = pending.pop()
        kind = node.type
        if is_due:
            target = node.child_by_field_name("object") or node.child_by_field_name("array")
            return syntax.variable_name(target) if target else ""
        if kind == "assignment_expression" and not syntax.variable_name(child(node, "left")):
            break  # `a[i] = f()` calls `f` before it looks at `a`
        if kind in _TAKE_EFFECT:
            pending += [(node, True), *((part, False) for part in reversed(node.named_children))]
        elif kind in _PASS_THROUGH:
            pending += [(part, False) for part in reversed(node.named_children)]
        elif kind in ("if_statement", "while_statement", "switch_expression", "ternary_expression"):
            pending = [(child(node, "condition"), False)]
        elif kind in ("binary_expression", "instanceof_expression"):
            pending = [(child(node, "left"), False)]
        elif kind in ("cast_expression", "enhanced_for_statement"):
            if kind == "enhanced_for_statement" and (name := syntax.variable_name(child(node, "value"))):
                return name
            pending = [(child(node, "value"), False)]
        elif not _INERT.fullmatch(kind) and not syntax.variable_name(node):
            break
    return ""


def dereferenced_before(caught: Sequence[Variable], tried: Node) -> str:
    """A variable that a catch block never sees as null, because another exception would have come first."""
    first = next(iter(syntax.parts(tried)), None)
    if first is None or not caught or _CATCHES_NULL_POINTER.search(caught[0].type):
        return ""
    return dereferenced_first(first)
