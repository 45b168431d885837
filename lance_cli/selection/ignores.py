"""The code that `// lance: ignore` comments cover."""

import re

from tree_sitter import Node

from lance_cli.java import syntax
from lance_cli.java.declarations import Unit

_DIRECTIVE = re.compile(rb"(?://|/\*+)\s*lance:\s*ignore\b")
_HOLDERS = (
    syntax.TYPE_DECLARATIONS
    | syntax.METHODS
    | syntax.LOOPS
    | syntax.TRIES
    | syntax.BLOCKS
    | {"if_statement", "synchronized_statement", "labeled_statement", "catch_clause", "finally_clause"}
    | {"switch_expression", "switch_rule", "switch_block_statement_group", "lambda_expression"}
    | {"field_declaration", "constant_declaration", "enum_constant", "static_initializer"}
)


def ignored_spans(unit: Unit) -> list[range]:
    spans = []
    for found in _DIRECTIVE.finditer(unit.code):
        comment = unit.root.descendant_for_byte_range(*found.span())
        if comment and comment.is_extra and comment.start_byte == found.start():
            spans.append(range(*_covered(comment).byte_range))
    return spans


def _covered(comment: Node) -> Node:
    parent = comment.parent
    assert parent
    before, after = _neighbour(comment, "prev_sibling"), _neighbour(comment, "next_sibling")
    is_trailing = before is not None and before.end_point.row == comment.start_point.row
    opens_block = parent.type in syntax.BLOCKS and before is not None and before.type == "{"
    beside = before if is_trailing else after
    if beside and beside.type in _HOLDERS and not opens_block and parent.parent:
        return beside
    while parent.parent and parent.type not in _HOLDERS:
        parent = parent.parent
    return parent


def _neighbour(comment: Node, direction: str) -> Node | None:
    node: Node | None = comment
    while node and node.is_extra:
        node = getattr(node, direction)
    return node
