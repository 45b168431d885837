"""Slots: the places where a statement is legal and reachable, with what can be read there."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from tree_sitter import Node

from lance_cli.java import syntax
from lance_cli.java.facts import Point
from lance_cli.java.flow import Flow, flow_of, open_gaps
from lance_cli.java.memo import per_unit
from lance_cli.java.outline import Block, Method
lazy from lance_cli.java import values

if TYPE_CHECKING:  # The type of a field would load a lazy import.
    from lance_cli.java.values import Values

_STEPS_AHEAD = 4


@dataclass(slots=True, eq=False)
class Slot:
    block: Block
    gap: int  # among the block's steps
    index: int  # among all of its statements, log calls included
    _values: Values | None = None

    @property
    def method(self) -> Method:
        return self.block.method

    @property
    def flow(self) -> Flow:
        return flow_of(self.method.root_owner, self.method.root)

    @property
    def point(self) -> Point:
        point = self.flow.points[self.block.node.id][self.index]
        assert point is not None, "a slot is an open gap"
        return point

    def values(self) -> Values:
        if self._values is None:
            steps = self.block.steps[self.gap : self.gap + _STEPS_AHEAD]
            self._values = values.Values(self.point, self.flow, [step.node for step in steps])
        return self._values


@per_unit
def statements_of(block: Block) -> list[Node]:
    return syntax.statements(block.node) if block.has_braces else [block.node]


def _slots_in(block: Block, gaps: dict[int, list[bool]], every_statement: bool) -> list[Slot]:
    are_open, steps = gaps.get(block.node.id, []), block.steps
    if len(are_open) in (0, len(steps) + 1):
        return [Slot(block, index, index) for index, is_open in enumerate(are_open) if is_open]
    ends = [node.end_byte for node in statements_of(block)]
    found, gap = [], 0
    for index, is_open in enumerate(are_open):
        is_last = index == len(ends) or (gap < len(steps) and steps[gap].node.end_byte == ends[index])
        if is_open and (is_last or every_statement):
            found.append(Slot(block, gap, index))
        gap += is_last
    return found


def slots_of(method: Method, every_statement: bool = False) -> list[Slot]:
    """One slot for each gap, after the logs that it holds; or one between any two statements."""
    gaps = open_gaps(method.root_owner, method.root)
    return [slot for block in method.blocks for slot in _slots_in(block, gaps, every_statement)]


def slot_before(node: Node, block: Block) -> Slot | None:
    """The slot just before a statement of the block, or before the guard around it."""
    listed = statements_of(block)
    index = next(index for index, statement in enumerate(listed) if statement.end_byte >= node.end_byte)
    gaps = open_gaps(block.method.root_owner, block.method.root)
    return next((slot for slot in _slots_in(block, gaps, every_statement=True) if slot.index == index), None)
