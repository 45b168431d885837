"""A checkpoint is one safetensors file: weights, optimiser state and progress.

It is replaced atomically, so it can be read while training goes on.
"""

import json
import os
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save_file

CHECKPOINT_FILE = "checkpoint.safetensors"

_WEIGHTS = "weights/"
_OPTIMIZER = "optimizer/"


@dataclass
class Progress:
    """How far a run has come. `step` is also its place in the data."""

    step: int = 0
    examples: int = 0
    wall_seconds: float = 0.0
    cpu_seconds: float = 0.0


def save_checkpoint(
    folder: Path, model: torch.nn.Module, optimizer: torch.optim.Optimizer, progress: Progress
) -> None:
    tensors = {_WEIGHTS + name: weight.detach() for name, weight in model.named_parameters()}
    numbers: dict[int, dict[str, float]] = defaultdict(dict)
    for index, state in optimizer.state_dict()["state"].items():
        for key, value in state.items():
            if isinstance(value, torch.Tensor):
                tensors[f"{_OPTIMIZER}{index}/{key}"] = value
            else:
                numbers[index][key] = value
    partial = folder / f"{CHECKPOINT_FILE}.partial"
    save_file(tensors, partial, {"progress": json.dumps(asdict(progress)), "optimizer": json.dumps(numbers)})
    with partial.open("r+b") as written:
        os.fsync(written.fileno())
    partial.replace(folder / CHECKPOINT_FILE)


def restore_checkpoint(folder: Path, model: torch.nn.Module, optimizer: torch.optim.Optimizer) -> Progress:
    weights = read_weights(folder)
    with torch.no_grad():
        for name, parameter in model.named_parameters():
            parameter.copy_(weights[name])

    tensors, metadata = _read(folder, _OPTIMIZER)
    state: dict[int, dict[str, Any]] = defaultdict(dict)
    for index, numbers in json.loads(metadata["optimizer"]).items():
        state[int(index)].update(numbers)
    for name, tensor in tensors.items():
        index, key = name.split("/")
        state[int(index)][key] = tensor
    optimizer.load_state_dict({**optimizer.state_dict(), "state": dict(state)})
    return Progress(**json.loads(metadata["progress"]))


def read_weights(folder: Path) -> dict[str, torch.Tensor]:
    return _read(folder, _WEIGHTS)[0]


def _read(folder: Path, prefix: str) -> tuple[dict[str, torch.Tensor], dict[str, str]]:
    with safe_open(folder / CHECKPOINT_FILE, framework="pt") as file:
        names = file.keys()
        # Cloned, so that no tensor keeps a replaced file mapped.
        tensors = {
            name.removeprefix(prefix): file.get_tensor(name).clone()
            for name in names
            if name.startswith(prefix)
        }
        return tensors, file.metadata()
