"""What single expressions and statements prove about null."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from lance_cli.java import syntax, upcoming
from lance_cli.java.declarations import Variable
from lance_cli.java.syntax import field_text, text
from lance_cli.patterns import regex

_NEVER_NULL = frozenset(
    {"object_creation_expression", "array_creation_expression", "array_initializer", "string_literal", "this",
     "binary_expression", "class_literal"}
)  # fmt: skip
_FACTORY = regex(
    r"(?:List|Set|Map|Path|Optional|Immutable\w+|EnumSet|Duration)\.(?:of\w*|copyOf|noneOf|allOf)|Paths\.get"
    r"|Arrays\.(?:asList|copyOf)|(?:Lists|Sets|Maps|ConcurrentHashMap)\.new\w+|URI\.create|Class\.forName"
    r"|Collections\.(?:empty|singleton|unmodifiable|synchronized)\w*|Files?\.createTemp\w+"
    r"|Instant\.now|UUID\.(?:randomUUID|fromString)|Thread\.currentThread|String\.(?:format|join)"
    r"|(?:Objects\.)?requireNonNull|(?:Preconditions\.)?checkNotNull"
)
_COLLECTOR = regex(r"Collectors\.(?:to\w+|joining|groupingBy)")
_CHECKS = frozenset({"requireNonNull", "checkNotNull"})
_ASSERTIONS = regex(r"(?:Assert|Validate)\.(?:notNull|notEmpty|notBlank|hasText|hasLength)")
_TRUE_IF_PRESENT = frozenset({"nonNull", "isNotEmpty", "isNotBlank", "hasText", "hasLength"})
_TRUE_IF_NULL = frozenset({"isNull", "isEmpty", "isBlank", "isNullOrEmpty"})
_UTILITIES = frozenset(
    {"Objects", "Strings", "StringUtils", "CollectionUtils", "MapUtils", "ArrayUtils", "TextUtils"}
)
NON_NULL = frozenset({"@NonNull", "@Nonnull", "@NotNull", "@lombok.NonNull"})


def is_annotated_non_null(variable: Variable) -> bool:
    return variable.kind == "parameter" and not NON_NULL.isdisjoint(variable.modifiers)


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
        return bool(_FACTORY.fullmatch(_callee(value))) or _ends_in_value(value)
    return value.type in _NEVER_NULL


def _ends_in_value(call: Node) -> bool:
    """The last call of a chain on a stream, an Optional or a StringBuilder."""
    name = field_text(call, "name")
    if name == "collect":
        return any(_COLLECTOR.fullmatch(_callee(given)) for given in syntax.arguments(call))
    if name != "append":
        return name in ("orElseThrow", "getClass") and call.child_by_field_name("object") is not None
    start = call
    while field_text(start, "name") == "append" and (inner := start.child_by_field_name("object")):
        start = inner
    return start.type == "object_creation_expression" and field_text(start, "type") == "StringBuilder"


def is_fixed_collection(value: Node) -> bool:
    return value.type == "method_invocation" and bool(re.fullmatch(r"\w+\.of|Arrays\.asList", _callee(value)))


def checked_by(call: Node) -> Node | None:
    """The argument of a call that throws if that argument is null."""
    name = field_text(call, "name")
    if name in _CHECKS or (name.startswith(("not", "has")) and _ASSERTIONS.fullmatch(_callee(call))):
        return next(iter(syntax.arguments(call)), None)
    return None


def content_of(optional: str) -> str:
    """The fact that stands for an Optional's holding a value."""
    return f"{optional}.get()"


def implied_by(condition: Node) -> tuple[str, bool]:
    """A variable that a test such as `Objects.nonNull(x)` shows to be present, and for which outcome."""
    target = condition.child_by_field_name("object") if condition.type == "method_invocation" else None
    if target is None or target.type not in ("identifier", "string_literal"):
        return "", False
    name, given = field_text(condition, "name"), syntax.arguments(condition)
    if name in ("isPresent", "isEmpty") and not given:
        return content_of(text(target)), name == "isPresent"
    tested = syntax.variable_name(given[0]) if len(given) == 1 else ""
    if target.type == "string_literal":
        return tested if name in ("equals", "equalsIgnoreCase") else "", True
    is_test = text(target) in _UTILITIES and (name in _TRUE_IF_PRESENT or name in _TRUE_IF_NULL)
    return tested if is_test else "", name in _TRUE_IF_PRESENT


def dereferenced_before(caught: Sequence[Variable], tried: Node) -> set[str]:
    """What a catch block never sees as null, because another exception would have come first."""
    if not caught or upcoming.catches_null_pointer(caught[0].type):
        return set()
    return upcoming.dereferenced_first(syntax.parts(tried)[:1], is_harmless=lambda _: False)
