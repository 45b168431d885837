"""How a project logs: its existing statements, and how often each kind of place has one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from lance_cli.errors import LanceError
from lance_cli.java.outline import Method, outline
from lance_cli.project import Project, is_generated, is_test
from lance_cli.propose.exemplars import Site, SiteIndex, terms_of
from lance_cli.propose.situation import polarity, situation

_MAY_LOG = re.compile(rb"\.\s*(?:(?:trace|debug|info|warn|error|fatal)[fv]?|warning|severe|fine[rst]*|logp?|[vdiwe])\s*\(")


def may_log(raw: bytes) -> bool:
    """A quick test that spares most files from being parsed."""
    return (b"og" in raw or b"OG" in raw or b"Timber" in raw) and bool(_MAY_LOG.search(raw))


def sites_of(methods: Iterable[Method]) -> list[Site]:
    found = []
    for method in methods:
        for block, gap, call in method.logs:
            around = situation(block, gap)
            line = call.node.start_point.row + 1
            branch = polarity(around.kind, around.header)
            found.append(Site(method.unit.path, line, call.statement, around.class_name, method.name, branch, terms_of(around)))
    return found


class Habits:
    def __init__(self, project: Project, paths: Sequence[str] | None = None) -> None:
        self.sites: list[Site] = []
        self.paths: list[str] = []
        for path in project.java_paths if paths is None else paths:
            raw = b"" if is_test(path) else project.read(path) or b""
            if may_log(raw) and not is_generated(path, raw):
                try:
                    found = sites_of(outline(project.unit(path)))
                except (LanceError, RecursionError):
                    continue
                self.sites += found
                self.paths += [path] * bool(found)

    @cached_property
    def index(self) -> SiteIndex:
        return SiteIndex(self.sites)
