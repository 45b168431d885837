"""The placer's examples: methods at their natural rate, with each log in turn as the missing one.

An outline is blind to log calls, and habits leave out the method at hand. So dropping a log from
a list here gives the same features as taking it out of the source, at a fraction of the cost.
"""

import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lance_cli import quiet
from lance_cli.errors import LanceError
from lance_cli.java.outline import Method, outline
from lance_cli.java.slots import Slot, slots_of
from lance_cli.project import Project, is_test
from lance_cli.propose import features
from lance_cli.propose.digest import Digest
from lance_cli.propose.features import FileHabits
from lance_cli.propose.habits import Habits, may_log
from lance_cli.propose.situation import situation
from lance_cli.propose.tokens import tokens_of
from lance_cli.statement import LEVELS
from lance_train import corpus, data
from lance_train.corpus import Repository
from lance_train.storage import save_arrays

Columns = dict[str, NDArray[np.generic]]

_MAX_SLOTS = 200
_CASES_PER_METHOD = 3
_SILENT_FILES = 0.12  # the share taken of files without logs
_SILENT_METHODS = 0.3  # and of methods without logs in files that have some


def missing_log_case(slots: list[Slot], missing: int, file: FileHabits, habits: Habits) -> Columns | None:
    """The features with the method's log number `missing` gone, and the right answers."""
    logs = slots[0].method.logs
    block, gap, call = logs.pop(missing)
    target = next(
        (index for index, slot in enumerate(slots) if slot.block is block and slot.gap == gap), None
    )
    if target is None:
        return None
    sites = [site for site in file.digest.sites if site.statement is not call.statement]
    exemplars = habits.index.nearest(
        situation(block, gap), block.method.unit.path, sites, features.NEIGHBOURS
    )
    return {
        "nearby_logs": file.nearby_logs(slots, logs).astype(np.float16),
        "evidence": file.level_evidence(slots[target], logs, exemplars).astype(np.float16)[None],
        "target": np.array([target], np.int32),
        "level": np.array([LEVELS.index(call.statement.level)], np.int8),
    }


def _method_example(
    method: Method, weight: float, file: FileHabits, habits: Habits, chance: random.Random
) -> Iterator[Columns]:
    slots = slots_of(method)
    if not 0 < len(slots) <= _MAX_SLOTS:
        return
    is_trivial = quiet.is_trivial(method)
    # A block that is empty once its logs are gone is a clue that real code does not give.
    judged = {
        block: not is_trivial and not quiet.is_unwelcome(block) and bool(block.steps or block.kind == "catch")
        for block in method.blocks
    }
    count = len(method.logs)
    chosen = chance.sample(range(count), min(count, _CASES_PER_METHOD))
    cases = [case for missing in chosen if (case := missing_log_case(slots, missing, file, habits))]
    if cases or any(judged.values()):
        yield {
            "tokens": tokens_of(slots),
            "habits": file.habits(slots).astype(np.float16),
            "opens_block": np.array(
                [index == 0 or slot.block is not slots[index - 1].block for index, slot in enumerate(slots)]
            ),
            "is_logged": np.array([bool(slot.block.logs) for slot in slots]),
            "weight": np.array([weight * judged[slot.block] for slot in slots], np.float16),
            "slots": np.array([len(slots)], np.int32),
            "cases": np.array([len(cases)], np.int32),
        }
        yield from cases


def _examples(project: Project, files: int, held_out: set[str], chance: random.Random) -> Iterator[Columns]:
    paths, logging = [], 0
    for path in chance.sample(project.java_paths, len(project.java_paths)):
        if not is_test(path) and logging < files:
            paths.append(path)
            logging += may_log(project.read(path) or b"")
    habits = Habits(project, paths)
    for path in paths:
        logs = path in habits.digests
        if not logs and (chance.random() > _SILENT_FILES or not corpus.is_handwritten(project, path)):
            continue
        try:
            methods = outline(project.unit(path))
            file = (
                FileHabits(methods, habits.digests.get(path) or Digest.of(methods), habits)
                if methods
                else None
            )
            for method in methods:
                share = 1.0 if method.logs else _SILENT_METHODS if logs else _SILENT_FILES
                if method.logs:
                    is_taken = (mark := data.fingerprint(method)) not in held_out
                    held_out.add(mark)
                else:
                    is_taken = not quiet.is_trivial(method) and (not logs or chance.random() < share)
                if file and is_taken:
                    yield from _method_example(method, 1 / share, file, habits, chance)
        except (LanceError, RecursionError):
            continue


def mine_places(repository: Repository, run: Path, files: int) -> Path:
    """Writes one repository's examples, from about `files` files that log and their share of others."""
    target = run / "places" / f"{repository.key}.npz"
    if not target.exists():
        held_out = data.held_out_methods(run, *corpus.SPLITS[: corpus.SPLITS.index(repository.split)])
        columns: dict[str, list[NDArray[np.generic]]] = {}
        for example in _examples(
            corpus.open_project(repository), files, held_out, random.Random(repository.name)
        ):
            for name, values in example.items():
                columns.setdefault(name, []).append(values)
        save_arrays(target, {name: np.concatenate(parts) for name, parts in columns.items()})
    return target
