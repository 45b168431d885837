"""A Java file's bytes, and the UTF-8 view of them that the parser reads."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from lance_cli.errors import LanceError
from lance_cli.java import syntax
from lance_cli.patterns import regex

MAX_BYTES = 5_000_000
_MOST_OPEN_COMMENTS = 100  # the parser reads on to the end of the file from each
# Accented Latin letters can pair up into kanji, but not into kana or runs of kanji.
_JAPANESE = regex('[\u3041-\u30ff]|[\u4e00-\u9fff]{2}|"[\u4e00-\u9fff]"')


@dataclass(frozen=True)
class Source:
    raw: bytes
    encoding: str
    code: bytes

    @classmethod
    def read(cls, raw: bytes) -> Source:
        if len(raw) > MAX_BYTES:
            raise LanceError(f"larger than the limit of {MAX_BYTES // 1_000_000} MB")
        if raw.startswith((b"\xff\xfe", b"\xfe\xff")) or re.match(rb"\0?(?:[\t-~]\0){8}", raw):
            raise LanceError("encoded in UTF-16 or UTF-32; save it as UTF-8")
        if b"\0" in raw:
            raise LanceError("a binary file, not Java source")
        if raw.count(b"/*", raw.rfind(b"*/") + 1) > _MOST_OPEN_COMMENTS and _ends_in_comment(raw):
            raise LanceError("a comment is never closed")
        return cls.decode(raw, _encoding(raw))

    @classmethod
    def decode(cls, raw: bytes, encoding: str) -> Source:
        # The grammar ends a line comment only at a line feed.
        code = raw if raw.isascii() else raw.decode(encoding).encode()
        return cls(raw, encoding, re.sub(rb"\r(?!\n)", b"\n", code) if b"\r" in code else code)

    @cached_property
    def newline(self) -> str:
        """The most common line end."""
        both = self.raw.count(b"\r\n")
        counts = {"\n": self.raw.count(b"\n") - both, "\r\n": both, "\r": self.raw.count(b"\r") - both}
        return max(counts, key=counts.__getitem__)

    def raw_offset(self, offset: int) -> int:
        if self.encoding == "utf-8":
            return offset
        return len(self.code[:offset].decode().encode(self.encoding))

    def encode(self, insertion: str) -> bytes:
        return insertion.encode(self.encoding)


def _ends_in_comment(raw: bytes) -> bool:
    last = syntax.COMMENT_OR_LITERAL.findall(raw.decode("latin-1"))[-1]
    return bool(last.startswith("/*") and not last.endswith("*/"))


def _encoding(raw: bytes) -> str:
    """Shift-JIS, GBK and Big5 must be told apart: their second bytes include the backslash and both braces.

    Latin-1 stands for every other encoding, since it keeps each byte as it is.
    """
    if _decoded(raw, "utf-8") is not None:
        return "utf-8"
    if _JAPANESE.search(_decoded(raw, "cp932") or ""):
        return "cp932"
    for encoding in ("latin-1", "cp932", "gbk", "cp950"):
        with suppress(UnicodeDecodeError):
            if not syntax.parse(Source.decode(raw, encoding).code).has_error:
                return encoding
    return "latin-1"


def _decoded(raw: bytes, encoding: str) -> str | None:
    with suppress(UnicodeDecodeError):
        return raw.decode(encoding)
    return None
