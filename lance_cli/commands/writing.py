"""Puts suggestions into the work tree, which may differ from the staged text that was analysed."""

from lance_cli.commands.revising import Reviser
from lance_cli.report.findings import Findings
from lance_cli.report.tally import Tally
from lance_cli.report.terminal import complain
from lance_cli.selection.target import is_plain_file
from lance_cli.workspace.atomic import replace_file
from lance_cli.workspace.snapshots import Stored, read_file


def write_all(found: list[Findings], tally: Tally) -> list[Findings]:
    """Returns what was written."""
    written = []
    for findings in found:
        with tally.attempt(findings.target.shown):
            findings = in_work_tree(findings)
            if findings.suggestions:
                replace_file(findings.target.file, findings.source.raw, findings.edited)
                tally.written += len(findings.suggestions)
                written.append(findings)
    return written


def in_work_tree(findings: Findings) -> Findings:
    """The suggestions whose methods are the same in the work tree, placed there. The rest are named."""
    target = findings.target
    if not isinstance(target.snapshot, Stored):
        return findings
    current = read_file(target.file) if is_plain_file(target.file) else b""
    if current == findings.source.raw:
        return findings
    unit, reviser = findings.scope.unit(target.path, current), Reviser(findings)
    kept = []
    for suggestion in findings.suggestions:
        if moved := reviser.moved(suggestion, unit):
            kept.append(moved)
        else:
            cause = f"{suggestion.method}() differs in the work tree"
            complain(f"{findings.place(suggestion)}: not written, since {cause}: {suggestion.insertion.code}")
    return findings.only(*kept, unit=unit)
