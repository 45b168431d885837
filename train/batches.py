"""Tokenised examples, and seeded batches that need little padding."""

import itertools
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch

PAD_ID = 0
IGNORED_LABEL = -100

_BATCHES_SORTED_BY_SOURCE = 256
_BATCHES_SORTED_BY_TARGET = 8


class Example(NamedTuple):
    source: list[int]
    target: list[int]


class Batch(NamedTuple):
    source: torch.Tensor
    labels: torch.Tensor


def training_batches(
    examples: Sequence[Example], size: int, seed: int, skip: int = 0
) -> Iterator[list[Example]]:
    """Full batches without end. The order depends only on the seed, so `skip` resumes it."""
    size = min(size, len(examples))
    first_epoch, skip = divmod(skip, len(examples) // size)
    for epoch in itertools.count(first_epoch):
        shuffler = random.Random(f"{seed} {epoch}")
        drawn = shuffler.sample(examples, len(examples) - len(examples) % size)
        batches = group_by_length(drawn, size)
        shuffler.shuffle(batches)
        yield from batches[skip:]
        skip = 0


def group_by_length(examples: Sequence[Example], size: int) -> list[list[Example]]:
    batches: list[list[Example]] = []
    for pool in _chunks(examples, size * _BATCHES_SORTED_BY_SOURCE):
        pool.sort(key=lambda example: len(example.source))
        for group in _chunks(pool, size * _BATCHES_SORTED_BY_TARGET):
            group.sort(key=lambda example: len(example.target))
            batches.extend(_chunks(group, size))
    return batches


def collate(examples: Sequence[Example], device: torch.device) -> Batch:
    return Batch(
        source=_padded([example.source for example in examples], PAD_ID).to(device),
        labels=_padded([example.target for example in examples], IGNORED_LABEL).to(device),
    )


def _chunks(examples: Sequence[Example], size: int) -> list[list[Example]]:
    return [list(examples[start : start + size]) for start in range(0, len(examples), size)]


def _padded(rows: list[list[int]], filler: int) -> torch.Tensor:
    width = max(map(len, rows))
    return torch.tensor([row + [filler] * (width - len(row)) for row in rows])
