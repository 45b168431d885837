"""Takes targets through the core."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from lance_cli.java.outline import Method
from lance_cli.project import Project, is_generated, is_test
from lance_cli.report.findings import Findings
from lance_cli.report.tally import Tally
from lance_cli.report.terminal import complain, counted
from lance_cli.selection.ignores import ignored_spans
from lance_cli.selection.methods import Changes, first_error_line, method_at
from lance_cli.selection.target import Target
from lance_cli.settings import Settings
from lance_cli.workspace.configuration import Configuration
from lance_cli.workspace.dismissals import Dismissals
from lance_cli.workspace.snapshots import Snapshot

if TYPE_CHECKING:
    from lance_cli.java.declarations import Unit
    from lance_cli.java.slots import Slot
    from lance_cli.suggest import Request, Suggestion


@dataclass(slots=True)
class _Selected:
    target: Target
    unit: Unit
    methods: list[Method] = field(default_factory=list)
    pointed_at: dict[int, Method] = field(default_factory=dict)  # by line


@dataclass(frozen=True, slots=True)
class Analysis:
    configuration: Configuration
    always: bool
    here: bool
    tally: Tally

    def findings(self, targets: list[Target]) -> list[Findings]:
        groups: dict[tuple[Snapshot, Settings], list[Target]] = {}
        for target in targets:
            settings = self.configuration.settings_in(target.file.parent)
            with self.tally.attempt(target.shown):
                if _is_wanted(target) and not target.is_unchanged():
                    groups.setdefault((target.snapshot, settings), []).append(target)
        return [findings for key, group in groups.items() for findings in self._in_project(*key, group)]

    def _in_project(
        self, snapshot: Snapshot, settings: Settings, targets: list[Target]
    ) -> Iterator[Findings]:
        contents = {target.path: target.content for target in targets}
        project = Project(
            {*snapshot.paths, *contents},
            lambda path: contents[path] if path in contents else snapshot.read(path),
            settings.secret_names,
            settings.framework,
        )
        files = list(self._select(project, targets))
        if not files:
            return
        from lance_cli.suggest import Suggester  # Loads numpy, so not before there is a method.

        suggester = Suggester(project, settings, Path(settings.model) if settings.model else None)
        requests = [request for selected in files for request in self._requests(selected)]
        pointed_at = {method for selected in files for method in selected.pointed_at.values()}
        dismissals, spans_of = Dismissals(snapshot.root), cache(ignored_spans)

        def is_dismissed(slot: Slot) -> bool:
            is_ignored = any(slot.block.node.start_byte in span for span in spans_of(slot.method.unit))
            return slot.method not in pointed_at and (is_ignored or slot.block in dismissals)

        by_path: dict[str, list[Suggestion]] = {}
        for suggestion in suggester.suggest(requests, self.tally.progress.update, is_dismissed):
            by_path.setdefault(suggestion.slot.method.unit.path, []).append(suggestion)
        self.tally.progress.close()
        if suggester.rewrites and (count := sum(not one.is_rewritten for one in chain(*by_path.values()))):
            complain(
                f"the shipped model wrote {counted(count, 'statement')}: the given one had no safe answer"
            )
        for selected in files:
            suggestions = sorted(by_path.get(selected.target.path, ()), key=lambda one: one.insertion.line)
            self._report_unanswered(selected, suggestions)
            findings = Findings(selected.target, selected.unit, tuple(suggestions), project, suggester)
            with self.tally.attempt(selected.target.shown):
                if suggestions and findings.edited:
                    self.tally.suggested += len(suggestions)
                    yield findings

    def _select(self, project: Project, targets: list[Target]) -> Iterator[_Selected]:
        changes = Changes(project)
        for done, target in enumerate(targets):
            self.tally.progress.update("reading files", done, len(targets))
            with self.tally.attempt(target.shown):
                selected = _Selected(target, project.unit(target.path))
                if target.is_whole:
                    selected.methods = changes.methods_of(target, selected.unit)
                selected.pointed_at = {
                    line: method for line in target.lines if (method := method_at(selected.unit, line))
                }
                self._report_unreachable(selected)
                methods = {*selected.methods, *selected.pointed_at.values()}
                if methods:
                    self.tally.files += 1
                    self.tally.methods += len(methods)
                    yield selected

    def _requests(self, selected: _Selected) -> Iterator[Request]:
        from lance_cli.suggest import Request

        if self.here:
            yield from (Request(method, True, line) for line, method in selected.pointed_at.items())
            return
        always = dict.fromkeys(selected.methods, self.always) | dict.fromkeys(
            selected.pointed_at.values(), True
        )
        yield from (Request(method, always[method]) for method in always)

    def _report_unreachable(self, selected: _Selected) -> None:
        target = selected.target
        missed = [line for line in target.lines if line not in selected.pointed_at]
        if (target.is_whole or missed) and (line := first_error_line(selected.unit)):
            self.tally.fail(f"{target.shown}:{line}", "cannot be parsed as Java; the code there was left out")
            return
        for line in missed:
            self.tally.fail(f"{target.shown}:{line}", "no method or constructor holds this line")

    def _report_unanswered(self, selected: _Selected, suggestions: list[Suggestion]) -> None:
        answered = {suggestion.here if self.here else suggestion.slot.method for suggestion in suggestions}
        for line, method in selected.pointed_at.items():
            if (line if self.here else method) not in answered:
                where = "before this line" if self.here else f"in {method.name}()"
                complain(f"{selected.target.shown}:{line}: no safe place for a log statement {where}")


def _is_wanted(target: Target) -> bool:
    """Tests and generated code count only when they, or a folder of them, were named."""
    folder = target.named_folder
    if not target.is_named and is_test(target.path) and not is_test(folder):
        return False
    return not is_generated(target.path, target.content) or target.is_named or is_generated(folder, b"")
