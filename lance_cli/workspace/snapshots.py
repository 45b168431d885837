"""The files of a project as they stand in a folder, a work tree, the index or a commit."""

import os
import stat
import time
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path

from lance_cli.errors import LanceError
from lance_cli.workspace.git import Repository
lazy from lance_cli.java.source import MAX_BYTES

_BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts", "build.xml", "build.sbt", "MODULE.bazel")
_COARSEST_TICK = 2.0  # seconds, on FAT


class Snapshot(ABC):
    """Paths are relative to the root and use forward slashes."""

    root: Path
    repository: Repository | None = None

    @property
    @abstractmethod
    def paths(self) -> Collection[str]: ...

    @abstractmethod
    def load(self, path: str) -> bytes: ...

    @abstractmethod
    def version(self, path: str) -> str | None:
        """Differs whenever the file's content does. None where only the content can tell."""

    def read(self, path: str) -> bytes | None:
        try:
            return self.load(path)
        except LanceError, OSError:
            return None

    def shown(self, path: str) -> str:
        return relative_to_here(self.root / path)


class Folder(Snapshot):
    def __init__(self, root: Path) -> None:
        self.root = root
        # A file that was written just now may be written again within one tick of its clock.
        self._settled_before = time.time() - _COARSEST_TICK

    @cached_property
    def paths(self) -> Collection[str]:
        return list(self._walk(self.root))

    def paths_under(self, folder: Path) -> list[str]:
        return list(self._walk(folder))

    def _walk(self, folder: Path) -> Iterator[str]:
        for parent, folders, names in os.walk(folder):
            folders[:] = [name for name in folders if not name.startswith(".")]
            prefix = folder_prefix(Path(parent), self.root)
            yield from (prefix + name for name in names)

    def load(self, path: str) -> bytes:
        return read_file(self.root / path)

    def version(self, path: str) -> str | None:
        try:
            status = os.stat(f"{self.root}/{path}")  # noqa: PTH116 (a Path for each file would double the cost)
        except OSError:
            return None
        is_settled = max(status.st_mtime, status.st_ctime) < self._settled_before
        return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}" if is_settled else None


class WorkTree(Folder):
    repository: Repository

    def __init__(self, repository: Repository) -> None:
        super().__init__(repository.root)
        self.repository = repository

    @cached_property
    def untracked(self) -> list[str]:
        return self.repository.untracked()

    @cached_property
    def paths(self) -> Collection[str]:
        return {*self.repository.tracked(), *self.untracked}

    def paths_under(self, folder: Path) -> list[str]:
        prefix = folder_prefix(folder, self.root)
        if prefix and self.repository.ignores(prefix.removesuffix("/")):
            return super().paths_under(folder)
        return [path for path in self.paths if path.startswith(prefix)]


class Stored(Snapshot):
    """A commit, or else the index."""

    repository: Repository

    def __init__(self, repository: Repository, commit: str | None = None) -> None:
        self.root, self.repository, self._commit = repository.root, repository, commit

    @cached_property
    def paths(self) -> dict[str, str]:
        return self.repository.blobs(self._commit)

    def load(self, path: str) -> bytes:
        if path not in self.paths:
            raise LanceError("not known to git")
        return self.repository.read_blob(self.paths[path])

    def version(self, path: str) -> str | None:
        return self.paths.get(path)


def project_around(folder: Path) -> Folder:
    """The enclosing repository; outside git, the nearest folder with a build file; else the folder."""
    upwards = (folder, *folder.parents)
    for candidate in upwards:
        if (candidate / ".git").is_file() or (candidate / ".git" / "HEAD").is_file():
            return WorkTree(Repository(candidate))
    builds = (candidate for candidate in upwards for name in _BUILD_FILES if (candidate / name).is_file())
    return Folder(next(builds, folder))


def read_file(file: Path) -> bytes:
    """Stops just past the size limit, which is enough for the file to be refused."""

    if not stat.S_ISREG((status := file.stat()).st_mode):
        raise LanceError("not a regular file")
    with file.open("rb") as stream:
        return stream.read(MAX_BYTES + 1 if status.st_size > MAX_BYTES else -1)


def folder_prefix(folder: Path, root: Path) -> str:
    return "".join(f"{part}/" for part in folder.relative_to(root).parts)


def relative_to_here(file: Path) -> str:
    here = Path.cwd()
    return Path(os.path.relpath(file, here) if file.drive == here.drive else file).as_posix()
