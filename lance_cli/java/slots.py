"""Slots: the places where a statement is legal and reachable, with what can be read there."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from tree_sitter import Node

from lance_cli.java import syntax
from lance_cli.java.declarations import TypeDeclaration
from lance_cli.java.flow import Flow, Point
from lance_cli.java.outline import Block, Method
from lance_cli.java.secrets import Taint
from lance_cli.java.values import Values


@dataclass(frozen=True, slots=True, eq=False)
class Slot:
    block: Block
    gap: int  # among the block's steps
    index: int  # among all of its statements, log calls included
    point: Point
    taint: Taint

    @property
    def method(self) -> Method:
        return self.block.method

    @property
    def flow(self) -> Flow:
        return self.taint.flow

    def values(self) -> Values:
        return Values(self.point, self.flow, self.taint)


def statements_of(block: Block) -> list[Node]:
    return syntax.statements(block.node) if block.has_braces else [block.node]


@lru_cache(maxsize=16)
def _analyse(root: Node, owner: TypeDeclaration) -> Taint:
    return Taint(Flow(root, owner))


def slots_of(method: Method, every_statement: bool = False) -> list[Slot]:
    """One slot for each gap, after the logs that it holds; or one between any two statements."""
    taint = _analyse(method.root, method.root_owner)
    found = []
    for block in method.blocks:
        points = taint.flow.points.get(block.node.id, ())
        ends = [node.end_byte for node in statements_of(block)] if points else []
        gap = 0
        for index, point in enumerate(points):
            is_last = index == len(ends) or (gap < len(block.steps) and block.steps[gap].node.end_byte == ends[index])
            if point and (is_last or every_statement):
                found.append(Slot(block, gap, index, point, taint))
            gap += is_last
    return found


def slot_before(node: Node, block: Block) -> Slot | None:
    """The slot just before a statement of the block, or before the guard around it."""
    listed = statements_of(block)
    index = next(index for index, statement in enumerate(listed) if statement.end_byte >= node.end_byte)
    candidates = slots_of(block.method, every_statement=True)
    return next((slot for slot in candidates if slot.block is block and slot.index == index), None)
