"""Percentages with 95% intervals, from a bootstrap over files: the cases of one file are much alike."""

import math
from collections.abc import Hashable, Iterable
from typing import TypedDict

import numpy as np

_RESAMPLES = 1000
_Z = 1.96


class Share(TypedDict):
    percent: float | None  # None where there is nothing to count
    low: float | None
    high: float | None
    of: int


def _wilson(right: int, count: int) -> tuple[float, float]:
    """No interval is narrower than this. A bootstrap alone would be certain of 0 out of 10."""
    middle, spread = right + _Z**2 / 2, _Z * math.sqrt(right * (count - right) / count + _Z**2 / 4)
    return 100 * (middle - spread) / (count + _Z**2), 100 * (middle + spread) / (count + _Z**2)


def share(outcomes: Iterable[tuple[Hashable, bool]]) -> Share:
    """Each outcome comes with its file."""
    by_file: dict[Hashable, list[bool]] = {}
    for file, outcome in outcomes:
        by_file.setdefault(file, []).append(outcome)
    if not by_file:
        return Share(percent=None, low=None, high=None, of=0)
    hits = np.array([sum(found) for found in by_file.values()])
    sizes = np.array([len(found) for found in by_file.values()])
    drawn = np.random.default_rng(0).integers(len(sizes), size=(_RESAMPLES, len(sizes)), dtype=np.int32)
    low, high = np.percentile(100 * hits[drawn].sum(axis=1) / sizes[drawn].sum(axis=1), [2.5, 97.5])
    right, count = int(hits.sum()), int(sizes.sum())
    least, most = _wilson(right, count)
    return Share(
        percent=round(100 * right / count, 1),
        low=round(max(0.0, min(float(low), least)), 1),
        high=round(max(float(high), most), 1),
        of=count,
    )
