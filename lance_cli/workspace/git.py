"""Runs git. The named queries use plumbing alone, which no diff setting affects and which writes nothing."""

import os
import re
import subprocess
import weakref
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lance_cli.errors import LanceError

_REGULAR_FILE = "100"
_REGULAR_ENTRY = re.compile(rf"\x00{_REGULAR_FILE}\d+ (?:blob )?([0-9a-f]+)(?: \d)?\t([^\0]+)")


class Difference(NamedTuple):
    path: str
    old_blob: str | None  # None where no regular file was there before
    exists: bool  # as a regular file
    is_unmerged: bool


def _call(
    folder: Path, *arguments: str, environment: dict[str, str] | None = None
) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(
            ["git", *arguments], cwd=folder, env=environment, input=b"", capture_output=True, check=False
        )
    except FileNotFoundError as error:
        cause = "git is not installed, or not on the PATH" if folder.is_dir() else f"{folder}: no such folder"
        raise LanceError(cause) from error


def output(folder: Path, *arguments: str, environment: dict[str, str] | None = None) -> str:
    done = _call(folder, *arguments, environment=environment)
    if done.returncode:
        raise LanceError("git: " + " ".join(os.fsdecode(done.stderr).removeprefix("fatal: ").split()))
    return os.fsdecode(done.stdout).removesuffix("\n")


class Repository:
    def __init__(self, root: Path) -> None:
        self.root = root

    def __reduce__(self) -> tuple[type[Repository], tuple[Path]]:
        """Another process starts its own reader."""
        return Repository, (self.root,)

    @classmethod
    def current(cls) -> Repository:
        return cls(Path(output(Path.cwd(), "rev-parse", "--show-toplevel")).resolve())

    def _fields(self, command: str, *arguments: str) -> list[str]:
        return output(self.root, command, "-z", *arguments).split("\0")[:-1]

    def _answer(self, *arguments: str) -> str | None:
        done = _call(self.root, *arguments)
        return None if done.returncode else os.fsdecode(done.stdout).strip()

    @cached_property
    def git_folder(self) -> Path:
        """This work tree's own, also where it is a linked one."""
        return Path(output(self.root, "rev-parse", "--absolute-git-dir"))

    def git_path(self, name: str) -> Path:
        """Where git keeps `name`, given linked worktrees and `core.hooksPath`."""
        return self.root / output(self.root, "rev-parse", "--git-path", name)

    def commit(self, ref: str) -> str | None:
        return self._answer("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")

    def parents_of_next_commit(self) -> list[str]:
        head, merging = self.commit("HEAD"), self.git_folder / "MERGE_HEAD"
        return [*([head] if head else []), *(merging.read_text().split() if merging.exists() else [])]

    def empty_tree(self) -> str:
        return output(self.root, "hash-object", "-t", "tree", "--stdin")

    def merge_base(self, commit: str, others: list[str]) -> str | None:
        return self._answer("merge-base", commit, *others)

    def is_shallow(self) -> bool:
        return self._answer("rev-parse", "--is-shallow-repository") == "true"

    def ignores(self, path: str) -> bool:
        return self._answer("check-ignore", "--quiet", f"./{path}") is not None

    def tracked(self) -> list[str]:
        return self._fields("ls-files", "--cached")

    def untracked(self) -> list[str]:
        return self._fields("ls-files", "--others", "--exclude-standard")

    def blobs(self, commit: str | None) -> dict[str, str]:
        """The regular files of a commit, or else of the index."""
        arguments = ("ls-tree", "-z", "-r", commit) if commit else ("ls-files", "-z", "--stage")
        return {path: blob for blob, path in _REGULAR_ENTRY.findall("\0" + output(self.root, *arguments))}

    def differences(self, command: str, *arguments: str) -> Iterator[Difference]:
        fields = self._fields(command, "-r", "--no-renames", "--ignore-submodules", *arguments, "--")
        for facts, path in zip(fields[::2], fields[1::2], strict=True):
            old_mode, new_mode, old_blob, _, status = facts.removeprefix(":").split()
            before = old_blob if old_mode.startswith(_REGULAR_FILE) else None
            yield Difference(path, before, new_mode.startswith(_REGULAR_FILE), status == "U")

    def read_blob(self, blob: str) -> bytes:
        requests, replies = self._reader.stdin, self._reader.stdout
        assert requests and replies
        requests.write(blob.encode() + b"\n")
        requests.flush()
        header = replies.readline().split()
        if not header:  # git gives up where a partial clone cannot fetch a blob
            del self._reader
        if len(header) != 3:
            raise LanceError(f"git cannot read the object {blob}")
        return bytes(replies.read(int(header[2]) + 1)[:-1])

    @cached_property
    def _reader(self) -> subprocess.Popen[bytes]:
        command = ["git", "cat-file", "--batch"]
        reader = subprocess.Popen(command, cwd=self.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        weakref.finalize(self, reader.__exit__, None, None, None)
        return reader
