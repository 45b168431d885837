"""How one file is laid out: its lines, indentation and braces."""

import re
from bisect import bisect_right
from collections import Counter
from functools import cached_property

from lance_cli.edit.insertion import Edit
from lance_cli.java.declarations import Unit
from lance_cli.patterns import regex

_BLOCK_COMMENT = rb"/\*(?:[^*]|\*(?!/))*+\*/"
_REST_OF_LINE = regex(rb"(?:[ \t\f]|%s)*+(?://[^\n]*)?\r?\n" % _BLOCK_COMMENT)
_NO_CODE = regex(rb"(?:\s|%s|//[^\n]*)*+" % _BLOCK_COMMENT)
_INDENT = regex(rb"[ \t]*")
_OPENS_BLOCK = regex(rb"^([ \t]*+)[^\n]*\{[ \t\r]*\n(?=(?:[ \t\r]*\n)*([ \t]*))", re.M)
_WRAPS_CALL = regex(rb"^([ \t]*+)\w[^\n]*[(=]\r?\n(?=([ \t]*))", re.M)


class Layout:
    """Offsets are into the parser's view of the file, except in the edits that come out."""

    def __init__(self, unit: Unit) -> None:
        self.source, self.code = unit.source, unit.code

    def edit(self, offset: int, text: str, rank: tuple[int, int, str] = (0, 0, "")) -> Edit:
        return Edit(self.source.raw_offset(offset), text.replace("\n", self.source.newline), rank)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer(b"\n", self.code))]

    def line_of(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def line_start(self, offset: int) -> int:
        return self.line_starts[self.line_of(offset) - 1]

    def indent_at(self, offset: int) -> str:
        found = _INDENT.match(self.code, self.line_start(offset))
        return found[0].decode() if found else ""

    def starts_line(self, offset: int) -> bool:
        return self.line_start(offset) + len(self.indent_at(offset)) == offset

    def next_line(self, offset: int) -> int | None:
        """Where the next line starts, if only comments follow on this one."""
        found = _REST_OF_LINE.match(self.code, offset)
        return found.end() if found else None

    def is_blank_line(self, start: int) -> bool:
        return not self.code[start : self.code.find(b"\n", start)].strip()

    def holds_no_code(self, start: int, end: int) -> bool:
        return start <= end and bool(_NO_CODE.fullmatch(self.code, start, end))

    def space_before(self, offset: int) -> str:
        start = offset
        while start and self.code[start - 1] in b" \t":
            start -= 1
        return self.code[start:offset].decode()

    @cached_property
    def step(self) -> str:
        """One level of indentation."""
        return self._usual_increase(_OPENS_BLOCK) or ("\t" if b"\n\t" in self.code else "    ")

    @cached_property
    def continuation(self) -> str:
        """The extra indentation of a wrapped line."""
        usual = self._usual_increase(_WRAPS_CALL)
        return usual if usual in (self.step, self.step * 2) else self.step * 2

    def _usual_increase(self, pattern: re.Pattern[bytes]) -> str:
        pairs = pattern.findall(self.code)
        increases = Counter(b[len(a) :] for a, b in pairs if b.startswith(a) and b != a)
        return increases.most_common(1)[0][0].decode() if increases else ""

    @cached_property
    def opens_on_own_line(self) -> bool:
        """Allman's style. Only statements count: many files use it for methods alone."""
        head = rb"\b(?:(?:if|for|while|catch) ?\([^\n]*\)|else|try)"
        if not re.search(head + rb"\s*\{", self.code):
            head = rb"\)"
        return self._outnumbers(head + rb"[ \t\r]*\n[ \t]*\{", head + rb"[ \t]*\{")

    @cached_property
    def cuddles_else(self) -> bool:
        apart = self._outnumbers(rb"\}\s*\n\s*(?:else|catch)\b", rb"\} *(?:else|catch)\b")
        return not (apart or self.opens_on_own_line)

    @cached_property
    def ends_lines_with_plus(self) -> bool:
        return self._outnumbers(rb" \+\r?\n", rb"\n[ \t]*\+ ")

    def _outnumbers(self, one: bytes, other: bytes) -> bool:
        return len(re.findall(one, self.code)) > len(re.findall(other, self.code))
