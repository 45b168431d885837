"""The default proposer: the placer chooses places and levels, and the wording follows."""

from collections.abc import Callable, Sequence
from functools import partial

from lance_cli import quiet
from lance_cli.java.outline import Method
from lance_cli.project import Project
from lance_cli.propose.habits import Habits
from lance_cli.propose.model import Model
from lance_cli.propose.placing import Placement, Placing
from lance_cli.propose.proposal import Candidate, IsOpen, Progress, Proposal, Request
from lance_cli.settings import Settings
lazy from lance_cli.edit.editor import Editor
lazy from lance_cli.propose.wording import Draft, complete

_BATCH = 256


class DefaultProposer:
    def __init__(
        self,
        model: Model,
        project: Project,
        settings: Settings,
        editor: Callable[[], Editor],
        habits: Habits | None,
    ) -> None:
        self._model, self._project, self._settings = model, project, settings
        self._editor, self._habits = editor, habits
        self._placing: Placing | None = None
        self.threshold = model.threshold if settings.threshold is None else settings.threshold

    def propose(self, requests: Sequence[Request], is_open: IsOpen, report: Progress) -> list[Proposal]:
        if not (placed := self.place(requests, self.threshold, is_open, report)):
            return []
        self._model.start_loading_writer()

        drafts = [
            (request, Draft(placement, levels, self._model, request))
            for request, placement in placed
            if (levels := self.levels(request, placement))
        ]
        for start in range(0, len(drafts), _BATCH):
            complete([draft for _, draft in drafts[start : start + _BATCH]], self._model)
            report("Writing messages", min(start + _BATCH, len(drafts)), len(drafts))
        return [Proposal(request, found) for request, draft in drafts if (found := _candidates(draft))]

    def placing(self, report: Progress) -> Placing:
        if self._placing is None:
            on_file = partial(report, "Reading the project's habits")
            habits = self._habits or Habits(self._project, on_file=on_file)
            self._placing = Placing(self._model, habits, self._editor)
        return self._placing

    def place(
        self, requests: Sequence[Request], threshold: float, is_open: IsOpen, report: Progress
    ) -> list[tuple[Request, Placement]]:
        optional = [
            request.method
            for request in requests
            if not request.is_forced and quiet.may_speak(request.method)
        ]
        if not optional and not any(request.is_forced for request in requests):
            return []
        placing = self.placing(report)
        needed: dict[Method, list[Placement]] = {}
        for placement in placing.needed(
            optional,
            threshold,
            self._settings.levels,
            is_open,
            lambda done: report("Placing", done, len(optional)),
        ):
            needed.setdefault(placement.slot.method, []).append(placement)
        placed = []
        for done, request in enumerate(requests, 1):
            if request.is_forced:
                one = (
                    placing.before_line(request.method, request.here)
                    if request.here
                    else placing.best(request.method, is_open)
                )
                placed += [(request, one)] if one else []
                report("Placing", done, len(requests))
            else:
                placed += [(request, placement) for placement in needed.pop(request.method, ())]
        return placed

    def levels(self, request: Request, placement: Placement) -> list[str]:
        levels: Sequence[str] = placement.levels
        if not request.is_forced:
            levels = quiet.fitting_levels(placement.slot.block, levels)
        return [level for level in levels if level in self._settings.levels]


def _candidates(draft: Draft) -> tuple[Candidate, ...]:
    return tuple(
        Candidate(draft.placement, statement, draft.precedents(statement)) for statement in draft.statements()
    )
