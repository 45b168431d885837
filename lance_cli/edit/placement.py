"""Puts a statement at a slot, adding the braces and line breaks that it needs.

Any set of placements in a file can be applied together. Whatever follows one token goes to one
offset, where the deeper block's edits rank first; and what a block needs is the same from every slot.
"""

from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node

from lance_cli.edit.insertion import Edit
from lance_cli.edit.layout import Layout
from lance_cli.java import syntax
from lance_cli.java.slots import Slot, statements_of

Lines = Callable[[str], list[str]]  # the statement's lines at a given indentation

_OPEN, _STATEMENT, _CLOSE = range(3)
_AFTER_ALL_BLOCKS = (1, 0, "")


class Placement(NamedTuple):
    line: int
    edits: list[Edit]


def place(slot: Slot, layout: Layout, lines: Lines, before_line: int | None = None) -> Placement:
    placer = _Placer(slot, layout, lines, before_line)
    return placer.in_block() if slot.block.has_braces else placer.in_new_braces()


def _token_before(node: Node) -> Node:
    previous = node.prev_sibling
    while previous and previous.is_extra:
        previous = previous.prev_sibling
    assert previous is not None, "a statement follows a brace, a label or a header"
    return previous


def _token_after(node: Node) -> Node | None:
    following = node.next_sibling
    while following and following.is_extra:
        following = following.next_sibling
    return following


class _Placer:
    def __init__(self, slot: Slot, layout: Layout, lines: Lines, before_line: int | None) -> None:
        self.layout, self.lines, self.before_line = layout, lines, before_line
        self.index, self.node = slot.index, slot.block.node
        self.statements = statements_of(slot.block)
        self.depth = sum(1 for _ in slot.block.enclosing())
        self.is_case_group = slot.block.has_braces and self.node.type not in syntax.BLOCKS
        self.outer = self._outer_indent()
        self.indent = self._inner_indent()

    def _outer_indent(self) -> str:
        """That of the line that leads into the block."""
        node, holder = self.node, self.node.parent or self.node
        if self.is_case_group or (self.layout.starts_line(node.start_byte) and node.type in syntax.BLOCKS):
            return self.layout.indent_at(node.start_byte)
        if node.type in syntax.BLOCKS and self.layout.starts_line(node.end_byte - 1):
            return self.layout.indent_at(node.end_byte - 1)
        follows_keyword = _token_before(node).type in ("else", "->") or holder.type in syntax.BLOCKS
        return self.layout.indent_at((_token_before(node) if follows_keyword else holder).start_byte)

    def _inner_indent(self) -> str:
        for neighbour in self.statements[max(self.index - 1, 0) : self.index + 1] + self.statements[:1]:
            if self.layout.starts_line(neighbour.start_byte):
                return self.layout.indent_at(neighbour.start_byte)
        return self.outer + self.layout.step

    def _edit(self, offset: int, text: str, role: int) -> Edit:
        return self.layout.edit(offset, text, (-self.depth, role, ""))

    def _after(self, offset: int, lines: list[str], role: int) -> Edit:
        """Whole lines after a token, and after the comment that ends its line."""
        if (start := self.layout.next_line(offset)) is not None:
            return self._edit(start, "".join(f"{line}\n" for line in lines), role)
        return self._edit(offset, "".join(f"\n{line}" for line in lines), role)

    def _statement_after(self, offset: int, others: list[Edit]) -> Placement:
        lines = self.lines(self.indent)
        if self.before_line is not None and 0 < self.before_line <= len(self.layout.line_starts):
            start = self.layout.line_starts[self.before_line - 1]
            is_inside = self.statements != [self.node] or self.index == 0
            if is_inside and self.layout.holds_no_code(offset, start):
                edit = self.layout.edit(start, "".join(f"{line}\n" for line in lines), _AFTER_ALL_BLOCKS)
                return Placement(self.before_line, [*others, edit])
        line = self.layout.line_of(self.layout.next_line(offset) or offset)
        return Placement(line, [*others, self._after(offset, lines, _STATEMENT)])

    def _line_break(self, offset: int, indent: str) -> Edit | None:
        """Moves a token to a new line. The space before it must stay, so it has to become indentation."""
        space = self.layout.space_before(offset)
        if not indent.endswith(space):
            return None
        return self._edit(offset - len(space), "\n" + indent.removesuffix(space), _CLOSE)

    def in_block(self) -> Placement:
        if self.index:
            anchor = self.statements[self.index - 1]
        elif self.statements:
            anchor = _token_before(self.statements[0])
        else:
            anchor = self.node.children[-1 if self.is_case_group else -2]
        offset = anchor.end_byte
        if self.before_line is not None and not self.statements and not self.is_case_group:
            is_among_comments = self.layout.line_of(self.node.start_byte) < self.before_line
            if is_among_comments and self.layout.next_line(offset):
                here = self._statement_after(self.node.start_byte + 1, [])
                if here.line == self.before_line:
                    return here
        if self.layout.next_line(offset) is None:
            return self._within_line(offset)
        return self._statement_after(offset, [])

    def _within_line(self, offset: int) -> Placement:
        tokens = [(statement.start_byte, self.indent) for statement in self.statements]
        tokens += [] if self.is_case_group else [(self.node.end_byte - 1, self.outer)]
        breaks = [self._line_break(*token) for token in tokens if not self.layout.starts_line(token[0])]
        if all(breaks):
            return self._statement_after(offset, list(filter(None, breaks)))
        code = " ".join(line.strip() for line in self.lines(""))
        return Placement(self.layout.line_of(offset), [self._edit(offset, f" {code}", _STATEMENT)])

    def in_new_braces(self) -> Placement:
        layout, body = self.layout, self.node
        offset = _token_before(body).end_byte
        if layout.next_line(offset) is not None:
            own_line = self._after(offset, [self.outer + "{"], _OPEN)
            opening = [own_line if layout.opens_on_own_line else self._edit(offset, " {", _OPEN)]
        elif layout.opens_on_own_line and (moved := self._line_break(body.start_byte, self.indent)):
            offset = body.start_byte - len(layout.space_before(body.start_byte))
            opening = [self._after(offset, [self.outer + "{"], _OPEN), moved]
        else:
            offset = body.start_byte
            brace = "{" if layout.space_before(offset) else " {"
            opening = [self._edit(offset, brace, _OPEN), self._edit(offset, "\n" + self.indent, _CLOSE)]
        return self._statement_after(body.end_byte if self.index else offset, [*opening, self._closing()])

    def _closing(self) -> Edit:
        keyword = _token_after(self.node)
        if keyword and self.layout.starts_line(keyword.start_byte) and self.layout.cuddles_else:
            return self._edit(keyword.start_byte, "} ", _CLOSE)
        return self._after(self.node.end_byte, [self.outer + "}"], _CLOSE)
