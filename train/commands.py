"""`lance train`: each stage works in the folder `--run`, and resumes when it is run again."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from lance_cli.errors import LanceError
from lance_train.presets import PRESETS

app = typer.Typer(help="Build the data, and train, export and score the models.", no_args_is_help=True)

PresetName = StrEnum("PresetName", list(PRESETS))  # type: ignore[misc]
Run = Annotated[Path, typer.Option(help="The folder that holds the run's data, checkpoints and reports.")]
Preset = Annotated[PresetName, typer.Option(help="How much data and time to use.")]
DEFAULT_RUN, DEFAULT_PRESET = Path("runs/default"), PresetName("cpu")


class Task(StrEnum):
    method = "method"
    message = "message"


class Split(StrEnum):
    valid = "valid"
    test = "test"


def _print_table(corner: str, rows: Mapping[str, Mapping[str, float]]) -> None:
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    table = Table(corner, box=None)
    for column in columns:
        table.add_column(column.replace("_", " "), justify="right")
    for name, row in rows.items():
        table.add_row(Text(name), *(f"{round(row.get(column, 0), 3):,}" for column in columns))
    Console().print(table)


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
    _print_table("split", build_data(sources or [str(MANIFEST)], run, clones or run / "clones", limit))


@app.command()
def finetune(
    task: Annotated[
        Task, typer.Option(help="The paper's whole-method rewriter, or the writer of messages.")
    ] = Task.method,
    start: Annotated[
        str,
        typer.Option(
            "--from",
            help="A T5 on the hub or in a folder, an exported model, or `default` for the shipped one.",
        ),
    ] = "google-t5/t5-small",
    minutes: Annotated[
        float | None, typer.Option(min=0.01, help="Training time, in place of the preset's.")
    ] = None,
    run: Run = DEFAULT_RUN,
    preset: Preset = DEFAULT_PRESET,
) -> None:
    """Fine-tune a T5."""
    if task is Task.method:
        raise LanceError("the paper's rewriter cannot be trained yet; use --task message for the writer")
    from lance_cli.propose.model import DEFAULT_MODEL, WRITER_FOLDER
    from lance_train.finetune import finetune_writer
    from lance_train.trainer import TrainSettings

    exported = (DEFAULT_MODEL if start == "default" else Path(start)) / WRITER_FOLDER
    chosen = PRESETS[preset]
    settings = TrainSettings(minutes=minutes or chosen.writer_minutes, batch_size=chosen.writer_batch)
    finetune_writer(run, str(exported) if exported.is_dir() else start, settings)


@app.command()
def placer(run: Run = DEFAULT_RUN, preset: Preset = DEFAULT_PRESET) -> None:
    """Train the model that decides whether, where and at what level to log."""
    from lance_train.placer_training import train_placer

    chosen = PRESETS[preset]
    _print_table("split", {"valid": train_placer(run, chosen.placer_files, chosen.placer_epochs)})


@app.command()
def export(run: Run = DEFAULT_RUN, preset: Preset = DEFAULT_PRESET) -> None:
    """Write RUN/model, for `lance suggest --model`."""
    from lance_train.package import export_run

    parts = export_run(run, run / "model")
    print(f"{run / 'model'} holds this run's {' and '.join(parts)}.")


@app.command("eval")
def evaluate(
    model: Annotated[
        Path | None, typer.Option(help="Default: RUN/model if there is one, else the shipped model.")
    ] = None,
    split: Split = Split.test,
    statements: Annotated[
        int | None, typer.Option(min=1, help="About how many to draw, in place of the preset's.")
    ] = None,
    run: Run = DEFAULT_RUN,
    preset: Preset = DEFAULT_PRESET,
) -> None:
    """Remove statements one at a time, ask for each back, and score the answers."""
    from lance_train import evaluation

    model = model or (run / "model" if (run / "model").is_dir() else None)
    report = evaluation.evaluate(run, split, model, statements or PRESETS[preset].scored_statements)
    _print_table("project", report["projects"] | {"overall": report["overall"]})
