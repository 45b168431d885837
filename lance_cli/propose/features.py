"""The placer's numeric inputs: the habits of the file and the project, and the method's other logs.

All are zero where there is no evidence, as in a young project.
"""

import re
from collections.abc import Sequence

import numpy as np

from lance_cli.java.outline import Block, Method
from lance_cli.java.reader import LogCall
from lance_cli.java.slots import Slot
from lance_cli.propose.digest import KINDS_OF_GAP, Counts, Digest, Keys, Tally, first_rows
from lance_cli.propose.exemplars import Exemplar
from lance_cli.propose.habits import Habits
from lance_cli.propose.situation import calls_in
from lance_cli.statement import LEVELS, Statement

Log = tuple[Block, int, LogCall]

NEIGHBOURS = 8  # exemplars for one statement
FILE_HABITS = 3 * len(KINDS_OF_GAP) + 2
HABITS = FILE_HABITS + 3 * len(KINDS_OF_GAP) + 2  # the file's come first
FILE_LEVELS = len(LEVELS) * len(KINDS_OF_GAP)
LEVEL_EVIDENCE = 2 * FILE_LEVELS + 3 * len(LEVELS)
LOG_SIGNS = 3 + len(LEVELS)

_BEGINS = re.compile(r"(?i)^\W*(?:\w+ing\b|start|begin|enter|about to)|==>")
_ENDS = re.compile(r"(?i)^\W*\w+ed\b|\b(?:done|complete|finish|success|exit|leav|end\b)|<==")


def log_signs(statement: Statement) -> list[bool]:
    text = statement.template
    return [True, bool(_BEGINS.search(text)), bool(_ENDS.search(text)), *map(statement.level.__eq__, LEVELS)]


class FileHabits:
    """For each gap of a file: the counts of like gaps in its other methods, and in other files."""

    def __init__(self, methods: Sequence[Method], digest: Digest, habits: Habits) -> None:
        self.digest = digest
        self.rows = first_rows(methods)
        path = methods[0].unit.path
        sizes = [sum(len(block.steps) + 1 for block in method.blocks) for method in methods]
        owners = np.arange(len(methods), dtype=np.uint64).repeat(sizes)
        per_method = digest.keys + owners[:, None] * np.uint64(0x9E3779B97F4A7C15)
        self._in_file = (
            Tally(digest.keys, digest.counts)[digest.keys] - Tally(per_method, digest.counts)[per_method]
        )
        self._in_project = habits.counts_elsewhere(digest.keys, path)
        self._shares = habits.shares_that_log(path)
        self._callees = dict.fromkeys((method.name for method in methods), -1.0)
        self._callees |= {methods[owner].name: 1.0 for owner in owners[digest.counts[:, 1] > 0].tolist()}

    def row(self, slot: Slot) -> int:
        return self.rows[slot.block] + slot.gap

    def keys(self, slots: Sequence[Slot]) -> Keys:
        return self.digest.keys[[self.row(slot) for slot in slots]]

    def habits(self, slots: Sequence[Slot]) -> Counts:
        rows = [self.row(slot) for slot in slots]
        callees = [(self._callee(slot, slot.gap - 1), self._callee(slot, slot.gap)) for slot in slots]
        columns = [np.array(callees)]
        for counts in (self._in_file[rows], self._in_project[rows]):
            gaps, logged = counts[..., 0], counts[..., 1]
            columns += [np.log1p(gaps) / 4, np.log1p(logged) / 2, 2 * np.sqrt(logged / (gaps + 0.5))]
        return np.concatenate([*columns, np.full((len(rows), 2), self._shares) * 3], axis=1, dtype=np.float32)

    def _callee(self, slot: Slot, step: int) -> float:
        """1 if the statement calls another method of the file that logs, -1 if one that does not."""
        steps = slot.block.steps
        for name in calls_in(steps[step].head) if 0 <= step < len(steps) else ():
            if name in self._callees and name != slot.method.name:
                return self._callees[name]
        return 0.0

    def precedent(self, slot: Slot) -> str:
        """A sentence on how often the project logs in blocks that are entered the same way."""
        place = self.row(slot), KINDS_OF_GAP.index("kind header edge")
        gaps, logged = (self._in_file[place] + self._in_project[place])[:2]
        return (
            f" The project logs in {logged:.0f} of {gaps:.0f} places like it."
            if logged and slot.block.header and slot.block.parent
            else ""
        )

    def level_evidence(self, slot: Slot, exemplars: Sequence[Exemplar]) -> Counts:
        votes = np.zeros((3, len(LEVELS)), np.float32)
        for rank, exemplar in enumerate(exemplars):
            closeness = 4 * exemplar.similarity**2
            votes[:, LEVELS.index(exemplar.statement.level)] += (
                closeness * exemplar.similarity,
                closeness * (rank == 0),
                closeness * (exemplar.site.path == slot.method.unit.path),
            )
        counts = np.concatenate(
            [self._in_file[self.row(slot), :, 2:], self._in_project[self.row(slot), :, 2:], votes]
        )
        shares: Counts = 2 * counts / (counts.sum(axis=1, keepdims=True) + 1)
        return shares.ravel()
