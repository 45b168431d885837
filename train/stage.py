"""Trains one model in one folder: sets the folder up the first time, and resumes from it after that."""

import json
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from lance_cli.errors import LanceError
from lance_train import devices
from lance_train.checkpoints import CHECKPOINT_FILE, Progress, save_checkpoint
from lance_train.examples import Examples, Limits, Pairs, tokenized
from lance_train.models import (
    ARCHITECTURE_FILE,
    TOKENIZER_FILE,
    is_trained,
    load_model,
)
from lance_train.pruning import Size, shrink
from lance_train.starts import Start
from lance_train.storage import save_bytes
from lance_train.train_settings import TrainSettings
from lance_train.trainer import Trainer

_ORIGIN_FILE = "origin.json"
_TEACHER_FOLDER = "teacher"

Origin = Mapping[str, str | int | None]


@dataclass(frozen=True)
class Data:
    training: Pairs
    validation: Pairs
    limits: Limits
    run: Path

    def examples(self, tokenizer: bytes) -> tuple[Examples, Examples]:
        training, validation = (
            tokenized(pairs, tokenizer, self.limits, self.run / "tokens")
            for pairs in (self.training, self.validation)
        )
        if not training:
            raise LanceError(
                f"{self.run} has no example for this stage within {self.limits.target} tokens: "
                "give `lance train data` more code that logs"
            )
        return training, validation


def train_stage(
    folder: Path,
    data: Data,
    settings: TrainSettings,
    begin: Callable[[], Start],
    origin: Origin,
    size: Size | None = None,
) -> Progress:
    """`origin` names what the model depends on. A resumed run may omit these, but not change them.

    With a `size`, the model is shrunk to it, and learns from its former self as well as from the data.
    """
    origin = {**origin, "--shrink": size and str(size)}
    accelerator = devices.new_accelerator()
    with _exclusively(folder) if accelerator.is_main_process else nullcontext():
        if is_trained(folder):
            refuse_another_origin(folder, origin)
        elif accelerator.is_main_process:
            _set_up(folder, data, begin(), origin, size)
        with accelerator.main_process_first():
            training, validation = data.examples((folder / TOKENIZER_FILE).read_bytes())
        teacher = load_model(folder / _TEACHER_FOLDER) if read_origin(folder)["--shrink"] else None
        return Trainer(
            load_model(folder), training, validation, data.limits, settings, folder, teacher
        ).train()


def _exclusively(folder: Path) -> AbstractContextManager[object]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        return FileLock(folder / "lock").acquire(blocking=False)
    except Timeout as error:
        raise LanceError(f"{folder} is being trained by another run of lance") from error


def _set_up(folder: Path, data: Data, start: Start, origin: Origin, size: Size | None) -> None:
    if size:
        smaller = shrink(start.model, size, data.examples(start.tokenizer)[0])
        _save_start(folder / _TEACHER_FOLDER, start)
        start = Start(smaller, start.tokenizer)
    save_bytes(folder / _ORIGIN_FILE, json.dumps(origin).encode())
    _save_start(folder, start)


def _save_start(folder: Path, start: Start) -> None:
    """As a checkpoint at step 0, which gives every process the same weights."""
    save_bytes(folder / ARCHITECTURE_FILE, start.model.config.to_json_string(use_diff=False).encode())
    save_bytes(folder / TOKENIZER_FILE, start.tokenizer)
    save_checkpoint(folder / CHECKPOINT_FILE, start.model, Progress())


def read_origin(folder: Path) -> dict[str, Any]:
    return dict(json.loads((folder / _ORIGIN_FILE).read_bytes()))


def refuse_another_origin(folder: Path, origin: Origin) -> None:
    recorded = read_origin(folder)
    for option, value in origin.items():
        if value is not None and value != recorded.get(option):
            began = f"with {option} {recorded[option]}" if recorded.get(option) else f"without {option}"
            raise LanceError(
                f"{folder} was begun {began}, not with {value}: keep to that, remove the folder, "
                "or use another --run"
            )
