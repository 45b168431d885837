"""Standard output and standard error, for text that may hold anything."""

import os
import re
import sys
from typing import TextIO

# Controls, line separators, bidirectional overrides, and the bytes of undecodable file names.
_UNPRINTABLE = re.compile("[\0-\x08\n-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(line: str) -> str:
    """The line with whatever a terminal would obey spelt out as an escape sequence."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), line)


def emit(content: str | bytes, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    if isinstance(content, str):
        content = content.encode(stream.encoding, "backslashreplace")
    try:
        stream.buffer.write(content)
        stream.buffer.flush()
    except OSError as error:
        # What is left in the buffer would fail again when Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not isinstance(error, BrokenPipeError):
            raise


def note(line: str) -> None:
    emit(visible(line) + "\n", sys.stderr)


def complain(line: str) -> None:
    note(f"lance: {line}")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
