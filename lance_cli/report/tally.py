"""How a run goes: its progress, its summary and its exit status."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from lance_cli.report.causes import describe
from lance_cli.report.progress import ProgressBar
from lance_cli.report.terminal import complain, counted

FOUND, FAILED = 1, 2


@dataclass(slots=True)
class Tally:
    files: int = 0
    methods: int = 0
    suggested: int = 0
    written: int = 0
    hidden: int = 0
    failures: int = 0
    progress: ProgressBar = field(default_factory=ProgressBar)

    def fail(self, place: str, cause: str) -> None:
        self.failures += 1
        self.progress.close()
        complain(f"{place}: {cause}")

    @contextmanager
    def attempt(self, place: str) -> Iterator[None]:
        """Reports a failure of one file, so that the run can go on with the others."""
        try:
            yield
        except Exception as error:
            self.fail(place, describe(error))

    def summary(self) -> str:
        if not self.files:
            return "No Java methods to look at."
        found = counted(self.suggested, "suggestion") if self.suggested else "No suggestions"
        line = f"{found} for {counted(self.methods, 'method')} in {counted(self.files, 'file')}"
        if self.written:
            line += f"; {self.written:,} written"
        if self.hidden:
            line += f"; {self.hidden:,} more not shown"
        return line + "."
