"""Identifiers and prose as lower-case words."""

import re
from functools import lru_cache

WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


@lru_cache(maxsize=1 << 17)
def words(text: str) -> tuple[str, ...]:
    """`parseHTTPHeader` and `PARSE_HTTP_HEADER` both give parse, http, header."""
    return tuple(word.lower() for word in WORD.findall(text))
