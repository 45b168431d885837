"""One file boiled down to what its habits are: which kinds of gap it has, and which hold a log."""

import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from lance_cli.java.blocks import exit_of
from lance_cli.java.declarations import Unit
from lance_cli.java.memo import per_unit
from lance_cli.java.outline import Block, Method, outline
from lance_cli.propose.exemplars import Site, terms_of
from lance_cli.propose.situation import calls_in, polarity, situation
from lance_cli.statement import LEVELS
from lance_cli.words import words
lazy from lance_cli.java.slots import Slot

Keys = NDArray[np.uint64]
Counts = NDArray[np.float32]

_TRAITS = (
    "folder",
    "method",
    "verb",
    "role",
    "kind",
    "branch",
    "exit",
    "header",
    "edge",
    "after",
    "after_call",
    "after_shape",
    "after_verb",
    "before",
    "before_call",
    "before_shape",
    "before_verb",
)
# Two gaps are of one kind, in each of these senses, if they agree in these traits.
KINDS_OF_GAP = (
    "",
    "kind edge",
    "branch exit edge",
    "kind header edge",
    "kind before after",
    "after_call after",
    "before_call before",
    "after_shape",
    "before_shape",
    "method kind edge",
    "verb kind edge before",
    "folder kind edge",
    "before_call after_call before after",
    "method after_call after",
    "method before_call before",
    "after_verb after kind edge",
    "before_verb before kind edge",
    "role verb kind edge",
)
_MIX = np.array(
    [
        [
            zlib.crc32(f"{kind}:{trait}".encode()) * 0x9E3779B1 * (trait in kind.split())
            for kind in KINDS_OF_GAP
        ]
        for trait in _TRAITS
    ],
    np.uint64,
)
_SALT = np.arange(len(KINDS_OF_GAP), dtype=np.uint64)


@lru_cache(maxsize=1 << 17)
def stable_hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace")) + 1


@lru_cache(maxsize=1 << 15)
def _step_traits(kind: str, head: str) -> tuple[int, ...]:
    calls = calls_in(head)
    shape = "".join(re.findall(r"(?<![\w.])[\w.]++\(|^\w+|[=!]", head)[:6]) if calls else head
    call = calls[0] if calls else ""
    return tuple(map(stable_hash, (kind, call, shape, "".join(words(call)[:1]))))


def gap_keys(method: Method) -> Keys:
    """One row for each gap of each block, one column for each kind of gap."""
    rows = []
    folder = method.unit.path.rpartition("/")[0]
    about_method = (
        stable_hash(folder),
        stable_hash(method.name),
        stable_hash("".join(words(method.name)[:1])),
        stable_hash("".join(words(method.owner.nearest_name)[-1:])),
    )
    for block in method.blocks:
        header = "" if block.kind == "method" else block.header
        about = (
            *about_method,
            *map(stable_hash, (block.kind, polarity(block.kind, header), exit_of(block), header)),
        )
        steps = [(0,) * 4, *(_step_traits(step.kind, step.head) for step in block.steps), (0,) * 4]
        last = len(block.steps)
        rows += [
            (*about, (gap == 0) + 2 * (gap == last), *steps[gap + 1], *steps[gap]) for gap in range(last + 1)
        ]
    return np.array(rows, np.uint64) @ _MIX + _SALT


def first_rows(methods: Iterable[Method]) -> dict[Block, int]:
    """For each block, the row of its first gap."""
    rows, count = {}, 0
    for method in methods:
        for block in method.blocks:
            rows[block] = count
            count += len(block.steps) + 1
    return rows


def sites_of(methods: Iterable[Method]) -> list[Site]:
    found = []
    for method in methods:
        for block, gap, call in method.logs:
            around = situation(block, gap)
            line, branch = call.node.start_point.row + 1, polarity(around.kind, around.header)
            found.append(
                Site(
                    method.unit.path,
                    line,
                    call.statement,
                    around.class_name,
                    method.name,
                    branch,
                    terms_of(around),
                )
            )
    return found


@dataclass(frozen=True, slots=True)
class Digest:
    COLUMNS: ClassVar = 2 + len(LEVELS)

    keys: Keys
    counts: Counts  # for each gap: 1, whether it holds a log, and how many of each level
    sites: tuple[Site, ...]

    @classmethod
    def of(cls, methods: Sequence[Method]) -> Digest:
        keys = np.concatenate(
            [gap_keys(method) for method in methods] or [np.zeros((0, len(_SALT)), np.uint64)]
        )
        counts = np.zeros((len(keys), cls.COLUMNS), np.float32)
        counts[:, 0] = 1
        for block, row in first_rows(methods).items():
            for gap, call in block.logs:
                counts[row + gap, 1] = 1
                counts[row + gap, 2 + LEVELS.index(call.statement.level)] += 1
        return cls(keys, counts, tuple(sites_of(methods)))

    def with_logs_in(self, rows: Sequence[int]) -> Digest:
        counts = self.counts.copy()
        counts[list(rows), 1] = 1
        return replace(self, counts=counts)


@per_unit
def digest_of(unit: Unit) -> Digest:
    return Digest.of(outline(unit))


def digest_with_logs(unit: Unit, slots: Sequence[Slot]) -> Digest:
    if not slots:
        return digest_of(unit)
    rows = first_rows(outline(unit))
    return digest_of(unit).with_logs_in([rows[slot.block] + slot.gap for slot in slots])


class Tally:
    """The summed counts of all the gaps that share a key. Whole numbers add up alike in any order."""

    def __init__(self, keys: Keys, counts: Counts) -> None:
        self.keys, owners = np.unique(keys.ravel(), return_inverse=True)
        rows, columns = np.nonzero(counts)
        width = counts.shape[1]
        cells = owners.reshape(keys.shape)[rows] * width + columns[:, None]
        sums = np.bincount(
            cells.ravel(), counts[rows, columns].repeat(keys.shape[1]), (len(self.keys) + 1) * width
        )
        self.sums: Counts = sums.astype(np.float32).reshape(-1, width)  # the last row is for unknown keys

    @classmethod
    def summed(cls, keys: Keys, sums: Counts) -> Tally:
        tally = cls.__new__(cls)
        tally.keys, tally.sums = keys, sums
        return tally

    @classmethod
    def of(cls, digests: Iterable[Digest], without: Sequence[Digest] = ()) -> Tally:
        listed = [Digest.of([]), *digests]
        return cls(
            np.concatenate([digest.keys for digest in (*listed, *without)]),
            np.concatenate([digest.counts for digest in listed] + [-digest.counts for digest in without]),
        )

    @classmethod
    def sum(cls, tallies: Sequence[Tally]) -> Tally:
        """Keys whose counts cancel out are dropped."""
        keys = np.concatenate([tally.keys for tally in tallies])
        total = cls(keys[:, None], np.concatenate([tally.sums[:-1] for tally in tallies]))
        is_kept = total.sums[:-1].any(axis=1)
        return cls.summed(total.keys[is_kept], total.sums[np.append(is_kept, True)])

    @staticmethod
    def look_up(keys: Keys, tallies: Sequence[Tally]) -> Counts:
        """What the tallies add up to for the keys. Searching is quickest for distinct keys in order."""
        distinct, places = np.unique(keys.ravel(), return_inverse=True)
        counts: Counts = np.sum([tally[distinct] for tally in tallies], axis=0)
        return counts[places.reshape(keys.shape)]

    def __getitem__(self, keys: Keys) -> Counts:
        places = np.searchsorted(self.keys, keys)
        if len(self.keys):
            places[self.keys.take(places, mode="clip") != keys] = -1
        return self.sums[places]
