"""The stages that train a T5. Torch is imported only once one of them runs."""

from enum import StrEnum
from typing import Annotated

import typer

from lance_cli.errors import LanceError
from lance_train.options import DEFAULT_PRESET, DEFAULT_RUN, Preset, Run
from lance_train.presets import PRESETS

_PANEL = "In place of the preset's"


class Task(StrEnum):
    method = "method"
    message = "message"


Start = Annotated[
    str | None,
    typer.Option(
        "--from",
        help="A T5 on the hub or in a folder, or a model that lance trained or exported. "
        "The writer starts from google-t5/t5-small, or with `default` from the shipped one.",
    ),
]
Steps = Annotated[int | None, typer.Option(min=1, help="The budget, in updates.", rich_help_panel=_PANEL)]
Minutes = Annotated[
    float | None, typer.Option(min=0.01, help="The budget, in training time.", rich_help_panel=_PANEL)
]
Batch = Annotated[
    int | None, typer.Option(min=1, help="Rows in an update, over all processes.", rich_help_panel=_PANEL)
]
MicroBatch = Annotated[
    int | None,
    typer.Option(min=1, help="Rows held at once. Lower it to save memory.", rich_help_panel=_PANEL),
]
LearningRate = Annotated[
    float | None, typer.Option(min=0, help="The schedule's peak.", rich_help_panel=_PANEL)
]
Dropout = Annotated[float | None, typer.Option(min=0, max=0.9, help="Its rate.", rich_help_panel=_PANEL)]
Patience = Annotated[
    int | None,
    typer.Option(
        min=0,
        help="Stop after this many validations without a new best, and keep the best. 0: never.",
        rich_help_panel=_PANEL,
    ),
]
Compile = Annotated[bool, typer.Option("--compile", help="Compile the layers. Pays on long GPU runs.")]


def finetune(
    task: Annotated[
        Task, typer.Option(help="The paper's whole-method rewriter, or the writer of messages.")
    ] = Task.method,
    start: Start = None,
    shrink: Annotated[
        str | None,
        typer.Option(
            metavar="4+3x1024",
            help="Cut the model to these encoder+decoder layers x feed-forward width, and let the "
            "uncut one teach it.",
        ),
    ] = None,
    distillation: Annotated[
        float | None, typer.Option(min=0, max=1, help="With --shrink: the teacher's share of the loss (0.5).")
    ] = None,
    steps: Steps = None,
    minutes: Minutes = None,
    batch: Batch = None,
    micro_batch: MicroBatch = None,
    learning_rate: LearningRate = None,
    dropout: Dropout = None,
    patience: Patience = None,
    compile: Compile = False,
    run: Run = DEFAULT_RUN,
    preset: Preset = DEFAULT_PRESET,
) -> None:
    """Fine-tune a T5."""
    if task is Task.method:
        raise LanceError("the paper's rewriter cannot be trained yet; use --task message for the writer")
    from lance_train.finetune import finetune_writer
    from lance_train.pruning import Size

    settings = PRESETS[preset].writer.with_options(
        steps=steps,
        minutes=minutes,
        batch_size=batch,
        micro_batch=micro_batch,
        learning_rate=learning_rate,
        dropout=dropout,
        patience=patience,
        distillation=distillation,
        compile=compile,
    )
    finetune_writer(run, start, settings, Size.parse(shrink) if shrink else None)
