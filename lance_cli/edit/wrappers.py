"""The calls that are proven to work on a project's own logger type, by its source or by its use."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from tree_sitter import Node

from lance_cli.java import reader, syntax
from lance_cli.java.declarations import TypeDeclaration, declared_variables
from lance_cli.java.frameworks import LEVEL_OF, Placeholders
from lance_cli.java.reader import LogCall
from lance_cli.patterns import regex
from lance_cli.statement import Statement

Position = Literal["first", "last"]

_PARAMETER_KINDS = {
    "String": "m",
    "CharSequence": "m",
    "Object": "m",
    "Throwable": "t",
    "Exception": "t",
    "Object[]": "v",
}
_SIGNATURES: dict[str, Position | None] = {"m": None, "mt": "last", "tm": "first"}
_NOT_PLAIN_VALUES = ("lambda_expression", "method_reference", "array_creation_expression")
_NOT_A_MESSAGE = regex(r"(?i)key|code|id$|tag")


class Shape(NamedTuple):
    level: str
    method: str
    throwable: Position | None
    takes_errors: bool  # any Throwable, and not only an Exception
    placeholders: Placeholders = "none"
    value_count: int | None = None  # None for any number


def fitting(shapes: Sequence[Shape], statement: Statement, thrown_type: str) -> list[Shape]:
    count = len(statement.values)
    is_exception = all(name.strip().endswith("Exception") for name in thrown_type.split("|"))

    def fits(shape: Shape) -> bool:
        if shape.level != statement.level or shape.value_count not in (None, count):
            return False
        if (shape.throwable is None) != (statement.throwable is None):
            return False
        if shape.throwable and not (shape.takes_errors or is_exception):
            return False
        if shape.value_count == 0:
            return not re.search("[%{}']", statement.template)  # it may be taken for a pattern
        return count > 0 or shape.placeholders == "none"

    return list(filter(fits, shapes))


def shapes_of(declared: TypeDeclaration | None, calls: Sequence[LogCall], is_static: bool) -> list[Shape]:
    """`declared` is the type's source, where the project has it."""
    styles = {call.placeholders for call in calls} - {"none"}
    used = [shape for call in calls if (shape := _used_shape(call, may_format=bool(styles - {"braces"})))]
    sources = declared.lineage.known if declared else []
    methods = [
        (method, owner) for owner in sources for name in LEVEL_OF for method in owner.methods.get(name, ())
    ]
    found = [
        shape
        for method, owner in methods
        if _is_callable(method, owner, is_static)
        for shape in _declared_shapes(method, owner, min(styles) if len(styles) == 1 else None)
    ]
    # That a call with a throwable at its end compiles does not prove that the stack trace is printed.
    is_unpacked = styles == {"braces"} or any(b"instanceof Throwable" in owner.unit.code for owner in sources)
    goes_first = any(shape.throwable == "first" for shape in found + used)
    goes_last = any(shape.throwable == "last" for shape in found)
    if not goes_last and (goes_first or (methods and not is_unpacked)):
        used = [shape for shape in used if shape.throwable != "last"]
    if not is_unpacked:
        used = [shape for shape in used if shape.throwable != "last" or shape.placeholders == "none"]
    throwing = {syntax.field_text(method, "name") for method, _ in methods if _throws(method)}
    return [shape for shape in dict.fromkeys(found + used) if shape.method not in throwing]


def _throws(method: Node) -> bool:
    return syntax.part_of_type(method, "throws") is not None


def _is_callable(method: Node, owner: TypeDeclaration, is_static: bool) -> bool:
    modifiers = syntax.modifiers(method)
    is_open = (
        "public" in modifiers
        or owner.is_interface
        or (not modifiers & {"private", "protected"} and "public" not in owner.modifiers)
    )
    return is_open and "@Deprecated" not in modifiers and (not is_static or "static" in modifiers)


def _declared_shapes(method: Node, owner: TypeDeclaration, style: Placeholders | None) -> Iterator[Shape]:
    listed = syntax.parts(syntax.child(method, "parameters"))
    parameters = [found for node in listed for found in declared_variables(node, "parameter", owner)]
    signature = "".join(_PARAMETER_KINDS.get(syntax.simple_name(found.type), "?") for found in parameters)
    has_varargs = signature.endswith("v") and listed[-1].type == "spread_parameter"
    signature = signature.removesuffix("v") if has_varargs else signature
    if signature not in _SIGNATURES or _NOT_A_MESSAGE.search(parameters[signature.index("m")].name):
        return
    name, position = syntax.field_text(method, "name"), _SIGNATURES[signature]
    takes_errors = any(parameter.type.endswith("Throwable") for parameter in parameters)
    shape = Shape(LEVEL_OF[name], name, position, takes_errors)
    yield shape._replace(value_count=0) if has_varargs else shape
    if has_varargs and style and position != "last":
        yield shape._replace(placeholders=style)


def _used_shape(call: LogCall, may_format: bool) -> Shape | None:
    statement, given = call.statement, syntax.arguments(syntax.parts(call.node)[0])
    if call.method.startswith(("log", "at")) or not any(statement.texts):
        return None
    shape = Shape(statement.level, call.method, None, takes_errors=False)
    if statement.throwable:
        thrown_type = reader.thrown_type(given.pop(-1 if call.is_plain else 0))
        if thrown_type is None:
            return None
        position: Position = "last" if call.is_plain else "first"
        shape = shape._replace(throwable=position, takes_errors=thrown_type.endswith("Throwable"))
    elif not call.is_plain:
        return None
    count = len(given) - 1
    if any(part.type in _NOT_PLAIN_VALUES for part in given):
        return None
    if call.placeholders != "none":
        is_regular = count == len(statement.values)
        return shape._replace(placeholders=call.placeholders, value_count=count) if is_regular else None
    # A value joined into a format string would be read as a pattern.
    return None if count else shape._replace(value_count=0 if may_format else None)
