"""The placer's numeric inputs: the habits of the file and the project, and the method's other logs.

All are zero where there is no evidence, as in a young project.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from lance_cli.java.outline import Block, Method
from lance_cli.java.reader import LogCall
from lance_cli.java.slots import Slot
from lance_cli.propose.digest import KINDS_OF_GAP, Counts, Digest, Tally, first_rows
from lance_cli.propose.exemplars import Exemplar
from lance_cli.propose.habits import Habits
from lance_cli.statement import LEVELS

Log = tuple[Block, int, LogCall]

NEIGHBOURS = 6  # exemplars that vote on the level
FILE_HABITS = 3 * len(KINDS_OF_GAP)
HABITS = 2 * FILE_HABITS + 2  # the file's come first
_RELATIONS = 16
NEARBY_LOGS = _RELATIONS + len(KINDS_OF_GAP)
FILE_LEVELS = len(LEVELS) * len(KINDS_OF_GAP)
LEVEL_EVIDENCE = 2 * FILE_LEVELS + 5 * len(LEVELS)

_BEGINS = re.compile(r"(?i)^\W*(?:\w+ing\b|start|begin|enter|about to)|==>")
_ENDS = re.compile(r"(?i)^\W*\w+ed\b|\b(?:done|complete|finish|success|exit|leav|end\b)|<==")


class FileHabits:
    """For each gap of a file: the counts of like gaps in its other methods, and in other files."""

    def __init__(self, methods: Sequence[Method], digest: Digest, habits: Habits) -> None:
        self.digest = digest
        self.rows = first_rows(methods)
        path = methods[0].unit.path
        sizes = [sum(len(block.steps) + 1 for block in method.blocks) for method in methods]
        per_method = digest.keys + np.arange(len(methods), dtype=np.uint64).repeat(sizes)[
            :, None
        ] * np.uint64(0x9E3779B97F4A7C15)
        self._in_file = (
            Tally(digest.keys, digest.counts)[digest.keys] - Tally(per_method, digest.counts)[per_method]
        )
        self._in_project = habits.counts_elsewhere(digest.keys, path)
        self._shares = habits.shares_that_log(path)

    def row(self, slot: Slot) -> int:
        return self.rows[slot.block] + slot.gap

    def habits(self, slots: Sequence[Slot]) -> Counts:
        rows = [self.row(slot) for slot in slots]
        columns = []
        for counts in (self._in_file[rows], self._in_project[rows]):
            gaps, logged = counts[..., 0], counts[..., 1]
            columns += [np.log1p(gaps) / 4, np.log1p(logged) / 2, 2 * np.sqrt(logged / (gaps + 0.5))]
        return np.concatenate([*columns, np.full((len(rows), 2), self._shares) * 3], axis=1, dtype=np.float32)

    def nearby_logs(self, slots: Sequence[Slot], logs: Sequence[Log]) -> Counts:
        """The method's other logs: where they stand, and how many of the gaps like each slot they fill."""
        keys = self.digest.keys[[self.row(slot) for slot in slots]]
        logged = self.digest.keys[[self.rows[block] + gap for block, gap, _ in logs]]
        filled = Tally(logged, np.ones((len(logged), 1), np.float32))[keys][..., 0]
        alike = Tally(keys, np.ones((len(keys), 1), np.float32))[keys][..., 0]
        return np.concatenate([_relations(slots, logs), 2 * np.minimum(1, filled / alike)], axis=1)

    def precedent(self, slot: Slot) -> str:
        """A sentence on how often the project logs in blocks that are entered the same way."""
        place = self.row(slot), KINDS_OF_GAP.index("kind header edge")
        gaps, logged = (self._in_file[place] + self._in_project[place])[:2]
        return (
            f" The project logs in {logged:.0f} of {gaps:.0f} places like it."
            if logged and slot.block.header and slot.block.parent
            else ""
        )

    def level_evidence(self, slot: Slot, logs: Sequence[Log], exemplars: Sequence[Exemplar]) -> Counts:
        votes = np.zeros((5, len(LEVELS)), np.float32)
        for block, _, call in logs:
            is_near = block is slot.block, block.kind == slot.block.kind, True
            votes[:3, LEVELS.index(call.statement.level)] += is_near
        for rank, exemplar in enumerate(exemplars[:NEIGHBOURS]):
            votes[3:, LEVELS.index(exemplar.statement.level)] += (
                4 * exemplar.similarity**3,
                4 * exemplar.similarity**2 * (rank == 0),
            )
        counts = np.concatenate(
            [self._in_file[self.row(slot), :, 2:], self._in_project[self.row(slot), :, 2:], votes]
        )
        shares: Counts = 2 * counts / (counts.sum(axis=1, keepdims=True) + 1)
        return shares.ravel()


def _relations(slots: Sequence[Slot], logs: Sequence[Log]) -> Counts:
    """Where the method's other logs stand in relation to each slot."""
    if not logs:
        return np.zeros((len(slots), _RELATIONS), np.float32)
    gaps = {(block, gap) for block, gap, _ in logs}
    first: dict[Block, tuple[int, bool]] = {}
    last: dict[Block, tuple[int, bool]] = {}
    for block, gap, call in logs:
        first.setdefault(block, (gap, bool(_BEGINS.search(call.statement.template))))
        last[block] = gap, bool(_ENDS.search(call.statement.template))
    holders = {(outer.parent, outer.position) for block in first for outer in block.enclosing()}
    holding = {parent for parent, _ in holders}
    kinds = Counter(block.kind for block in first)
    all_kinds = Counter(block.kind for block in slots[0].method.blocks)
    edges = {(block.kind, gap == 0, gap == len(block.steps)) for block, gap in gaps}
    body = slots[0].method.blocks[0]
    rows = []
    for slot in slots:
        block, gap = slot.block, slot.gap
        earlier, later = block in first and first[block][0] < gap, block in last and last[block][0] > gap
        rows.append(
            (
                (block, gap) in gaps,
                earlier,
                later,
                earlier and first[block][1],
                later and last[block][1],
                (block, gap - 1) in gaps or (block, gap + 1) in gaps,
                (block.parent, block.position) in holders and block not in first,
                block.parent in first,
                (block, gap - 1) in holders,
                (block, gap) in holders,
                block in holding,
                math.log1p(len(logs)),
                kinds[block.kind] / all_kinds[block.kind],
                (block.kind, gap == 0, gap == len(block.steps)) in edges,
                (body, 0) in gaps,
                (block.parent, block.position) in gaps or (block.parent, block.position + 1) in gaps,
            )
        )
    return np.array(rows, np.float32)
