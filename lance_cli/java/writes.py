"""Where a member assigns its variables."""

from bisect import bisect_left
from functools import cached_property

from tree_sitter import Node

from lance_cli.java import syntax

_TARGETS = "[(assignment_expression left: (_) @it) (update_expression (_) @it)]"


class Writes:
    def __init__(self, member: Node) -> None:
        self._member = member

    @cached_property
    def _offsets(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for target in syntax.captures(_TARGETS, self._member):
            found.setdefault(syntax.variable_name(target), []).append(target.start_byte)
        return found

    def between(self, name: str, start: int, end: int) -> bool:
        offsets = self._offsets.get(name)
        return offsets is not None and bisect_left(offsets, start) < bisect_left(offsets, end)
