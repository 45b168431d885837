"""A `path:line:` line for each suggestion, for editors."""

from lance_cli.report.findings import Findings
from lance_cli.report.terminal import visible


def render(found: list[Findings], explain: bool) -> str:
    lines = []
    for findings in found:
        for suggestion in findings.suggestions:
            lines.append(f"{findings.place(suggestion)}: {suggestion.insertion.code}")
            if explain:
                lines += [f"    {line}" for line in findings.explanation(suggestion)]
    return "".join(visible(line) + "\n" for line in lines)
