"""The core: methods and a project in, vetted suggestions out. No files, git or printing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from lance_cli.java.declarations import Unit
from lance_cli.java.outline import Block
from lance_cli.java.slots import Slot
from lance_cli.project import Project
from lance_cli.propose.default import DefaultProposer
from lance_cli.propose.exemplars import Site
from lance_cli.propose.habits import Habits
from lance_cli.propose.model import DEFAULT_MODEL, Model, is_rewriter
from lance_cli.propose.placing import Placement
from lance_cli.propose.proposal import Progress, Proposal, Proposer
from lance_cli.propose.proposal import Request as Request
from lance_cli.settings import Settings
from lance_cli.statement import Statement
lazy from lance_cli.edit.editor import Editor
lazy from lance_cli.propose.rewriter import Rewriter
lazy from lance_cli.propose.rewriting import RewritingProposer
lazy from lance_cli.vet import vet

if TYPE_CHECKING:  # The type of a field would load a lazy import.
    from lance_cli.edit.insertion import Insertion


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
    is_rewritten: bool = False  # by a whole-method model, rather than by the default proposer


class Suggester:
    def __init__(
        self,
        project: Project,
        settings: Settings,
        model: Path | Model | None = None,
        habits: Habits | None = None,
        rewriter: Rewriter | None = None,
    ) -> None:
        """What is not given is read when first needed. A `Model` goes with `rewriter` as it is."""
        if not isinstance(model, Model):
            model, stored = load_models(model)
            rewriter = stored and (rewriter or stored)
        self.rewrites = rewriter is not None
        self._editor = cache(partial(_new_editor, project, settings))
        self._default = DefaultProposer(model, project, settings, self._editor, habits)
        self._proposer: Proposer = self._default
        if rewriter:
            self._proposer = RewritingProposer(rewriter, self._default)
        self.threshold = self._default.threshold

    def suggest(
        self,
        requests: Sequence[Request],
        progress: Progress | None = None,
        is_dismissed: Callable[[Slot], bool] | None = None,
    ) -> list[Suggestion]:
        """In the order of the requests, and within a method in source order."""
        proposals = self._proposer.propose(
            requests, lambda slot: not (is_dismissed and is_dismissed(slot)), progress or _unreported
        )
        order = {request.method: rank for rank, request in reversed(list(enumerate(requests)))}
        return sorted(
            filter(None, map(self._suggestion, proposals)),
            key=lambda suggestion: (order[suggestion.slot.method], suggestion.insertion.line),
        )

    def places(self, request: Request, threshold: float) -> list[Placement]:
        """Where the placer would put statements at that threshold, without the cost of wording them."""
        placed = self._default.place([request], threshold, lambda slot: True, _unreported)
        return [placement for _, placement in placed if self._default.levels(request, placement)]

    def suppose_written(self, unit: Unit, slots: list[Slot]) -> None:
        """Makes default mode go on from earlier suggestions, as if they were in the file."""
        self._default.placing(_unreported).written[unit] = slots

    @property
    def missed(self) -> dict[Block, float]:
        """The confidence of the blocks that default mode has so far left below the threshold."""
        return self._default.placing(_unreported).missed

    def _suggestion(self, proposal: Proposal) -> Suggestion | None:
        here = proposal.request.here
        for rank, candidate in enumerate(proposal.candidates):
            placement = candidate.placement
            if insertion := vetted_insertion(self._editor(), placement.slot, candidate.statement, here):
                others = proposal.candidates[rank + 1 :]
                return Suggestion(
                    placement.slot,
                    candidate.statement,
                    insertion,
                    placement.confidence,
                    placement.reason,
                    candidate.follows,
                    tuple(other.statement for other in others if other.placement is placement),
                    here,
                    candidate.is_rewritten,
                )
        return None


def load_models(folder: Path | None) -> tuple[Model, Rewriter | None]:
    """A whole-method model works together with the shipped one."""
    if folder and is_rewriter(folder):
        return Model(DEFAULT_MODEL), Rewriter(folder)
    return Model(folder or DEFAULT_MODEL), None


def _new_editor(project: Project, settings: Settings) -> Editor:
    return Editor(project, settings)


def vetted_insertion(editor: Editor, slot: Slot, statement: Statement, here: int | None) -> Insertion | None:
    return editor.insertion(slot, statement, here) if vet(statement, slot.values()) else None


def _unreported(stage: str, done: int, total: int) -> None:
    pass
