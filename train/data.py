"""`lance train data`: mines the corpus, and writes the writer's examples without duplicates."""

import hashlib
import json
import random
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

from lance_cli.java import syntax
from lance_cli.java.outline import Method, outline
from lance_cli.propose.digest import sites_of
from lance_cli.propose.habits import Habits
from lance_train import corpus
from lance_train.corpus import Repository
from lance_train.messages import message_examples
from lance_train.parallel import on_all_cores
from lance_train.storage import save_bytes

_MAX_REPEATS = 12  # of one message in one repository


def fingerprint(method: Method) -> str:
    """The same for copies of a method that differ only in layout and comments."""
    code = "".join(syntax.without_comments(syntax.text(method.node)).split())
    return hashlib.blake2b(code.encode(), digest_size=8).hexdigest()


def _mine(repository: Repository, run: Path, limit: int) -> None:
    target = run / "mined" / f"{repository.key}.json"
    if target.exists():
        return
    project = corpus.open_project(repository)
    habits = Habits(project)
    chance = random.Random(repository.name)
    is_held_out = repository.split != "train"
    limit = {"train": limit, "valid": limit // 8, "test": 0}[repository.split]
    methods: set[str] = set()
    rows: list[dict[str, str]] = []
    repeats: Counter[str] = Counter()
    for path in chance.sample(list(habits.digests), len(habits.digests)):
        if len(rows) >= limit and not is_held_out:
            break
        logged = [method for method in outline(project.unit(path)) if method.logs]
        sites = sites_of(logged)
        for method in logged:
            mark = fingerprint(method)
            if mark not in methods and len(rows) < limit:
                for row in message_examples(method, sites, habits, chance):
                    repeats[row["target"]] += 1
                    if repeats[row["target"]] <= _MAX_REPEATS:
                        rows.append(row | {"method": mark})
            methods.add(mark)
    found = {
        "files": len(habits.digests),
        "statements": len(habits.index.sites),
        "methods": sorted(methods),
        "rows": rows,
    }
    save_bytes(target, json.dumps(found).encode())


def mined(repository: Repository, run: Path) -> dict[str, Any]:
    found: dict[str, Any] = json.loads((run / "mined" / f"{repository.key}.json").read_text())
    return found


def held_out_methods(run: Path, *splits: str) -> set[str]:
    return {mark for repository in corpus.load(run, *splits) for mark in mined(repository, run)["methods"]}


def build_data(run: Path, limit: int) -> dict[str, Counter[str]]:
    """`limit` is the most examples taken from one repository. Returns the counts for each split."""
    repositories = corpus.load(run, *corpus.SPLITS)
    list(on_all_cores(partial(_mine, run=run, limit=limit), repositories, "Mining"))
    (run / "message").mkdir(exist_ok=True)
    seen: set[str] = set()
    counts: dict[str, Counter[str]] = {}
    for split in corpus.SPLITS:
        pairs: dict[tuple[str, str], None] = {}
        counts[split] = Counter()
        for repository in corpus.load(run, split):
            found = mined(repository, run)
            pairs |= {
                (row["source"], row["target"]): None for row in found["rows"] if row["method"] not in seen
            }
            seen.update(found["methods"])
            counts[split].update(repositories=1, files=found["files"], statements=found["statements"])
        counts[split]["examples"] = len(pairs)
        if split != "test":
            lines = [json.dumps({"source": source, "target": target}) + "\n" for source, target in pairs]
            random.Random(0).shuffle(lines)
            (run / "message" / f"{split}.jsonl").write_text("".join(lines))
    return counts
