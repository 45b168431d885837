"""Identifiers and prose as lower-case words."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


@lru_cache(maxsize=1 << 17)
def words(text: str) -> tuple[str, ...]:
    """`parseHTTPHeader` and `PARSE_HTTP_HEADER` both give parse, http, header."""
    return tuple(word.lower() for word in WORD.findall(text))


def shared_start(first: Sequence[str], second: Sequence[str]) -> int:
    """How many words or path parts two sequences begin with alike."""
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False)))
