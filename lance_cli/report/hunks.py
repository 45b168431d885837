"""The lines that differ between a file and its edited form."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

_CONTEXT = 3


class Row(NamedTuple):
    sign: str  # space, plus or minus
    number: int  # of the old line; for an added line, of the old line that follows it
    text: bytes


def hunks(old: Sequence[bytes], new: Sequence[bytes]) -> Iterator[list[Row]]:
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT):
        rows = []
        for action, start, end, new_start, new_end in group:
            rows += [Row(" " if action == "equal" else "-", at + 1, old[at]) for at in range(start, end)]
            if action != "equal":
                rows += [Row("+", end + 1, line) for line in new[new_start:new_end]]
        yield rows
