"""Keeps a project's habits in its git folder, and reads only the files that have changed since.

The file is a line with the format and a checksum, a line of JSON, and the arrays that the JSON describes.
One that cannot be read or written is as good as none.
"""

from __future__ import annotations

import json
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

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
_WORTH_SAVING = 12  # files to read; fewer are read again sooner than the cache is written
_MOST_PARSED_BYTES = 9_000_000

Versions = dict[str, str]


def habits_of(scope: Scope, on_done: Callable[[int, int], None]) -> CatalogueHabits:
    versions = {path: scope.version(path) for path in scope.project.java_paths}
    file, seed = _cache_file(scope), _fingerprint(scope)
    known, catalogue = (file and _load(file, seed)) or ({}, Catalogue.of(scope.project, []))
    stale = catalogue.affected_by({path for path, _ in known.items() ^ versions.items()})
    if stale:
        catalogue = catalogue.revised(stale, _read(scope, sorted(stale & versions.keys()), on_done))
    if len(stale) >= _WORTH_SAVING:
        catalogue = catalogue.compacted()
        if file:
            with suppress(OSError):
                _save(file, seed, versions, catalogue)
    return CatalogueHabits(catalogue)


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


def _title(seed: int, parts: Sequence[bytes | memoryview]) -> bytes:
    for part in parts:
        seed = zlib.crc32(part, seed)
    return f"lance habits {FORMAT_VERSION} {seed:08x}".encode().ljust(_TITLE_BYTES - 1) + b"\n"


def _save(file: Path, seed: int, versions: Versions, catalogue: Catalogue) -> None:
    values, arrays = catalogue.flattened()
    line = json.dumps([versions, values, [(array.dtype.str, array.shape) for array in arrays]]).encode()
    parts = [line + b" " * (7 - len(line) % 8) + b"\n", *(array.tobytes() for array in arrays)]  # aligned
    file.parent.mkdir(exist_ok=True)
    with draft_beside(file) as draft:
        with draft.open("xb") as stream:
            stream.writelines([_title(seed, parts), *parts])
        draft.replace(file)


def _load(file: Path, seed: int) -> tuple[Versions, Catalogue] | None:
    try:
        data = file.read_bytes()
    except OSError:
        return None
    if data[:_TITLE_BYTES] != _title(seed, [memoryview(data)[_TITLE_BYTES:]]):
        return None
    offset = data.index(b"\n", _TITLE_BYTES) + 1
    versions, values, layouts = json.loads(data[_TITLE_BYTES:offset])
    arrays = []
    for kind, shape in layouts:
        arrays.append(np.ndarray(shape, kind, data, offset))
        offset += arrays[-1].nbytes
    return versions, Catalogue.restored(values, arrays)
