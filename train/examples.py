"""Tokenised examples in flat arrays, mapped from disk: the paper has seven million."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from lance_cli.errors import LanceError
from lance_train.storage import writing

SOURCE, TARGET = 0, 1

_FORMAT = 1
_PAIRS_AT_ONCE = 20_000

Integers = NDArray[np.integer[Any]]
Pair = tuple[str, str]


@dataclass(frozen=True)
class Pairs:
    """Sources and targets as text. `stamp` changes when they do."""

    stamp: str
    read: Callable[[], Iterator[Pair]]
    cuts_sources: bool = False  # or else a pair whose source is too long is left out

    @classmethod
    def in_file(cls, file: Path, cuts_sources: bool = False) -> Pairs:
        """One JSON object a line, with a `source` and a `target`."""
        if not file.is_file():
            raise LanceError(f"{file} is missing: run `lance train data` first")

        def read() -> Iterator[Pair]:
            with file.open("rb") as lines:
                for number, line in enumerate(lines, 1):
                    try:
                        row = json.loads(line)
                        yield row["source"], row["target"]
                    except (ValueError, KeyError, TypeError) as error:
                        raise LanceError(f"{file}:{number}: not JSON with a source and a target") from error

        return cls(f"{file.name} {file.stat().st_size} {file.stat().st_mtime_ns}", read, cuts_sources)


class Limits(NamedTuple):
    """The most tokens on each side, the end mark included."""

    source: int
    target: int


class Examples:
    """`tokens` holds each source followed by its target. `lengths` and `starts` have a column for each."""

    def __init__(self, tokens: Integers, lengths: Integers) -> None:
        self.tokens = tokens
        self.lengths = lengths
        self.starts = lengths.cumsum(dtype=np.int64).reshape(-1, 2) - lengths

    def __len__(self) -> int:
        return len(self.lengths)

    @classmethod
    def of(cls, rows: Sequence[tuple[Sequence[int], Sequence[int]]]) -> Examples:
        sides = list(chain.from_iterable(rows))
        lengths = np.array([len(side) for side in sides], np.int32).reshape(-1, 2)
        return cls(np.fromiter(chain.from_iterable(sides), np.int32, lengths.sum()), lengths)

    def side(self, index: int, column: int) -> list[int]:
        start = self.starts[index, column]
        return list(self.tokens[start : start + self.lengths[index, column]].tolist())

    def sample(self, count: int) -> Examples:
        """At most `count` examples, evenly spread."""
        chosen = np.linspace(0, len(self), min(count, len(self)), endpoint=False, dtype=int)
        return Examples.of([(self.side(index, SOURCE), self.side(index, TARGET)) for index in chosen])


def tokenized(text: Pairs, tokenizer: bytes, limits: Limits, cache: Path) -> Examples:
    """The pairs are tokenised once, and then kept in `cache`."""
    key = hashlib.sha256(repr((_FORMAT, text.stamp, limits)).encode() + tokenizer).hexdigest()[:16]
    tokens_file, lengths_file = cache / f"{key}.tokens", cache / f"{key}.npy"
    processor = SentencePieceProcessor(model_proto=tokenizer)
    dtype = np.min_scalar_type(processor.get_piece_size())
    if not lengths_file.exists():
        pairs, lengths = text.read(), [Examples.of([]).lengths]
        with writing(tokens_file) as output:
            while chunk := list(islice(pairs, _PAIRS_AT_ONCE)):
                examples = _encode(chunk, processor, limits, text.cuts_sources)
                output.write(examples.tokens.astype(dtype).tobytes())
                lengths.append(examples.lengths)
        # Written last: it marks the tokens as complete.
        with writing(lengths_file) as output:
            np.save(output, np.concatenate(lengths))
    if not tokens_file.stat().st_size:
        return Examples.of([])
    return Examples(np.memmap(tokens_file, dtype, "r"), np.load(lengths_file))


def _encode(pairs: Sequence[Pair], tokenizer: SentencePieceProcessor, limits: Limits, cut: bool) -> Examples:
    """Targets are never cut, since that would teach broken output."""
    sources, targets = (tokenizer.encode(list(side), add_eos=True) for side in zip(*pairs, strict=True))
    if cut:
        for source in sources:
            del source[limits.source - 1 : -1]
    rows = zip(sources, targets, strict=True)
    return Examples.of([row for row in rows if len(row[0]) <= limits.source and len(row[1]) <= limits.target])
