"""What happened in a run: the source of its summary and its exit status."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from lance_cli.errors import LanceError
from lance_cli.report.terminal import complain, counted

FOUND, FAILED = 1, 2


def describe(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "nested too deeply"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror[0].lower() + error.strerror[1:]
    return str(error)


@dataclass(slots=True)
class Tally:
    files: int = 0
    methods: int = 0
    suggested: int = 0
    written: int = 0
    hidden: int = 0
    failures: int = 0

    def fail(self, place: str, cause: str) -> None:
        self.failures += 1
        complain(f"{place}: {cause}")

    @contextmanager
    def attempt(self, place: str) -> Iterator[None]:
        """Reports a failure of one file, so that the run can go on with the others."""
        try:
            yield
        except (LanceError, OSError, RecursionError) as error:
            self.fail(place, describe(error))

    def summary(self) -> str:
        if not self.files:
            return "No Java code to look at."
        found = counted(self.suggested, "suggestion") if self.suggested else "No suggestions"
        line = f"{found} for {counted(self.methods, 'method')} in {counted(self.files, 'file')}"
        if self.written:
            line += f"; {self.written:,} written"
        if self.hidden:
            line += f"; {self.hidden:,} more not shown"
        return line + "."
