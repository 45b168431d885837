"""The types that are certain without being written. `types` guesses at many more, but only to refuse them."""

import re
from dataclasses import replace

from tree_sitter import Node

from lance_cli.java import references, syntax, types
from lance_cli.java.declarations import TypeDeclaration, Variable
from lance_cli.java.memo import per_unit
from lance_cli.java.syntax import child, field_text, text
from lance_cli.java.types import Type
from lance_cli.patterns import regex

_MAX_DEPTH = 8
_OPTIONAL, _STREAM = "java.util.Optional", "java.util.stream.Stream"
_COLLECTION = r"java\.util\.(?:Collection|Queue|Deque|(?:Array|Linked)?List|(?:Hash|Tree|Sorted)?Set)"
_MAP = r"java\.util\.(?:concurrent\.Concurrent)?(?:Hash|LinkedHash|Tree|Sorted)?Map"
_GIVEN_ELEMENT = regex(
    r"forEach|filter|map|flatMap|peek|removeIf|(?:any|all|none)Match|ifPresent(?:OrElse)?|mapTo\w+"
)


@per_unit
def certain_type(variable: Variable, depth: int) -> Type | None:
    if variable.type:
        return types.type_of(variable)
    if variable.kind == "parameter":
        return _lambda_parameter(variable, depth)
    is_plain = variable.initial is not None and variable.kind in ("local", "element")
    found = (
        _expression(variable.initial, variable.owner, depth + 1) if variable.initial and is_plain else None
    )
    return _element(found) if found and variable.kind == "element" else found


def is_handed_present_value(parameter: Variable) -> bool:
    """An Optional hands its lambdas nothing but its value."""
    source = _source_of(parameter, 0)
    return source is not None and _is_library_type(source[0], _OPTIONAL)


def receiver_declaration(call: Node, owner: TypeDeclaration, depth: int = 0) -> TypeDeclaration | None:
    """The project's type in which a call's method is looked up."""
    target = call.child_by_field_name("object")
    if target is None or target.type == "this":
        return owner
    if target.type == "identifier" and references.variable_of(target, owner.unit) is None:
        return Type(text(target), owner, target).declaration
    receiver = _expression(target, owner, depth + 1)
    return receiver.declaration if receiver else None


def callees(call: Node, holder: TypeDeclaration) -> list[tuple[Node, TypeDeclaration]]:
    """The methods that a call may mean. None where a library supertype could hold an overload."""
    if holder.lineage.foreign and syntax.arguments(call):
        return []
    return [
        (method, ancestor)
        for method, ancestor in references.methods_named(field_text(call, "name"), holder)
        if method.type == "method_declaration"
        and references.fits(call, method)
        and (ancestor is holder or "private" not in syntax.modifiers(method))
    ]


def _is_library_type(kind: Type, pattern: str) -> bool:
    return kind.declaration is None and any(re.fullmatch(pattern, name) for name in kind.foreign_names())


def _arguments(kind: Type) -> list[Type]:
    return [] if "?" in kind.written or kind.is_array else kind.arguments


def _element(container: Type) -> Type | None:
    return next(iter(_arguments(container)), None) if _is_library_type(container, _COLLECTION) else None


def _source_of(parameter: Variable, depth: int) -> tuple[Type, int] | None:
    """The container whose method calls a lambda, and the parameter's position."""
    fed = types.fed_by(parameter)
    if (
        fed is None
        or parameter.node not in fed[1]
        or not _GIVEN_ELEMENT.fullmatch(field_text(fed[0], "name"))
    ):
        return None
    source = _expression(child(fed[0], "object"), parameter.owner, depth + 1)
    is_fitting = source is not None and len(_arguments(source)) == len(fed[1])
    return (source, fed[1].index(parameter.node)) if source and is_fitting else None


def _lambda_parameter(parameter: Variable, depth: int) -> Type | None:
    source, position = _source_of(parameter, depth) or (None, 0)
    is_known = source and any(
        _is_library_type(source, kind) for kind in (_COLLECTION, _MAP, _OPTIONAL, _STREAM)
    )
    return source.arguments[position] if source and is_known else None


def _expression(expression: Node, owner: TypeDeclaration, depth: int) -> Type | None:
    node = syntax.unwrap(expression)
    if depth > _MAX_DEPTH:
        return None
    if node.type == "method_invocation":
        return _own_result(node, owner, depth) or _library_result(node, owner, depth)
    variable = references.variable_of(node, owner.unit)
    return certain_type(variable, depth + 1) if variable else None


def _own_result(call: Node, owner: TypeDeclaration, depth: int) -> Type | None:
    holder = receiver_declaration(call, owner, depth)
    methods = callees(call, holder) if holder else []
    if len({field_text(method, "type") + field_text(method, "dimensions") for method, _ in methods}) != 1:
        return None
    method, ancestor = methods[0]
    # What a generic class returns depends on the receiver, which may even be raw.
    if method.child_by_field_name("dimensions") or ancestor.node.child_by_field_name("type_parameters"):
        return None
    found = Type(field_text(method, "type"), ancestor, child(method, "name"))
    return None if any(part.is_variable for part in found.parts()) else found


def _library_result(call: Node, owner: TypeDeclaration, depth: int) -> Type | None:
    name, target = field_text(call, "name"), call.child_by_field_name("object")
    receiver = _expression(target, owner, depth + 1) if target else None
    given = _arguments(receiver) if receiver else []
    if receiver is None or not given:
        return None
    element = given[-1].written
    if _is_library_type(receiver, _MAP):
        written = {"get": element, "values": f"java.util.Collection<{element}>"}
    elif _is_library_type(receiver, _COLLECTION):
        written = {"get": element, "stream": f"{_STREAM}<{element}>"}
    elif _is_library_type(receiver, _STREAM):
        written = dict.fromkeys(("filter", "sorted", "distinct", "peek", "limit"), receiver.written)
        written |= dict.fromkeys(("findFirst", "findAny"), f"{_OPTIONAL}<{element}>")
    elif _is_library_type(receiver, _OPTIONAL):
        written = {"filter": receiver.written, **dict.fromkeys(("get", "orElse", "orElseThrow"), element)}
    else:
        return None
    return replace(receiver, written=written[name]) if name in written else None
