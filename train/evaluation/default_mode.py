"""Default mode: methods at their natural rate, each without its logs. Does lance log where the author did?"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

from lance_cli import quiet
from lance_cli.java.outline import Block, Method
from lance_cli.java.slots import slots_of
from lance_cli.suggest import Request, Suggester
from lance_train.evaluation.intervals import share
from lance_train.evaluation.subject import Subject

THRESHOLDS = tuple(step / 20 for step in range(2, 20))
_CAUSES = ("trivial method", "quiet policy", "no slot", "no logger", "near another log", "below threshold")


class Pick(NamedTuple):
    """A block that is given a log."""

    kind: str
    line: int
    confidence: float
    is_right: bool  # the author logged in it


@dataclass(frozen=True)
class MethodTrial:
    project: str
    path: str
    line: int
    is_logged: bool
    picks: list[Pick]  # at the model's own threshold
    picks_by_threshold: list[list[Pick]]
    rule_picks: list[Pick]
    miss: tuple[str, str] | None  # the cause, and the kind of the logged block that came closest


def drawn_methods(subject: Subject, rate: float) -> Iterator[Method]:
    """Each method with that chance. Files without logs are drawn whole, which spares parsing the rest."""
    chance = subject.chance("methods")
    for path in subject.project.java_paths:
        if path in subject.habits.digests:
            yield from (method for method in subject.methods_in(path) if chance.random() < rate)
        elif chance.random() < rate:
            yield from subject.methods_in(path)


def _places_by_threshold(suggester: Suggester, method: Method) -> dict[float, dict[Block, float]]:
    """It asks again only where the threshold could cost a place."""
    found: dict[float, dict[Block, float]] = {}
    last = None
    for threshold in sorted({*THRESHOLDS, suggester.threshold}):
        if last is None or any(
            confidence < quiet.needed_confidence(block, False, threshold, -math.inf, quiet.Fluency.NONE)
            for block, confidence in found[last].items()
        ):
            places = suggester.places(Request(method), threshold)
            found[threshold] = {place.slot.block: place.confidence for place in places}
        else:
            found[threshold] = found[last]
        last = threshold
    return found


def _miss(suggester: Suggester, method: Method, logged: Sequence[Block]) -> tuple[str, str]:
    possible = {place.slot.block for place in suggester.places(Request(method), 0.0)}
    with_slots = {slot.block for slot in slots_of(method)}

    def stage_reached(block: Block) -> int:
        stops = (
            not quiet.may_speak(method),
            quiet.is_unwelcome(block),
            block not in with_slots,
            not quiet.is_covered(block, possible),
            True,
        )
        return len(stops) if block in possible else stops.index(True)

    closest = max(logged, key=stage_reached)
    return _CAUSES[stage_reached(closest)], closest.kind


def try_method(subject: Subject, original: Method) -> MethodTrial:
    """The method is asked about alone, so that no other's suggestions are its precedents."""
    calls = [call for _, _, call in original.logs]
    method = subject.without(original, calls) if calls else original
    before = dict(zip(method.blocks, original.blocks, strict=True))

    def picks(places: dict[Block, float]) -> list[Pick]:
        return [
            Pick(block.kind, before[block].node.start_point.row + 1, confidence, bool(before[block].logs))
            for block, confidence in places.items()
        ]

    suggester = subject.suggester
    places = _places_by_threshold(suggester, method)
    logged = [block for block in method.blocks if before[block].logs]
    is_missed = logged and places[suggester.threshold].keys().isdisjoint(logged)
    swallowing = filter(quiet.swallows_exception, method.blocks)
    return MethodTrial(
        subject.name,
        original.unit.path,
        original.node.start_point.row + 1,
        bool(calls),
        picks(places[suggester.threshold]),
        [picks(places[threshold]) for threshold in THRESHOLDS],
        picks({block: 1.0 for block in swallowing if not quiet.is_unwelcome(block)}),
        _miss(suggester, method, logged) if is_missed else None,
    )


def _rates(trials: Sequence[MethodTrial], picks_of: Callable[[MethodTrial], list[Pick]]) -> dict[str, Any]:
    picked = [((trial.project, trial.path), trial.is_logged, picks_of(trial)) for trial in trials]
    return {
        "precision": share((file, pick.is_right) for file, _, picks in picked for pick in picks),
        "recall": share(
            (file, any(pick.is_right for pick in picks)) for file, is_logged, picks in picked if is_logged
        ),
    }


def _calibration(trials: Sequence[MethodTrial]) -> list[dict[str, Any]]:
    ranked = sorted(
        ((pick, (trial.project, trial.path)) for trial in trials for pick in trial.picks),
        key=lambda entry: entry[0].confidence,
    )
    fifths = [ranked[len(ranked) * part // 5 : len(ranked) * (part + 1) // 5] for part in range(5)]
    return [
        {
            "stated": round(100 * fmean(pick.confidence for pick, _ in fifth), 1),
            "observed": share((file, pick.is_right) for pick, file in fifth),
        }
        for fifth in fifths
        if fifth
    ]


def _by_kind(entries: Iterator[tuple[str, str]]) -> dict[str, dict[str, int]]:
    table: dict[str, dict[str, int]] = {}
    for (cause, kind), count in Counter(entries).most_common():
        table.setdefault(cause, {})[kind] = count
    return table


def summary(trials: Sequence[MethodTrial]) -> dict[str, Any]:
    def own(trial: MethodTrial) -> list[Pick]:
        return trial.picks

    def at(step: int) -> dict[str, Any]:
        return _rates(trials, lambda trial: trial.picks_by_threshold[step])

    return {
        "methods": len(trials),
        "overall": _rates(trials, own),
        "projects": {
            name: _rates([trial for trial in trials if trial.project == name], own)
            for name in sorted({trial.project for trial in trials})
        },
        "rule": _rates(trials, lambda trial: trial.rule_picks),
        "calibration": _calibration(trials),
        "curve": {f"{threshold:.2f}": at(step) for step, threshold in enumerate(THRESHOLDS)},
        "misses": _by_kind(trial.miss for trial in trials if trial.miss),
        "false_suggestions": _by_kind(
            ("the method logs elsewhere" if trial.is_logged else "the method has no log", pick.kind)
            for trial in trials
            for pick in trial.picks
            if not pick.is_right
        ),
    }
