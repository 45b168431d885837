"""A log call as code, on one line or wrapped."""

import textwrap
from typing import NamedTuple

Argument = tuple[str, ...]  # terms joined by `+`

_SHORTEST_PIECE = 16


class Wrapping(NamedTuple):
    line_length: int
    step: str
    continuation: str
    plus_ends_line: bool
    brace_on_own_line: bool
    tab_width: int

    def room_after(self, start: str) -> int:
        return self.line_length - len(start.expandtabs(self.tab_width))


class Call(NamedTuple):
    path: tuple[str, ...]  # the receiver, any fluent steps, and the name of the last method
    arguments: tuple[Argument, ...]
    guard: str | None = None

    @property
    def code(self) -> str:
        return f"{'.'.join(self.path)}({', '.join(map(' + '.join, self.arguments))});"

    def lines(self, indent: str, wrapping: Wrapping) -> list[str]:
        if self.guard is None:
            return self._wrapped(indent, wrapping)
        head = f"{indent}if ({self.guard})"
        opening = [head, indent + "{"] if wrapping.brace_on_own_line else [head + " {"]
        return [*opening, *self._wrapped(indent + wrapping.step, wrapping), indent + "}"]

    def _wrapped(self, indent: str, wrapping: Wrapping) -> list[str]:
        if wrapping.room_after(indent + self.code) >= 0:
            return [indent + self.code]
        continued = indent + wrapping.continuation
        names = [*self.path[:-1], self.path[-1] + "("]
        lines = [f"{indent}{names[0]}.{names[1]}"]
        chunks = [f".{name}" for name in names[2:]]
        for number, argument in enumerate(self.arguments, 1):
            terms = [piece for term in argument for piece in _split(term, wrapping.room_after(continued))]
            if wrapping.plus_ends_line:
                terms = [f"{term} +" for term in terms[:-1]] + terms[-1:]
            else:
                terms = terms[:1] + [f"+ {term}" for term in terms[1:]]
            chunks += [*terms[:-1], terms[-1] + (");" if number == len(self.arguments) else ",")]
        for chunk in chunks:
            joined = lines[-1] + ("" if chunk[0] == "." or lines[-1][-1] == "(" else " ") + chunk
            if wrapping.room_after(joined) >= 0:
                lines[-1] = joined
            else:
                lines.append(continued + chunk)
        return lines


def _split(term: str, room: int) -> list[str]:
    """A string literal that no line can hold, as several. They break at spaces, so no escape is cut."""
    if term[0] != '"' or len(f"+ {term});") <= room:
        return [term]
    width = max(room - len('+ "");'), _SHORTEST_PIECE)
    pieces = textwrap.wrap(
        term[1:-1], width, drop_whitespace=False, break_long_words=False, break_on_hyphens=False
    )
    return [f'"{piece}"' for piece in pieces] or [term]
