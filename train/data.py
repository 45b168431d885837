"""What all of the default model's data shares: a census of each repository, and no method twice."""

import hashlib
import json
import zlib
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

from lance_cli.java import syntax
from lance_cli.java.outline import Method, outline
from lance_cli.propose.exemplars import Exemplar
from lance_cli.propose.features import NEIGHBOURS, Log
from lance_cli.propose.habits import Habits
from lance_cli.propose.situation import situation
from lance_train import corpus
from lance_train.corpus import Repository
from lance_train.parallel import on_all_cores
from lance_train.storage import save_bytes


def fingerprint(method: Method) -> str:
    """The same for copies of a method that differ only in layout and comments."""
    code = "".join(syntax.without_comments(syntax.text(method.node)).split())
    return hashlib.blake2b(code.encode(), digest_size=8).hexdigest()


def take(method: Method, taken: set[str]) -> bool:
    """Whether a method logs and is no copy of one that is taken. From now on it is taken."""
    if not method.logs or (mark := fingerprint(method)) in taken:
        return False
    taken.add(mark)
    return True


def exemplars_for(log: Log, habits: Habits) -> list[Exemplar]:
    """Those that the log's slot would get, were the log gone."""
    block, gap, call = log
    path, line = block.method.unit.path, call.node.start_point.row + 1
    sites = [site for site in habits.digests[path].sites if site.line != line]
    return habits.index.nearest(situation(block, gap), path, sites, NEIGHBOURS)


def mined(repository: Repository, run: Path) -> dict[str, Any]:
    """How many files and statements log, and the fingerprints of their methods."""
    target = run / "mined" / f"{repository.key}.json"
    if not target.exists():
        project = corpus.open_project(repository)
        digests = Habits(project).digests
        methods = (method for path in digests for method in outline(project.unit(path)) if method.logs)
        census = {
            "files": len(digests),
            "statements": sum(len(digest.sites) for digest in digests.values()),
            "methods": sorted(set(map(fingerprint, methods))),
        }
        save_bytes(target, json.dumps(census).encode())
    found: dict[str, Any] = json.loads(target.read_text())
    return found


def _held_out(repository: Repository, run: Path) -> list[Repository]:
    return corpus.load(run, *corpus.SPLITS[: corpus.SPLITS.index(repository.split)])


def held_out_from(repository: Repository, run: Path) -> set[str]:
    """The fingerprints of the methods in the splits that its own must not overlap."""
    return {mark for other in _held_out(repository, run) for mark in mined(other, run)["methods"]}


def examples_name(repository: Repository, run: Path, limit: int) -> str:
    """Changes with all that its examples depend on, so that they are mined afresh."""
    held_out = sorted(other.key for other in _held_out(repository, run))
    return f"{repository.key}.{zlib.crc32(repr((repository.split, limit, held_out)).encode()):08x}"


def largest_first(run: Path, *splits: str) -> list[Repository]:
    """So that no core is left alone with a large one at the end."""
    return sorted(corpus.load(run, *splits), key=lambda repository: -mined(repository, run)["statements"])


def _counts(repository: Repository, run: Path) -> Counter[str]:
    census = mined(repository, run)
    return Counter(repositories=1, files=census["files"], statements=census["statements"])


def build_data(run: Path) -> dict[str, Counter[str]]:
    """Takes the census of the run's corpus. Returns the counts for each split."""
    repositories = corpus.load(run, *corpus.SPLITS)
    totals: dict[str, Counter[str]] = {split: Counter() for split in corpus.SPLITS}
    for repository, counts in zip(
        repositories, on_all_cores(partial(_counts, run=run), repositories, "Counting"), strict=True
    ):
        totals[repository.split] += counts
    return totals
