"""An inverted index as flat arrays, which can be stored and joined without being built again."""

import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int32]
Spans = dict[str, tuple[int, int]]


@lru_cache(maxsize=1 << 16)
def _hash(term: str) -> int:
    raw = term.encode(errors="replace")
    return zlib.crc32(raw) << 32 | zlib.crc32(raw[::-1])


def _hashes(terms: Sequence[str]) -> NDArray[np.uint64]:
    return np.fromiter(map(_hash, terms), np.uint64, len(terms))


def _spans(counts: Mapping[str, int]) -> Spans:
    return dict(zip(counts, pairwise(accumulate(counts.values(), initial=0)), strict=False))


@dataclass(frozen=True, slots=True)
class Postings:
    """Sites are numbered file by file."""

    spans: Spans  # the numbers of each file's sites
    sizes: Numbers  # how many terms each site has
    terms: NDArray[np.uint64]  # hashed and in order, once for each site that has the term
    holders: Numbers  # those sites

    @classmethod
    def of(cls, files: Mapping[str, Sequence[Sequence[str]]]) -> Postings:
        """From the terms of each site of each file."""
        sites = [site for file in files.values() for site in file]
        sizes = np.array([len(site) for site in sites], np.int32)
        terms = _hashes([term for site in sites for term in site])
        holders = np.arange(len(sites), dtype=np.int32).repeat(sizes)
        order = np.argsort(terms, kind="stable")
        spans = _spans({path: len(file) for path, file in files.items()})
        return cls(spans, sizes, terms[order], holders[order])

    @classmethod
    def joined(cls, parts: Sequence[Postings], wanted: Collection[str]) -> Postings:
        """The wanted files in the order of their paths, each from the last part that has it."""
        parts = [cls.of({}), *parts]
        starts = accumulate((len(part.sizes) for part in parts), initial=0)
        placed = list(zip(starts, parts, strict=False))
        old = {
            path: range(start + first, start + end)
            for start, part in placed
            for path, (first, end) in part.spans.items()
        }
        kept = {path: old[path] for path in sorted(wanted)}
        taken = np.array([number for numbers in kept.values() for number in numbers], np.int32)
        sizes = np.concatenate([part.sizes for part in parts])
        renumbered = np.full(len(sizes), -1, np.int32)
        renumbered[taken] = np.arange(len(taken))
        holders = np.concatenate([renumbered[start + part.holders] for start, part in placed])
        terms = np.concatenate([part.terms for part in parts])[holders >= 0]
        order = np.argsort(terms, kind="stable")
        spans = _spans({path: len(numbers) for path, numbers in kept.items()})
        return cls(spans, sizes[taken], terms[order], holders[holders >= 0][order])

    def holders_of(self, terms: Sequence[str]) -> list[Numbers]:
        hashes = _hashes(terms)
        starts, ends = self.terms.searchsorted(hashes, "left"), self.terms.searchsorted(hashes, "right")
        return [self.holders[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
