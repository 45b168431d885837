"""Chooses where statements go, and at what level."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from lance_cli import quiet
from lance_cli.java.blocks import guarded_level
from lance_cli.java.declarations import TypeDeclaration, Unit
from lance_cli.java.outline import Block, Method, outline
from lance_cli.java.slots import Slot, slot_before, slots_of, statements_of
from lance_cli.propose.digest import digest_with_logs
from lance_cli.propose.exemplars import Exemplar
from lance_cli.propose.features import NEIGHBOURS, FileHabits, Log
from lance_cli.propose.habits import Habits
from lance_cli.propose.model import Model
from lance_cli.propose.scores import Scores
from lance_cli.propose.situation import situation
from lance_cli.statement import LEVELS
lazy from lance_cli.edit.editor import Editor
lazy from lance_cli.propose.fluency import fluencies

# Shares of the threshold:
_WORTH_RESCORING = 0.3  # below this, logs added to other files cannot lift a block over it
_WORTH_READING = 0.45  # nor can the rest of the method
_WORTH_REVIEWING = 0.3  # a block further from what it needs is not even a near miss


@dataclass(frozen=True, slots=True)
class Placement:
    slot: Slot
    confidence: float
    reason: str
    levels: tuple[str, ...]  # the likeliest first
    exemplars: tuple[Exemplar, ...]
    logs: Sequence[Log]  # those that the method has
    reviewed_level: str | None  # the critic's, where nobody has asked for the statement


@dataclass(eq=False)
class _Plan:
    """The logs that default mode means to add to one file."""

    file: FileHabits
    scores: list[Scores] = field(default_factory=list)
    chosen: dict[Block, Placement] = field(default_factory=dict)
    given_a_logger: set[TypeDeclaration] = field(default_factory=set)
    fluencies: dict[Slot, quiet.Fluency] = field(default_factory=dict)
    awaited: dict[Slot, str] = field(default_factory=dict)  # those whose fluency decides, with their levels


class Placing:
    def __init__(self, model: Model, habits: Habits, editor: Callable[[], Editor]) -> None:
        self._model, self._habits, self._get_editor = model, habits, editor
        # The latest confidence of the blocks that fell short, scaled as if each needed just the threshold.
        self.missed: dict[Block, float] = {}
        self.written: dict[Unit, list[Slot]] = {}  # slots that count as holding a log already
        self._latest: tuple[Unit, FileHabits] | None = None

    @property
    def _editor(self) -> Editor:
        return self._get_editor()

    def _file(self, unit: Unit) -> FileHabits:
        if self._latest is None or self._latest[0] is not unit:
            digest = digest_with_logs(unit, self.written.get(unit, ()))
            self._latest = unit, FileHabits(outline(unit), digest, self._habits)
        return self._latest[1]

    def _placement(self, slot: Slot, scores: Scores, reason: str, is_unasked: bool = False) -> Placement:
        file, around = scores.file, situation(slot.block, slot.gap)
        exemplars = self._habits.index.nearest(around, slot.method.unit.path, file.digest.sites, NEIGHBOURS)
        chances = scores.levels(slot, exemplars)
        if is_unasked:
            chances = {
                level: chances[level] * math.exp(logit)
                for level, logit in scores.opinion(slot).levels.items()
            }
        if guarded := guarded_level(slot.block):
            chances[guarded] = math.inf
        levels = tuple(sorted(self._editor.levels(slot), key=lambda level: -chances[level]))
        return Placement(
            slot,
            scores.confidence[slot.block],
            reason + file.precedent(slot),
            levels,
            tuple(exemplars),
            scores.logs,
            scores.opinion(slot).level if is_unasked else None,
        )

    def best(self, method: Method, is_open: Callable[[Slot], bool]) -> Placement | None:
        """The one place where the method most likely lacks a log."""
        if slots := slots_of(method):
            scores = Scores(slots, self._model, self._file(method.unit))
            for _, slot in scores.ranked:
                if self._editor.can_log(slot, is_forced=True) and is_open(slot):
                    reason = "This is the likeliest place for a log in this method."
                    return self._ahead_of_details(self._placement(slot, scores, reason))
        return None

    def _ahead_of_details(self, placement: Placement) -> Placement:
        """Among logs that stand together, the louder one usually comes first."""
        block, gap = placement.slot.block, placement.slot.gap
        first = next((call for place, call in block.logs if place == gap), None)
        if (
            first
            and placement.levels
            and LEVELS.index(placement.levels[0]) > LEVELS.index(first.statement.level)
        ):
            slot = slot_before(first.node, block)
            if slot and self._editor.can_log(slot, is_forced=True):
                return replace(placement, slot=slot)
        return placement

    def before_line(self, method: Method, line: int) -> Placement | None:
        slot = next(
            (slot for slot in slots_of(method, every_statement=True) if _is_just_before(slot, line)), None
        )
        return self.at(slot, "You chose this place.") if slot else None

    def at(self, slot: Slot, reason: str) -> Placement | None:
        if not self._editor.can_log(slot, is_forced=True):
            return None
        place = slot.block, slot.gap
        slots = [slot if (other.block, other.gap) == place else other for other in slots_of(slot.method)]
        scores = Scores(slots if slot in slots else [*slots, slot], self._model, self._file(slot.method.unit))
        return self._placement(slot, scores, reason)

    def needed(
        self,
        methods: Sequence[Method],
        threshold: float,
        levels: Collection[str],
        is_open: Callable[[Slot], bool],
        on_method: Callable[[int], None],
    ) -> list[Placement]:
        """Every place that seems to need a log.

        Each added log is one more precedent. So the methods are scored again, as if the logs were
        written, until none follows: that is why a second run has nothing to add.
        """
        plans: dict[Unit, _Plan] = {}
        for done, method in enumerate(methods, 1):
            if slots := slots_of(method):
                plan = plans.get(method.unit) or plans.setdefault(method.unit, _Plan(self._file(method.unit)))
                plan.scores.append(Scores(slots, self._model, plan.file))
            on_method(done)
        while self._extend_all([*plans.values()], threshold, levels, is_open):
            digests = {
                unit: plan.file.digest.with_logs_in(
                    [plan.file.row(chosen.slot) for chosen in plan.chosen.values()]
                )
                for unit, plan in plans.items()
            }
            habits = self._habits.supposing(
                {unit.path: digests[unit] for unit, plan in plans.items() if plan.chosen}
            )
            for unit, plan in plans.items():
                stale = [
                    plan.chosen or scores.rough_confidence > _WORTH_RESCORING * threshold
                    for scores in plan.scores
                ]
                supposed = FileHabits(outline(unit), digests[unit], habits) if any(stale) else plan.file
                plan.scores = [
                    scores.under(supposed) if is_stale else scores
                    for scores, is_stale in zip(plan.scores, stale, strict=True)
                ]
        return [placement for plan in plans.values() for placement in plan.chosen.values()]

    def _extend_all(
        self, plans: list[_Plan], threshold: float, levels: Collection[str], is_open: Callable[[Slot], bool]
    ) -> int:
        """The writer is asked about all the open cases at once, which is much faster."""
        added = sum(self._extend(plan, threshold, levels, is_open) for plan in plans)
        if not (waiting := [plan for plan in plans if plan.awaited]):
            return added

        found = fluencies(
            {slot: level for plan in waiting for slot, level in plan.awaited.items()}, self._model
        )
        for plan in waiting:
            plan.fluencies |= {slot: found[slot] for slot in plan.awaited}
            plan.awaited.clear()
        return added + self._extend_all(waiting, threshold, levels, is_open)

    def _extend(
        self, plan: _Plan, threshold: float, levels: Collection[str], is_open: Callable[[Slot], bool]
    ) -> int:
        """Adds what the current scores call for, and returns how many."""
        before = len(plan.chosen)
        written = {slot.block for slot in self.written.get(plan.scores[0].slots[0].method.unit, ())}
        plan.given_a_logger |= {block.method.owner.top_level for block in written}
        for scores in plan.scores:
            blocks = scores.slots[0].method.blocks
            swallowing = set(filter(quiet.loses_exception, blocks))
            if scores.rough_confidence < _WORTH_READING * threshold and not swallowing:
                continue
            logged = {block for block in blocks if block.logs or block in plan.chosen} | written
            for block, confidence in sorted(scores.confidence.items(), key=lambda item: -item[1]):
                if quiet.is_covered(block, logged):
                    continue
                needed = self._needed(block, scores, plan, threshold)
                if confidence < needed:
                    self.missed[block] = confidence * threshold / needed
                is_swallowing = block in swallowing
                if (confidence < needed and not is_swallowing) or quiet.is_unwelcome(block):
                    continue
                slot = next(filter(self._editor.can_log, scores.ranked_in(block)), None)
                if slot is None or not is_open(slot) or not self._suits(slot, scores, levels):
                    continue
                if (
                    slot not in plan.fluencies
                    and confidence < self._needed(block, scores, plan, threshold, quiet.Fluency.NONE)
                    and block.kind != "catch"
                ):
                    plan.awaited[slot] = scores.opinion(slot).level
                    logged.add(block)
                    continue
                owner = block.method.owner.top_level
                if confidence >= needed or owner in plan.given_a_logger or self._editor.has_logger(slot):
                    reason = (
                        "The exception is swallowed without a trace."
                        if is_swallowing
                        else "Code like this usually logs."
                    )
                    plan.chosen[block] = self._placement(slot, scores, reason, is_unasked=True)
                    plan.given_a_logger.add(owner)
                    logged.add(block)
                    self.missed.pop(block, None)
        return len(plan.chosen) - before

    def _needed(
        self,
        block: Block,
        scores: Scores,
        plan: _Plan,
        threshold: float,
        unknown: quiet.Fluency = quiet.Fluency.SURE,
    ) -> float:
        """The confidence that the block needs. The critic is not asked about one that is far from it."""
        needed = quiet.needed_confidence(block, bool(scores.logs), threshold)
        if scores.confidence[block] <= _WORTH_REVIEWING * needed:
            return needed
        ranked = scores.ranked_in(block)
        slot = next(filter(self._editor.can_log, ranked), ranked[0]) if plan.fluencies else ranked[0]
        fluency = plan.fluencies.get(slot, unknown)
        return quiet.needed_confidence(
            block, bool(scores.logs), threshold, scores.opinion(ranked[0]).welcome, fluency
        )

    def _suits(self, slot: Slot, scores: Scores, levels: Collection[str]) -> bool:
        """Where a level that is ruled out is the usual one, it is not swapped for a louder one."""
        fitting = quiet.fitting_levels(slot.block, self._editor.levels(slot))
        return set(fitting).issubset(levels) or scores.usual_level(slot, fitting) in levels


def _is_just_before(slot: Slot, line: int) -> bool:
    """Whether the start of the line lies in the slot, with nothing but comments in between."""
    listed, block = statements_of(slot.block), slot.block.node
    if not slot.block.has_braces:
        opening = block.prev_sibling
        while opening and opening.is_extra:
            opening = opening.prev_sibling
        return (
            slot.index == 0
            and opening is not None
            and opening.end_point.row < line - 1 <= block.start_point.row
        )
    is_group = block.type == "switch_block_statement_group"
    opening = next(part for part in reversed(block.children) if part.type in ("{", ":"))
    closing = block.children[-1]
    if is_group:
        closing = block.next_sibling or block
        while closing.is_extra and closing.next_sibling:
            closing = closing.next_sibling
    previous = listed[slot.index - 1] if slot.index else opening
    following = listed[slot.index] if slot.index < len(listed) else closing
    return previous.end_point.row < line - 1 <= following.start_point.row
