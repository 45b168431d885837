"""The types of values: as declared, or as far as they can be told for `var` and lambda parameters."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from tree_sitter import Node

from lance_cli.java import extents, references, syntax
from lance_cli.java.declarations import TypeDeclaration, Variable
from lance_cli.java.syntax import child, field_text

_JDK_ERRORS = (
    "|Assertion|OutOfMemory|StackOverflow|Linkage|NoClassDefFound|UnsatisfiedLink|VirtualMachine|Internal|IO"
)
_THROWABLE = re.compile(rf"[\w.]*Exception|(?:java\.\w+\.)?(?:Throwable|(?:{_JDK_ERRORS})Error)")
_GIVES_FAILURE = re.compile(r"exceptionally\w*|whenComplete\w*|doOnError|onError(?:Resume|Map)")
_SAME_ELEMENTS = re.compile(
    r"(?:parallelS|s)tream|iterator|filter|sorted|distinct|limit|skip|peek|subList|values|find(?:First|Any)|min|max|to(?:List|Set)"
)
_GIVES_ELEMENT = re.compile(r"get(?:Value|First|Last|OrDefault)?|next|poll|take|peek|remove|join|orElse\w*")
_FEEDS_ELEMENTS = re.compile(
    r"forEach\w*|filter|\w*[mM]ap\w*|peek|ifPresent\w*|removeIf|\w+Match|then(?:Accept|Apply|Compose)\w*"
)
_RETURNS = {
    "String": re.compile(
        r"toString|trim|strip|substring|to(?:Lower|Upper)Case|get(?:Simple|Class|File)?Name|getMessage|getString"
    ),
    "long": re.compile(
        r"size|length|count|indexOf|currentTimeMillis|nanoTime|to(?:Millis|Seconds)|parse(?:Int|Long)"
    ),
    "byte[]": re.compile(r"\w*Bytes|to\w*Array|split|digest|doFinal|array"),
}


@dataclass(frozen=True, slots=True)
class Type:
    written: str  # empty if unknown
    within: TypeDeclaration
    at: Node | None = None  # where it is written
    is_guess: bool = False  # enough to refuse a value, but not to call a method on it

    @property
    def declaration(self) -> TypeDeclaration | None:
        return None if self.is_array else self.within.unit.resolve(self.written, self.within, self.at)

    @property
    def is_array(self) -> bool:
        return self.written.endswith("]")

    @property
    def is_variable(self) -> bool:
        found = self.within.unit.local_type(self.written, self.at) if self.at else None
        return found is not None and found.type == "type_parameter"

    @property
    def simple_name(self) -> str:
        return syntax.simple_name(self.written)

    @property
    def arguments(self) -> list[Type]:
        return [replace(self, written=written) for written in syntax.type_arguments(self.written)]

    def foreign_names(self) -> list[str]:
        """The qualified names that it can have, given that the project does not declare it."""
        unit, name = self.within.unit, syntax.erased(self.written)
        if name.partition(".")[0] in unit.imports:
            return [unit.qualify(name)]
        return [name, *(f"{package}.{name}" for package in ("java.lang", *unit.wildcards))]

    def parts(self) -> list[Type]:
        """This type and every type among its arguments, however deep."""
        names = re.findall(r"(?<![@\w.$])[\w.$]+", self.written)
        return [replace(self, written=name) for name in names if name not in ("extends", "super")]

    @property
    def is_throwable(self) -> bool:
        if self.is_guess or self.is_variable:
            return False
        own = self.declaration
        if own is None:
            return bool(_THROWABLE.fullmatch(self.foreign_names()[0]))
        return own.lineage.known[-1].name == "Throwable" or any(
            map(_THROWABLE.fullmatch, own.lineage.foreign)
        )

    def member_type(self, written: str, owner: TypeDeclaration, at: Node) -> Type:
        """The type of a field or a method of `owner`, for a value of this type."""
        found = Type(written, owner, at, self.is_guess)
        if not any(part.is_variable for part in found.parts()):
            return found
        listed = owner.node.child_by_field_name("type_parameters")
        names = [syntax.text(part).split()[0] for part in syntax.parts(listed)] if listed else []
        given = dict(zip(names, self.arguments, strict=False)) if owner is self.declaration else {}
        return replace(given[written], is_guess=True) if written in given else Type("", owner)


@lru_cache(maxsize=1 << 12)
def type_of(variable: Variable, depth: int = 0) -> Type:
    if variable.type:
        return Type(variable.type, variable.owner, variable.node)
    found = None
    if variable.kind == "parameter":
        if _is_handed_failure(variable):
            return Type("Throwable", variable.owner)
        found = _guess_parameter(variable, depth)
    elif variable.initial:
        found = guess(variable.initial, variable.owner, depth + 1)
        found = _element(found) if found and variable.kind == "element" else found
    return replace(found, is_guess=True) if found else Type("", variable.owner)


def fed_by(parameter: Variable) -> tuple[Node, list[Node]] | None:
    """For a lambda's parameter, the call that takes the lambda, and all the lambda's parameters."""
    function = extents.extent(parameter)
    listed = function.parent if function.type == "lambda_expression" else None
    call = listed.parent if listed else None
    if call is None or call.type != "method_invocation" or call.child_by_field_name("object") is None:
        return None
    declared = child(function, "parameters")
    return call, syntax.parts(declared) or [declared]


def _is_handed_failure(parameter: Variable) -> bool:
    fed = fed_by(parameter)
    if (
        fed is None
        or fed[1][-1] != parameter.node
        or not _GIVES_FAILURE.fullmatch(field_text(fed[0], "name"))
    ):
        return False
    receiver = guess(child(fed[0], "object"), parameter.owner)
    return receiver is None or receiver.declaration is None


def _guess_parameter(parameter: Variable, depth: int) -> Type | None:
    fed = fed_by(parameter)
    if (
        fed is None
        or not _FEEDS_ELEMENTS.fullmatch(field_text(fed[0], "name"))
        or parameter.node not in fed[1]
    ):
        return None
    receiver = guess(child(fed[0], "object"), parameter.owner, depth + 1)
    if receiver is None or len(receiver.arguments) != len(fed[1]):
        return None
    return receiver.arguments[fed[1].index(parameter.node)]


def _element(container: Type) -> Type | None:
    if container.is_array:
        return replace(container, written=container.written.rpartition("[")[0])
    return container.arguments[-1] if container.arguments else None


def guess(expression: Node, owner: TypeDeclaration, depth: int = 0) -> Type | None:
    node = syntax.unwrap(expression)
    if depth > 12:
        return None
    if node.type in ("object_creation_expression", "cast_expression"):
        return Type(field_text(node, "type"), owner, node)
    if node.type in ("string_literal", "binary_expression"):
        return Type("String", owner)  # or a number, which prints as harmlessly
    if node.type == "array_access":
        array = guess(child(node, "array"), owner, depth + 1)
        return _element(array) if array else None
    if node.type == "method_invocation":
        return _guess_result(node, owner, depth + 1)
    variable = references.variable_of(node, owner.unit)
    found = type_of(variable, depth + 1) if variable else None
    return found if found and found.written else None


def _guess_result(call: Node, owner: TypeDeclaration, depth: int) -> Type | None:
    name, target = field_text(call, "name"), call.child_by_field_name("object")
    receiver: Type | None
    if target is None or target.type == "this":
        receiver = Type("", owner)
        holders = list(owner.enclosing())
    else:
        receiver = guess(target, owner, depth)
        if receiver is None and target.type == "identifier":
            receiver = Type(syntax.text(target), owner)
        holders = [own] if receiver and (own := receiver.declaration) else []
    for holder in holders if receiver else ():
        assert receiver is not None
        methods = references.methods_named(name, holder)
        if len({field_text(method, "type") for method, _ in methods}) == 1:
            method, ancestor = methods[0]
            return receiver.member_type(field_text(method, "type"), ancestor, child(method, "name"))
        if not methods and (field := holder.visible_fields.get(property_name(name))):
            return receiver.member_type(field.type, field.owner, field.node)
    if receiver and not holders and (given := receiver.arguments):
        if name in ("keySet", "entrySet", "values") and len(given) == 2:
            key, value = given[0].written, given[1].written
            element = {"keySet": key, "values": value, "entrySet": f"Entry<{key}, {value}>"}[name]
            return replace(receiver, written=f"Set<{element}>")
        if name == "getKey":
            return given[0]
        if _SAME_ELEMENTS.fullmatch(name) and (name != "peek" or syntax.arguments(call)):
            return receiver
        if _GIVES_ELEMENT.fullmatch(name):
            return given[-1]
    return next((Type(written, owner) for written, names in _RETURNS.items() if names.fullmatch(name)), None)


def property_name(accessor: str) -> str:
    """`name` for `getName`, `isName` and `name`."""
    return re.sub(r"^(?:get|is)([A-Z])", lambda found: found[1].lower(), accessor)
