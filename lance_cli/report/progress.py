"""A progress bar on standard error, once a run has proved to be long."""

import sys
import time

lazy from rich.console import Console
lazy from rich.progress import BarColumn, MofNCompleteColumn, Progress


class ProgressBar:
    def __init__(self, quiet_seconds: float = 1.0) -> None:
        self._due = time.monotonic() + quiet_seconds
        self._bar: Progress | None = None

    def update(self, stage: str, done: int, total: int) -> None:
        if self._bar is None:
            if time.monotonic() < self._due or not sys.stderr.isatty():
                return
            self._bar = _started_bar()
        self._bar.update(self._bar.task_ids[0], description=stage.capitalize(), completed=done, total=total)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.stop()
            self._bar = None


def _started_bar() -> Progress:
    columns = "{task.description}", BarColumn(), MofNCompleteColumn()
    console = Console(stderr=True)
    bar = Progress(*columns, console=console, transient=True, redirect_stdout=False, redirect_stderr=False)
    bar.add_task("")
    bar.start()
    return bar
