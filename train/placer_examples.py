"""The placer's mined examples as padded batches, with some logs and habits hidden."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from lance_cli.errors import LanceError
from lance_cli.propose import features
from lance_cli.propose.tokens import BUCKETS

_WITHOUT_PROJECT, _WITHOUT_ANY = 0.18, 0.12  # how often habits are hidden, as in a young project
_MORE_HIDDEN = 0.3  # how often a method lacks more than one log
_ALWAYS_DRAWN = 22  # slots
_TOKEN_STRIDE = 3  # neighbouring slots share most tokens
_PER_SLOT = ("bags", "habits", "structure", "opens_block", "is_logged", "is_hollow", "is_welcome")


@dataclass
class Batch:
    """Methods padded to one length, and all their logs."""

    slots: dict[str, Tensor]
    is_slot: Tensor
    weight: Tensor
    log_places: Tensor  # for each log, its slot among the batch's
    log_signs: Tensor
    log_bags: Tensor
    is_hidden: Tensor
    # Only where one log of each method is asked for:
    asked: Tensor  # its index among the logs
    evidence: Tensor


def _starts(lengths: np.ndarray) -> np.ndarray:
    starts: np.ndarray = np.cumsum(lengths) - lengths
    return starts


def _share_drawn(lengths: np.ndarray) -> np.ndarray:
    shares: np.ndarray = np.minimum(1, (_ALWAYS_DRAWN / lengths) ** 1.5)
    return shares


class Examples:
    def __init__(self, parts: Iterable[Mapping[str, Any]], device: torch.device) -> None:
        joined: dict[str, list[np.ndarray]] = {}
        for part in parts:
            for name, values in part.items():
                joined.setdefault(name, []).append(values)
        if "log_slot" not in joined:
            raise LanceError("there is no log statement to learn from")
        self._spread = sum(
            np.bincount(bags[::_TOKEN_STRIDE].ravel(), minlength=BUCKETS) ** 0.1 for bags in joined["bags"]
        )
        columns = {name: np.concatenate(joined.pop(name)) for name in list(joined)}
        self._slots, self._logs, self._log_slot = (
            columns.pop(name) for name in ("slots", "logs", "log_slot")
        )
        self._first_slot, self._first_log = _starts(self._slots), _starts(self._logs)
        self._method_of_log = np.arange(len(self._logs)).repeat(self._logs)
        self.methods, self.logs, self.device = len(self._slots), len(self._log_slot), device
        # torch cannot index unsigned 16-bit numbers.
        self.columns = {
            name: torch.from_numpy(values.view(np.int16) if values.dtype == np.uint16 else values).to(device)
            for name, values in columns.items()
        }

    def keep_common_tokens(self, count: int) -> Tensor:
        """Erases all but those that most repositories use, and returns which are kept.

        Rare ones let the placer learn a project by heart, which helps in no other.
        """
        is_kept = torch.zeros(BUCKETS, dtype=torch.bool, device=self.device)
        is_kept[self._tensor(np.argsort(-self._spread, kind="stable")[:count])] = True
        for name in ("bags", "log_bag"):
            for bags in torch.split(self.columns[name], 1 << 16):
                bags *= is_kept[bags.long() & 0xFFFF]
        return is_kept

    def groups(self, of_logs: bool, size: int) -> list[np.ndarray]:
        """All logs or all methods, in groups that need little padding."""
        order = self._lengths(of_logs).argsort(kind="stable")
        return np.array_split(order, -(-len(order) // size))

    def drawn_groups(self, of_logs: bool, count: int, chance: np.random.Generator) -> list[np.ndarray]:
        """One epoch's, in random order. Long methods cost the most and say the least, so they are thinned."""
        lengths = self._lengths(of_logs)
        order = chance.permutation(len(lengths))
        order = order[(chance.random(len(order)) / _share_drawn(lengths[order])).argsort()]
        order = order[: max(count, self.drawn(of_logs))]
        groups = np.array_split(order[lengths[order].argsort(kind="stable")], count)
        return [groups[index] for index in chance.permutation(count)]

    def drawn(self, of_logs: bool) -> int:
        return math.ceil(float(_share_drawn(self._lengths(of_logs)).sum()))

    def _lengths(self, of_logs: bool) -> np.ndarray:
        lengths: np.ndarray = self._slots[self._method_of_log] if of_logs else self._slots
        return lengths

    def lacking_all(self, methods: np.ndarray, chance: np.random.Generator | None) -> Batch:
        """With `chance`, as for training."""
        return self._batch(methods, np.zeros(0, np.int64), np.ones(len(methods)), chance)

    def lacking(self, logs: np.ndarray, chance: np.random.Generator | None) -> Batch:
        """For each log its method, which lacks it."""
        shares = np.zeros(len(logs))
        if chance:
            shares = (chance.random(len(logs)) < _MORE_HIDDEN) * chance.random(len(logs))
        return self._batch(self._method_of_log[logs], logs, shares, chance)

    def _batch(
        self,
        methods: np.ndarray,
        asked: np.ndarray,
        hidden_shares: np.ndarray,
        chance: np.random.Generator | None,
    ) -> Batch:
        sizes, counts = self._slots[methods], self._logs[methods]
        offsets = np.arange(sizes.max())
        rows = self._tensor(self._first_slot[methods, None] + np.minimum(offsets, sizes[:, None] - 1))
        owners = np.arange(len(methods)).repeat(counts)
        shifts = self._first_log[methods] - _starts(counts)
        logs = shifts[owners] + np.arange(len(owners))
        is_hidden = (chance.random(len(logs)) if chance else 0.5) < hidden_shares[owners]
        asked_here = asked - shifts[: len(asked)]
        is_hidden[asked_here] = True
        slots = {name: self.columns[name][rows] for name in _PER_SLOT}
        slots |= {"habits": slots["habits"].float(), "bags": slots["bags"].long() & 0xFFFF}
        evidence, listed = self.columns["evidence"][self._tensor(asked)].float(), self._tensor(logs)
        if chance:
            draw = self._tensor(chance.random((len(methods), 1)))
            for values, own, drawn in (
                (slots["habits"], features.FILE_HABITS, draw[..., None]),
                (evidence, features.FILE_LEVELS, draw[: len(asked)]),
            ):
                values[..., own:] *= drawn > _WITHOUT_PROJECT
                values[..., :own] *= drawn > _WITHOUT_ANY
        return Batch(
            slots,
            is_slot=self._tensor(offsets < sizes[:, None]),
            weight=self.columns["weight"][self._tensor(methods)],
            log_places=self._tensor(owners * len(offsets) + self._log_slot[logs]),
            log_signs=self.columns["log_signs"][listed].float(),
            log_bags=self.columns["log_bag"][listed].long() & 0xFFFF,
            is_hidden=self._tensor(is_hidden),
            asked=self._tensor(asked_here),
            evidence=evidence,
        )

    def _tensor(self, values: np.ndarray) -> Tensor:
        return torch.from_numpy(values).to(self.device, non_blocking=True)
