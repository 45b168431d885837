"""Where a run keeps the paper's datasets and tokenizer, and how they are read: one row at a time."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from lance_cli.errors import LanceError
from lance_cli.propose.method_text import tokens

FORMAT = 1
LOG_MARK = "<LOG_STMT>"
SENTINELS = tuple(f"<extra_id_{number}>" for number in range(100))
DENOISE_PREFIX, POSITION_PREFIX = "DENOISE: ", "LOG_STMT: "
_MASKED_SHARE = 0.15


class Dataset(StrEnum):
    denoise = "denoise"  # the paper's task P1
    position = "position"  # its task P2
    train = "train"
    valid = "valid"
    test = "test"


class Pair(NamedTuple):
    source: str
    target: str


@dataclass(frozen=True, slots=True)
class Instance:
    """A method that lacks one of its log statements. A guard that served only that one is gone too."""

    project: str  # a repository's name in the run's corpus
    path: str
    line: int  # of the statement
    method: int  # its number in the file's outline
    log: int  # and the statement's among the method's logs
    level: str
    before: str  # these three are in the model's text
    statement: str
    after: str

    @property
    def source(self) -> str:
        return f"{self.before} {self.after}"

    @property
    def target(self) -> str:
        return f"{self.before} {self.statement} {self.after}"

    @property
    def position(self) -> int:
        """How many Java tokens stand before the statement."""
        return len(tokens(self.before))


def folder(run: Path) -> Path:
    return run / "datasets"


def rows_file(datasets: Path, dataset: Dataset) -> Path:
    return datasets / f"{dataset}.jsonl"


def english_file(datasets: Path) -> Path:
    """Sentences from the Javadoc of the training projects."""
    return datasets / "javadoc.txt"


def summary_file(datasets: Path) -> Path:
    return datasets / "summary.json"


def summary(run: Path) -> dict[str, Any]:
    """`methods` and `instances` by dataset, `split_by`, and a `stamp` that changes when the rows do."""
    if not summary_file(folder(run)).is_file():
        raise LanceError(f"{run} has no datasets yet: run `lance train data` first")
    found: dict[str, Any] = json.loads(summary_file(folder(run)).read_bytes())
    if found["format"] > FORMAT:
        raise LanceError(f"{run} was written by a newer lance")
    return found


def size(run: Path, dataset: Dataset) -> int:
    return int(summary(run)["instances"][dataset])


def tokenizer_target(run: Path) -> Path:
    return run / "tokenizer" / "spiece.model"


def tokenizer_file(run: Path) -> Path:
    if not tokenizer_target(run).is_file():
        raise LanceError(f"{run} has no tokenizer yet: run `lance train tokenizer` first")
    return tokenizer_target(run)


def rows(run: Path, dataset: Dataset) -> Iterator[dict[str, Any]]:
    """The methods are stored shuffled, so the first rows are a fair sample."""
    summary(run)
    with rows_file(folder(run), dataset).open("rb") as lines:
        yield from map(json.loads, lines)


def instances(run: Path, dataset: Dataset) -> Iterator[Instance]:
    """Of any dataset but `denoise`. Those of one method follow each other."""
    return (Instance(**row) for row in rows(run, dataset))


def pairs(run: Path, dataset: Dataset, seed: int = 0) -> Iterator[Pair]:
    """What the model reads and must write, prefixes included. The seed chooses the masked tokens."""
    if dataset == Dataset.denoise:
        chance = random.Random(seed)
        return (masked(row["text"], chance) for row in rows(run, dataset))
    if dataset == Dataset.position:
        return map(marked, instances(run, dataset))
    return (Pair(found.source, found.target) for found in instances(run, dataset))


def marked(found: Instance) -> Pair:
    return Pair(POSITION_PREFIX + found.source, f"{found.before}{LOG_MARK} {found.after}")


def masked(text: str, chance: random.Random) -> Pair:
    """A run of hidden tokens shares one sentinel. No space precedes it, since that would cost a piece."""
    parts = tokens(text)
    hidden = set(chance.sample(range(len(parts)), round(_MASKED_SHARE * len(parts))))
    sentinels = iter(SENTINELS)
    source, target = DENOISE_PREFIX.rstrip(), ""
    for is_hidden, indexes in groupby(range(len(parts)), hidden.__contains__):
        span = "".join(f" {parts[index]}" for index in indexes)
        if is_hidden:
            sentinel = next(sentinels)
            source, target = source + sentinel, target + sentinel + span
        else:
            source += span
    return Pair(source, target)
