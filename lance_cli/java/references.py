"""Links the names in existing code to their declarations."""

from collections.abc import Iterator

from tree_sitter import Node

from lance_cli.java import syntax
from lance_cli.java.declarations import TypeDeclaration, Unit, Variable, declared_variables
from lance_cli.java.extents import extent, is_variable_use, occurrences
from lance_cli.java.flow import Flow, flow_of
from lance_cli.java.memo import per_unit
from lance_cli.java.syntax import field_text, text

_MEMBER_LISTS = syntax.TYPE_BODIES | {"enum_body_declarations"}

_MAX_DEPTH = 400


class TooDeepError(Exception):
    """Each step through a tree costs as much as the tree is deep, so thousands of levels are given up on."""


class Place:
    """A node with the type and the flow that give its names their meaning."""

    def __init__(self, node: Node, unit: Unit) -> None:
        self.node, self.unit = node, unit
        self.path = syntax.ancestors(node, unit.root)
        self.owner = unit.type_around(self.path)

    def within_depth(self) -> Place:
        if len(self.path) > _MAX_DEPTH:
            raise TooDeepError
        return self

    def flow(self) -> Flow | None:
        """That of the member of a named type which holds the node."""
        for depth, (around, member) in enumerate(zip(self.path, self.path[1:], strict=False)):
            is_member = member.type not in syntax.TYPE_DECLARATIONS and member.type not in _MEMBER_LISTS
            if around.type in _MEMBER_LISTS and is_member:
                owner = self.unit.type_around(self.path[: depth + 1])
                return flow_of(owner, member) if owner and not member.has_error else None
        return None

    def variable(self, name: str) -> Variable | None:
        flow, offset = self.flow(), self.node.start_byte
        local = None
        for candidate in reversed(flow.variables.get(name, ()) if flow else ()):
            if candidate.node.start_byte <= offset < extent(candidate).end_byte:
                local = candidate
                break
        for around in self.owner.enclosing() if self.owner else ():
            if local and local.owner is around:
                break
            if name in around.visible_fields:
                return around.visible_fields[name]
        return local


def variable_of(expression: Node, unit: Unit) -> Variable | None:
    """The variable that `x` or `this.x` names."""
    name = syntax.variable_name(expression)
    if not name:
        return None
    place = Place(expression, unit)
    if name.startswith("this."):
        return place.owner.visible_fields.get(name.removeprefix("this.")) if place.owner else None
    return place.variable(name)


def methods_named(name: str, declared: TypeDeclaration) -> list[tuple[Node, TypeDeclaration]]:
    """The methods of a type and of its supertypes, the nearest first."""
    return [
        (method, ancestor) for ancestor in declared.lineage.known for method in ancestor.methods.get(name, ())
    ]


def callee_name(call: Node) -> str:
    """The method that a call names, or the class that it creates."""
    if call.type == "object_creation_expression":
        return syntax.simple_name(field_text(call, "type"))
    return text(call.child_by_field_name("name") or call.child_by_field_name("constructor"))


def fields_named(name: str, unit: Unit) -> list[Variable]:
    return [declared.fields[name] for declared in unit.named_types if name in declared.fields]


def uses(variable: Variable, unit: Unit) -> Iterator[Node]:
    """The expressions that name a variable. For a field, any `other.name` counts."""
    is_field = variable.kind == "field"
    for node in occurrences(variable.name, unit, unit.root if is_field else extent(variable)):
        parent = node.parent
        if parent is None:
            continue
        if parent.type == "field_access" and parent.child_by_field_name("field") == node:
            if is_field:
                yield parent
        elif is_variable_use(node, parent) and node != variable.node:
            meant = Place(node, unit).within_depth().variable(variable.name)
            if meant and meant.node == variable.node:
                yield node


def assigned_to(target: Node) -> list[Node]:
    """The value, if the expression is the left side of an assignment."""
    parent = target.parent
    is_target = parent is not None and parent.type == "assignment_expression" and parent.child(0) == target
    return [syntax.child(parent, "right")] if parent and is_target else []


def values_given_to(variable: Variable, unit: Unit) -> list[Node]:
    """A variable's initialiser and assigned values; for a parameter, the arguments in this file."""
    found = [variable.initial] if variable.initial else []
    found += [value for use in uses(variable, unit) for value in assigned_to(use)]
    if variable.kind == "parameter" or variable.node.type == "formal_parameter":
        method = extent(variable)
        listed = method.child_by_field_name("parameters") if method.type != "lambda_expression" else None
        if listed and variable.node in (parameters := syntax.parts(listed)):
            position = parameters.index(variable.node)
            found += [
                given for call in calls_of(unit, method) for given in syntax.arguments(call)[position:][:1]
            ]
    return found


def fits(call: Node, method: Node) -> bool:
    listed = method.child_by_field_name("parameters")
    if listed is None:  # a compact constructor
        return True
    declared = syntax.parts(listed)
    return len(declared) == len(syntax.arguments(call)) or any(
        part.type == "spread_parameter" for part in declared
    )


def _may_be_own(call: Node, unit: Unit) -> bool:
    """Whether a call's receiver, if it has one, may be of a type of this file."""
    receiver = call.child_by_field_name("object")
    if receiver is None or receiver.type in ("this", "super"):
        return True
    variable = variable_of(receiver, unit)
    name = (
        syntax.simple_name(variable.type)
        if variable
        else text(receiver)
        if receiver.type == "identifier"
        else None
    )
    return name == "" or any(
        name in (declared.name, *declared.supertype_names) for declared in unit.named_types
    )


@per_unit
def calls_of(unit: Unit, method: Node) -> list[Node]:
    """The calls in its file that may run a method, a constructor or a record's canonical constructor."""
    found = []
    for name in occurrences(field_text(method, "name"), unit, unit.root):
        call = name.parent
        call = call.parent if call and call.type == "generic_type" else call
        is_call = call is not None and call.type in ("method_invocation", "object_creation_expression")
        if (
            call
            and is_call
            and callee_name(call) == text(name)
            and fits(call, method)
            and _may_be_own(call, unit)
        ):
            found.append(call)
    return found


def parameters_at(call: Node, position: int, unit: Unit) -> Iterator[Variable]:
    """The parameters in this file that an argument may be passed to; for a record, its field."""
    name = callee_name(call)
    if name in ("this", "super"):
        owner = Place(call, unit).owner
        names = [owner.name] if owner and name == "this" else owner.supertype_names if owner else []
        name = next(iter(names), "")
    for declared in unit.named_types:
        if declared.name == name and position < len(declared.components):
            yield declared.fields[declared.components[position].name]
            yield declared.components[position]
        for method in declared.methods.get(name, ()):
            listed = method.child_by_field_name("parameters")
            if listed and syntax.parts(listed) and fits(call, method) and _may_be_own(call, unit):
                parameter = syntax.parts(listed)[: position + 1][-1]
                yield from declared_variables(parameter, "parameter", declared)


def first_parameters(method_name: str, unit: Unit) -> Iterator[Variable]:
    for declared in unit.named_types:
        for method in declared.methods.get(method_name, ()):
            listed = method.child_by_field_name("parameters")
            for parameter in syntax.parts(listed)[:1] if listed else ():
                yield from declared_variables(parameter, "parameter", declared)
