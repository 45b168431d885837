"""What default mode found in a file, as numbers that tell whether logs added elsewhere could change it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lance_cli.java.declarations import Unit
from lance_cli.java.outline import Block, outline
from lance_cli.java.slots import Slot
from lance_cli.propose.digest import Counts, Digest, Keys, digest_of, digest_with_logs, first_rows
from lance_cli.propose.habits import Habits

_FARTHEST = 3.0  # in log-odds below the threshold; no precedents lift a block from further
_SWAY = 0.6  # what a change of 1 in a gap's precedents may add to log-odds: twice what 99 in 100 were seen to


@dataclass(frozen=True, slots=True)
class Outlook:
    path: str
    written: Digest | None  # the file with its suggestions in it, if it has any
    methods: frozenset[int]  # the numbers of those with a near miss
    # For each gap of the blocks that stayed just below the threshold:
    keys: Keys
    shortfalls: NDArray[np.float64]
    precedents: Counts  # as they were when the block was scored

    def may_gain_under(self, habits: Habits) -> bool:
        if not len(self.keys):
            return False
        changes = abs(_precedents(habits, self.keys, self.path) - self.precedents).sum(axis=1)
        return bool((_SWAY * changes >= self.shortfalls).any())


def outlooks(
    chosen: Sequence[Slot], missed: Mapping[Block, float], threshold: float, habits: Habits
) -> dict[Unit, Outlook]:
    """For the files that have a chosen slot or a near miss."""
    files: dict[Unit, tuple[list[Slot], dict[Block, float]]] = {}
    for slot in chosen:
        files.setdefault(slot.method.unit, ([], {}))[0].append(slot)
    for block, confidence in missed.items():
        if (shortfall := _log_odds(threshold) - _log_odds(confidence)) < _FARTHEST:
            files.setdefault(block.method.unit, ([], {}))[1][block] = shortfall
    found = {}
    for unit, (slots, near) in files.items():
        digest, rows = digest_of(unit), first_rows(outline(unit))
        written = replace(digest_with_logs(unit, slots), sites=()) if slots else None
        missing = {block.method for block in near}
        methods = frozenset(number for number, method in enumerate(outline(unit)) if method in missing)
        gaps = {rows[block] + gap: near[block] for block in near for gap in range(len(block.steps) + 1)}
        keys, shortfalls = digest.keys[list(gaps)], np.array([*gaps.values()])
        found[unit] = Outlook(unit.path, written, methods, keys, shortfalls, np.zeros(0, np.float32))
    seen = once_written(habits, found.values())
    return {
        unit: replace(outlook, precedents=_precedents(seen, outlook.keys, unit.path))
        for unit, outlook in found.items()
    }


def once_written(habits: Habits, found: Iterable[Outlook]) -> Habits:
    return habits.supposing({outlook.path: outlook.written for outlook in found if outlook.written})


def _precedents(habits: Habits, keys: Keys, path: str) -> Counts:
    """How strongly the other files speak for a log in each gap, in several senses."""
    counts = habits.counts_elsewhere(keys, path)
    gaps, logged = counts[..., 0], counts[..., 1]
    shares = np.full((len(keys), 2), habits.shares_that_log(path))
    return np.hstack(
        [np.log1p(logged) / 2 + 2 * np.sqrt(logged / (gaps + 0.5)), 3 * shares], dtype=np.float32
    )


def _log_odds(chance: float) -> float:
    return float(np.log((chance + 1e-9) / (1 - chance + 1e-9)))
