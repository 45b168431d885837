"""How a project logs: its existing statements, and how often each kind of gap has one."""

import copy
import re
from collections import ChainMap, Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property

from lance_cli.errors import LanceError
from lance_cli.java.outline import outline
from lance_cli.project import Project, is_generated, is_test
from lance_cli.propose.digest import Counts, Digest, Keys, Tally, digest_of
from lance_cli.propose.exemplars import SiteIndex

_MAY_LOG = re.compile(
    rb"\.\s*(?:(?:trace|debug|info|warn|error|fatal)[fv]?|warning|severe|fine[rst]*|logp?|[vdiwe])\s*\("
)


def may_log(raw: bytes) -> bool:
    """A quick test that spares most files from being parsed."""
    return bool(_MAY_LOG.search(raw))


def digest_if_it_logs(project: Project, path: str) -> Digest | None:
    raw = project.read(path) or b""
    if not may_log(raw) or is_generated(path, raw):
        return None
    try:
        methods = outline(unit := project.unit(path))
    except LanceError:
        return None
    return digest_of(unit) if any(block.logs for method in methods for block in method.blocks) else None


def _by_folder(paths: Collection[str]) -> Counter[str]:
    return Counter([path.rpartition("/")[0] for path in paths])


class Habits:
    """Every question is about the files other than a given one, so that none is its own evidence."""

    def __init__(
        self,
        project: Project,
        paths: Sequence[str] | None = None,
        on_file: Callable[[int, int], None] | None = None,
    ) -> None:
        listed = [path for path in (project.java_paths if paths is None else paths) if not is_test(path)]
        digests = {}
        for done, path in enumerate(listed, 1):
            if digest := digest_if_it_logs(project, path):
                digests[path] = digest
            if on_file:
                on_file(done, len(listed))
        self._learn(listed, digests)

    def _learn(self, paths: Collection[str], digests: Mapping[str, Digest]) -> None:
        self.digests = digests  # of the files that log
        self._paths = frozenset(paths)
        self._files, self._logging_files = _by_folder(paths), _by_folder(digests)
        self._supposed_of: Habits | None = None

    def _new_index(self) -> SiteIndex:
        return SiteIndex([site for digest in self.digests.values() for site in digest.sites])

    @cached_property
    def index(self) -> SiteIndex:
        return self._supposed_of.index if self._supposed_of else self._new_index()

    @cached_property
    def _tallies(self) -> list[Tally]:
        """They add up to the project's."""
        return [Tally.of(self.digests.values())]

    def supposing(self, digests: Mapping[str, Digest]) -> Habits:
        """The habits that the project would have with more logs in some files. Its sites stay as they are."""
        changed = {path: digest for path, digest in digests.items() if path in self._paths}
        before = [self.digests[path] for path in changed if path in self.digests]
        view = copy.copy(self)
        view._tallies = [*self._tallies, Tally.of(changed.values(), without=before)]
        view.digests = ChainMap(changed, self.digests)  # type: ignore[arg-type]
        view._logging_files = self._logging_files + _by_folder(changed.keys() - self.digests.keys())
        view._supposed_of = self
        return view

    def counts_elsewhere(self, keys: Keys, path: str) -> Counts:
        own = [Tally.of([], without=[self.digests[path]])] if path in self.digests else []
        return Tally.look_up(keys, self._tallies + own)

    def shares_that_log(self, path: str) -> tuple[float, float]:
        """Of the other files in the project, and of those in the same folder."""
        logs, counted, folder = path in self.digests, path in self._paths, path.rpartition("/")[0]
        return (
            (self._logging_files.total() - logs) / (len(self._paths) - counted + 1),
            (self._logging_files[folder] - logs) / (self._files[folder] - counted + 1),
        )
