"""Drops duplicates, shuffles, and deals the mined methods out to the datasets. SQLite sorts them on disk."""

import hashlib
import json
import shutil
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing
from enum import StrEnum
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from lance_cli.errors import LanceError
from lance_train.corpus import SPLITS, Repository
from lance_train.paper import datasets
from lance_train.paper.datasets import Dataset
from lance_train.paper.mining import Kind, read_mined
from lance_train.storage import save_bytes, writing


class SplitBy(StrEnum):
    method = "method"  # as in the paper
    project = "project"


_SHARES = {
    SplitBy.method: [
        *(Dataset.train, Dataset.test, Dataset.valid, Dataset.position, Dataset.position, Dataset.position),
        *(Dataset.train, Dataset.position) * 7,
    ],
    SplitBy.project: [Dataset.train, Dataset.position],
}
# Below this, chance could leave a dataset empty, and so the methods are dealt in turn.
_FEW_LOGGED_METHODS = 400


def build_datasets(mined: dict[Repository, Path], run: Path, split_by: SplitBy) -> None:
    """The result does not depend on the order of the repositories, nor on where they were mined."""
    ranked = sorted(mined, key=lambda repository: (SPLITS.index(repository.split), repository.name))
    inputs = [split_by, *((mined[repository].name, repository.split) for repository in ranked)]
    stamp = hashlib.blake2b(json.dumps(inputs).encode(), digest_size=8).hexdigest()
    target = datasets.folder(run)
    if datasets.summary_file(target).exists() and datasets.summary(run)["stamp"] == stamp:
        return
    unfinished = target.with_name(f"{target.name}.part")
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir(parents=True)
    try:
        counts = _write(_dealt(ranked, mined, unfinished, split_by), unfinished)
        summary = {"format": datasets.FORMAT, "stamp": stamp, "split_by": split_by, **counts}
        save_bytes(datasets.summary_file(unfinished), json.dumps(summary, indent=1).encode())
        datasets.summary_file(target).unlink(missing_ok=True)
        shutil.rmtree(target, ignore_errors=True)
        unfinished.rename(target)
    except sqlite3.OperationalError as error:
        raise LanceError(f"{unfinished}: the methods cannot be sorted: {error}") from error
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)


def _dealt(
    ranked: list[Repository], mined: dict[Repository, Path], scratch: Path, split_by: SplitBy
) -> Iterator[tuple[Dataset | None, str]]:
    """Each distinct method's dataset and lines. English has no dataset."""
    shares, turn = _SHARES[split_by], 0
    with closing(sqlite3.connect("")) as database:  # a temporary file, which goes with the connection
        # The system's folder for such files may be small, or in memory.
        place = str(scratch.resolve()).replace("'", "''")
        database.execute(f"PRAGMA temp_store_directory = '{place}'")
        database.execute("CREATE TABLE mined (mark, kind, split, lines)")
        for repository in ranked:
            found = read_mined(mined[repository])
            database.executemany(
                "INSERT INTO mined VALUES (?, ?, ?, ?)",
                ((mark, kind, repository.split, "\n".join(rows)) for kind, mark, rows in found),
            )
        logged = "SELECT count(DISTINCT mark) FROM mined WHERE kind = 'logged' AND split = 'train'"
        are_few = database.execute(logged).fetchone()[0] < _FEW_LOGGED_METHODS
        ordered = database.execute("SELECT * FROM mined ORDER BY mark, rowid")
        for mark, copies in groupby(ordered, itemgetter(0)):
            _, kind, split, lines = next(copies)
            if split != "train":
                if kind == Kind.logged and split_by == SplitBy.project:
                    yield Dataset(split), lines
            elif kind == Kind.logged:
                # By its mark, a method stays in its dataset when the corpus grows.
                yield shares[(turn if are_few else int(mark, 16)) % len(shares)], lines
                turn += 1
            else:
                yield Dataset.denoise if kind == Kind.plain else None, lines


def _write(dealt: Iterator[tuple[Dataset | None, str]], folder: Path) -> dict[str, dict[Dataset, int]]:
    methods: Counter[Dataset | None] = Counter()
    instances: Counter[Dataset | None] = Counter()
    paths: dict[Dataset | None, Path] = {one: datasets.rows_file(folder, one) for one in Dataset}
    paths[None] = datasets.english_file(folder)
    with ExitStack() as stack:
        files = {dataset: stack.enter_context(writing(path)) for dataset, path in paths.items()}
        for dataset, lines in dealt:
            files[dataset].write(f"{lines}\n".encode())
            methods[dataset] += 1
            instances[dataset] += lines.count("\n") + 1
    return {
        "methods": {dataset: methods[dataset] for dataset in Dataset},
        "instances": {dataset: instances[dataset] for dataset in Dataset},
    }
