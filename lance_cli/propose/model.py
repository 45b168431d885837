"""A model folder: the placer's weights, its calibration, and the writer."""

import json
from functools import cached_property
from pathlib import Path
from zipfile import BadZipFile

from lance_cli.errors import LanceError
from lance_cli.propose.placer import Placer
from lance_cli.propose.writer import Writer

DEFAULT_MODEL = Path(__file__).parent.parent / "default_model"
FORMAT = 1
DESCRIPTION_FILE, PLACER_FILE, WRITER_FOLDER = "model.json", "placer.npz", "writer"


class Model:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            description = json.loads((folder / DESCRIPTION_FILE).read_bytes())
            if description["format"] > FORMAT:
                raise LanceError(f"{folder}: the model was exported by a newer lance")
            self.threshold, self.slope, self.shift = (
                float(description[key]) for key in ("threshold", "slope", "shift")
            )
            self.placer = Placer.load(folder / PLACER_FILE)
        except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
            raise LanceError(f"{folder}: not a model exported by `lance train export` ({error})") from error

    @cached_property
    def writer(self) -> Writer:
        """Loaded on first use: most commits need no message."""
        try:
            return Writer(self.folder / WRITER_FOLDER)
        except (OSError, RuntimeError, ValueError) as error:
            raise LanceError(f"{self.folder}: the writer cannot be loaded ({error})") from error
