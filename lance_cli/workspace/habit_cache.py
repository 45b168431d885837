"""Keeps a project's habits in its git folder, and reads only the files that have changed since.

A stored layer is a line of JSON, and the arrays that it describes.
"""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lance_cli.propose.catalogue import Catalogue, CatalogueHabits
from lance_cli.workspace.cache_files import CacheFiles
from lance_cli.workspace.scope import Scope
lazy from lance_cli.workspace.cores import spread

_FILES_PER_JOB = 48
_WORTH_WORKERS = 400  # files to read
_MOST_RECENT = 250  # files in the small cache, before it is folded into the large one
_MOST_PARSED_BYTES = (
    3_000_000  # a tree takes thirty times its source, and the process keeps what it once took
)


class _Layer(NamedTuple):
    versions: dict[str, str]  # of the files that it speaks for; empty for one that is gone
    catalogue: Catalogue

    def under(self, later: _Layer) -> _Layer:
        return _Layer(
            self.versions | later.versions, self.catalogue.under(later.catalogue, later.versions.keys())
        )

    def compacted(self) -> _Layer:
        return _Layer(self.versions, self.catalogue.compacted())

    def encoded(self) -> bytes:
        values, arrays = self.catalogue.flattened()
        line = json.dumps([self.versions, values, [(array.dtype.str, array.shape) for array in arrays]])
        padding = " " * (7 - len(line) % 8)  # aligns the arrays, of which the widest come first
        return b"".join([f"{line}{padding}\n".encode(), *(array.tobytes() for array in arrays)])

    @classmethod
    def decoded(cls, body: memoryview) -> _Layer:
        offset = next(re.finditer(b"\n", body)).end()
        versions, values, layouts = json.loads(bytes(body[:offset]))
        arrays = []
        for kind, shape in layouts:
            arrays.append(np.ndarray(shape, kind, body, offset))
            offset += arrays[-1].nbytes
        return cls(versions, Catalogue.restored(values, arrays))


def habits_of(scope: Scope, files: CacheFiles, on_done: Callable[[int, int], None]) -> CatalogueHabits:
    versions = {path: scope.version(path) for path in scope.project.java_paths}
    empty = _Layer({}, Catalogue.of(scope.project, []))
    base, recent, *_ = *map(_Layer.decoded, files.bodies()), empty, empty
    known = base.under(recent)
    changed = {path for path, version in known.versions.items() ^ versions.items() if version}
    if stale := known.catalogue.affected_by(changed):
        parts = _read(scope, sorted(stale & versions.keys()), on_done)
        change = _Layer(
            {path: versions.get(path, "") for path in stale}, known.catalogue.change(stale, parts)
        )
        recent = recent.under(change)
        if base is empty or len(recent.versions) > _MOST_RECENT:
            known = _Layer(versions, base.under(recent).catalogue.compacted())
            files.write(known.encoded(), is_recent=False)
        else:
            known = base.under(recent := recent.compacted())
            files.write(recent.encoded(), is_recent=True)
    return CatalogueHabits(known.catalogue)


@dataclass(frozen=True, slots=True)
class _Reader:
    scope: Scope

    def __call__(self, paths: Sequence[str]) -> Catalogue:
        if self.scope.project.parsed_bytes > _MOST_PARSED_BYTES:
            self.scope.forget()
        return Catalogue.of(self.scope.project, paths)


def _read(scope: Scope, paths: list[str], on_done: Callable[[int, int], None]) -> list[Catalogue]:
    if len(paths) < _WORTH_WORKERS:
        return [Catalogue.of(scope.project, paths)]

    jobs = [paths[start : start + _FILES_PER_JOB] for start in range(0, len(paths), _FILES_PER_JOB)]
    return spread(_Reader(scope), jobs, on_done)
