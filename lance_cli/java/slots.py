"""Slots: the places where a statement is legal and reachable, with what can be read there."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from lance_cli.java import syntax
from lance_cli.java.facts import Point
from lance_cli.java.flow import Flow, flow_of
from lance_cli.java.outline import Block, Method
from lance_cli.java.values import Values

_STEPS_AHEAD = 4


@dataclass(slots=True, eq=False)
class Slot:
    block: Block
    gap: int  # among the block's steps
    index: int  # among all of its statements, log calls included
    point: Point
    flow: Flow
    _values: Values | None = None

    @property
    def method(self) -> Method:
        return self.block.method

    def values(self) -> Values:
        if self._values is None:
            steps = self.block.steps[self.gap : self.gap + _STEPS_AHEAD]
            self._values = Values(self.point, self.flow, [step.node for step in steps])
        return self._values


def statements_of(block: Block) -> list[Node]:
    return syntax.statements(block.node) if block.has_braces else [block.node]


def _slots_in(block: Block, flow: Flow, every_statement: bool) -> Iterator[Slot]:
    points, steps = flow.points.get(block.node.id, ()), block.steps
    has_only_steps = len(points) == len(steps) + 1
    ends = [] if has_only_steps or not points else [node.end_byte for node in statements_of(block)]
    gap = 0
    for index, point in enumerate(points):
        is_last = (
            has_only_steps
            or index == len(ends)
            or (gap < len(steps) and steps[gap].node.end_byte == ends[index])
        )
        if point and (is_last or every_statement):
            yield Slot(block, gap, index, point, flow)
        gap += is_last


def slots_of(method: Method, every_statement: bool = False) -> list[Slot]:
    """One slot for each gap, after the logs that it holds; or one between any two statements."""
    flow = flow_of(method.root_owner, method.root)
    return [slot for block in method.blocks for slot in _slots_in(block, flow, every_statement)]


def slot_before(node: Node, block: Block) -> Slot | None:
    """The slot just before a statement of the block, or before the guard around it."""
    listed = statements_of(block)
    index = next(index for index, statement in enumerate(listed) if statement.end_byte >= node.end_byte)
    candidates = _slots_in(block, flow_of(block.method.root_owner, block.method.root), every_statement=True)
    return next((slot for slot in candidates if slot.index == index), None)
