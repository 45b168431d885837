"""The lines that differ between a file and its edited form.

They are worked out from the edits: difflib takes quadratic time on files with many like lines.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate, groupby
from typing import NamedTuple

from lance_cli.edit.insertion import in_order
from lance_cli.report.findings import Findings

_CONTEXT = 3

Split = Callable[[bytes], list[bytes]]  # into lines, with their ends


class Row(NamedTuple):
    sign: str  # space, plus or minus
    number: int  # of the old line; for an added line, of the old line that follows it
    text: bytes


def hunks(findings: Findings, split: Split) -> Iterator[list[Row]]:
    rows = list(_rows(findings, split))
    changed = (at for at, row in enumerate(rows) if row.sign != " ")
    shown = {near for at in changed for near in range(at - _CONTEXT, at + _CONTEXT + 1)}
    for is_shown, run in groupby(range(len(rows)), shown.__contains__):
        if is_shown:
            yield [rows[at] for at in run]


def _rows(findings: Findings, split: Split) -> Iterator[Row]:
    source = findings.source
    lines = split(source.raw)
    starts = list(accumulate(map(len, lines[:-1]), initial=0))
    edited: dict[int, bytes] = {}
    for edit in reversed(in_order(edit for one in findings.suggestions for edit in one.insertion.edits)):
        at = bisect_right(starts, edit.offset) - 1
        line, column = edited.get(at, lines[at]), edit.offset - starts[at]
        edited[at] = line[:column] + source.encode(edit.text) + line[column:]
    for number, old in enumerate(lines, 1):
        new = split(edited[number - 1]) if number - 1 in edited else [old]
        kept = len(new) - 1 - new[::-1].index(old) if old in new else -1
        if kept < 0:
            yield Row("-", number, old)
        for at, line in enumerate(new):
            yield Row(" " if at == kept else "+", number + (at > kept), line)
