"""The command line of `lance train eval`."""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from lance_train.options import DEFAULT_PRESET, DEFAULT_RUN, Preset, Run
from lance_train.presets import PRESETS
lazy from lance_cli.propose.model import DEFAULT_MODEL, is_rewriter
lazy from lance_train import corpus
lazy from lance_train.evaluation import measuring, page, report, sections
lazy from lance_train.evaluation.one_removed import Variant
lazy from lance_train.evaluation.sections import Section
lazy from lance_train.storage import save_bytes


class Split(StrEnum):
    valid = "valid"
    test = "test"


class Cases(StrEnum):
    projects = "projects"
    paper = "paper"


class Measure(StrEnum):
    one_removed = "one-removed"
    method_alone = "method-alone"
    baselines = "baselines"
    memorisation = "memorisation"
    default_mode = "default-mode"


def _print(sections: Iterable[Section]) -> None:
    console = Console()
    console.width = console.width if console.is_terminal else 200
    for section in sections:
        columns = (Column(name, justify="right", overflow="fold") for name in section.header[1:])
        table = Table(Column(section.header[0], overflow="fold"), *columns, box=None)
        for row in section.rows:
            table.add_row(*map(Text, row))
        console.print(Text(section.title, "bold"), table, "")


def evaluate(
    model: Annotated[
        str | None,
        typer.Option(
            help="A folder, or `default` for the shipped model. Default: RUN/model if there is one."
        ),
    ] = None,
    split: Split = Split.test,
    cases: Annotated[
        Cases | None,
        typer.Option(
            help="The corpus's held-out projects, or the held-out methods of the paper's datasets. "
            "Default: paper for a rewriter, or where the split has no project."
        ),
    ] = None,
    measures: Annotated[
        list[Measure] | None,
        typer.Option(
            "--measure", help="May be repeated. Default: one-removed, if nothing else is asked for."
        ),
    ] = None,
    logbench: Annotated[
        Path | None, typer.Option(help="Score LogBench-O, which is unpacked in this folder.")
    ] = None,
    reading: Annotated[
        int, typer.Option(min=0, help="Write this many suggestions of each mode for a reader to judge.")
    ] = 0,
    statements: Annotated[
        int | None, typer.Option(min=1, help="About how many to draw, in place of the preset's.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="The report's folder. Default: RUN.")] = None,
    run: Run = DEFAULT_RUN,
    preset: Preset = DEFAULT_PRESET,
) -> None:
    """Score a model against the statements that authors wrote. Writes report.json and report.html."""

    own = run / "model" if (run / "model").is_dir() else DEFAULT_MODEL
    folder = own if model is None else DEFAULT_MODEL if model == "default" else Path(model)
    rewrites = is_rewriter(folder)
    asked = set(measures or ([] if logbench or reading else [Measure.one_removed]))
    # LogBench-O alone needs no corpus.
    lacks_projects = (run / "corpus.json").is_file() and not corpus.load(run, split)
    cases = cases or (Cases.paper if rewrites or lacks_projects else Cases.projects)
    is_wanted = {
        Variant.suggest: bool(asked & {Measure.one_removed, Measure.memorisation}),
        Variant.raw: rewrites and Measure.one_removed in asked,
        Variant.alone: Measure.method_alone in asked,
        Variant.rule: Measure.baselines in asked,
        Variant.retrieval: Measure.baselines in asked,
    }
    plan = measuring.Plan(
        run=run,
        model=folder,
        split=split,
        uses_datasets=cases is Cases.paper,
        statements=statements or PRESETS[preset].scored_statements,
        variants=tuple(variant for variant in Variant if is_wanted[variant]),
        default_mode=Measure.default_mode in asked,
        memorisation=Measure.memorisation in asked,
        reading=reading,
        logbench=logbench,
    )
    results = report.Report(out or run, folder, split, cases)
    measuring.measure(plan, results)
    results.save()
    save_bytes(results.folder / "report.html", page.page(results.content, run).encode())
    _print(section for section in sections.sections(results.content) if section.is_headline)
    if cases is Cases.paper and not rewrites:
        print("Unless the datasets are split by project, this model may have trained on these methods.")
    print(f"All the tables and plots are in {results.folder / 'report.html'}.")
