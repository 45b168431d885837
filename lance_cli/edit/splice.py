"""Applies insertions to a file, and proves on the syntax tree that they changed nothing else."""

from bisect import bisect_right
from collections.abc import Sequence

from tree_sitter import Node

from lance_cli.edit.insertion import Insertion, in_order
from lance_cli.errors import LanceError
from lance_cli.java import syntax
from lance_cli.java.declarations import Unit
from lance_cli.java.source import Source
from lance_cli.patterns import regex

_STATEMENTS = ("expression_statement", "if_statement")
_SUPPORT = ("import_declaration", "field_declaration", "marker_annotation", "modifiers")
_HOLDS_STATEMENTS = syntax.BLOCKS | {"switch_block_statement_group"}
_WRAPPING = regex(r'(?<!\\)"\s*\+\s*"|\s')


def splice(unit: Unit, insertions: Sequence[Insertion]) -> bytes:
    """The file's new bytes. Edits that several insertions share are applied once."""
    source = unit.source
    pieces: list[bytes] = []
    spans: list[tuple[int, int]] = []  # of the new text, as the parser sees it
    done = parsed = 0
    try:
        for edit in in_order(edit for insertion in insertions for edit in insertion.edits):
            kept = source.raw[done : edit.offset]
            pieces += [kept, source.encode(edit.text)]
            start = parsed + len(kept.decode(source.encoding).encode())
            done, parsed = edit.offset, start + len(edit.text.encode())
            spans.append((start, parsed))
        raw = b"".join([*pieces, source.raw[done:]])
        code = Source.decode(raw, source.encoding).code
    except UnicodeError as error:
        raise LanceError(f"the new code does not fit the file's encoding, {source.encoding}") from error
    added = _Comparison(spans).added_nodes(unit.root, syntax.parse(code))
    if added is None or not _are_intended(added, insertions):
        raise LanceError("the edit would have changed more than the log statements, so it was not made")
    return raw


def _are_intended(added: list[Node], insertions: Sequence[Insertion]) -> bool:
    calls: list[Node] = []
    for node in added:
        if node.has_error or node.type not in (*_STATEMENTS, *_SUPPORT):
            return False
        if node.type in _STATEMENTS:
            if node.parent is None or node.parent.type not in _HOLDS_STATEMENTS:
                return False
            calls += syntax.outermost(node, ("expression_statement",))
    intended = [_WRAPPING.sub("", insertion.code) for insertion in set(insertions)]
    return sorted(_WRAPPING.sub("", syntax.text(call)) for call in calls) == sorted(intended)


class _Comparison:
    def __init__(self, spans: list[tuple[int, int]]) -> None:
        self.starts, self.ends = [start for start, _ in spans], [end for _, end in spans]

    def _is_inserted(self, start: int, end: int) -> bool:
        index = bisect_right(self.starts, start) - 1
        return index >= 0 and end <= self.ends[index]

    def _is_untouched(self, node: Node) -> bool:
        index = bisect_right(self.ends, node.start_byte)
        return index == len(self.starts) or self.starts[index] >= node.end_byte

    def added_nodes(self, old_root: Node, new_root: Node) -> list[Node] | None:
        """What the new tree has beyond the old one. None if they differ in more than that and braces."""
        added: list[Node] = []
        pending = [(old_root, new_root)]
        while pending:
            old, new = pending.pop()
            if new.type == "block" and self._is_inserted(new.start_byte, new.start_byte + 1):
                body = self._kept(new.children[1:-1], added)
                if len(body) != 1 or not self._is_inserted(new.end_byte - 1, new.end_byte):
                    return None
                new = body[0]
            if old.type != new.type:
                return None
            if self._is_untouched(new) and old.text == new.text:
                continue
            before, after = _without_comments(old.children), self._kept(new.children, added)
            if len(before) != len(after) or (not before and new != new_root):
                return None
            pending += zip(before, after, strict=True)
        return added

    def _kept(self, nodes: list[Node], added: list[Node]) -> list[Node]:
        kept: list[Node] = []
        for node in _without_comments(nodes):
            (added if self._is_inserted(node.start_byte, node.end_byte) else kept).append(node)
        return kept


def _without_comments(nodes: list[Node]) -> list[Node]:
    return [node for node in nodes if not node.type.endswith("comment")]
