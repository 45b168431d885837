"""Temporary clones. The repository that they come from, bare or not, is only read."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

LANCE = [sys.executable, "-P", "-m", "lance_cli"]


def git(folder: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=folder, text=True, errors="replace")


@contextmanager
def clone_of(repository: Path, with_files: bool = False) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder).resolve()
        git(clone, "clone", "--quiet", "--shared", "--no-checkout", str(repository.resolve()), ".")
        git(clone, "read-tree", "HEAD")
        if with_files:  # A partial clone lacks some large files, none of them sources.
            subprocess.run(["git", "checkout-index", "--all", "--index"], cwd=clone, capture_output=True)
        yield clone


def staged_commits(clone: Path, count: int, ref: str = "HEAD") -> Iterator[tuple[str, list[str]]]:
    """Stages each of the last commits on its parent, the oldest first, and yields it with its Java files.

    Merges are left out, as no hook runs on a clean one. So are commits whose parent is not there.
    """
    history = git(clone, "rev-list", "--parents", "--no-merges", "--min-parents=1", f"-{count}", ref)
    for commit, parent in map(str.split, reversed(history.splitlines())):
        git(clone, "update-ref", "--no-deref", "HEAD", parent)
        git(clone, "read-tree", commit)
        names = git(clone, "diff-index", "--cached", "--name-only", "-z", "HEAD").split("\0")
        yield commit, [name for name in names if name.endswith(".java")]
