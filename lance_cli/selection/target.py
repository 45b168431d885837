"""A file that a run looks at, and which of its methods."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from lance_cli.workspace.snapshots import Snapshot


@dataclass(frozen=True, slots=True)
class History:
    """The git blobs whose methods count as unchanged."""

    versions: tuple[str, ...]  # of the file itself
    removed: tuple[str, ...]  # files that are gone, if this one is new and so may be one of them


@dataclass(eq=False)
class Target:
    snapshot: Snapshot
    path: str
    is_whole: bool = True
    lines: list[int] = field(default_factory=list)
    history: History | None = None
    is_named: bool = False  # so that no exclusion applies
    named_folder: str = ""  # through which it was reached
    piped: bytes | None = None

    @cached_property
    def file(self) -> Path:
        return self.snapshot.root / self.path

    @cached_property
    def shown(self) -> str:
        return self.snapshot.shown(self.path)

    @property
    def published(self) -> str:
        """The path by which a code host knows the file."""
        return self.path if self.snapshot.repository else self.shown

    @cached_property
    def content(self) -> bytes:
        return self.snapshot.load(self.path) if self.piped is None else self.piped

    def is_unchanged(self) -> bool:
        """Git's plumbing also lists files that were only touched."""
        repository, versions = self.snapshot.repository, self.history.versions if self.history else ()
        return repository is not None and any(
            repository.read_blob(blob).splitlines() == self.content.splitlines() for blob in versions
        )


def is_java(path: str) -> bool:
    return path.lower().endswith(".java")


def is_plain_file(file: Path) -> bool:
    """Links are followed only when named, since they may lead out of the project."""
    return file.is_file() and not file.is_symlink()
