"""Places for a reviewer to judge and word, drawn as default mode and `--always` would come upon them."""

import random
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from lance_cli import quiet
from lance_cli.java.outline import Method, outline
from lance_cli.java.slots import Slot, statements_of
from lance_cli.propose.shortlist import shortlist
from lance_cli.propose.situation import situation
from lance_cli.suggest import Request
from lance_train.evaluation.subject import Subject

_THRESHOLD = 0.25  # below the model's own, so that the reviews also cover what it nearly suggests
_FROM_ONE_FILE = 2
_MARK = ">>> HERE"
_LINES_BEFORE, _LINES_AFTER, _LINES_TRIED, _WIDTH = 12, 9, 30, 130


class Place(NamedTuple):
    """A gap of a repository's commit. Taking out logs changes none of these."""

    path: str
    method: int
    block: int
    gap: int


def place_of(slot: Slot) -> Place:
    method = slot.method
    return Place(method.unit.path, outline(method.unit).index(method), method.blocks.index(slot.block), slot.gap)


def _lines(code: bytes) -> list[str]:
    return [re.sub(r"\s+", " ", line).strip()[:_WIDTH] for line in code.decode().splitlines() if line.strip()]


def case_text(slot: Slot) -> str:
    """The code around the slot, and the values that a message may print."""
    method, block, code = slot.method, slot.block, slot.method.unit.code
    listed = statements_of(block)
    opening = next((part.end_byte for part in block.node.children[::-1] if part.type in "{:"), 0)
    offset = listed[slot.index - 1].end_byte if slot.index else opening if block.has_braces else block.node.start_byte
    start = (method.node.child_by_field_name("type") or method.node).start_byte
    before, after = _lines(code[start:offset]), _lines(code[offset : method.node.end_byte])
    tried = block.catch and block.catch.step
    shown = max(_LINES_BEFORE, min(_LINES_TRIED, len(_lines(code[tried.node.start_byte : offset])) + 3 if tried else 0))
    before = before if len(before) <= shown + 3 else [*before[:2], "...", *before[-shown:]]
    after = after if len(after) <= _LINES_AFTER + 3 else [*after[:_LINES_AFTER], "..."]
    values = slot.values()
    typed = (f"{value}: {values.type_of(value) or '?'}" for value in shortlist(slot, situation(block, slot.gap)))
    return "\n".join([f"class {method.owner.nearest_name}", *before, _MARK, *after, f"VALUES {', '.join(typed)}"])


def _slots(subject: Subject, method: Method, kind: str) -> list[Slot]:
    if kind == "stripped":
        method = subject.without(method, [call for _, _, call in method.logs])
    return [found.slot for found in subject.suggester.places(Request(method, kind == "forced"), _THRESHOLD)]


def drawn_slots(subject: Subject, paths: list[str], kind: str, chance: random.Random) -> Iterator[Slot]:
    """`kind` is untouched (default mode), stripped (the same, without the method's logs) or forced."""
    for path in chance.sample(paths, len(paths)):
        methods = [method for method in subject.methods_in(path) if quiet.may_speak(method)]
        methods = [method for method in methods if method.logs or kind != "stripped"]
        chance.shuffle(methods)
        found = (slot for method in methods for slot in _slots(subject, method, kind))
        yield from islice(found, _FROM_ONE_FILE if kind == "untouched" else 1)
