"""`lance train`: each stage works in the folder `--run`, and resumes when it is run again."""

from pathlib import Path
from typing import Annotated

import typer

from lance_train import training_commands
from lance_train.evaluation.command import evaluate
from lance_train.options import DEFAULT_PRESET, DEFAULT_RUN, Preset, Run, print_table
from lance_train.presets import PRESETS

app = typer.Typer(help="Build the data, and train, export and score the models.", no_args_is_help=True)


@app.command()
def data(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            help="Manifests, URLs, checkouts or bare repositories. Default: lance's own manifest."
        ),
    ] = None,
    clones: Annotated[
        Path | None, typer.Option(help="Where repositories are kept, as owner+name. Default: RUN/clones.")
    ] = None,
    run: Run = DEFAULT_RUN,
    preset: Preset = DEFAULT_PRESET,
) -> None:
    """Mine repositories for log statements."""
    from lance_train.corpus import MANIFEST
    from lance_train.data import build_data

    limit = PRESETS[preset].messages_per_repository
    print_table("split", build_data(sources or [str(MANIFEST)], run, clones or run / "clones", limit))


app.command()(training_commands.finetune)


@app.command()
def placer(run: Run = DEFAULT_RUN, preset: Preset = DEFAULT_PRESET) -> None:
    """Train the model that decides whether, where and at what level to log."""
    from lance_train.placer_training import train_placer

    chosen = PRESETS[preset]
    print_table("split", {"valid": train_placer(run, chosen.placer_files, chosen.placer_epochs)})


@app.command()
def export(run: Run = DEFAULT_RUN, preset: Preset = DEFAULT_PRESET) -> None:
    """Write RUN/model, for `lance suggest --model`."""
    from lance_train.package import export_run

    parts = export_run(run, run / "model")
    print(f"{run / 'model'} holds this run's {' and '.join(parts)}.")


app.command("eval")(evaluate)
