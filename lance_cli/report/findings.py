"""The suggestions for one file, as plain data that outlives the file's syntax tree."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

lazy from lance_cli.edit.splice import splice
lazy from lance_cli.java.declarations import Unit

if TYPE_CHECKING:  # The type of a field would load a lazy import.
    from lance_cli.edit.insertion import Insertion
    from lance_cli.java.source import Source
    from lance_cli.propose.exemplars import Site
    from lance_cli.selection.target import Target
    from lance_cli.statement import Statement
    from lance_cli.workspace.scope import Scope


@dataclass(frozen=True, slots=True)
class Advice:
    """A `Suggestion`, with numbers in place of its slot."""

    address: tuple[int, int, int]  # of the method in its file, the block in that, and the slot in that
    method: str
    statement: Statement
    insertion: Insertion
    confidence: float
    reason: str
    follows: tuple[Site, ...]
    alternatives: tuple[Statement, ...]
    here: int | None


@dataclass(frozen=True, slots=True)
class Findings:
    target: Target
    scope: Scope
    source: Source
    suggestions: tuple[Advice, ...]
    edited: bytes  # the file with the suggestions in it

    def only(self, *suggestions: Advice, unit: Unit | None = None) -> Findings:
        """With other suggestions, or in another version. Raises LanceError if that would harm the code."""

        if suggestions == self.suggestions and unit is None:
            return self
        unit = unit or self.unit
        edited = splice(unit, [suggestion.insertion for suggestion in suggestions])
        return replace(self, source=unit.source, suggestions=suggestions, edited=edited)

    @property
    def unit(self) -> Unit:
        return self.scope.unit(self.target.path, self.source.raw)

    def place(self, suggestion: Advice) -> str:
        return f"{self.target.shown}:{suggestion.insertion.line}"

    def explanation(self, suggestion: Advice) -> list[str]:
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
    kept = ((findings, [one for one in findings.suggestions if id(one) in best]) for findings in found)
    return [findings.only(*suggestions) for findings, suggestions in kept if suggestions]
