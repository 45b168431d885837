"""Workflow commands, which GitHub Actions shows as annotations."""

from lance_cli.report.findings import Findings
from lance_cli.report.terminal import visible

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(found: list[Findings], explain: bool) -> str:
    commands = []
    for findings in found:
        path = findings.target.published.translate(_IN_PROPERTY)
        for suggestion in findings.suggestions:
            title = f"Missing log statement in {suggestion.method}".translate(_IN_PROPERTY)
            lines = [suggestion.insertion.code, *(findings.explanation(suggestion) if explain else ())]
            message = "\n".join(lines).translate(_IN_MESSAGE)
            commands.append(f"::notice file={path},line={suggestion.insertion.line},title={title}::{message}")
    return "".join(visible(command) + "\n" for command in commands)
