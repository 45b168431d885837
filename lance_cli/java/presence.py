"""What is never null because of where it comes from: fields, results of methods, and parameters."""

from contextlib import suppress

from tree_sitter import Node

from lance_cli.java import extents, inference, nullness, references, syntax
from lance_cli.java.declarations import TypeDeclaration, Unit, Variable
from lance_cli.java.memo import per_unit
from lance_cli.java.references import Place
from lance_cli.java.syntax import child, field_text

_STEPS = 3  # how many variables and methods a value is followed through; this also ends cycles
_MOST_USES = 40  # keeps a huge file's cost linear
_RUNNABLE = syntax.METHODS | syntax.TYPE_BODIES | {"lambda_expression", "program"}
_MADE_BY_LOMBOK = ("AllArgsConstructor", "RequiredArgsConstructor", "Builder", "Value", "Data")
# A framework calls these with the event, the failure or the exchange at hand.
_HANDLERS = frozenset({"@ExceptionHandler", "@EventListener", "@Subscribe"})
_SERVLET_METHODS = frozenset({"doGet", "doPost", "doPut", "doDelete", "doFilter", "service"})


@per_unit
def is_always_set(field: Variable) -> bool:
    """Whether a field is never null once its class or its object is initialised."""
    if not field.is_final or "transient" in field.modifiers:
        return False
    if field.initial:
        return field.initial.type == "enum_constant" or nullness.is_never_null(field.initial)
    if "@NonNull" in field.modifiers:
        return True
    if field.owner.kind == "record" or field.owner.has_annotation(*_MADE_BY_LOMBOK):
        return False
    with suppress(references.TooDeepError):
        given = references.values_given_to(field, field.unit)
        return bool(given) and all(_is_present(value, field.unit, _STEPS) for value in given)
    return False


@per_unit
def stays_set(field: Variable) -> bool:
    """Whether no code, in any thread, can store a null in a field after construction."""
    # A volatile field may be written through a handle.
    is_open = field.owner.has_annotation("Data", "Setter") or field.modifiers & {"@Setter", "volatile"}
    if "private" not in field.modifiers or is_open:
        return False
    with suppress(references.TooDeepError):
        return all(
            _is_initialising(use, field) or _is_present(value, field.unit, _STEPS)
            for use in references.uses(field, field.unit)
            for value in references.assigned_to(use)
        )
    return False


def _is_initialising(target: Node, field: Variable) -> bool:
    path = reversed(syntax.ancestors(target, field.unit.root))
    around = next(node for node in path if node.type in _RUNNABLE)
    is_own = around.type in syntax.CONSTRUCTORS and around in field.owner.members
    return is_own and not field.is_static and bool(syntax.variable_name(target))


def is_bound(variable: Variable) -> bool:
    """Whether the first value of a local or a parameter is not null."""
    with suppress(references.TooDeepError):
        return _is_bound(variable, _STEPS)
    return False


@per_unit
def _is_bound(variable: Variable, steps: int) -> bool:
    if nullness.starts_non_null(variable) or nullness.is_annotated_non_null(variable):
        return True
    if variable.kind == "local":
        return variable.initial is not None and _is_present(variable.initial, variable.unit, steps)
    if variable.kind != "parameter":
        return False
    function = extents.extent(variable)
    if function.type == "lambda_expression":
        return inference.is_handed_present_value(variable)
    return function.type == "method_declaration" and (
        _is_given_by_framework(variable, function) or _is_given_by_all_callers(variable, function, steps)
    )


def _is_given_by_framework(parameter: Variable, method: Node) -> bool:
    modifiers = syntax.modifiers(method)
    is_servlet = "@Override" in modifiers and field_text(method, "name") in _SERVLET_METHODS
    if is_servlet:
        return parameter.type.endswith(("ServletRequest", "ServletResponse"))
    is_subject = parameter.type.endswith(("Exception", "Throwable", "Event"))
    is_called_here = (
        len(list(extents.occurrences(field_text(method, "name"), parameter.unit, parameter.unit.root))) > 1
    )
    return is_subject and not _HANDLERS.isdisjoint(modifiers) and not is_called_here


def _is_given_by_all_callers(parameter: Variable, method: Node, steps: int) -> bool:
    """An annotated method may be called by reflection."""
    modifiers, unit = syntax.modifiers(method), parameter.unit
    listed = syntax.parts(child(method, "parameters"))
    if "private" not in modifiers or any(word[0] == "@" for word in modifiers):
        return False
    if any(node.type != "formal_parameter" for node in listed):
        return False
    given = []
    for count, name in enumerate(extents.occurrences(field_text(method, "name"), unit, unit.root)):
        use = name.parent
        if use is None or use.type == "method_reference" or count > _MOST_USES:
            return False
        if use.type == "method_invocation" and len(arguments := syntax.arguments(use)) == len(listed):
            given.append(arguments[listed.index(parameter.node)])
    return bool(given) and all(_is_present(value, unit, steps) for value in given)


def _is_present(value: Node, unit: Unit, steps: int) -> bool:
    value = syntax.unwrap(value)
    if nullness.is_never_null(value):
        return True
    if not steps:
        return False
    place = Place(value, unit).within_depth()
    if place.owner is None or unit.root.has_error:
        return False
    if value.type == "cast_expression":
        return _is_present(child(value, "value"), unit, steps)
    if value.type == "ternary_expression":
        return all(
            _is_present(child(value, side), unit, steps - 1) for side in ("consequence", "alternative")
        )
    if value.type == "method_invocation":
        return _gives_value(value, place.owner, steps - 1)
    variable = references.variable_of(value, unit)
    return variable is not None and variable.kind != "field" and _is_present_at(place, variable, steps - 1)


def _is_present_at(place: Place, variable: Variable, steps: int) -> bool:
    flow = place.flow()
    if flow is None:
        return False
    for depth in reversed(range(len(place.path) - 1)):
        block, statement = place.path[depth : depth + 2]
        if block.type in syntax.BLOCKS and (points := flow.points.get(block.id)):
            point = points[extents.positions(place.unit, block)[statement.id]]
            is_steady = variable.node.end_byte <= statement.start_byte and not flow.writes.between(
                variable.name, *statement.byte_range
            )
            if point and is_steady and variable.name in point.facts.non_null:
                return True
            break
    return flow.is_effectively_final(variable) and _is_bound(variable, steps)


def _gives_value(call: Node, owner: TypeDeclaration, steps: int) -> bool:
    holder, name = inference.receiver_declaration(call, owner), field_text(call, "name")
    if holder and holder.kind == "enum" and name == "valueOf" and name not in holder.methods:
        return True
    methods = inference.callees(call, holder) if holder else []
    return bool(methods) and all(_returns_value(ancestor, method, steps) for method, ancestor in methods)


@per_unit
def _returns_value(owner: TypeDeclaration, method: Node, steps: int) -> bool:
    """Only of a method that nothing can override, unless it says so itself."""
    modifiers, body = syntax.modifiers(method), method.child_by_field_name("body")
    if not nullness.NON_NULL.isdisjoint(modifiers):
        return True
    if body is None or not (modifiers & {"private", "static", "final"} or "final" in owner.modifiers):
        return False
    exits = syntax.outermost(body, ("return_statement", "lambda_expression", "class_body"))
    results = [value for node in exits if node.type == "return_statement" for value in syntax.parts(node)]
    return len(results) <= _MOST_USES and all(_is_present(value, owner.unit, steps) for value in results)
