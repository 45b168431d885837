"""The calls that are proven to work on a project's own logger type, by its source or by its use."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from tree_sitter import Node

from lance_cli.java import reader, syntax
from lance_cli.java.declarations import TypeDeclaration, declared_variables
from lance_cli.java.frameworks import LEVEL_OF, Placeholders
from lance_cli.java.reader import LogCall
from lance_cli.statement import Statement

Position = Literal["first", "last"]

_PARAMETER_KINDS = {"String": "m", "CharSequence": "m", "Object": "m", "Throwable": "t", "Object[]": "v"}
_SIGNATURES: dict[str, Position | None] = {"m": None, "mt": "last", "tm": "first"}
_NOT_A_MESSAGE = re.compile(r"(?i)key|code|id$|tag")


@dataclass(frozen=True, slots=True)
class Shape:
    level: str
    method: str
    throwable: Position | None
    placeholders: Placeholders = "none"
    value_count: int | None = None  # None for any number

    def carries(self, statement: Statement) -> bool:
        count = len(statement.values)
        if (statement.throwable is None) != (self.throwable is None) or self.value_count not in (None, count):
            return False
        if self.value_count == 0:
            return not re.search("[%{}']", statement.template)  # it may be taken for a pattern
        return count > 0 or self.placeholders == "none"


def shapes_of(declared: TypeDeclaration | None, calls: Sequence[LogCall], is_static: bool) -> list[Shape]:
    """`declared` is the type's source, where the project has it."""
    styles = sorted({call.placeholders for call in calls} - {"none"})
    used = [shape for call in calls if (shape := _used_shape(call, may_format=bool({*styles} - {"braces"})))]
    if declared is None:
        return list(dict.fromkeys(used))
    found = [
        shape
        for ancestor in declared.lineage.known
        for name in sorted(
            ancestor.methods.keys() & LEVEL_OF.keys(), key=lambda name: (name != LEVEL_OF[name], name)
        )
        for method in ancestor.methods[name]
        if _is_callable(method, ancestor, is_static)
        for shape in _declared_shapes(method, ancestor, styles[0] if len(styles) == 1 else None)
    ]
    throwing = {name for name, overloads in declared.methods.items() if any(map(_throws, overloads))}
    # Where the source has an overload for a throwable, a call that passes it otherwise loses the trace.
    takes_throwable = {shape.method for shape in found if shape.throwable}
    used = [shape for shape in used if not (shape.throwable and shape.method in takes_throwable)]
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
    yield Shape(LEVEL_OF[name], name, position, value_count=0 if has_varargs else None)
    if has_varargs and style and position != "last":
        yield Shape(LEVEL_OF[name], name, position, style)


def _used_shape(call: LogCall, may_format: bool) -> Shape | None:
    statement, given = call.statement, syntax.arguments(syntax.parts(call.node)[0])
    if LEVEL_OF.get(call.method, LEVEL_OF.get(call.method[:-1])) is None or not any(statement.texts):
        return None
    position: Position | None = None
    if statement.throwable:
        position = "last" if call.is_plain else "first"
        if not reader.is_throwable(given.pop(-1 if call.is_plain else 0)):
            return None
    elif not call.is_plain:
        return None
    count = len(given) - 1
    if call.placeholders != "none":
        is_regular = count == len(statement.values) and all(
            part.type.endswith(("identifier", "invocation", "access")) for part in given[1:]
        )
        return Shape(statement.level, call.method, position, call.placeholders, count) if is_regular else None
    if count or given[0].type == "lambda_expression":
        return None
    # A value joined into a format string would be read as a pattern.
    return Shape(statement.level, call.method, position, value_count=0 if may_format else None)
