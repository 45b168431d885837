"""Seeded batches that need little padding: grouped by length, or packed into full rows.

The order depends only on the seed, so the number of examples seen so far is a run's place in the data.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch

from lance_train.examples import SOURCE, TARGET, Examples, Integers, Limits

_BATCHES_SORTED_BY_SOURCE = 256
_BATCHES_SORTED_BY_TARGET = 8
_ALIGNMENT = 8  # of a GPU's attention and matrix kernels


class Plan(NamedTuple):
    """Which examples a batch holds, and the row of each. Rows ascend, and the last ones may be empty."""

    indices: Integers
    rows: Integers
    height: int

    def split(self, count: int) -> list[Plan]:
        """Parts of equal height."""
        height = -(-self.height // count)
        parts = [self.rows // height == part for part in range(count)]
        return [Plan(self.indices[part], self.rows[part] % height, height) for part in parts]


class Batch(NamedTuple):
    """A token's segment tells the examples of a row apart. Padding has segment 0."""

    source: torch.Tensor
    source_segments: torch.Tensor
    target: torch.Tensor
    target_segments: torch.Tensor


def grouped_plans(examples: Examples, size: int, seed: int, seen: int = 0) -> Iterator[Plan]:
    """Full batches without end, each of examples of about one length."""
    size = min(size, len(examples))
    batches = len(examples) // size
    first_epoch, skipped = divmod(seen // size, batches)
    for epoch in itertools.count(first_epoch):
        shuffler = np.random.default_rng([seed, epoch])
        order = _by_length(examples, shuffler.permutation(len(examples))[: batches * size], size)
        for indices in shuffler.permutation(order.reshape(batches, size))[skipped:]:
            yield Plan(indices, np.arange(size), size)
        skipped = 0


def packed_plans(examples: Examples, size: int, limits: Limits, seed: int, seen: int = 0) -> Iterator[Plan]:
    """Batches without end, of `size` rows that each hold as many examples as fit."""
    first_epoch, skipped = divmod(seen, len(examples))
    indices: list[int] = []
    rows: list[int] = []
    row = source_used = target_used = 0
    for epoch in itertools.count(first_epoch):
        for index in np.random.default_rng([seed, epoch]).permutation(len(examples))[skipped:]:
            source, target = examples.lengths[index].tolist()
            source_used, target_used = source_used + source, target_used + target
            if source_used > limits.source or target_used > limits.target:
                row, source_used, target_used = row + 1, source, target
            if row == size:
                yield Plan(np.array(indices), np.array(rows), size)
                indices, rows, row = [], [], 0
            indices.append(int(index))
            rows.append(row)
        skipped = 0


def one_pass(examples: Examples, size: int) -> list[Plan]:
    """Every example once."""
    order = _by_length(examples, np.arange(len(examples)), size)
    size = max(1, min(size, len(order)))
    chunks = [order[start : start + size] for start in range(0, len(order), size)]
    return [Plan(chunk, np.arange(len(chunk)), size) for chunk in chunks]


def collate(examples: Examples, plan: Plan, device: torch.device, widths: Limits | None = None) -> Batch:
    """Without `widths`, each side is as wide as its longest row."""
    tensors: list[torch.Tensor] = []
    for column in (SOURCE, TARGET):
        lengths = examples.lengths[plan.indices, column]
        filled = np.bincount(plan.rows, lengths, plan.height)
        alignment = _ALIGNMENT if device.type == "cuda" else 1
        width = widths[column] if widths else -(-max(1, int(filled.max())) // alignment) * alignment
        shifts = examples.starts[plan.indices, column] - (lengths.cumsum() - lengths)
        used = np.arange(width) < filled[:, None]
        side = np.zeros((2, plan.height, width), np.int64)
        side[0][used] = examples.tokens[np.repeat(shifts, lengths) + np.arange(lengths.sum())]
        side[1][used] = np.repeat(np.arange(1, len(lengths) + 1), lengths)
        tensor = torch.from_numpy(side)
        # A copy from memory that is not pinned would wait for the GPU to finish the previous step.
        tensor = tensor.pin_memory() if device.type == "cuda" else tensor
        tensors += tensor.to(device, non_blocking=True).unbind()
    return Batch(*tensors)


def _by_length(examples: Examples, order: Integers, size: int) -> Integers:
    for column, batches in ((SOURCE, _BATCHES_SORTED_BY_SOURCE), (TARGET, _BATCHES_SORTED_BY_TARGET)):
        pools = np.arange(len(order)) // (size * batches)
        order = order[np.lexsort((examples.lengths[order, column], pools))]
    return order
