"""The paper's Tables 3 and 4 and Figures 2 and 3, by its own definitions."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from lance_cli.statement import LEVELS
from lance_train.scoring import Trial

# Level, position, message: + is right, - is wrong, and * is either.
COMBINATIONS = ("+**", "*+*", "**+", "+--", "-+-", "--+", "++-", "+-+", "-++", "+++", "---")
WRONG_SYNTAX = "wrong syntax"
_TOKEN_LIMITS = (0, 50, 100, 150, 200)
TOKEN_DISTANCES = ("0", "1 to 50", "51 to 100", "101 to 150", "151 to 200", "over 200")


def _percent(outcomes: Iterable[bool]) -> float:
    return round(100 * fmean(outcomes), 2)


def _fits(combination: str, verdicts: Sequence[bool]) -> bool:
    return all(
        mark in ("*", "+" if right else "-") for mark, right in zip(combination, verdicts, strict=True)
    )


def summary(trials: Sequence[Trial]) -> dict[str, Any]:
    """The tables hold percentages. The figures hold counts, without the cases that have no answer."""
    verdicts = [trial.as_in_paper() for trial in trials]
    by_level: dict[str, list[tuple[bool, bool, bool]]] = {level: [] for level in LEVELS}
    for trial, verdict in zip(trials, verdicts, strict=True):
        by_level[trial.expected.statement.level].append(verdict)
    levels = Counter(trial.level_distance() for trial in trials)
    distances = (trial.token_distance() for trial in trials)
    bins = Counter(bisect_left(_TOKEN_LIMITS, distance) for distance in distances if distance is not None)
    table_3 = {marks: _percent(_fits(marks, verdict) for verdict in verdicts) for marks in COMBINATIONS}
    return {
        "statements": len(trials),
        "table_3": table_3 | {WRONG_SYNTAX: _percent(trial.has_wrong_syntax for trial in trials)},
        "table_4": {
            level: {
                "statements": len(found),
                "level": _percent(verdict[0] for verdict in found),
                "all_three": _percent(map(all, found)),
            }
            for level, found in by_level.items()
            if found
        },
        "figure_2": {str(distance): levels[distance] for distance in range(len(LEVELS))},
        "figure_3": {name: bins[number] for number, name in enumerate(TOKEN_DISTANCES)},
    }
