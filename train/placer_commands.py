"""The stages that train the placer. Torch is imported only once one of them runs."""

from pathlib import Path
from typing import Annotated

import typer

from lance_cli.errors import LanceError
from lance_train.options import DEFAULT_PRESET, DEFAULT_RUN, Preset, Run, print_table
from lance_train.presets import PRESETS
lazy from lance_cli.propose.model import DEFAULT_MODEL
lazy from lance_train import adaptation, corpus
lazy from lance_train.placer_training import train_placer


def placer(
    start: Annotated[
        str | None, typer.Option("--from", help="Go on from an exported model, or from `default`.")
    ] = None,
    run: Run = DEFAULT_RUN,
    preset: Preset = DEFAULT_PRESET,
) -> None:
    """Train the model that decides whether, where and at what level to log."""

    chosen = PRESETS[preset]
    folder = DEFAULT_MODEL if start == "default" else Path(start) if start else None
    scores = train_placer(run, chosen.placer_files, chosen.placer_epochs, folder)
    print_table("split", {"valid" if corpus.load(run, "valid") else "train": scores})


def adapt(
    repository: Annotated[Path, typer.Argument(metavar="REPO", help="A checkout or a bare repository.")],
    model: Annotated[
        Path | None, typer.Option(help="The model to start from. Default: RUN/model, or the shipped one.")
    ] = None,
    run: Run = DEFAULT_RUN,
    preset: Preset = DEFAULT_PRESET,
) -> None:
    """Refit the placer and its threshold to one repository. Writes RUN/model if that is better."""
    if not repository.is_dir():
        raise LanceError(f"{repository}: not a folder")

    target = run / "model"
    if model and target.is_dir() and model.resolve() != target.resolve():
        raise LanceError(f"{target} holds another model: use another --run")
    local = corpus.localise(corpus.Repository(repository.name, str(repository)), run)
    scores, is_kept = adaptation.adapt(local, model or (target if target.is_dir() else DEFAULT_MODEL), target)
    print_table("held-out files", scores)
    print(
        f"The adapted model is better. Use it with --model {target}."
        if is_kept
        else "The adapted model is no better, so nothing was written."
    )
