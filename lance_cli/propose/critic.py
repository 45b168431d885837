"""Would a maintainer merge a log here? That is not the same as whether an author would have written one."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lance_cli.java.slots import Slot
from lance_cli.propose.digest import stable_hash
from lance_cli.propose.features import HABITS
from lance_cli.propose.placer import Array, Placer
from lance_cli.propose.sketch import sections
from lance_cli.statement import LEVELS

BUCKETS = 1 << 14
GRADES = 3  # a review's worth is above 0, above 1, above 2
_WELCOME = 1
_TOKENS = 100
_PAIRED = 8  # of a section's first words


class Opinion(NamedTuple):
    welcome: float  # the log-odds that a well-worded statement would be merged
    levels: dict[str, float]  # logits

    @property
    def level(self) -> str:
        return max(self.levels, key=self.levels.__getitem__)


def sketch_tokens(slot: Slot) -> NDArray[np.uint16]:
    """Zero is padding."""
    parts = sections(slot)
    parts["block"], _, parts["next"] = parts["block"].partition("@")
    tokens = []
    for name, text in reversed(parts.items()):
        said = text.replace(";", " ;").split()
        tokens += [f"{name} {word}" for word in said]
        tokens += [
            f"{name} {pair}" for pair in pairwise(said[:_PAIRED]) if name in ("next", "opening", "sequel")
        ]
    buckets = [stable_hash(token) % (BUCKETS - 1) + 1 for token in dict.fromkeys(tokens)]
    return np.array((buckets + [0] * _TOKENS)[:_TOKENS], np.uint16)


def opinion(slot: Slot, bags: Array, placer: Placer) -> Opinion:
    """`bags` are the slot's tokens. No log that is added anywhere can change it."""
    logits = placer.review(bags, np.zeros(HABITS, np.float32), sketch_tokens(slot)).tolist()
    return Opinion(logits[_WELCOME], dict(zip(LEVELS, logits[GRADES:], strict=True)))
