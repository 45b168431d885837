"""How any two slots of a method stand to each other. Each relation says that two numbers are equal."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lance_cli.java.outline import Block
from lance_cli.java.slots import Slot
from lance_cli.propose.digest import KINDS_OF_GAP, Keys

_PLACES = ("rank", "gap", "next", "block", "parent", "grandparent", "above", "below", "top", "entry", "exit")
# The other kinds are the same throughout a method.
_KINDS = [
    index
    for index, kind in enumerate(KINDS_OF_GAP)
    if {"method", "verb", "role", "folder"}.isdisjoint(kind.split())
]
_PAIRS = [
    *((name, name) for name in ("gap", "block", "parent", "above", "top")),
    *(
        pair
        for one, other in (
            ("gap", "next"),
            ("block", "parent"),
            ("block", "grandparent"),
            ("gap", "above"),
            ("gap", "below"),
        )
        for pair in ((one, other), (other, one))
    ),
    ("entry", "gap"),
    ("exit", "gap"),
]
_ALIKE = list(range(len(_PLACES), len(_PLACES) + len(_KINDS)))
OWN, OTHER = ([_PLACES.index(pair[side]) for pair in _PAIRS] + _ALIKE for side in (0, 1))
RANK = _PLACES.index("rank")


def structure_of(slots: Sequence[Slot], keys: Keys, rows: dict[Block, int]) -> NDArray[np.int32]:
    """For each slot, the numbers that relations compare. `keys` are the slots' kinds of gap."""
    body = slots[0].method.blocks[0]

    def gap_number(block: Block, gap: int) -> int:
        return 2 * rows[block] + gap  # spaced out, so that the next number is never another block's

    ends = gap_number(body, 0), gap_number(body, len(body.steps))
    about_block = {}
    for block in {slot.block for slot in slots}:
        around = list(block.enclosing())
        above = gap_number(around[1], block.position) if block.parent else -3
        top = around[-2].position if block.parent else -1
        lineage = [*(rows[outer] for outer in around[:3]), -1, -2][:3]
        about_block[block] = (*lineage, above, above + 1, top, *ends)
    places = []
    for slot in slots:
        block, number = slot.block, gap_number(slot.block, slot.gap)
        offset = block.steps[slot.gap].node.start_byte if slot.gap < len(block.steps) else block.node.end_byte
        places.append((2 * offset - (slot.gap == len(block.steps)), number, number + 1, *about_block[block]))
    structure = np.concatenate([np.array(places, np.int32), keys[:, _KINDS].astype(np.int32)], axis=1)
    structure[:, RANK] = structure[:, RANK].argsort(kind="stable").argsort()
    return structure
