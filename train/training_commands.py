"""The stages that train and export a T5. Torch is imported only once one of them runs."""

from collections import defaultdict
from collections.abc import Mapping
from enum import StrEnum
from typing import Annotated, Any

import typer

from lance_cli.errors import LanceError
from lance_train.options import DEFAULT_PRESET, DEFAULT_RUN, Preset, Run, print_table
from lance_train.paper import recipe
from lance_train.paper.recipe import Scenario, ScheduleName
from lance_train.presets import PRESETS
lazy from lance_train.devices import new_accelerator
lazy from lance_train.finetune import finetune_writer
lazy from lance_train.messages import build_messages
lazy from lance_train.models import is_trained
lazy from lance_train.package import export_rewriter, export_run, latest_scenario
lazy from lance_train.paper.sweep import best_schedule
lazy from lance_train.paper.sweep import sweep as run_sweep
lazy from lance_train.paper.training import Study, finetuning_folder, pretraining_folder, recorded_schedule
lazy from lance_train.pruning import Size

_PANEL = "In place of the preset's"


class Task(StrEnum):
    method = "method"
    message = "message"


Start = Annotated[
    str | None,
    typer.Option(
        "--from",
        help="A T5 on the hub or in a folder, or a model that lance trained or exported. "
        "Default: random weights for the rewriter, and google-t5/t5-small for the writer. "
        "`default` names the shipped writer.",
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


def pretrain(
    scenario: Annotated[
        Scenario, typer.Option(help="Masked tokens, the position of a missing log, or both.")
    ] = recipe.BEST_SCENARIO,
    start: Start = None,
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
    """Pre-train the paper's model."""
    options = _options(locals())
    if scenario is Scenario.none:
        raise LanceError(
            "the scenario `none` has no pre-training: run `lance train finetune --scenario none`"
        )

    Study(run, preset, start).pretrain(scenario, options)


def finetune(
    task: Annotated[
        Task, typer.Option(help="The paper's whole-method rewriter, or the writer of messages.")
    ] = Task.method,
    scenario: Annotated[
        Scenario | None,
        typer.Option(help="The rewriter's pre-training. Default: denoising, for which --from may stand in."),
    ] = None,
    schedule: Annotated[
        ScheduleName | None,
        typer.Option(help="The rewriter's. Default: the best in the run's sweep, or else in the paper's."),
    ] = None,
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
    """Fine-tune the paper's model, or the default model's writer."""
    options = _options(locals())
    if task is Task.message and (scenario or schedule):
        raise LanceError("--scenario and --schedule belong to --task method")

    size = Size.parse(shrink) if shrink else None
    if task is Task.message:
        with new_accelerator().main_process_first():
            build_messages(run, PRESETS[preset].messages_per_repository)
        finetune_writer(run, start, PRESETS[preset].writer.with_options(**options), size)
        return

    starts_elsewhere = start and not is_trained(pretraining_folder(run, recipe.BEST_SCENARIO))
    scenario = scenario or (Scenario.none if starts_elsewhere else recipe.BEST_SCENARIO)
    folder = finetuning_folder(run, scenario)
    schedule = schedule or recorded_schedule(folder) or best_schedule(run, scenario)
    Study(run, preset, start).finetune(folder, scenario, schedule, PRESETS[preset].finetuning, options, size)


def sweep(
    scenarios: Annotated[
        list[Scenario] | None, typer.Option("--scenario", help="Only these. May be repeated.")
    ] = None,
    schedules: Annotated[
        list[ScheduleName] | None, typer.Option("--schedule", help="Only these. May be repeated.")
    ] = None,
    start: Start = None,
    steps: Steps = None,
    minutes: Minutes = None,
    batch: Batch = None,
    micro_batch: MicroBatch = None,
    dropout: Dropout = None,
    compile: Compile = False,
    run: Run = DEFAULT_RUN,
    preset: Preset = DEFAULT_PRESET,
) -> None:
    """Fine-tune each scenario under each schedule, and print the paper's Table 2."""
    options = _options(locals())

    study = Study(run, preset, start)
    if scores := run_sweep(study, scenarios or list(Scenario), schedules or list(ScheduleName), options):
        correct: dict[str, dict[str, float]] = defaultdict(dict)
        losses: dict[str, dict[str, float]] = defaultdict(dict)
        for (scenario, schedule), score in scores.items():
            correct[scenario][schedule] = score.correct
            losses[scenario][schedule] = score.validation_loss
        print_table(f"Table 2: % correct of {score.instances:,}", correct)
        print_table("validation loss", losses)
        print_table("the paper's Table 2", recipe.PUBLISHED_TABLE_2)


def export(
    task: Annotated[
        Task | None,
        typer.Option(
            help="The rewriter, or the placer and the writer. Default: a rewriter, if there is one."
        ),
    ] = None,
    scenario: Annotated[
        Scenario | None, typer.Option(help="Which rewriter. Default: the one that was trained last.")
    ] = None,
    run: Run = DEFAULT_RUN,
    preset: Preset = DEFAULT_PRESET,
) -> None:
    """Write RUN/model, for `lance suggest --model`."""
    if task is Task.message and scenario:
        raise LanceError("--scenario belongs to --task method")

    target = run / "model"
    scenario = None if task is Task.message else scenario or latest_scenario(run)
    if scenario or task is Task.method:
        export_rewriter(finetuning_folder(run, scenario or recipe.BEST_SCENARIO), target)
        print(f"{target} holds this run's rewriter, of the scenario {scenario}.")
    else:
        print(f"{target} holds this run's {' and '.join(export_run(run, target))}.")


def _options(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a command's arguments that replace a setting of the preset."""
    names = (
        "steps",
        "minutes",
        "micro_batch",
        "learning_rate",
        "dropout",
        "patience",
        "distillation",
        "compile",
    )
    return {name: arguments.get(name) for name in names} | {"batch_size": arguments["batch"]}
