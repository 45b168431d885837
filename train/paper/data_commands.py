"""The `lance train` stages that make the paper's datasets and tokenizer."""

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Column, Table

from lance_train.corpus import MANIFEST
from lance_train.listing import Criteria, Shard, listed_in
from lance_train.options import DEFAULT_PRESET, DEFAULT_RUN, Preset, Run, print_table
from lance_train.paper import datasets, gathering
from lance_train.paper.datasets import Dataset
from lance_train.paper.mining import Sample
from lance_train.paper.splitting import SplitBy
from lance_train.presets import PRESETS
lazy from lance_train.data import build_data
lazy from lance_train.paper.tokenizer import train_tokenizer

_CRITERIA = "Which repositories"
_Least = Annotated[int, typer.Option(min=0, help="Where a list has the column.", rich_help_panel=_CRITERIA)]
_TABLE_1 = {  # each row's title, and the methods that the paper has in it
    Dataset.denoise: ("pre-training P1, without logs", 6_755_884),
    Dataset.position: ("pre-training P2, with logs", 76_975),
    Dataset.train: ("fine-tuning: train", 61_597),
    Dataset.valid: ("fine-tuning: eval", 7_699),
    Dataset.test: ("fine-tuning: test", 7_125),
}


def data(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            help="Manifests, exports of the SEART search, URLs, checkouts or bare repositories. "
            "Default: lance's own manifest."
        ),
    ] = None,
    clones: Annotated[
        Path | None, typer.Option(help="Where repositories are kept, as owner+name. Default: RUN/clones.")
    ] = None,
    split_by: Annotated[
        SplitBy, typer.Option(help="Hold out single methods, as the paper does, or whole projects.")
    ] = SplitBy.method,
    files: Annotated[
        int | None,
        typer.Option(min=0, help="The most files from one repository, in place of the preset's; 0 for all."),
    ] = None,
    tests: Annotated[bool, typer.Option(help="Take the methods of test code too.")] = False,
    shard: Annotated[
        str, typer.Option(metavar="K/N", help="Mine one of N parts of the list, for `lance train merge`.")
    ] = "1/1",
    min_commits: _Least = Criteria.commits,
    min_contributors: _Least = Criteria.contributors,
    min_stars: _Least = Criteria.stars,
    forks: Annotated[bool, typer.Option(help="Take forks too.", rich_help_panel=_CRITERIA)] = False,
    log4j: Annotated[
        bool | None,
        typer.Option(
            help="Require a Log4j dependency in a POM. Default: only of a search's results.",
            rich_help_panel=_CRITERIA,
        ),
    ] = None,
    any_licence: Annotated[
        bool, typer.Option(help="Take copyleft and unlicensed code too.", rich_help_panel=_CRITERIA)
    ] = False,
    run: Run = DEFAULT_RUN,
    preset: Preset = DEFAULT_PRESET,
) -> None:
    """Choose, clone and mine repositories, and build the paper's datasets."""

    part = Shard.parse(shard)
    criteria = Criteria(
        commits=min_commits,
        contributors=min_contributors,
        stars=min_stars,
        forks=forks,
        log4j=log4j,
        any_licence=any_licence,
    )
    listed = listed_in(sources or [str(MANIFEST)], criteria, hold_out=split_by == SplitBy.project)
    sample = Sample(PRESETS[preset].files_per_repository if files is None else files or None, tests)
    gathering.gather(listed, run, clones or run / "clones", sample, split_by, part)
    if part.count > 1:
        print(f"{run} holds shard {shard}. Join all {part.count} with `lance train merge`.")
        return
    _print_table_1(run)
    print_table("projects", build_data(run))


def merge(
    shards: Annotated[list[Path], typer.Argument(help="The run folders of `data --shard`.")],
    run: Run = DEFAULT_RUN,
    preset: Preset = DEFAULT_PRESET,
) -> None:
    """Build the paper's datasets from shards."""
    gathering.merge(shards, run)
    _print_table_1(run)


def tokenizer(
    english: Annotated[
        Path | None,
        typer.Option(help="A sentence on each line. Default: the corpus's Javadoc."),
    ] = None,
    pieces: Annotated[
        int | None, typer.Option(min=500, help="The vocabulary's size, in place of the preset's.")
    ] = None,
    run: Run = DEFAULT_RUN,
    preset: Preset = DEFAULT_PRESET,
) -> None:
    """Train the SentencePiece tokenizer on Java and English."""

    chosen = PRESETS[preset]
    size = train_tokenizer(run, pieces or chosen.tokenizer_pieces, chosen.tokenizer_sentences, english)
    print(f"{datasets.tokenizer_file(run)} has {size:,} pieces, sentinels included.")


def _print_table_1(run: Path) -> None:
    summary = datasets.summary(run)
    figures = (Column(title, justify="right") for title in ("methods", "instances", "paper's methods"))
    table = Table(f"Table 1, split by {summary['split_by']}", *figures, box=None)
    for dataset, (title, published) in _TABLE_1.items():
        counts = summary["methods"][dataset], summary["instances"][dataset], published
        table.add_row(title, *(f"{count:,}" for count in counts))
    Console().print(table)
