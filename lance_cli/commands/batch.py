"""Takes some files of one project through the core. It prints nothing, so it can run in any process."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from lance_cli.errors import LanceError
from lance_cli.java.outline import Block, Method, outline
from lance_cli.report.causes import describe
from lance_cli.report.findings import Advice
from lance_cli.selection.ignores import ignored_spans
from lance_cli.selection.methods import Changes, first_error_line, method_at
from lance_cli.selection.target import Target
from lance_cli.workspace.dismissals import Dismissals
from lance_cli.workspace.scope import Scope
lazy from lance_cli.commands.revising import slot_of
lazy from lance_cli.edit.splice import splice
lazy from lance_cli.java.slots import Slot
lazy from lance_cli.propose.habits import Habits
lazy from lance_cli.propose.model import Model
lazy from lance_cli.propose.outlook import outlooks
lazy from lance_cli.propose.proposal import Progress, Request
lazy from lance_cli.propose.rewriter import Rewriter
lazy from lance_cli.suggest import Suggester, Suggestion, load_models

if TYPE_CHECKING:  # The type of a field would load a lazy import.
    from lance_cli.java.declarations import Unit
    from lance_cli.propose.outlook import Outlook


@dataclass(slots=True)
class Outcome:
    """For one file."""

    methods: int = 0
    advice: tuple[Advice, ...] = ()
    edited: bytes = b""
    not_rewritten: int = 0  # statements that the shipped model wrote in place of a whole-method one
    failures: list[tuple[int | None, str]] = field(default_factory=list)  # a line, and the cause
    remarks: list[tuple[int, str]] = field(default_factory=list)
    outlook: Outlook | None = None
    is_unsettled: bool = False  # it gained advice after a look at only some of its methods

    @contextmanager
    def attempt(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.failures.append((None, describe(error)))


@dataclass(slots=True)
class _Selected:
    outcome: Outcome
    unit: Unit
    methods: list[Method]
    pointed_at: dict[int, Method]  # by line
    is_partial: bool = False


@dataclass(frozen=True)
class Batches:
    """Targets are given by their numbers."""

    scope: Scope
    targets: list[Target]
    always: bool
    here: bool
    dismissals: Dismissals

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in self.__dict__.items() if name != "_models"}

    @cached_property
    def _models(self) -> tuple[Model, Rewriter | None]:
        return load_models(Path(folder) if (folder := self.scope.settings.model) else None)

    def all_at_once(self, habits: Callable[[], Habits], progress: Progress) -> list[Outcome]:
        outcomes, files = self._select(range(len(self.targets)))
        if files:
            self._advise(files, habits(), progress)
        return outcomes

    def one_of_many(self, habits: Habits, numbers: Sequence[int]) -> list[Outcome]:
        self._start_afresh()
        outcomes, files = self._select(numbers)
        self._advise(files, habits, None, wants_outlook=not self.always)
        return outcomes

    def revisit(self, habits: Habits, earlier: dict[int, Outcome]) -> list[Outcome]:
        """Adds to earlier outcomes what default mode finds under these habits."""
        self._start_afresh()
        files = []
        for number, old in earlier.items():
            (selected,) = self._select([number])[1]
            near = old.outlook.methods if old.outlook else ()
            wanted = {one for at, one in enumerate(outline(selected.unit)) if at in near or old.is_unsettled}
            wanted -= set(selected.pointed_at.values())
            methods = [method for method in selected.methods if method in wanted]
            outcome = replace(old, is_unsettled=False)
            files.append(_Selected(outcome, selected.unit, methods, {}, is_partial=not old.is_unsettled))
        self._advise(files, habits, None, wants_outlook=True)
        return [selected.outcome for selected in files]

    def _start_afresh(self) -> None:
        """That bounds the memory, and keeps earlier batches from having a say."""
        self.scope.forget()
        model, rewriter = self._models
        model.most_threads = 1  # The other cores have batches of their own.
        if rewriter:
            rewriter.most_threads = 1

    def _select(self, numbers: Sequence[int]) -> tuple[list[Outcome], list[_Selected]]:
        changes = Changes(self.scope.project)
        outcomes, files = [], []
        for target in map(self.targets.__getitem__, numbers):
            outcomes.append(outcome := Outcome())
            with outcome.attempt():
                unit = self.scope.project.unit(target.path)
                methods = changes.methods_of(target, unit) if target.is_whole else []
                pointed_at = {line: method for line in target.lines if (method := method_at(unit, line))}
                missed = [line for line in target.lines if line not in pointed_at]
                if (target.is_whole or missed) and (line := first_error_line(unit)):
                    outcome.failures.append((line, "cannot be parsed as Java; the code there was left out"))
                else:
                    outcome.failures += [
                        (line, "no method or constructor holds this line") for line in missed
                    ]
                outcome.methods = len({*methods, *pointed_at.values()})
                if outcome.methods:
                    files.append(_Selected(outcome, unit, methods, pointed_at))
        return outcomes, files

    def _advise(
        self, files: list[_Selected], habits: Habits, progress: Progress | None, wants_outlook: bool = False
    ) -> None:
        model, rewriter = self._models
        suggester = Suggester(self.scope.project, self.scope.settings, model, habits, rewriter)
        requests = [request for selected in files for request in self._requests(selected)]
        by_unit: dict[Unit, list[Suggestion]] = {selected.unit: [] for selected in files}
        slots = {selected.unit: _slots_of(selected) for selected in files}
        for unit in filter(slots.get, slots):
            suggester.suppose_written(unit, slots[unit])
        try:
            for suggestion in suggester.suggest(requests, progress, self._is_dismissed(files)):
                by_unit[suggestion.slot.method.unit].append(suggestion)
        except LanceError:
            raise
        except Exception as error:  # A bug that one file brings out must not cost the others their turn.
            if len(files) == 1:
                files[0].outcome.failures.append((None, describe(error)))
            else:
                for selected in files:
                    self._advise([selected], habits, progress, wants_outlook)
            return
        for selected in files:
            outcome = selected.outcome
            suggestions = by_unit[selected.unit]
            outcome.remarks += self._unanswered(selected, suggestions)
            outcome.not_rewritten += suggester.rewrites * sum(not one.is_rewritten for one in suggestions)
            if suggestions:
                advice = sorted(outcome.advice + _detached(suggestions), key=lambda one: one.insertion.line)
                with outcome.attempt():
                    outcome.edited = splice(selected.unit, [one.insertion for one in advice])
                    outcome.advice, outcome.is_unsettled = tuple(advice), selected.is_partial
                    slots[selected.unit] += [one.slot for one in suggestions]
        if wants_outlook:
            found = outlooks([*chain(*slots.values())], suggester.missed, suggester.threshold, habits)
            for selected in files:
                selected.outcome.outlook = found.get(selected.unit)

    def _is_dismissed(self, files: list[_Selected]) -> Callable[[Slot], bool]:
        pointed_at = {method for selected in files for method in selected.pointed_at.values()}
        spans_of = cache(ignored_spans)

        def is_dismissed(slot: Slot) -> bool:
            is_ignored = any(slot.block.node.start_byte in span for span in spans_of(slot.method.unit))
            return slot.method not in pointed_at and (is_ignored or slot.block in self.dismissals)

        return is_dismissed

    def _requests(self, selected: _Selected) -> list[Request]:
        if self.here:
            return [Request(method, True, line) for line, method in selected.pointed_at.items()]
        always = dict.fromkeys(selected.methods, self.always)
        always |= dict.fromkeys(selected.pointed_at.values(), True)
        return [Request(method, always[method]) for method in always]

    def _unanswered(self, selected: _Selected, suggestions: list[Suggestion]) -> Iterator[tuple[int, str]]:
        answered = {suggestion.here if self.here else suggestion.slot.method for suggestion in suggestions}
        for line, method in selected.pointed_at.items():
            if (line if self.here else method) not in answered:
                where = "before this line" if self.here else f"in {method.name}()"
                yield line, f"no safe place for a log statement {where}"


def _slots_of(selected: _Selected) -> list[Slot]:
    """Those of the advice that it has so far."""

    return [slot_of(advice, selected.unit) for advice in selected.outcome.advice]


def _detached(suggestions: list[Suggestion]) -> tuple[Advice, ...]:
    addresses: dict[Block, tuple[int, int]] = {
        block: (number, rank)
        for number, method in enumerate(outline(suggestions[0].slot.method.unit))
        for rank, block in enumerate(method.blocks)
    }
    return tuple(
        Advice(
            (*addresses[one.slot.block], one.slot.index),
            one.slot.method.name,
            one.statement,
            one.insertion,
            one.confidence,
            one.reason,
            one.follows,
            one.alternatives,
            one.here,
        )
        for one in suggestions
    )
