"""`lance train export`: writes a run's placer and writer, or its rewriter, as a folder for `--model`."""

import json
import shutil
from pathlib import Path

from lance_cli.errors import LanceError
from lance_cli.propose import model
from lance_train.checkpoints import CHECKPOINT_FILE
from lance_train.export import export_model, export_writer
from lance_train.models import TOKENIZER_FILE, is_trained, load_trained, writer_folder
from lance_train.paper.recipe import Scenario
from lance_train.paper.training import LIMIT, finetuning_folder
from lance_train.stage import read_origin
from lance_train.storage import save_bytes


def latest_scenario(run: Path) -> Scenario | None:
    """That of the rewriter which the run trained last."""
    times = {
        scenario: (folder / CHECKPOINT_FILE).stat().st_mtime_ns
        for scenario in Scenario
        if is_trained(folder := finetuning_folder(run, scenario))
    }
    return max(times, key=times.__getitem__, default=None)


def export_rewriter(folder: Path, target: Path) -> None:
    export_model(load_trained(folder), folder / TOKENIZER_FILE, target / model.REWRITER_FOLDER)
    description = {
        "format": model.FORMAT,
        "task": model.METHOD_TASK,
        "max_tokens": read_origin(folder)[LIMIT],
    }
    save_bytes(target / model.DESCRIPTION_FILE, json.dumps(description).encode())


def export_run(run: Path, target: Path) -> list[str]:
    """A part that the run has not trained is taken from the default model. Returns the parts it has."""
    has_writer = is_trained(writer_folder(run))
    has_placer = (run / "placer" / model.DESCRIPTION_FILE).exists()
    if not has_writer and not has_placer:
        raise LanceError(
            f"{run} holds no trained model: run `lance train finetune` or `lance train placer` first"
        )
    target.mkdir(parents=True, exist_ok=True)
    if (target / model.DESCRIPTION_FILE).exists() and model.is_rewriter(target):
        (target / model.DESCRIPTION_FILE).unlink()
    if has_writer:
        export_writer(run, target / model.WRITER_FOLDER)
    elif not (target / model.WRITER_FOLDER).exists():
        shutil.copytree(model.DEFAULT_MODEL / model.WRITER_FOLDER, target / model.WRITER_FOLDER)
    for name in (model.PLACER_FILE, model.DESCRIPTION_FILE):
        if has_placer or not (target / name).exists():
            shutil.copyfile((run / "placer" if has_placer else model.DEFAULT_MODEL) / name, target / name)
    return ["writer"] * has_writer + ["placer"] * has_placer
