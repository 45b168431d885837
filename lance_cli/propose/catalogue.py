"""The habits of a project's files in a packed form, in which some files can be replaced cheaply."""

import json
import zlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from lance_cli.project import Project, is_test, type_name_of
from lance_cli.propose.digest import KINDS_OF_GAP, Digest, Tally
from lance_cli.propose.exemplars import Site, SiteIndex
from lance_cli.propose.habits import Habits, digest_if_it_logs
from lance_cli.propose.postings import Postings
from lance_cli.statement import Statement


class Packed(NamedTuple):
    """A file's digest. Most are never needed again, so each part is unpacked only on demand."""

    gaps: bytes
    sites: bytes

    @classmethod
    def of(cls, digest: Digest) -> Packed:
        sites = [
            (
                site.line,
                *_fields(site.statement),
                site.class_name,
                site.method_name,
                site.polarity,
                site.terms,
            )
            for site in digest.sites
        ]
        gaps = np.hstack([digest.keys.view(np.float32), digest.counts])
        return cls(zlib.compress(gaps.tobytes(), 1), zlib.compress(json.dumps(sites).encode(), 1))

    def unpacked_gaps(self) -> Digest:
        width = 2 * len(KINDS_OF_GAP)
        gaps = np.frombuffer(zlib.decompress(self.gaps), np.float32).reshape(-1, width + Digest.COLUMNS)
        return Digest(gaps[:, :width].copy().view(np.uint64), gaps[:, width:], ())

    def unpacked_sites(self, path: str) -> tuple[Site, ...]:
        rows = json.loads(zlib.decompress(self.sites))
        return tuple(
            Site(path, line, Statement(level, tuple(texts), tuple(values), thrown), *names, tuple(terms))  # type: ignore[call-arg]
            for line, level, texts, values, thrown, *names, terms in rows
        )


def _fields(statement: Statement) -> tuple[object, ...]:
    return statement.level, statement.texts, statement.values, statement.throwable


@dataclass(frozen=True, slots=True)
class Catalogue:
    # For each file that counts, the names of the types that its digest rests on, with a slash between.
    needs: dict[str, str]
    packed: dict[str, Packed]  # of those that log
    tallies: list[Tally]  # they add up to that of the files
    postings: list[Postings]  # a file is in the last one that has it

    @classmethod
    def of(cls, project: Project, paths: Iterable[str]) -> Catalogue:
        found = {path: digest_if_it_logs(project, path) for path in paths if not is_test(path)}
        digests = {path: digest for path, digest in found.items() if digest}
        return cls(
            {path: "/".join(project.names_behind(path)) for path in found},
            {path: Packed.of(digest) for path, digest in digests.items()},
            [Tally.of(digests.values())],
            [Postings.of({path: [site.terms for site in digest.sites] for path, digest in digests.items()})],
        )

    def affected_by(self, changed: set[str]) -> set[str]:
        """The files that were added, edited or removed, and those whose digests rest on them."""
        names = set(map(type_name_of, changed))
        needing = (
            path for path, needs in self.needs.items() if needs and not names.isdisjoint(needs.split("/"))
        )
        return changed.union(needing)

    def change(self, stale: Set[str], parts: Sequence[Catalogue]) -> Catalogue:
        """What to lay over this catalogue so that the parts take the place of the stale files."""
        gone = Tally.of(
            [], without=[self.packed[path].unpacked_gaps() for path in stale & self.packed.keys()]
        )
        return Catalogue(
            {path: needs for part in parts for path, needs in part.needs.items()},
            {path: packed for part in parts for path, packed in part.packed.items()},
            [gone, *(tally for part in parts for tally in part.tallies)],
            [postings for part in parts for postings in part.postings],
        )

    def under(self, change: Catalogue, stale: Set[str]) -> Catalogue:
        needs, packed = self.needs.copy(), self.packed.copy()
        for path in stale:
            needs.pop(path, None)
            packed.pop(path, None)
        tallies, postings = self.tallies + change.tallies, self.postings + change.postings
        return Catalogue(needs | change.needs, packed | change.packed, tallies, postings)

    def compacted(self) -> Catalogue:
        postings = Postings.joined(self.postings, self.packed)
        return replace(self, tallies=[Tally.sum(self.tallies)], postings=[postings])

    def flattened(self) -> tuple[dict[str, Any], list[np.ndarray[Any, Any]]]:
        """A compacted catalogue as JSON values and arrays."""
        (tally,), (postings,) = self.tallies, self.postings
        chunks = [chunk for path in postings.spans for chunk in self.packed[path]]
        ends = np.cumsum([0, *map(len, chunks)], dtype=np.int64)
        joined = np.frombuffer(b"".join(chunks), np.uint8)
        values = {"needs": self.needs, "spans": postings.spans}
        return values, [
            tally.keys,
            postings.terms,
            ends,
            tally.sums,
            postings.sizes,
            postings.holders,
            joined,
        ]

    @classmethod
    def restored(cls, values: dict[str, Any], arrays: list[np.ndarray[Any, Any]]) -> Catalogue:
        keys, terms, ends, sums, sizes, holders, joined = arrays
        bounds, data = ends.tolist(), joined.data
        chunks = [bytes(data[start:end]) for start, end in pairwise(bounds)]
        return cls(
            values["needs"],
            dict(zip(values["spans"], map(Packed, chunks[::2], chunks[1::2], strict=False), strict=True)),
            [Tally.summed(keys, sums)],
            [Postings(values["spans"], sizes, terms, holders)],
        )


class CatalogueHabits(Habits):
    """Answers as `Habits` would, except that its `digests` leave their sites to `index`."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue, self._tallies = catalogue, catalogue.tallies
        self._learn(catalogue.needs, _Gaps(catalogue.packed))

    def _new_index(self) -> SiteIndex:
        postings = Postings.joined(self._catalogue.postings, self._catalogue.packed)
        return SiteIndex(_Sites(self._catalogue.packed, postings), postings)


class _Gaps(Mapping[str, Digest]):
    def __init__(self, packed: dict[str, Packed]) -> None:
        self._packed = packed

    def __getitem__(self, path: str) -> Digest:
        return self._packed[path].unpacked_gaps()

    def __contains__(self, path: object) -> bool:
        return path in self._packed

    def __iter__(self) -> Iterator[str]:
        return iter(self._packed)

    def __len__(self) -> int:
        return len(self._packed)


class _Sites(Sequence[Site]):
    def __init__(self, packed: dict[str, Packed], postings: Postings) -> None:
        self._packed, self._count, self._paths = packed, len(postings.sizes), list(postings.spans)
        self._starts = [start for start, _ in postings.spans.values()]
        self._unpacked: dict[str, tuple[Site, ...]] = {}

    def __getitem__(self, number: int) -> Site:  # type: ignore[override]
        file = bisect_right(self._starts, number) - 1
        if (path := self._paths[file]) not in self._unpacked:
            self._unpacked[path] = self._packed[path].unpacked_sites(path)
        return self._unpacked[path][number - self._starts[file]]

    def __len__(self) -> int:
        return self._count
