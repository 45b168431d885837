"""What a suggestion adds to a file."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Edit:
    offset: int  # in the file's own bytes, before any edit
    text: str


@dataclass(frozen=True, slots=True)
class Insertion:
    code: str  # the log call alone, on one line
    line: int  # 1-based, before any edit: the line that the statement goes before, or into
    edits: tuple[Edit, ...]  # all that it needs: braces, imports and a logger too
