"""The writer's examples: for logs and reviewed places, what it would be shown and should say."""

import json
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from lance_cli.java.outline import outline
from lance_cli.java.slots import Slot, slot_before
from lance_cli.project import Project
from lance_cli.propose import grounding, phrasing
from lance_cli.propose.brief import LIKE, SHOWN_EXEMPLARS, Brief
from lance_cli.propose.features import Log
from lance_cli.propose.habits import Habits
from lance_cli.propose.model import DEFAULT_MODEL, PLACER_FILE
from lance_cli.propose.placer import Placer
from lance_cli.propose.shortlist import shortlist
from lance_cli.propose.situation import polarity, situation
from lance_cli.propose.sketch import sketch
from lance_cli.statement import Statement
from lance_cli.vet import vet
from lance_cli.words import words
from lance_train import corpus, data
from lance_train.corpus import Repository
from lance_train.parallel import on_all_cores
from lance_train.reviews import reviewed_slots, reviews_of, stamp_of
from lance_train.storage import save_bytes

_MAX_REPEATS = 12  # of one message in one repository
_CLOSE = 0.6
_CHANCE_TO_KEEP = (1.0, 0.3)  # by the number of unfounded words
_UNLIKE_KEPT = 0.3
_VALID_SHARE = 8  # a `valid` repository gives this many times fewer examples

Example = dict[str, str]


def _is_worth_learning(said: Statement, shown: Brief, chance: random.Random) -> bool:
    """Words that neither the code nor a close exemplar bears out cannot be learned, only made up."""
    unfounded = set(grounding.ungrounded(said, shown.evidence))
    branch = polarity(shown.around.kind, shown.around.header)
    for _, exemplar in shown.ranked[:SHOWN_EXEMPLARS]:
        if exemplar.similarity >= _CLOSE and exemplar.site.polarity == branch:
            unfounded -= set(words(exemplar.statement.template))
    return len(unfounded) < len(_CHANCE_TO_KEEP) and chance.random() < _CHANCE_TO_KEEP[len(unfounded)]


def _logged_slots(
    project: Project, habits: Habits, taken: set[str], chance: random.Random
) -> Iterator[tuple[Slot, Log]]:
    """`taken` are the fingerprints of methods to leave out."""
    repeats: Counter[Statement] = Counter()
    for path in chance.sample(list(habits.digests), len(habits.digests)):
        for method in outline(project.unit(path)):
            for log in method.logs if data.take(method, taken) else ():
                block, _, call = log
                repeats[said := call.statement] += 1
                slot = slot_before(call.node, block)
                if slot and repeats[said] <= _MAX_REPEATS and vet(said, slot.values()):
                    yield slot, log


def _of_authors(repository: Repository, taken: set[str]) -> Iterator[Example]:
    project, chance = corpus.open_project(repository), random.Random(repository.key)
    habits, judge = Habits(project), Placer.load(DEFAULT_MODEL / PLACER_FILE)
    for slot, log in _logged_slots(project, habits, taken, chance):
        said, exemplars = log[2].statement, data.exemplars_for(log, habits)
        if (exemplars and exemplars[0].similarity >= LIKE) or chance.random() < _UNLIKE_KEPT:
            others = [other for other in slot.method.logs if other[2] is not log[2]]
            if _is_worth_learning(said, shown := Brief(slot, exemplars, others, judge), chance):
                yield {"source": shown.source(said.level), "target": phrasing.encode_message(said)}


def _sketched(slot: Slot, said: Statement) -> Iterator[Example]:
    offered = shortlist(slot, situation(slot.block, slot.gap))
    if set(offered).issuperset(said.values) and vet(said, slot.values()):
        yield {"source": sketch(slot, offered, said.level), "target": phrasing.encode_message(said)}


def _of_reviews(repository: Repository, taken: set[str], count: int) -> Iterator[Example]:
    """Where there are no reviews, up to `count` of the authors' own descriptions stand in for them."""
    project = corpus.open_project(repository)
    if reviews := reviews_of(repository):
        said = ((slot, review.statement) for slot, review in reviewed_slots(project, reviews, taken))
    else:
        logged = _logged_slots(project, Habits(project), taken, random.Random(repository.key))
        said = (
            (slot, replace(call.statement, throwable=None))
            for slot, (block, gap, call) in islice(logged, count)
            if not grounding.ungrounded(call.statement, grounding.evidence(block, gap))
        )
    for slot, statement in said:
        yield from _sketched(slot, statement)


def _kept(examples: Iterator[Example], file: Path) -> Path:
    if not file.exists():
        save_bytes(file, "".join(json.dumps(row) + "\n" for row in examples).encode())
    return file


def _mine(repository: Repository, run: Path, limit: int) -> tuple[Path, Path]:
    """Examples to imitate, and examples of describing."""
    count = limit if repository.split == "train" else limit // _VALID_SHARE
    name, folder = data.examples_name(repository, run, limit), run / "message" / "repositories"
    taken = data.held_out_from(repository, run)
    return (
        _kept(islice(_of_authors(repository, set(taken)), count), folder / f"{name}.jsonl"),
        _kept(_of_reviews(repository, taken, count), folder / f"{name}.{stamp_of(repository)}.jsonl"),
    )


def build_messages(run: Path, limit: int) -> None:
    """Writes RUN/message/{train,valid}.jsonl, with at most `limit` of one repository's own statements."""
    repositories = data.largest_first(run, "train", "valid")
    files = list(on_all_cores(partial(_mine, run=run, limit=limit), repositories, "Mining messages"))
    for split in ("train", "valid"):
        chosen = [
            file for pair, one in zip(files, repositories, strict=True) if one.split == split for file in pair
        ]
        lines = list(dict.fromkeys(line for file in chosen for line in file.read_bytes().splitlines(True)))
        random.Random(0).shuffle(lines)
        target, content = run / "message" / f"{split}.jsonl", b"".join(lines)
        if not target.exists() or target.read_bytes() != content:  # untouched, it keeps its cached tokens
            save_bytes(target, content)
