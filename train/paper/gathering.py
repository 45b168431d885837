"""Takes listed repositories to datasets: on one machine, or as shards that are then merged."""

import errno
import hashlib
import json
import sys
from concurrent.futures.process import BrokenProcessPool
from dataclasses import asdict
from functools import partial
from pathlib import Path

from tqdm import tqdm

from lance_cli.errors import LanceError
from lance_cli.report.causes import describe
from lance_train import corpus
from lance_train.corpus import Repository
from lance_train.listing import Shard, depends_on_log4j
from lance_train.paper.datasets import FORMAT
from lance_train.paper.mining import Sample, mine, mined_file
from lance_train.paper.splitting import SplitBy, build_datasets
from lance_train.parallel import each_apart
from lance_train.storage import save_bytes

_SHARD_FILE = "shard.json"
_FAULTS_OF_THE_DISK = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)


def gather(
    listed: list[Repository], run: Path, clones: Path, sample: Sample, split_by: SplitBy, shard: Shard
) -> None:
    """One shard of several leaves the datasets to `merge`."""
    if not listed:
        raise LanceError("no listed repository meets the criteria")
    if split_by == SplitBy.project and {one.split for one in listed} != set(corpus.SPLITS):
        raise LanceError("--split-by project needs a manifest with train, valid and test repositories")
    (run / "methods").mkdir(parents=True, exist_ok=True)
    repositories = _mine_all(shard.of(listed), run, clones, sample)
    if not repositories and shard.count == 1:
        raise LanceError("no repository to learn from")
    corpus.save(repositories, run)
    names = json.dumps([(one.name, one.split, one.needs_log4j) for one in listed])
    plan = {
        "format": FORMAT,
        "list": hashlib.blake2b(names.encode(), digest_size=8).hexdigest(),
        "shards": shard.count,
        "sample": asdict(sample),
        "split_by": split_by,
    }
    save_bytes(run / _SHARD_FILE, json.dumps({"number": shard.number, "plan": plan}, indent=1).encode())
    if shard.count == 1:
        build_datasets({one: mined_file(run, one, sample) for one in repositories}, run, split_by)


def merge(shards: list[Path], run: Path) -> None:
    records = []
    for shard in shards:
        if not (shard / _SHARD_FILE).is_file():
            raise LanceError(f"{shard} holds no finished shard: run `lance train data --shard K/N` first")
        if shard.resolve() == run.resolve():
            raise LanceError(f"{shard} is one of the shards: give --run another folder")
        records.append(json.loads((shard / _SHARD_FILE).read_bytes()))
        if records[-1]["plan"]["format"] > FORMAT:
            raise LanceError(f"{shard} was written by a newer lance")
        if records[-1]["plan"] != records[0]["plan"]:
            raise LanceError(f"{shard} and {shards[0]} were made from other sources or settings")
    plan = records[0]["plan"]
    if (numbers := sorted(record["number"] for record in records)) != list(range(1, plan["shards"] + 1)):
        given = ", ".join(map(str, numbers))
        raise LanceError(f"each of the {plan['shards']} shards is needed once, and these were given: {given}")
    sample = Sample(**plan["sample"])
    mined = {one: mined_file(shard, one, sample) for shard in shards for one in corpus.recorded(shard)}
    if not mined:
        raise LanceError("no repository to learn from")
    build_datasets(mined, run, SplitBy(plan["split_by"]))
    corpus.save(_by_name(list(mined)), run)


def _by_name(repositories: list[Repository]) -> list[Repository]:
    return sorted(repositories, key=lambda repository: repository.name.lower())


def _prepare(listed: Repository, run: Path, clones: Path, sample: Sample) -> Repository | None:
    repository = corpus.localise(listed, clones)
    if repository.needs_log4j and not depends_on_log4j(repository):
        return None
    mine(repository, run, sample)
    return repository


def _mine_all(listed: list[Repository], run: Path, clones: Path, sample: Sample) -> list[Repository]:
    """A repository that fails is named and left out. The next run tries it again."""
    found: list[Repository] = []
    failed = 0
    work = partial(_prepare, run=run, clones=clones, sample=sample)
    for repository, job in each_apart(work, listed, "Cloning and mining", [__name__]):
        try:
            found += filter(None, [job.result()])
        except Exception as error:
            if isinstance(error, OSError) and error.errno in _FAULTS_OF_THE_DISK:
                raise
            cause = "its process died" if isinstance(error, BrokenProcessPool) else describe(error)
            tqdm.write(f"lance: skipped {repository.name}: {cause}", file=sys.stderr)
            failed += 1
    lacking = len(listed) - len(found) - failed
    print(f"Repositories: {len(found)} mined, {lacking} without Log4j, {failed} failed.", file=sys.stderr)
    return _by_name(found)
