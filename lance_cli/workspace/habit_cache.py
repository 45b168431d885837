"""Keeps a project's habits in its git folder, and reads only the files that have changed since.

A large file holds them as they once were, and a small one what has changed since. Each is a line with the
format and a checksum, a line of JSON, and the arrays that the JSON describes.
One that cannot be read or written is as good as none.
"""

from __future__ import annotations

import json
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

import lance_cli
from lance_cli.java import syntax
from lance_cli.propose.catalogue import Catalogue, CatalogueHabits
from lance_cli.workspace.atomic import draft_beside
from lance_cli.workspace.scope import Scope

FORMAT_VERSION = 1
_TITLE_BYTES = 32
_FILES_PER_JOB = 48
_WORTH_WORKERS = 400  # files to read
_MOST_RECENT = 250  # files in the small cache, before it is folded into the large one
_MOST_PARSED_BYTES = 9_000_000


class _Layer(NamedTuple):
    versions: dict[str, str]  # of the files that it speaks for; empty for one that is gone
    catalogue: Catalogue

    def under(self, later: _Layer) -> _Layer:
        return _Layer(
            self.versions | later.versions, self.catalogue.under(later.catalogue, later.versions.keys())
        )

    def compacted(self) -> _Layer:
        return _Layer(self.versions, self.catalogue.compacted())


def habits_of(scope: Scope, on_done: Callable[[int, int], None]) -> CatalogueHabits:
    versions = {path: scope.version(path) for path in scope.project.java_paths}
    empty = _Layer({}, Catalogue.of(scope.project, []))
    base_file, seed = _cache_file(scope), _fingerprint(scope)
    recent_file = base_file and base_file.with_suffix(".recent")
    base, base_checksum = _load(base_file, seed) or (empty, None)
    # Seeded with the large file's checksum, the small one is void beside any other.
    recent, _ = (base_checksum is not None and _load(recent_file, base_checksum)) or (empty, None)
    known = base.under(recent)
    changed = {path for path, version in known.versions.items() ^ versions.items() if version}
    if stale := known.catalogue.affected_by(changed):
        parts = _read(scope, sorted(stale & versions.keys()), on_done)
        change = _Layer(
            {path: versions.get(path, "") for path in stale}, known.catalogue.change(stale, parts)
        )
        recent = recent.under(change)
        if base_checksum is None or len(recent.versions) > _MOST_RECENT:
            known = _Layer(versions, base.under(recent).catalogue.compacted())
            _save(base_file, seed, known)
        else:
            known = base.under(recent := recent.compacted())
            _save(recent_file, base_checksum, recent)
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
    from lance_cli.workspace.cores import spread

    jobs = [paths[start : start + _FILES_PER_JOB] for start in range(0, len(paths), _FILES_PER_JOB)]
    return spread(_Reader(scope), jobs, on_done)


def _cache_file(scope: Scope) -> Path | None:
    """Filters may make the work tree's files differ from git's copies, so each has a cache of its own."""
    snapshot, framework = scope.snapshot, scope.settings.framework or ""
    if snapshot.repository is None:
        return None
    own_logger = f"-{zlib.crc32(framework.encode()):08x}" if "." in framework else ""
    return snapshot.repository.git_folder / "lance" / f"habits-{type(snapshot).__name__.lower()}{own_logger}"


def _fingerprint(scope: Scope) -> int:
    """Of what a digest rests on beside Java files: lance's code, the grammar and Lombok's settings."""
    configs = sorted(path for path in scope.snapshot.paths if path.endswith("lombok.config"))
    facts = (
        syntax.JAVA.parse_state_count,
        np.little_endian,
        [(path, scope.project.read(path)) for path in configs],
    )
    package = Path(lance_cli.__file__).parent
    code = b"".join(file.read_bytes() for file in sorted([*package.glob("*.py"), *package.glob("*/*.py")]))
    return zlib.crc32(ascii(facts).encode() + code)


def _title(checksum: int) -> bytes:
    return f"lance habits {FORMAT_VERSION} {checksum:08x}".encode().ljust(_TITLE_BYTES - 1) + b"\n"


def _save(file: Path | None, seed: int, layer: _Layer) -> None:
    if file is None:
        return
    values, arrays = layer.catalogue.flattened()
    line = json.dumps([layer.versions, values, [(array.dtype.str, array.shape) for array in arrays]]).encode()
    padding = b" " * (7 - len(line) % 8)  # aligns the arrays, of which the widest come first
    body = b"".join([line, padding, b"\n", *(array.tobytes() for array in arrays)])
    with suppress(OSError), draft_beside(file) as draft:
        file.parent.mkdir(exist_ok=True)
        with draft.open("xb") as stream:
            stream.writelines([_title(zlib.crc32(body, seed)), body])
        draft.replace(file)


def _load(file: Path | None, seed: int) -> tuple[_Layer, int] | None:
    """The layer and its checksum."""
    data = b""
    with suppress(OSError):
        data = file.read_bytes() if file else b""
    checksum = zlib.crc32(memoryview(data)[_TITLE_BYTES:], seed)
    if data[:_TITLE_BYTES] != _title(checksum):
        return None
    offset = data.index(b"\n", _TITLE_BYTES) + 1
    versions, values, layouts = json.loads(data[_TITLE_BYTES:offset])
    arrays = []
    for kind, shape in layouts:
        arrays.append(np.ndarray(shape, kind, data, offset))
        offset += arrays[-1].nbytes
    return _Layer(versions, Catalogue.restored(values, arrays)), checksum
