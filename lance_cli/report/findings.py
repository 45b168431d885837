"""The suggestions for one file."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lance_cli.java.declarations import Unit
    from lance_cli.project import Project
    from lance_cli.selection.target import Target
    from lance_cli.suggest import Suggester, Suggestion


@dataclass(frozen=True)
class Findings:
    target: Target
    unit: Unit
    suggestions: tuple[Suggestion, ...]
    project: Project
    suggester: Suggester

    def only(self, *suggestions: Suggestion) -> Findings:
        return self if suggestions == self.suggestions else replace(self, suggestions=suggestions)

    @cached_property
    def edited(self) -> bytes:
        """The file with the suggestions in it. Raises LanceError if that would harm the code."""
        from lance_cli.edit.splice import splice

        return splice(self.unit, [suggestion.insertion for suggestion in self.suggestions])

    def place(self, suggestion: Suggestion) -> str:
        return f"{self.target.shown}:{suggestion.insertion.line}"

    def explanation(self, suggestion: Suggestion) -> list[str]:
        snapshot = self.target.snapshot
        follows = [
            f'Follows {snapshot.shown(site.path)}:{site.line}: "{site.statement.template}"'
            for site in suggestion.follows
        ]
        return [suggestion.reason, *(follows or ["The wording follows none of the project's statements."])]


def most_confident(found: list[Findings], count: int) -> list[Findings]:
    """The best `count` suggestions, still in the order of the files."""
    everything = (suggestion for findings in found for suggestion in findings.suggestions)
    best = set(map(id, sorted(everything, key=lambda suggestion: -suggestion.confidence)[:count]))
    kept = (findings.only(*(one for one in findings.suggestions if id(one) in best)) for findings in found)
    return [findings for findings in kept if findings.suggestions]
