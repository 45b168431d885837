"""A held-out project, read once for all the measurements."""

import random
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path

from lance_cli.errors import LanceError
from lance_cli.java.outline import Method, outline
from lance_cli.java.reader import LogCall
from lance_cli.project import Project
from lance_cli.propose.habits import Habits
from lance_cli.propose.model import DEFAULT_MODEL, is_rewriter
from lance_cli.propose.rewriter import Rewriter
from lance_cli.settings import Settings
from lance_cli.suggest import Suggester
from lance_train import corpus
from lance_train.removal import without_logs


class _Remembering(Rewriter):
    """Decoding is most of a rewriter's cost, and the raw and the gated scores are of the same outputs."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._outputs: dict[tuple[str, str], str | None] = {}

    def rewrite(self, sources: Sequence[str], starts: Sequence[str] | None = None) -> list[str | None]:
        prompts = list(zip(sources, starts or [""] * len(sources), strict=True))
        if new := [prompt for prompt in dict.fromkeys(prompts) if prompt not in self._outputs]:
            self._outputs |= zip(new, super().rewrite(*zip(*new, strict=True)), strict=True)
        return [self._outputs[prompt] for prompt in prompts]


class Subject:
    """One suggester serves all requests: it takes a file's own habits from the request, never the project."""

    def __init__(self, name: str, project: Project, model: Path = DEFAULT_MODEL) -> None:
        self.name, self.project, self.model = name, project, model

    @cached_property
    def habits(self) -> Habits:
        return Habits(self.project)

    @cached_property
    def suggester(self) -> Suggester:
        return Suggester(self.project, Settings(), self.model, self.habits, self.rewriter)

    @cached_property
    def suggester_without_habits(self) -> Suggester:
        return Suggester(self.project, Settings(), self.model, Habits(self.project, paths=()), self.rewriter)

    @cached_property
    def rewriter(self) -> Rewriter | None:
        return _Remembering(self.model) if is_rewriter(self.model) else None

    def chance(self, purpose: str) -> random.Random:
        """The same draws for every model, whichever other measurements run."""
        return random.Random(f"{self.name} {purpose}")

    def methods_in(self, path: str) -> list[Method]:
        """Empty for a test, a generated file, or one that cannot be read."""
        try:
            return outline(self.project.unit(path)) if corpus.is_handwritten(self.project, path) else []
        except LanceError:
            return []

    def without(self, method: Method, calls: Collection[LogCall]) -> Method:
        """The method in a copy of its file that never had these calls."""
        unit = method.unit
        stripped = self.project.replacing({unit.path: without_logs(unit, calls)})
        return outline(stripped.unit(unit.path))[outline(unit).index(method)]
