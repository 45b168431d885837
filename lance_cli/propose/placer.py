"""The placer: a small transformer over a method's slots. It says which blocks need a log, in which slot,
and at what level.

Its layers use only operators that numpy and torch share, so training runs this same code.
"""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lance_cli.propose import relations

Array = Any  # numpy's or torch's

WINDOW = 160  # the most slots that are read together
HEADS = 4
FARTHEST = 12  # slots further apart than this are all just far


class Logs(NamedTuple):
    """A method's existing logs, summed for each slot."""

    signs: Array
    words: Array


class Placer:
    """Arrays have one axis for methods, then one for slots."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = weights
        self._depth = sum(name.endswith("_distance") for name in weights)

    @classmethod
    def load(cls, path: Path) -> Placer:
        with np.load(path) as stored:
            return cls({name: stored[name].astype(np.float32) for name in stored.files})

    def embed(self, bags: Array, table: str = "embedding") -> Array:
        return np.ones(bags.shape[-1], np.float32) @ self.weights[table].take(bags, 0)

    def describe(self, bags: Array, habits: Array) -> Array:
        """Each slot by itself."""
        code = self._layer("code", self.embed(bags).reshape(*bags.shape[:-2], -1))
        return self._refine("alone", code + self._layer("habits", habits))

    def screen(self, described: Array) -> Array:
        """A cheap estimate of `need`, which spares most methods from `read`."""
        return self._head("screen", described)[..., 0]

    def read(self, described: Array, structure: Array, is_heard: Array, logs: Logs | None = None) -> Array:
        """Each slot in the light of those that are heard, and of the logs that they hold."""
        own, other = structure[:, :, None], structure[:, None]
        related = (own[..., relations.OWN] == other[..., relations.OTHER]) * self.weights["relation_scale"]
        distance = (other[..., relations.RANK] - own[..., relations.RANK]).clip(-FARTHEST, FARTHEST)
        state = described
        if logs is not None:
            state = state + self._layer("log_words", logs.words)
            held = (related * is_heard[:, None, :, None]).swapaxes(-1, -2)
            filled = (held @ logs.signs[:, None, :, :1])[..., 0] / (abs(held.sum(-1)) + 0.5)
            state = state + self._layer("filled", filled)
            for side, is_there in (("earlier", distance < 0), ("later", distance >= 0)):
                counts = held @ (logs.signs[:, None] * is_there[..., None])
                state = state + self._layer(side, (counts / (1 + abs(counts))).reshape(*state.shape[:2], -1))
        for layer in map(str, range(self._depth)):
            bias = related @ self.weights[f"{layer}_relations"]
            bias = bias + self.weights[f"{layer}_distance"][distance + FARTHEST]
            state = state + self._attend(layer, state, bias.swapaxes(1, 3).swapaxes(2, 3), is_heard)
            state = self._refine(layer, state)
        return state

    def need(self, read: Array) -> Array:
        """Log-odds for each slot, read without logs. A block's odds are the sum of its slots'."""
        return self._head("need", read)[..., 0]

    def position(self, read: Array) -> Array:
        """Logits among a method's slots, given that it lacks one log."""
        return self._head("position", read)[..., 0]

    def level(self, read: Array, evidence: Array) -> Array:
        hidden = self._layer("level", _normalised(read)) + self._layer("level_evidence", evidence)
        return self._layer("level_score", hidden.clip(min=0))

    def copy(self, signs: Array) -> Array:
        """For each exemplar, the log-odds that its message is exactly the one to write."""
        return self._layer("copy_score", self._layer("copy", signs).clip(min=0))[:, 0]

    def review(self, bags: Array, no_habits: Array, sketched: Array) -> Array:
        """What a reviewer would say to a log in the slot, from the code alone: see `Opinion`."""
        code = self.embed(bags).reshape(*bags.shape[:-2], -1)
        hidden = self._layer("review", _normalised(self.describe(bags, no_habits)))
        hidden = hidden + self._layer("review_code", _normalised(code)) + self.embed(sketched, "review_words")
        return self._layer("review_score", hidden.clip(min=0))

    def _layer(self, name: str, inputs: Array) -> Array:
        return inputs @ self.weights[name] + self.weights[f"{name}_bias"]

    def _head(self, name: str, state: Array) -> Array:
        return self._layer(f"{name}_score", self._layer(name, _normalised(state)).clip(min=0))

    def _refine(self, layer: str, state: Array) -> Array:
        hidden = self._layer(f"{layer}_up", _normalised(state)).clip(min=0)
        return state + self._layer(f"{layer}_down", hidden)

    def _attend(self, layer: str, state: Array, bias: Array, is_heard: Array) -> Array:
        projected = self._layer(f"{layer}_in", _normalised(state)).reshape(*state.shape[:2], 3, HEADS, -1)
        query, key, value = (projected[:, :, part].swapaxes(1, 2) for part in range(3))
        scores = query @ key.swapaxes(-1, -2) * query.shape[-1] ** -0.5 + bias
        shares = math.e ** scores.clip(-30, 30) * is_heard[:, None, None]
        mixed = shares @ value / (1 + shares.sum(-1)[..., None])
        return self._layer(f"{layer}_out", mixed.swapaxes(1, 2).reshape(state.shape))


def _normalised(state: Array) -> Array:
    return state * ((state * state).sum(-1)[..., None] / state.shape[-1] + 1e-5) ** -0.5
