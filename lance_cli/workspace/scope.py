"""A snapshot as the core is to see it, in a form that can be sent to another process."""

import gc
from dataclasses import dataclass, field
from typing import Any
lazy import hashlib

from lance_cli.java.declarations import Unit
from lance_cli.project import Project
from lance_cli.settings import Settings
from lance_cli.workspace.snapshots import Snapshot


@dataclass(eq=False)
class Scope:
    snapshot: Snapshot
    settings: Settings
    contents: dict[str, bytes]  # files that have been read, and so must not be read anew
    piped: frozenset[str] = frozenset()  # those of them that did not come from the snapshot
    _absent: set[str] = field(default_factory=set, init=False)  # Build files are looked for again and again.
    _project: Project | None = field(default=None, init=False)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_project": None}

    @property
    def project(self) -> Project:
        if self._project is None:
            paths = {*self.snapshot.paths, *self.contents}
            self._project = Project(paths, self._read, self.settings.secret_names, self.settings.framework)
        return self._project

    def unit(self, path: str, raw: bytes) -> Unit:
        """The file, or another version of it."""
        project = self.project if raw == self.contents[path] else self.project.replacing({path: raw})
        return project.unit(path)

    def forget(self) -> None:
        """Frees the parsed files. They point at each other, which takes the collector."""
        if self._project is not None:
            self._project = None
            gc.collect()

    def version(self, path: str) -> str:
        """Differs whenever the file's content does."""
        if path not in self.piped and (known := self.snapshot.version(path)):
            return known

        return hashlib.sha256(self._read(path) or b"").hexdigest()

    def _read(self, path: str) -> bytes | None:
        if path in self.contents or path in self._absent:
            return self.contents.get(path)
        if (raw := self.snapshot.read(path)) is None:
            self._absent.add(path)
        return raw
