"""Adafactor as T5 uses it: no momentum, updates clipped to 1, and steps scaled by each weight's size.

Torch's and transformers' versions read values back from the device for every weight, which stalls a GPU and
makes XLA compile anew at each step. This one keeps all that changes in tensors.
"""

from collections.abc import Iterable
from typing import Any

import torch

_DECAY_POWER = -0.8
_LEAST_SQUARE = 1e-30
_LEAST_SCALE = 1e-3


class Adafactor(torch.optim.Optimizer):
    def __init__(self, groups: Iterable[dict[str, Any]]) -> None:
        super().__init__(groups, {"lr": 0.0})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                update = weight.grad * self._inverse_root_mean_square(weight)
                scale = _size(weight).clamp(min=_LEAST_SCALE) / _size(update).clamp(min=1.0)
                weight.sub_(update * (scale * group["lr"]))

    def _inverse_root_mean_square(self, weight: Any) -> torch.Tensor:
        """Of recent gradients. A matrix keeps only the means of its rows and its columns."""
        state, squares = self.state[weight], weight.grad.square() + _LEAST_SQUARE
        means = {"all": squares}
        if weight.dim() > 1:
            means = {"rows": squares.mean(-1, keepdim=True), "columns": squares.mean(-2, keepdim=True)}
        if not state:
            state.update({name: torch.zeros_like(mean) for name, mean in means.items()})
            state["updates"] = weight.new_zeros(())
        novelty = state["updates"].add_(1).pow(_DECAY_POWER)
        for name, mean in means.items():
            state[name].add_((mean - state[name]) * novelty)
        if weight.dim() > 1:
            return torch.rsqrt(state["rows"] / state["rows"].mean()) * torch.rsqrt(state["columns"])
        return torch.rsqrt(state["all"])


def _size(tensor: torch.Tensor) -> torch.Tensor:
    return tensor.square().mean().sqrt()
