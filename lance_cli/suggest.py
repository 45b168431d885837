"""The core: methods and a project in, vetted suggestions out. No files, git or printing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from lance_cli import quiet
from lance_cli.edit.editor import Editor
from lance_cli.edit.insertion import Insertion
from lance_cli.java.outline import Method
from lance_cli.java.slots import Slot
from lance_cli.project import Project
from lance_cli.propose import wording
from lance_cli.propose.exemplars import Site
from lance_cli.propose.habits import Habits
from lance_cli.propose.model import DEFAULT_MODEL, Model
from lance_cli.propose.placing import Placement, Placing
from lance_cli.propose.wording import Draft
from lance_cli.settings import Settings
from lance_cli.statement import Statement
from lance_cli.vet import vet

_BATCH = 256

Progress = Callable[[str, int, int], None]  # a stage's name, how much of it is done, and of how much


@dataclass(frozen=True, slots=True)
class Request:
    method: Method
    always: bool = False
    here: int | None = None  # the line that the statement must stand just before


@dataclass(frozen=True, slots=True)
class Suggestion:
    slot: Slot
    statement: Statement
    insertion: Insertion
    confidence: float  # that the author would log in this block
    reason: str  # why here, as a sentence
    follows: tuple[Site, ...]  # the project's own statements that the wording follows
    alternatives: tuple[Statement, ...]  # other vetted wordings, the best first
    here: int | None = None


class Suggester:
    def __init__(
        self, project: Project, settings: Settings, model: Path | None = None, habits: Habits | None = None
    ) -> None:
        """Without `habits`, the project's are read when they are first needed."""
        self._project, self._settings, self._habits = project, settings, habits
        self._model = Model(model or DEFAULT_MODEL)
        self._editor = Editor(project, settings)
        self._placing: Placing | None = None
        self.threshold = self._model.threshold if settings.threshold is None else settings.threshold

    def suggest(
        self,
        requests: Sequence[Request],
        progress: Progress | None = None,
        is_dismissed: Callable[[Slot], bool] | None = None,
    ) -> list[Suggestion]:
        """In the order of the requests, and within a method in source order."""
        report = progress or (lambda stage, done, total: None)
        placed = self._place(
            requests, self.threshold, report, lambda slot: not (is_dismissed and is_dismissed(slot))
        )
        drafts = [
            (request, Draft(placement, level, self._model))
            for request, placement in placed
            if (level := self._level(request, placement))
        ]
        for start in range(0, len(drafts), _BATCH):
            wording.complete([draft for _, draft in drafts[start : start + _BATCH]], self._model)
            report("Writing messages", min(start + _BATCH, len(drafts)), len(drafts))
        order = {request.method: rank for rank, request in reversed(list(enumerate(requests)))}
        found = [suggestion for request, draft in drafts if (suggestion := self._suggestion(request, draft))]
        return sorted(
            found, key=lambda suggestion: (order[suggestion.slot.method], suggestion.insertion.line)
        )

    def places(self, request: Request, threshold: float) -> list[Placement]:
        """Where `suggest` would put statements at that threshold, without the cost of wording them."""
        placed = self._place([request], threshold, lambda stage, done, total: None, lambda slot: True)
        return [placement for _, placement in placed if self._level(request, placement)]

    def reworded(self, suggestion: Suggestion, statement: Statement) -> Suggestion | None:
        """The suggestion with another statement, if that passes the gate."""
        insertion = self._insertion(suggestion.slot, statement, suggestion.here)
        return replace(suggestion, statement=statement, insertion=insertion) if insertion else None

    def _place(
        self, requests: Sequence[Request], threshold: float, report: Progress, is_open: Callable[[Slot], bool]
    ) -> list[tuple[Request, Placement]]:
        forced = [request for request in requests if request.always or request.here]
        optional = [
            request.method
            for request in requests
            if not (request.always or request.here) and quiet.may_speak(request.method)
        ]
        if not forced and not optional:
            return []
        if self._placing is None:
            on_file = partial(report, "Reading the project's habits")
            habits = self._habits or Habits(self._project, on_file=on_file)
            self._placing = Placing(self._model, habits, self._editor)
        needed: dict[Method, list[Placement]] = {}
        for placement in self._placing.needed(
            optional,
            threshold,
            is_open,
            lambda done: report("Placing", done, len(optional)),
        ):
            needed.setdefault(placement.slot.method, []).append(placement)
        placed = []
        for done, request in enumerate(requests, 1):
            if request.always or request.here:
                one = (
                    self._placing.before_line(request.method, request.here)
                    if request.here
                    else self._placing.best(request.method, is_open)
                )
                placed += [(request, one)] if one else []
                report("Placing", done, len(requests))
            else:
                placed += [(request, placement) for placement in needed.pop(request.method, ())]
        return placed

    def _level(self, request: Request, placement: Placement) -> str | None:
        """A level that the settings rule out silences default mode; it is not swapped for a louder one."""
        levels: Sequence[str] = placement.levels
        if not (request.always or request.here):
            is_chatty = quiet.runs_on_every_pass(placement.slot.block)
            levels = [level for level in levels if not is_chatty or level in ("trace", "debug")][:1]
        return next((level for level in levels if level in self._settings.levels), None)

    def _insertion(self, slot: Slot, statement: Statement, here: int | None) -> Insertion | None:
        return self._editor.insertion(slot, statement, here) if vet(statement, slot.values()) else None

    def _suggestion(self, request: Request, draft: Draft) -> Suggestion | None:
        placement = draft.placement
        statements = list(draft.statements())
        for rank, statement in enumerate(statements):
            if insertion := self._insertion(placement.slot, statement, request.here):
                return Suggestion(
                    placement.slot,
                    statement,
                    insertion,
                    placement.confidence,
                    placement.reason,
                    draft.precedents(statement),
                    tuple(statements[rank + 1 :]),
                    request.here,
                )
        return None
