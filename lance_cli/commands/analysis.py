"""Takes targets through the core: project by project, and a large one in batches on all cores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

from lance_cli.commands.batch import Batches, Outcome
from lance_cli.java.source import Source
from lance_cli.project import is_generated, is_test
from lance_cli.report.findings import Findings
from lance_cli.report.tally import Tally
from lance_cli.report.terminal import complain, counted
from lance_cli.selection.target import Target
from lance_cli.settings import Settings
from lance_cli.workspace.cache_files import CacheFiles
from lance_cli.workspace.configuration import Configuration
from lance_cli.workspace.dismissals import Dismissals
from lance_cli.workspace.scope import Scope
from lance_cli.workspace.snapshots import Snapshot
lazy from lance_cli.propose.habits import Habits
lazy from lance_cli.propose.outlook import once_written
lazy from lance_cli.workspace.cores import spread
lazy from lance_cli.workspace.habit_cache import habits_of

# Batches are cut by size alone, so that the number of cores has no effect on the result.
_BATCH_BYTES = 600_000


@dataclass(frozen=True, slots=True)
class Analysis:
    configuration: Configuration
    always: bool
    here: bool
    tally: Tally

    def findings(self, targets: list[Target]) -> list[Findings]:
        groups: dict[tuple[Snapshot, Settings], list[Target]] = {}
        for done, target in enumerate(targets):
            self.tally.progress.update("Reading files", done, len(targets))
            settings = self.configuration.settings_in(target.file.parent)
            with self.tally.attempt(target.shown):
                if _is_wanted(target) and not target.is_unchanged():
                    groups.setdefault((target.snapshot, settings), []).append(target)
        found: list[Findings] = []
        for (snapshot, settings), group in groups.items():
            piped = frozenset(target.path for target in group if target.piped is not None)
            scope = Scope(snapshot, settings, {target.path: target.content for target in group}, piped)
            found += self._reported(scope, group, self._outcomes(scope, group))
            if len(groups) > 1:
                scope.forget()
        return found

    def _habits(self, scope: Scope) -> Habits:
        files = CacheFiles(scope)

        return habits_of(scope, files, partial(self.tally.progress.update, "Reading the project's habits"))

    def _outcomes(self, scope: Scope, targets: list[Target]) -> list[Outcome]:
        batches = Batches(scope, targets, self.always, self.here, Dismissals(scope.snapshot.root))
        if len(list(_cut(targets, range(len(targets))))) > 1:
            return self._in_rounds(batches)
        return batches.all_at_once(partial(self._habits, scope), self.tally.progress.update)

    def _in_rounds(self, batches: Batches) -> list[Outcome]:
        """A log in one batch is a precedent for the others, so files that it may sway are looked at again."""

        habits, targets, report = self._habits(batches.scope), batches.targets, self.tally.progress.update
        # Neighbours share their supertypes and their module's conventions.
        order = sorted(range(len(targets)), key=lambda number: targets[number].path)
        done = spread(
            partial(batches.one_of_many, habits), [*_cut(targets, order)], partial(report, "Suggesting")
        )
        outcomes = dict(zip(order, chain(*done), strict=True))
        # A round that adds no advice leaves the habits as they were, and so is the last.
        added = sum(len(outcome.advice) for outcome in outcomes.values())
        while added:
            supposed = once_written(habits, (one.outlook for one in outcomes.values() if one.outlook))
            swayed = [
                number
                for number, one in outcomes.items()
                if one.is_unsettled or (one.outlook and one.outlook.may_gain_under(supposed))
            ]
            visits = [{number: outcomes[number] for number in batch} for batch in _cut(targets, swayed)]
            done = spread(partial(batches.revisit, supposed), visits, partial(report, "Settling"))
            revisited = dict(zip(swayed, chain(*done), strict=True))
            added = sum(len(one.advice) - len(outcomes[number].advice) for number, one in revisited.items())
            outcomes |= revisited
        return [outcomes[number] for number in range(len(targets))]

    def _reported(self, scope: Scope, targets: list[Target], outcomes: list[Outcome]) -> Iterator[Findings]:
        self.tally.progress.close()
        if count := sum(outcome.not_rewritten for outcome in outcomes):
            complain(
                f"the shipped model wrote {counted(count, 'statement')}: the given one had no safe answer"
            )
        for target, outcome in zip(targets, outcomes, strict=True):
            for line, cause in outcome.failures:
                self.tally.fail(target.shown if line is None else f"{target.shown}:{line}", cause)
            for line, remark in outcome.remarks:
                complain(f"{target.shown}:{line}: {remark}")
            self.tally.files += outcome.methods > 0
            self.tally.methods += outcome.methods
            self.tally.suggested += len(outcome.advice)
            if outcome.advice:
                yield Findings(target, scope, Source.read(target.content), outcome.advice, outcome.edited)


def _cut(targets: list[Target], numbers: Sequence[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    size = 0
    for number in numbers:
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(number)
        size += len(targets[number].content)
    if batch:
        yield batch


def _is_wanted(target: Target) -> bool:
    """Tests and generated code count only when they, or a folder of them, were named."""
    folder = target.named_folder
    if not target.is_named and is_test(target.path) and not is_test(folder):
        return False
    return not is_generated(target.path, target.content) or target.is_named or is_generated(folder, b"")
