"""Replays a repository's last commits through `lance hook run`, and reports suggestions and time.

    python benchmarks/replay_commits.py REPOSITORY [--commits 200] [--ref HEAD] [HOOK OPTIONS]

The repository, bare or not, is only read: each commit is staged on its parent in a temporary clone.
Standard output gets a JSON line for each commit, and standard error the summary.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from checkouts import LANCE, clone_of, git, staged_commits


@dataclass(frozen=True)
class Replay:
    commit: str
    java_files: int
    seconds: float
    suggestions: list[dict[str, object]]
    complaints: list[str]
    crashed: bool


def replays(repository: Path, ref: str, count: int, options: list[str]) -> Iterator[Replay]:
    with clone_of(repository) as clone:
        for commit, java_files in staged_commits(clone, count, git(repository, "rev-parse", ref).strip()):
            yield replay_staged(clone, commit, len(java_files), options)


def replay_staged(clone: Path, commit: str, java_files: int, options: list[str]) -> Replay:
    command = [*LANCE, "hook", "run", "--format=json", "--max-shown=0"]
    started = time.perf_counter()
    done = subprocess.run([*command, *options], cwd=clone, capture_output=True, text=True, check=False)
    return Replay(
        commit=commit,
        java_files=java_files,
        seconds=round(time.perf_counter() - started, 3),
        suggestions=json.loads(done.stdout or "[]"),
        complaints=[line for line in done.stderr.splitlines() if line.startswith("lance: ")],
        # The hook exits with 0 even when it fails, but then it prints no array.
        crashed=done.returncode != 0 or not done.stdout,
    )


def summary(results: list[Replay]) -> Iterator[str]:
    with_java = [result for result in results if result.java_files]
    quiet = [result for result in with_java if not result.suggestions]
    crashed = sum(result.crashed for result in results)
    complaining = sum(bool(result.complaints) for result in results)
    yield f"{len(results)} commits: {crashed} crashed, {complaining} with a complaint"
    if with_java:
        counts = [len(result.suggestions) for result in with_java]
        yield f"{len(with_java)} touch Java, and {len(quiet) / len(with_java):.0%} of those get no suggestion"
        yield f"suggestions for each of those: mean {statistics.mean(counts):.2f}, most {max(counts)}"
    groups = {
        "without Java": [result for result in results if not result.java_files],
        "with Java, nothing to suggest": quiet,
        "with suggestions": [result for result in with_java if result.suggestions],
    }
    for name, group in groups.items():
        if seconds := [result.seconds for result in group]:
            median = statistics.median(seconds)
            yield f"{name} ({len(group)}): median {median:.2f} s, most {max(seconds):.2f} s"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--commits", type=int, default=200)
    parser.add_argument("--ref", default="HEAD")
    arguments, options = parser.parse_known_args()
    results = []
    for result in replays(arguments.repository, arguments.ref, arguments.commits, options):
        print(json.dumps(asdict(result)), flush=True)
        results.append(result)
    print(*summary(results), sep="\n", file=sys.stderr)
    return int(any(result.crashed for result in results))


if __name__ == "__main__":
    sys.exit(main())
