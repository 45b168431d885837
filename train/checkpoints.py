"""A checkpoint is one safetensors file: weights, optimiser state and progress.

It is replaced atomically, so it can be read while training goes on.
"""

import json
import os
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from lance_cli.errors import LanceError

CHECKPOINT_FILE = "checkpoint.safetensors"
BEST_FILE = "best.safetensors"

_FORMAT = "1"
_WEIGHTS = "weights/"
_OPTIMIZER = "optimizer/"


@dataclass
class Progress:
    """How far a run has come. It fixes the place in the data, the learning rate and the dropout."""

    step: int = 0
    examples: int = 0
    wall_seconds: float = 0.0
    cpu_seconds: float = 0.0
    best_loss: float | None = None
    validations_since_best: int = 0
    finished: bool = False


def save_checkpoint(
    file: Path, model: torch.nn.Module, progress: Progress, optimizer: torch.optim.Optimizer | None = None
) -> None:
    tensors = {_WEIGHTS + name: weight.detach() for name, weight in model.named_parameters()}
    for index, state in (optimizer.state_dict()["state"] if optimizer else {}).items():
        tensors |= {f"{_OPTIMIZER}{index}/{key}": value for key, value in state.items()}
    partial = file.with_suffix(".partial")
    metadata = {"format_version": _FORMAT, "progress": json.dumps(asdict(progress))}
    try:
        save_file({name: tensor.cpu().contiguous() for name, tensor in tensors.items()}, partial, metadata)
    except SafetensorError as error:
        partial.unlink(missing_ok=True)
        raise LanceError(f"{file} cannot be written ({error})") from error
    with partial.open("r+b") as written:
        os.fsync(written.fileno())
    partial.replace(file)


def restore_checkpoint(file: Path, model: torch.nn.Module, optimizer: torch.optim.Optimizer) -> Progress:
    set_weights(model, read_weights(file))
    tensors, progress = _read(file, _OPTIMIZER)
    state: dict[int, dict[str, torch.Tensor]] = defaultdict(dict)
    for name, tensor in tensors.items():
        index, key = name.split("/")
        state[int(index)][key] = tensor
    optimizer.load_state_dict({**optimizer.state_dict(), "state": dict(state)})
    return progress


def set_weights(model: torch.nn.Module, weights: Mapping[str, torch.Tensor]) -> None:
    with torch.no_grad():
        for name, parameter in model.named_parameters():
            parameter.copy_(weights[name])


def read_weights(file: Path) -> dict[str, torch.Tensor]:
    return _read(file, _WEIGHTS)[0]


def read_progress(file: Path) -> Progress:
    return _read(file, prefix=())[1]


def _read(file: Path, prefix: str | tuple[()]) -> tuple[dict[str, torch.Tensor], Progress]:
    try:
        with safe_open(file, framework="pt") as content:
            metadata, names = content.metadata() or {}, content.keys()
            if metadata.get("format_version") != _FORMAT:
                raise LanceError(f"{file} was not written by this version of lance")
            # Cloned, so that no tensor keeps a replaced file mapped.
            tensors = {
                name.partition("/")[2]: content.get_tensor(name).clone()
                for name in names
                if name.startswith(prefix)
            }
    except SafetensorError as error:
        raise LanceError(f"{file} is damaged ({error})") from error
    return tensors, Progress(**json.loads(metadata["progress"]))
