"""The time and memory of whole processes."""

import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True, slots=True)
class Measured:
    seconds: float
    output: str  # standard output and standard error
    peak_megabytes: float = 0.0

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.peak_megabytes:.0f} MB"


def resident_megabytes(process: psutil.Process) -> float:
    """Of the process and all that it started. Pages that they share count for each."""
    total = 0
    with suppress(psutil.Error):
        for member in [process, *process.children(recursive=True)]:
            with suppress(psutil.Error):
                total += member.memory_info().rss
    return total / 1e6


def measure(command: list[str], folder: Path, with_memory: bool = False) -> Measured:
    """Status 2 passes, since a large project always has some file that the grammar cannot read."""
    peak = 0.0
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        while with_memory and process.poll() is None:
            peak = max(peak, resident_megabytes(psutil.Process(process.pid)))
            time.sleep(0.05)
        status, seconds = process.wait(), time.perf_counter() - started
        output.seek(0)
        text = output.read().decode(errors="replace")
    if status not in (0, 2) or "internal error" in text:
        raise SystemExit(f"{' '.join(command[:6])} failed:\n{text[-2000:]}")
    return Measured(seconds, text, peak)
