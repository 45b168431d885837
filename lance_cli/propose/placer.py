"""The placer: a small network that says whether a block needs a log, in which slot, at what level.

Its layers use only operators that numpy and torch share, so training runs this same code.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from lance_cli.propose import copying, features, tokens

Array = Any  # numpy's or torch's

EMBEDDING = 32
_WIDE, _NARROW = 160, 64
LAYERS = {
    "code": (tokens.BAGS * EMBEDDING, _WIDE),
    "habits": (features.HABITS, _WIDE),
    "need": (_WIDE, _NARROW),
    "need_score": (_NARROW, 1),
    "position": (_WIDE, _NARROW),
    "position_logs": (features.NEARBY_LOGS, _NARROW),
    "position_hidden": (_NARROW, _NARROW),
    "position_score": (_NARROW, 1),
    "level": (_WIDE, 2 * _NARROW),
    "level_evidence": (features.LEVEL_EVIDENCE, 2 * _NARROW),
    "copy": (copying.SIGNS, 24),
    "copy_score": (24, 1),
    "level_scores": (2 * _NARROW, 6),
}


class Placer:
    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = weights

    @classmethod
    def load(cls, path: Path) -> "Placer":
        with np.load(path) as stored:
            return cls({name: stored[name].astype(np.float32) for name in stored.files})

    def _layer(self, name: str, inputs: Array) -> Array:
        return inputs @ self.weights[name] + self.weights[f"{name}_bias"]

    def embed(self, slot_tokens: Array) -> Array:
        return self.weights["embedding"][slot_tokens].sum(2).reshape(len(slot_tokens), -1)

    def describe(self, embedded: Array, habits: Array) -> Array:
        """What the three questions share, for each slot."""
        return (self._layer("code", embedded) + self._layer("habits", habits)).clip(min=0)

    def need(self, described: Array) -> Array:
        """Log-odds for each slot. A block's odds are the sum of its slots'."""
        return self._layer("need_score", self._layer("need", described).clip(min=0))[:, 0]

    def position(self, described: Array, nearby_logs: Array) -> Array:
        """Logits among a method's slots, given that it lacks one log."""
        hidden = (self._layer("position", described) + self._layer("position_logs", nearby_logs)).clip(min=0)
        hidden = hidden + self._layer("position_hidden", hidden).clip(min=0)
        return self._layer("position_score", hidden)[:, 0]

    def level(self, described: Array, evidence: Array) -> Array:
        hidden = self._layer("level", described) + self._layer("level_evidence", evidence)
        return self._layer("level_scores", hidden.clip(min=0))

    def copy(self, signs: Array) -> Array:
        """For each exemplar, the log-odds that its message is exactly the one to write."""
        return self._layer("copy_score", self._layer("copy", signs).clip(min=0))[:, 0]
