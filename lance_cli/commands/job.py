"""One run from targets to report, as `suggest` and `hook run` share it."""

from contextlib import closing
from dataclasses import dataclass, field

from lance_cli.report.findings import Findings, most_confident
from lance_cli.report.formats import show
from lance_cli.report.tally import Tally
from lance_cli.report.terminal import emit
from lance_cli.selection.target import Target
from lance_cli.workspace.configuration import Configuration
lazy from lance_cli.commands.analysis import Analysis
lazy from lance_cli.commands.review import Review
lazy from lance_cli.commands.writing import write_all


@dataclass(frozen=True, slots=True)
class Job:
    configuration: Configuration
    output: str
    explain: bool
    write: bool
    interactive: bool = False
    always: bool = False
    here: bool = False
    tally: Tally = field(default_factory=Tally)

    def run(self, targets: list[Target], max_shown: int = 0) -> None:
        found = self._findings(targets)
        if found and self.interactive:
            found = Review(self.tally, self.explain).run(found)
            if self.output == "rich":
                return
        elif found and self.write:
            found = write_all(found, self.tally)
        total = sum(len(findings.suggestions) for findings in found)
        if 0 < max_shown < total:
            found = most_confident(found, max_shown)
            self.tally.hidden = total - max_shown
        show(found, self.output, self.explain)

    def filter(self, target: Target) -> None:
        """Prints the edited source; on failure the unedited one, since editors replace their text with it."""
        source = target.content
        try:
            for findings in self._findings([target]):
                source, self.tally.written = findings.edited, len(findings.suggestions)
        finally:
            emit(source)

    def _findings(self, targets: list[Target]) -> list[Findings]:
        wanted = [one for one in targets if one.is_named or not self.configuration.excludes(one.file)]
        if not wanted:
            return []

        with closing(self.tally.progress):
            return Analysis(self.configuration, self.always, self.here, self.tally).findings(wanted)
