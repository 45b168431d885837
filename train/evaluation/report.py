"""`report.json` and the files beside it. Each measurement adds its section to what is there."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lance_cli.errors import LanceError
from lance_cli.propose.model import is_rewriter
from lance_train.evaluation import samples
from lance_train.storage import save_bytes

FORMAT = 1


def _digest(model: Path) -> str:
    """Of the weights and their settings. The model's card has no say."""
    digest = hashlib.sha256()
    for path in sorted(model.rglob("*")):
        if path.is_file() and path.suffix != ".md":
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


class Report:
    """Sections measured on other weights, or on other cases, never stand in one report."""

    def __init__(self, folder: Path, model: Path, split: str, cases: str) -> None:
        self.folder, self._file = folder, folder / "report.json"
        kind = "rewriter" if is_rewriter(model) else "placer and writer"
        about = {"model": _digest(model), "kind": kind, "split": split, "cases": cases}
        earlier = self._earlier()
        self._is_replacing = bool(earlier) and earlier.get("about") != about
        self.content: dict[str, Any] = {"format": FORMAT, "about": about}
        self.content |= {} if self._is_replacing else earlier
        self._files: dict[str, str] = {}

    def _earlier(self) -> dict[str, Any]:
        try:
            earlier = dict(json.loads(self._file.read_bytes())) if self._file.is_file() else {}
            if earlier.get("format", FORMAT) > FORMAT:
                raise LanceError(f"{self._file} was written by a newer lance")
        except (ValueError, TypeError) as error:
            raise LanceError(f"{self._file} is not a report ({error}): move it, or use --out") from error
        return earlier

    def add(self, section: str, figures: Mapping[Any, Any]) -> None:
        self.content.setdefault(section, {}).update(figures)

    def keep_trials(self, name: str, rows: Sequence[Mapping[str, Any]]) -> None:
        self._files[f"trials/{name}.jsonl"] = "".join(json.dumps(row) + "\n" for row in rows)

    def keep_sample(self, name: str, cases: Sequence[str]) -> None:
        """A reader writes labels into the file, so one that exists is never written again."""
        text = samples.as_text(cases)
        path = f"samples/{name}.{hashlib.sha256(text.encode()).hexdigest()[:8]}.txt"
        if not (self.folder / path).exists():
            self._files[path] = text
        self.add("samples", {name: {"file": path, "cases": len(cases)}})

    def save(self) -> None:
        if self._is_replacing:
            self._file.replace(self.folder / "report.previous.json")
        for path, text in self._files.items():
            save_bytes(self.folder / path, text.encode())
        save_bytes(self._file, (json.dumps(self.content, indent=1) + "\n").encode())
