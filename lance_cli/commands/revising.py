"""Puts advice back into a syntax tree, to change its statement or to carry it over to the work tree."""

from dataclasses import replace
from functools import cached_property

from lance_cli.java.declarations import Unit
from lance_cli.java.outline import Method, outline
from lance_cli.java.slots import Slot, slots_of
from lance_cli.report.findings import Advice, Findings
from lance_cli.selection.methods import counterpart
from lance_cli.statement import Statement
from lance_cli.suggest import vetted_insertion
lazy from lance_cli.edit.editor import Editor


class Reviser:
    def __init__(self, findings: Findings) -> None:
        self._scope, self._unit = findings.scope, findings.unit

    @cached_property
    def _editor(self) -> Editor:
        return Editor(self._scope.project, self._scope.settings)

    def reworded(self, advice: Advice, statement: Statement) -> Advice | None:
        """The advice with another statement, if that passes the gate."""
        insertion = vetted_insertion(self._editor, slot_of(advice, self._unit), statement, advice.here)
        return replace(advice, statement=statement, insertion=insertion) if insertion else None

    def moved(self, advice: Advice, version: Unit) -> Advice | None:
        """The advice for another version of the file, if its method is the same there."""
        old = outline(self._unit)[advice.address[0]]
        method = counterpart(old, version)
        # With another logger in that version, a log and its guard may count as a block.
        if method is None or len(method.blocks) != len(old.blocks) or not (slot := _slot_in(method, advice)):
            return None
        insertion = vetted_insertion(self._editor, slot, advice.statement, advice.here)
        address = outline(version).index(method), *advice.address[1:]
        return replace(advice, address=address, insertion=insertion) if insertion else None


def slot_of(advice: Advice, unit: Unit) -> Slot:
    slot = _slot_in(outline(unit)[advice.address[0]], advice)
    assert slot
    return slot


def _slot_in(method: Method, advice: Advice) -> Slot | None:
    _, block, index = advice.address
    slots = slots_of(method, every_statement=True)
    return next((slot for slot in slots if slot.block is method.blocks[block] and slot.index == index), None)
