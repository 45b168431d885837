"""The placer's view of one method."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from lance_cli.java.blocks import is_hollow
from lance_cli.java.outline import Block
from lance_cli.java.slots import Slot
from lance_cli.propose.critic import Opinion, opinion
from lance_cli.propose.exemplars import Exemplar
from lance_cli.propose.features import HABITS, LEVEL_EVIDENCE, LOG_SIGNS, FileHabits, Log, log_signs
from lance_cli.propose.model import Model
from lance_cli.propose.placer import WINDOW, Array, Logs
from lance_cli.propose.relations import structure_of
from lance_cli.propose.tokens import log_bag, tokens_of
from lance_cli.statement import LEVELS


def windows(count: int) -> Iterator[slice]:
    """Parts of equal size, none above the placer's limit."""
    parts = -(-count // WINDOW)
    return (slice(count * part // parts, count * (part + 1) // parts) for part in range(parts))


def logs_by_slot(slots: Sequence[Slot]) -> list[tuple[int, Log]]:
    """The method's logs that stand in one of the slots, each with that slot's index."""
    indexes = {(slot.block, slot.gap): index for index, slot in enumerate(slots)}
    return [(indexes[log[:2]], log) for log in slots[0].method.logs if log[:2] in indexes]


class Scores:
    """Each answer is worked out when it is first asked for."""

    def __init__(
        self, slots: list[Slot], model: Model, file: FileHabits, earlier: Scores | None = None
    ) -> None:
        self.slots, self.file, self._model, self._placer = slots, file, model, model.placer
        self._bags: Array = earlier._bags if earlier else tokens_of(slots)
        self._opinions: dict[Slot, Opinion] = earlier._opinions if earlier else {}
        self._described = self._placer.describe(self._bags, file.habits(slots))

    def under(self, file: FileHabits) -> Scores:
        """The same method under other habits."""
        return Scores(self.slots, self._model, file, self)

    @cached_property
    def rough_confidence(self) -> float:
        """A cheap estimate of the highest confidence."""
        return max(self._by_block(self._placer.screen(self._described)).values())

    @cached_property
    def confidence(self) -> dict[Block, float]:
        return self._by_block(self._need)

    def ranked_in(self, block: Block) -> list[Slot]:
        """The block's slots, the likeliest to hold a log first."""
        return sorted(self._indexes[block], key=lambda slot: -self._need[self._indexes[block][slot]])

    @cached_property
    def ranked(self) -> list[tuple[float, Slot]]:
        """Each slot with its chance of being the place of the method's one missing log."""
        chances = _softmax(self._placer.position(self._with_logs))
        return [(float(chances[index]), self.slots[index]) for index in np.argsort(-chances, kind="stable")]

    def levels(self, slot: Slot, exemplars: Sequence[Exemplar]) -> dict[str, float]:
        evidence = self.file.level_evidence(slot, exemplars)
        logits = self._placer.level(self._with_logs[self._indexes[slot.block][slot]], evidence)
        return dict(zip(LEVELS, _softmax(logits).tolist(), strict=True))

    def opinion(self, slot: Slot) -> Opinion:
        if slot not in self._opinions:
            self._opinions[slot] = opinion(slot, self._bags[self._indexes[slot.block][slot]], self._placer)
        return self._opinions[slot]

    def usual_level(self, slot: Slot, among: Iterable[str]) -> str | None:
        """From the code alone, so that no added log can change it."""
        logits = self._placer.level(self._alone[self._indexes[slot.block][slot]], np.zeros(LEVEL_EVIDENCE))
        return max(among, key=lambda level: logits[LEVELS.index(level)], default=None)

    def _by_block(self, logits: Array) -> dict[Block, float]:
        odds: dict[Block, float] = {}
        for slot, share in zip(self.slots, np.exp(logits.clip(-30, 30)).tolist(), strict=True):
            odds[slot.block] = odds.get(slot.block, 0.0) + share
        scale, slope = math.exp(-self._model.shift), self._model.slope
        return {block: 1 / (1 + scale * total**-slope) for block, total in odds.items()}

    @cached_property
    def logs(self) -> list[Log]:
        return self.slots[0].method.logs

    @cached_property
    def _indexes(self) -> dict[Block, dict[Slot, int]]:
        indexes: dict[Block, dict[Slot, int]] = {}
        for index, slot in enumerate(self.slots):
            indexes.setdefault(slot.block, {})[slot] = index
        return indexes

    @cached_property
    def _structure(self) -> Array:
        return structure_of(self.slots, self.file.keys(self.slots), self.file.rows)

    @cached_property
    def _need(self) -> Array:
        is_heard = np.array([not is_hollow(slot.block) for slot in self.slots])
        return self._placer.need(self._read(self._described, is_heard))

    @cached_property
    def _with_logs(self) -> Array:
        logs = self._no_logs()
        for index, (_, _, call) in logs_by_slot(self.slots):
            logs.signs[index] += log_signs(call.statement)
            logs.words[index] += self._placer.embed(log_bag(call.statement))
        return self._read(self._described, np.ones(len(self.slots), bool), logs)

    @cached_property
    def _alone(self) -> Array:
        described = self._placer.describe(self._bags, np.zeros(HABITS, np.float32))
        return self._read(described, np.ones(len(self.slots), bool), self._no_logs())

    def _no_logs(self) -> Logs:
        widths = LOG_SIGNS, self._placer.weights["embedding"].shape[1]
        return Logs(*(np.zeros((len(self.slots), width), np.float32) for width in widths))

    def _read(self, described: Array, is_heard: Array, logs: Logs | None = None) -> Array:
        parts = [
            self._placer.read(
                described[None, part],
                self._structure[None, part],
                is_heard[None, part],
                logs and Logs(logs.signs[None, part], logs.words[None, part]),
            )[0]
            for part in windows(len(self.slots))
        ]
        return np.concatenate(parts)


def _softmax(logits: Array) -> Array:
    shares = np.exp(logits - logits.max())
    return shares / shares.sum()
