"""How a project logs: its existing statements, and how often each kind of gap has one."""

from __future__ import annotations

import copy
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property

from lance_cli.errors import LanceError
from lance_cli.java.outline import outline
from lance_cli.project import Project, is_generated, is_test
from lance_cli.propose.digest import Counts, Digest, Keys, Tally
from lance_cli.propose.exemplars import SiteIndex

_MAY_LOG = re.compile(
    rb"\.\s*(?:(?:trace|debug|info|warn|error|fatal)[fv]?|warning|severe|fine[rst]*|logp?|[vdiwe])\s*\("
)


def may_log(raw: bytes) -> bool:
    """A quick test that spares most files from being parsed."""
    return bool(_MAY_LOG.search(raw))


def _folder(path: str) -> str:
    return path.rpartition("/")[0]


class Habits:
    """Every question is about the files other than a given one, so that none is its own evidence."""

    def __init__(
        self,
        project: Project,
        paths: Sequence[str] | None = None,
        on_file: Callable[[int, int], None] | None = None,
    ) -> None:
        listed = [path for path in (project.java_paths if paths is None else paths) if not is_test(path)]
        self.digests: dict[str, Digest] = {}  # of the files that log
        for done, path in enumerate(listed, 1):
            raw = project.read(path) or b""
            if may_log(raw) and not is_generated(path, raw):
                try:
                    methods = outline(project.unit(path))
                except (LanceError, RecursionError):
                    continue
                if any(block.logs for method in methods for block in method.blocks):
                    self.digests[path] = Digest.of(methods)
            if on_file:
                on_file(done, len(listed))
        self._paths = frozenset(listed)
        self._files = Counter(map(_folder, listed))
        self._logging_files = Counter(map(_folder, self.digests))
        self._changes: list[tuple[int, Tally]] = []

    @cached_property
    def index(self) -> SiteIndex:
        return SiteIndex([site for digest in self.digests.values() for site in digest.sites])

    @cached_property
    def _tally(self) -> Tally:
        return Tally.of(self.digests.values())

    def supposing(self, digests: dict[str, Digest]) -> Habits:
        """The habits that the project would have with more logs in some files. Its sites stay as they are."""
        changed = {path: digest for path, digest in digests.items() if path in self._paths}
        view = copy.copy(self)
        view._tally, view.index = self._tally, self.index
        view.digests = self.digests | changed
        view._logging_files = Counter(map(_folder, view.digests))
        before = Tally.of(self.digests[path] for path in changed if path in self.digests)
        view._changes = [*self._changes, (1, Tally.of(changed.values())), (-1, before)]
        return view

    def counts_elsewhere(self, keys: Keys, path: str) -> Counts:
        own = [(-1, Tally.of([self.digests[path]]))] if path in self.digests else []
        counts = self._tally[keys]
        for sign, tally in self._changes + own:
            counts += sign * tally[keys]
        return counts

    def shares_that_log(self, path: str) -> tuple[float, float]:
        """Of the other files in the project, and of those in the same folder."""
        logs, counted, folder = path in self.digests, path in self._paths, _folder(path)
        return (
            (len(self.digests) - logs) / (len(self._paths) - counted + 1),
            (self._logging_files[folder] - logs) / (self._files[folder] - counted + 1),
        )
