"""`lance train export`: gathers a run's placer and writer in a folder that `--model` takes."""

import shutil
from pathlib import Path

from lance_cli.errors import LanceError
from lance_cli.propose import model
from lance_train.export import export_writer
from lance_train.models import is_trained, writer_folder


def export_run(run: Path, target: Path) -> list[str]:
    """A part that the run has not trained is taken from the default model. Returns the parts it has."""
    has_writer = is_trained(writer_folder(run))
    has_placer = (run / "placer" / model.DESCRIPTION_FILE).exists()
    if not has_writer and not has_placer:
        raise LanceError(
            f"{run} holds no trained model: run `lance train finetune` or `lance train placer` first"
        )
    target.mkdir(parents=True, exist_ok=True)
    if has_writer:
        export_writer(run, target / model.WRITER_FOLDER)
    elif not (target / model.WRITER_FOLDER).exists():
        shutil.copytree(model.DEFAULT_MODEL / model.WRITER_FOLDER, target / model.WRITER_FOLDER)
    for name in (model.PLACER_FILE, model.DESCRIPTION_FILE):
        if has_placer or not (target / name).exists():
            shutil.copyfile((run / "placer" if has_placer else model.DEFAULT_MODEL) / name, target / name)
    return ["writer"] * has_writer + ["placer"] * has_placer
