"""What a suggestion adds to a file."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Edit:
    offset: int  # in the file's own bytes, before any edit
    text: str
    rank: tuple[int, int, str] = (0, 0, "")  # orders the edits at one offset, and tells nested braces apart


@dataclass(frozen=True, slots=True)
class Insertion:
    code: str  # the log call alone, on one line
    line: int  # 1-based, before any edit: the line that the statement goes before, or into
    edits: tuple[Edit, ...]  # all that it needs, in order: braces, imports and a logger too


def in_order(edits: Iterable[Edit]) -> tuple[Edit, ...]:
    """Each distinct edit once, in the order of the text that results."""
    return tuple(sorted(dict.fromkeys(edits), key=lambda edit: (edit.offset, edit.rank)))
