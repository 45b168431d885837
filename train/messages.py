"""The writer's examples: for existing log statements, what it would have been shown and should have said."""

import json
import random
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from lance_cli.java.outline import outline
from lance_cli.java.slots import slot_before
from lance_cli.project import Project
from lance_cli.propose import grounding, phrasing
from lance_cli.propose.brief import SHOWN_EXEMPLARS, Brief
from lance_cli.propose.habits import Habits
from lance_cli.propose.model import DEFAULT_MODEL, PLACER_FILE
from lance_cli.propose.placer import Placer
from lance_cli.propose.situation import polarity
from lance_cli.statement import Statement
from lance_cli.vet import vet
from lance_cli.words import words
from lance_train import corpus, data
from lance_train.corpus import Repository
from lance_train.parallel import on_all_cores
from lance_train.storage import save_bytes

_MAX_REPEATS = 12  # of one message in one repository
_WITHOUT_EXEMPLARS = 0.12  # a young project has none
_CLOSE = 0.6
_CHANCE_TO_KEEP = (1.0, 0.3)  # by the number of unfounded words
_VALID_SHARE = 8  # a `valid` repository gives this many times fewer examples


def _is_worth_learning(said: Statement, shown: Brief, chance: random.Random) -> bool:
    """Words that neither the code nor a close exemplar bears out cannot be learned, only made up."""
    unfounded = set(grounding.ungrounded(said, shown.evidence))
    branch = polarity(shown.around.kind, shown.around.header)
    for _, exemplar in shown.ranked[:SHOWN_EXEMPLARS]:
        if exemplar.similarity >= _CLOSE and exemplar.site.polarity == branch:
            unfounded -= set(words(exemplar.statement.template))
    return len(unfounded) < len(_CHANCE_TO_KEEP) and chance.random() < _CHANCE_TO_KEEP[len(unfounded)]


def _examples(project: Project, taken: set[str], chance: random.Random) -> Iterator[dict[str, str]]:
    """`taken` are the fingerprints of methods to leave out."""
    habits, judge = Habits(project), Placer.load(DEFAULT_MODEL / PLACER_FILE)
    repeats: Counter[Statement] = Counter()
    for path in chance.sample(list(habits.digests), len(habits.digests)):
        for method in outline(project.unit(path)):
            if not data.take(method, taken):
                continue
            logs = method.logs
            for log in logs:
                block, _, call = log
                repeats[said := call.statement] += 1
                slot = slot_before(call.node, block)
                if slot and repeats[said] <= _MAX_REPEATS and vet(said, slot.values()):
                    exemplars = (
                        [] if chance.random() < _WITHOUT_EXEMPLARS else data.exemplars_for(log, habits)
                    )
                    shown = Brief(slot, exemplars, [other for other in logs if other is not log], judge)
                    if _is_worth_learning(said, shown, chance):
                        yield {"source": shown.source(said.level), "target": phrasing.encode_message(said)}


def _mine(repository: Repository, run: Path, limit: int) -> Path:
    target = run / "message" / "repositories" / f"{data.examples_name(repository, run, limit)}.jsonl"
    if not target.exists():
        found = _examples(
            corpus.open_project(repository),
            data.held_out_from(repository, run),
            random.Random(repository.name),
        )
        count = limit if repository.split == "train" else limit // _VALID_SHARE
        save_bytes(target, "".join(json.dumps(row) + "\n" for row in islice(found, count)).encode())
    return target


def build_messages(run: Path, limit: int) -> None:
    """Writes RUN/message/{train,valid}.jsonl, with at most `limit` examples from one repository."""
    repositories = data.largest_first(run, "train", "valid")
    files = list(on_all_cores(partial(_mine, run=run, limit=limit), repositories, "Mining messages"))
    for split in ("train", "valid"):
        chosen = [
            file for file, repository in zip(files, repositories, strict=True) if repository.split == split
        ]
        lines = list(dict.fromkeys(line for file in chosen for line in file.read_bytes().splitlines(True)))
        random.Random(0).shuffle(lines)
        target, content = run / "message" / f"{split}.jsonl", b"".join(lines)
        if not target.exists() or target.read_bytes() != content:  # untouched, it keeps its cached tokens
            save_bytes(target, content)
