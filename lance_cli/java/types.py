"""The types of values: as declared, or as far as they can be told for `var` and lambda parameters."""

import re
from dataclasses import dataclass, replace

from tree_sitter import Node

from lance_cli.java import extents, references, syntax
from lance_cli.java.declarations import PRIMITIVES, TypeDeclaration, Unit, Variable
from lance_cli.java.memo import per_unit
from lance_cli.java.syntax import child, field_text
from lance_cli.patterns import regex

_JDK_ERRORS = (
    "|Assertion|OutOfMemory|StackOverflow|Linkage|NoClassDefFound|UnsatisfiedLink|VirtualMachine|Internal|IO"
)
_THROWABLE = regex(rf"[\w.]*Exception|(?:java\.\w+\.)?(?:Throwable|(?:{_JDK_ERRORS})Error)")
_GIVES_FAILURE = regex(r"exceptionally\w*|whenComplete\w*|doOnError|onError(?:Resume|Map)")
_SAME_ELEMENTS = regex(
    r"(?:parallelS|s)tream|iterator|filter|sorted|distinct|limit|skip|peek|subList|values|find(?:First|Any)|min|max|to(?:List|Set)"
)
_GIVES_ELEMENT = regex(r"get(?:Value|First|Last|OrDefault)?|next|poll|take|peek|remove|join|orElse\w*")
FEEDS_ELEMENTS = regex(
    r"forEach\w*|filter|\w*[mM]ap\w*|peek|ifPresent\w*|removeIf|\w+Match|then(?:Accept|Apply|Compose)\w*"
)
_GIVES_ANYTHING = frozenset(
    {"get", "getObject", "readObject", "getBean", "getAttribute", "getPrincipal", "invoke"}
)
_LIBRARY_TYPE = "Unnamed"
_RETURNS = {
    "String": regex(
        r"toString|trim|strip|substring|to(?:Lower|Upper)Case|get(?:Simple|Class|File)?Name|getMessage|getString"
    ),
    "long": regex(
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
    def unit(self) -> Unit:
        return self.within.unit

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
        return self.unit.meanings(syntax.erased(self.written))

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


def type_of(variable: Variable, depth: int = 0) -> Type:
    return Type(variable.type, variable.owner, variable.node) if variable.type else _inferred(variable, depth)


@per_unit
def _inferred(variable: Variable, depth: int) -> Type:
    found = None
    if variable.kind == "parameter":
        if _is_handed_failure(variable):
            return Type("Throwable", variable.owner)
        found = _guess_parameter(variable, depth)
    elif component := matched_component(variable):
        found = type_of(component)
    elif variable.initial:
        found = guess(variable.initial, variable.owner, depth + 1)
        found = _element(found) if found and variable.kind == "element" else found
    return replace(found, is_guess=True) if found else Type("", variable.owner)


def matched_component(binding: Variable) -> Variable | None:
    """For a binding in a record pattern, the field that it takes its value from."""
    if binding.kind != "component":
        return None
    *_, pattern, listed, own = syntax.ancestors(binding.node, binding.unit.root)
    record = Type(syntax.text(syntax.parts(pattern)[0]), binding.owner, pattern).declaration
    matched = record.components[syntax.parts(listed).index(own) :] if record else []
    return record.fields[matched[0].name] if record and matched else None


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
    if implemented := _implemented_by(extents.extent(parameter), parameter.owner):
        return _parameter_of(implemented, parameter)
    fed = fed_by(parameter)
    if (
        fed is None
        or not FEEDS_ELEMENTS.fullmatch(field_text(fed[0], "name"))
        or parameter.node not in fed[1]
    ):
        return None
    receiver = guess(child(fed[0], "object"), parameter.owner, depth + 1)
    if receiver is None or len(receiver.arguments) != len(fed[1]):
        return None
    return receiver.arguments[fed[1].index(parameter.node)]


def _implemented_by(function: Node, owner: TypeDeclaration) -> Type | None:
    """The interface of a lambda that initialises a variable, or that its method returns."""
    *path, parent = syntax.ancestors(function, owner.unit.root)
    if parent.type == "return_statement":
        declaration = next(
            node
            for node in reversed(path)
            if node.type in ("method_declaration", "lambda_expression", "program")
        )
    elif parent.type == "variable_declarator":
        declaration = path[-1]
    else:
        return None
    written = field_text(declaration, "type")
    return Type(written, owner, function) if written else None


def _parameter_of(interface: Type, parameter: Variable) -> Type | None:
    listed = child(extents.extent(parameter), "parameters")
    position = (
        (syntax.parts(listed) or [listed]).index(parameter.node)
        if parameter.node.type == "identifier"
        else -1
    )
    own = interface.declaration
    if own is None and re.fullmatch("(?:Bi)?(?:Consumer|Function|Predicate)", interface.simple_name):
        return next(iter(interface.arguments[position:]), None) if position >= 0 else None
    if own is None:
        return Type(_LIBRARY_TYPE, parameter.owner) if _is_from_library(interface) else None
    abstract = [
        method for named in own.methods.values() for method in named if not method.child_by_field_name("body")
    ]
    declared = syntax.parts(child(abstract[0], "parameters")) if len(abstract) == 1 else []
    if not 0 <= position < len(declared):
        return None
    return interface.member_type(field_text(declared[position], "type"), own, declared[position])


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
    if node.type == "decimal_integer_literal":
        return Type("long", owner)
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
    if known := next((written for written, names in _RETURNS.items() if names.fullmatch(name)), None):
        return Type(known, owner)
    given_types = (guess(part, owner, depth + 3) for part in syntax.arguments(call))
    if (
        receiver
        and _is_from_library(receiver)
        and all(part and _is_from_library(part) for part in given_types)
    ):
        # Only a library's type can come of it, and `openStream` or `generateKey` says which kind.
        noun = re.sub("^[a-z]+", "", name)
        is_telling = noun and not owner.unit.resolve(noun, owner)
        return Type(noun if is_telling else _LIBRARY_TYPE, owner) if name not in _GIVES_ANYTHING else None
    return None


def _is_from_library(kind: Type) -> bool:
    """Whether no type of the project can hide behind a type."""
    is_plain = kind.written[:1].isupper() or kind.written in PRIMITIVES
    is_open = (
        kind.arguments
        or kind.is_variable
        or kind.simple_name in ("Object", "Class")
        or (kind.written.isupper() and len(kind.written) < 3)
    )
    return is_plain and not is_open and kind.declaration is None


def property_name(accessor: str) -> str:
    """`name` for `getName`, `isName` and `name`."""
    return re.sub(r"^(?:get|is)([A-Z])", lambda found: found[1].lower(), accessor)
