"""Puts suggestions into the work tree, which may differ from the staged text that was analysed."""

from __future__ import annotations

from dataclasses import replace

from lance_cli.java.declarations import Unit
from lance_cli.java.slots import slots_of
from lance_cli.report.findings import Findings
from lance_cli.report.tally import Tally
from lance_cli.report.terminal import complain
from lance_cli.selection.methods import counterpart
from lance_cli.selection.target import is_plain_file
from lance_cli.suggest import Suggester, Suggestion
from lance_cli.workspace.atomic import replace_file
from lance_cli.workspace.snapshots import Stored, read_file


def write_all(found: list[Findings], tally: Tally) -> list[Findings]:
    """Returns what was written."""
    written = []
    for findings in found:
        with tally.attempt(findings.target.shown):
            findings = in_work_tree(findings)
            if findings.suggestions:
                replace_file(findings.target.file, findings.unit.source.raw, findings.edited)
                tally.written += len(findings.suggestions)
                written.append(findings)
    return written


def in_work_tree(findings: Findings) -> Findings:
    """The suggestions whose methods are the same in the work tree, placed there. The rest are named."""
    target = findings.target
    if not isinstance(target.snapshot, Stored):
        return findings
    current = read_file(target.file) if is_plain_file(target.file) else b""
    if current == findings.unit.source.raw:
        return findings
    unit = findings.project.replacing({target.path: current}).unit(target.path)
    kept = []
    for suggestion in findings.suggestions:
        if moved := _moved(suggestion, unit, findings.suggester):
            kept.append(moved)
        else:
            cause = f"{suggestion.slot.method.name}() differs in the work tree"
            complain(f"{findings.place(suggestion)}: not written, since {cause}: {suggestion.insertion.code}")
    return replace(findings, unit=unit, suggestions=tuple(kept))


def _moved(suggestion: Suggestion, unit: Unit, suggester: Suggester) -> Suggestion | None:
    old = suggestion.slot
    method = counterpart(old.method, unit)
    # With another logger in the work tree, a log and its guard may count as a block.
    if method is None or len(method.blocks) != len(old.method.blocks):
        return None
    block = method.blocks[old.method.blocks.index(old.block)]
    for slot in slots_of(method, every_statement=True):
        if slot.block is block and slot.index == old.index:
            return suggester.reworded(replace(suggestion, slot=slot), suggestion.statement)
    return None
