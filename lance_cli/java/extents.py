"""The stretch of code that a local belongs to, and what happens to it there."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from lance_cli.java import syntax
from lance_cli.java.declarations import Unit, Variable
from lance_cli.java.memo import per_unit
from lance_cli.java.writes import Writes

_BODIES = syntax.BLOCKS | syntax.METHODS | {"switch_block"}
_SCOPES = _BODIES | {"lambda_expression", "for_statement", "enhanced_for_statement", "catch_clause"}


@per_unit
def extent(variable: Variable) -> Node:
    """A node that holds the whole scope of a local or a parameter."""
    root = variable.unit.root
    # A pattern's binding can outlive the loop that declares it.
    kinds = _BODIES if variable.kind in ("pattern", "component") else _SCOPES | {"record_declaration"}
    path = [*syntax.ancestors(variable.node, root), variable.node]
    return next((node for node in reversed(path) if node.type in kinds), root)


def occurrences(name: str, unit: Unit, within: Node) -> Iterator[Node]:
    """The identifiers that spell a name."""
    spelled = name.encode()
    start = unit.code.find(spelled, within.start_byte, within.end_byte)
    while spelled and start >= 0:  # the parser makes up an empty name where one is missing
        end = start + len(spelled)
        if not re.match(rb"\w", unit.code[end : end + 1]):
            node = within.named_descendant_for_byte_range(start, end)
            if node and node.type.endswith("identifier") and node.byte_range == (start, end):
                yield node
        start = unit.code.find(spelled, end, within.end_byte)


@per_unit
def positions(unit: Unit, block: Node) -> dict[int, int]:
    """The index of each statement of a block, by its id."""
    return {statement.id: index for index, statement in enumerate(syntax.statements(block))}


def is_variable_use(identifier: Node, parent: Node) -> bool:
    """Whether an identifier reads or writes a variable by its simple name."""
    if parent.type in ("labeled_statement", "break_statement", "continue_statement", "switch_label"):
        return False
    if parent.type == "method_reference":
        return parent.child(0) == identifier
    is_named_part = any(parent.child_by_field_name(role) == identifier for role in ("name", "field", "key"))
    return identifier.type == "identifier" and not is_named_part


@per_unit
def is_effectively_final(variable: Variable, writes: Writes) -> bool:
    """JLS 4.12.4."""
    around = extent(variable)
    if variable.is_final or not writes.between(variable.name, variable.node.start_byte, around.end_byte):
        return True
    if variable.kind != "local" or variable.initial:
        return False
    # A blank local may be assigned once on each path. If a lambda reads it, the compiler has checked that.
    for use in occurrences(variable.name, variable.unit, around):
        path = syntax.ancestors(use, around) if use.start_byte > variable.node.end_byte else []
        kinds = {node.type for node in path}
        if (
            "lambda_expression" in kinds
            and kinds.isdisjoint(syntax.TYPE_BODIES)
            and is_variable_use(use, path[-1])
        ):
            return True
    return False
