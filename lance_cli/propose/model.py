"""A model folder: the placer's weights, its calibration and the writer, or else a whole-method model."""

import json
from pathlib import Path
from typing import Any
from zipfile import BadZipFile
lazy from concurrent.futures import Future, ThreadPoolExecutor

from lance_cli.errors import LanceError
from lance_cli.propose.placer import Placer
from lance_cli.propose.writer import MOST_THREADS, Writer

DEFAULT_MODEL = Path(__file__).parent.parent / "default_model"
FORMAT = 1
DESCRIPTION_FILE, PLACER_FILE, WRITER_FOLDER = "model.json", "placer.npz", "writer"
METHOD_TASK, REWRITER_FOLDER = "method", "rewriter"


def not_a_model(folder: Path, cause: object) -> LanceError:
    return LanceError(f"{folder}: not a model exported by `lance train export` ({cause})")


def read_description(folder: Path) -> dict[str, Any]:
    try:
        description: dict[str, Any] = json.loads((folder / DESCRIPTION_FILE).read_bytes())
        if description["format"] > FORMAT:
            raise LanceError(f"{folder}: the model was exported by a newer lance")
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise not_a_model(folder, error) from error
    return description


def is_rewriter(folder: Path) -> bool:
    return read_description(folder).get("task") == METHOD_TASK


class Model:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.most_threads = MOST_THREADS  # for the writer
        self._loading: Future[Writer] | None = None
        description = read_description(folder)
        try:
            self.threshold, self.slope, self.shift = (
                float(description[key]) for key in ("threshold", "slope", "shift")
            )
            self.placer = Placer.load(folder / PLACER_FILE)
        except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
            raise not_a_model(folder, error) from error
        if "review" not in self.placer.weights:
            raise not_a_model(folder, "its placer has no critic")

    def start_loading_writer(self) -> Future[Writer]:
        """In a thread, while the caller prepares what it is to read."""

        self._loading = self._loading or ThreadPoolExecutor(1).submit(
            Writer, self.folder / WRITER_FOLDER, self.most_threads
        )
        return self._loading

    @property
    def writer(self) -> Writer:
        """Loaded on first use: most commits need no message."""
        try:
            return self.start_loading_writer().result()
        except (OSError, RuntimeError, ValueError) as error:
            raise LanceError(f"{self.folder}: the writer cannot be loaded ({error})") from error
