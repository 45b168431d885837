"""The placer's examples: methods at their natural rate, with their logs listed apart.

An outline is blind to log calls, and habits leave out the method at hand. So hiding a log from the
list gives the same features as taking it out of the source, at a fraction of the cost.
"""

import random
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lance_cli import quiet
from lance_cli.errors import LanceError
from lance_cli.java.blocks import is_hollow
from lance_cli.java.outline import outline
from lance_cli.java.slots import Slot, slots_of
from lance_cli.project import Project, is_test
from lance_cli.propose import copying, grounding
from lance_cli.propose.digest import digest_of
from lance_cli.propose.features import FileHabits, log_signs
from lance_cli.propose.habits import Habits, may_log
from lance_cli.propose.relations import structure_of
from lance_cli.propose.scores import logs_by_slot, windows
from lance_cli.propose.situation import situation
from lance_cli.propose.tokens import log_bag, tokens_of
from lance_train import corpus, data
from lance_train.corpus import Repository
from lance_train.storage import save_arrays

Columns = dict[str, NDArray[np.generic]]

_SILENT_FILES = 12  # the percentage taken of files without logs
_SILENT_METHODS = 0.3  # and the share of methods without logs in files that have some
_JUDGED_EXEMPLARS = 0.25  # the share of logs whose exemplars teach the judge of copies


def _log_examples(
    slots: Sequence[Slot], file: FileHabits, habits: Habits, chance: random.Random
) -> Iterator[Columns]:
    for index, log in logs_by_slot(slots):
        block, gap, call = log
        exemplars = data.exemplars_for(log, habits)
        yield {
            "log_slot": np.array([index], np.int32),
            "log_signs": np.array([log_signs(call.statement)], np.float16),
            "log_bag": log_bag(call.statement)[None],
            "evidence": file.level_evidence(slots[index], exemplars).astype(np.float16)[None],
        }
        if chance.random() < _JUDGED_EXEMPLARS:
            others = [other for other in block.method.logs if other[2] is not call]
            around, evidence = situation(block, gap), grounding.evidence(block, gap)
            yield {
                "copy_signs": copying.signs_of(exemplars, slots[index], around, evidence, others),
                "is_copied": np.array(
                    [found.statement.message == call.statement.message for found in exemplars], bool
                ),
            }


def method_examples(
    slots: Sequence[Slot], weight: float, file: FileHabits, habits: Habits, chance: random.Random
) -> Iterator[Columns]:
    """`weight` is how many methods this one stands for."""
    may_speak = not quiet.is_trivial(slots[0].method)
    structure = structure_of(slots, file.keys(slots), file.rows)
    for window in windows(len(slots)):
        part = slots[window]
        blocks = [slot.block for slot in part]
        is_welcome = {block: may_speak and not quiet.is_unwelcome(block) for block in set(blocks)}
        yield {
            "bags": tokens_of(part),
            "habits": file.habits(part).astype(np.float16),
            "structure": structure[window],
            "opens_block": np.array(
                [at == 0 or block is not blocks[at - 1] for at, block in enumerate(blocks)]
            ),
            "is_logged": np.array([bool(block.logs) for block in blocks]),
            "is_hollow": np.array([is_hollow(block) for block in blocks]),
            "is_welcome": np.array([is_welcome[block] for block in blocks]),
            "weight": np.array([weight], np.float32),
            "slots": np.array([len(part)], np.int32),
            "logs": np.array([len(logs_by_slot(part))], np.int32),
        }
        yield from _log_examples(part, file, habits, chance)


def examples_in(
    project: Project, paths: Iterable[str], habits: Habits, taken: set[str], chance: random.Random
) -> Columns:
    """`taken` are the fingerprints of methods to leave out."""
    columns: dict[str, list[NDArray[np.generic]]] = {}
    for path in paths:
        logs = path in habits.digests
        is_drawn = zlib.crc32(path.encode()) % 100 < _SILENT_FILES
        if not logs and not (is_drawn and corpus.is_handwritten(project, path)):
            continue
        try:
            methods = outline(project.unit(path))
        except LanceError:
            continue
        file = None
        for method in methods:
            share = 1.0 if method.logs else _SILENT_METHODS if logs else _SILENT_FILES / 100
            is_silent = not method.logs and not quiet.is_trivial(method)
            is_taken = (not logs or chance.random() < share) if is_silent else data.take(method, taken)
            if is_taken and (slots := slots_of(method)):
                file = file or FileHabits(methods, digest_of(methods[0].unit), habits)
                for example in method_examples(slots, 1 / share, file, habits, chance):
                    for name, values in example.items():
                        columns.setdefault(name, []).append(values)
    return {name: np.concatenate(parts) for name, parts in columns.items()}


def drawn_paths(project: Project, files: int, chance: random.Random) -> list[str]:
    """About `files` files that log, and their share of others."""
    paths, logging = [], 0
    for path in chance.sample(project.java_paths, len(project.java_paths)):
        if not is_test(path) and logging < files:
            paths.append(path)
            logging += may_log(project.read(path) or b"")
    return paths


def mine_places(repository: Repository, run: Path, files: int) -> Path:
    target = run / "places" / f"{data.examples_name(repository, run, files)}.npz"
    if not target.exists():
        project, chance = corpus.open_project(repository), random.Random(repository.name)
        paths, taken = drawn_paths(project, files, chance), data.held_out_from(repository, run)
        save_arrays(target, examples_in(project, paths, Habits(project, paths), taken, chance))
    return target
