"""Places where any new statement would make a linter object to the code around it."""

from tree_sitter import Node

from lance_cli.edit.lint import Rules
from lance_cli.java import syntax
from lance_cli.java.slots import Slot, statements_of
from lance_cli.patterns import regex

_FALLS_THROUGH = regex(rb"(?i)[ \t]*/[/*][^\n]*falls?[ -]?thr")
_STATEMENTS_SEEN = 30  # on each side, which keeps a huge method's cost linear
_LINES_OF_A_LOG = 4  # with a guard, and wrapped once


def linter_objects(slot: Slot, rules: Rules) -> bool:
    return _hides_fall_through(slot) or _overfills_method(slot, rules) or _strands_variable(slot, rules)


def _hides_fall_through(slot: Slot) -> bool:
    """The comment that excuses a fall-through must come last in its case."""
    node = slot.block.node
    if node.type != "switch_block_statement_group" or slot.index < len(listed := statements_of(slot.block)):
        return False
    return bool(listed and _FALLS_THROUGH.match(slot.method.unit.code, listed[-1].end_byte))


def _overfills_method(slot: Slot, rules: Rules) -> bool:
    limit = rules.number("MethodLength", "max", 150)
    if limit is None:
        return False
    length = slot.method.unit.code.count(b"\n", *slot.method.blocks[0].node.byte_range) + 1
    return limit - _LINES_OF_A_LOG < length <= limit


def _strands_variable(slot: Slot, rules: Rules) -> bool:
    """Whether a variable is as far from its first use as the rules allow, with the slot in between."""
    allowed = rules.number("VariableDeclarationUsageDistance", "allowedDistance", 3)
    if allowed is None:
        return False
    start = max(slot.index - _STATEMENTS_SEEN, 0)
    listed, position = statements_of(slot.block)[start : slot.index + _STATEMENTS_SEEN], slot.index - start
    for index, declaration in enumerate(listed[:position]):
        if declaration.type == "local_variable_declaration" and "final" not in syntax.modifiers(declaration):
            name = syntax.field_text(syntax.child(declaration, "declarator"), "name")
            use = next((at for at in range(index + 1, len(listed)) if _mentions(listed[at], name)), 0)
            between = sum(other.type != declaration.type for other in listed[index:use])
            if use >= position and between + 1 == allowed:
                return True
    return False


def _mentions(statement: Node, name: str) -> bool:
    return name in syntax.IDENTIFIER.findall(syntax.bare_code(syntax.text(statement)))
