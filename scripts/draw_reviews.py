"""Draws places to review from a run's `train` and `valid` repositories. See docs/reviews.md.

Prints one JSON object a line: the first columns of `train/reviews.tsv`, and the case to read.
"""

import argparse
import json
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from lance_cli import quiet
from lance_cli.java.blocks import exit_of
from lance_cli.java.outline import Method
from lance_cli.java.slots import Slot, slots_of, statements_of
from lance_cli.propose.habits import Habits
from lance_cli.propose.shortlist import shortlist
from lance_cli.propose.situation import situation
from lance_cli.suggest import Request
from lance_train import corpus, data
from lance_train.evaluation.subject import Subject
from lance_train.placer_data import drawn_paths
from lance_train.reviews import Place, reviews_of

# For one repository.
WANTED = {"untouched": 54, "stripped": 24, "forced": 7, "catch": 42, "logged": 50, "branch": 12}
_FILES, _FROM_ONE_FILE = 170, 2
_THRESHOLD = 0.1  # below the model's own, so that the reviews also cover what it nearly suggests
_LINES_BEFORE, _LINES_AFTER, _LINES_TRIED, _WIDTH = 12, 9, 30, 130


def _lines(code: bytes) -> list[str]:
    return [" ".join(line.split())[:_WIDTH] for line in code.decode().splitlines() if line.strip()]


def _offset(slot: Slot) -> int:
    block = slot.block
    if slot.index:
        return statements_of(block)[slot.index - 1].end_byte
    openings = (part.end_byte for part in reversed(block.node.children) if part.type in ("{", ":"))
    return next(openings) if block.has_braces else block.node.start_byte


def case_text(slot: Slot) -> str:
    """The code around the slot, and the values that a message may print."""
    method, catch, code, offset = slot.method, slot.block.catch, slot.method.unit.code, _offset(slot)
    start = (method.node.child_by_field_name("type") or method.node).start_byte
    before, after = _lines(code[start:offset]), _lines(code[offset : method.node.end_byte])
    tried = _lines(code[catch.step.node.start_byte : offset]) if catch and catch.step else []
    shown = max(_LINES_BEFORE, min(_LINES_TRIED, len(tried) + 3))
    before = before if len(before) <= shown + 3 else [*before[:2], "...", *before[-shown:]]
    after = after if len(after) <= _LINES_AFTER + 3 else [*after[:_LINES_AFTER], "..."]
    offered = shortlist(slot, situation(slot.block, slot.gap))
    typed = ", ".join(f"{value}: {slot.values().type_of(value) or '?'}" for value in offered)
    return "\n".join([f"class {method.owner.nearest_name}", *before, ">>> HERE", *after, f"VALUES {typed}"])


def _is_of_kind(slot: Slot, original: Method, kind: str) -> bool:
    block = original.blocks[slot.method.blocks.index(slot.block)]
    if kind == "logged":
        return bool(block.logs) and block.logs[0][0] == slot.gap
    if slot.gap or quiet.is_covered(block, {logged for logged, _, _ in original.logs}):
        return False
    leaves_early = block.kind in ("then", "else") and exit_of(block) in ("return", "continue")
    return block.kind == "catch" if kind == "catch" else leaves_early


def slots_of_kind(subject: Subject, original: Method, kind: str) -> list[Slot]:
    """What the author wrote there is not shown."""
    method, calls = original, [call for _, _, call in original.logs]
    if kind in ("stripped", "logged"):
        if not calls:
            return []
        method = subject.without(original, calls)
    if kind in ("untouched", "stripped", "forced"):
        return [one.slot for one in subject.suggester.places(Request(method, kind == "forced"), _THRESHOLD)]
    welcome = (slot for slot in slots_of(method) if not quiet.is_unwelcome(slot.block))
    return [slot for slot in welcome if _is_of_kind(slot, original, kind)]


def _drawn(
    subject: Subject, paths: list[str], kind: str, chance: random.Random
) -> Iterator[tuple[Place, Slot]]:
    for path in chance.sample(paths, len(paths)):
        methods = list(filter(quiet.may_speak, subject.methods_in(path)))
        found = (
            (Place(path, data.fingerprint(method), slot.method.blocks.index(slot.block), slot.gap), slot)
            for method in chance.sample(methods, len(methods))
            for slot in slots_of_kind(subject, method, kind)
        )
        yield from islice(found, _FROM_ONE_FILE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="a folder that `lance train data` has filled")
    for repository in corpus.load(parser.parse_args().run, "train", "valid"):
        subject, chance = (
            Subject(repository.name, corpus.open_project(repository)),
            random.Random(repository.key),
        )
        paths = drawn_paths(subject.project, _FILES, chance)
        subject.habits = Habits(subject.project, paths)
        seen = {review.place for review in reviews_of(repository)}
        for kind, count in WANTED.items():
            fresh = (pair for pair in _drawn(subject, paths, kind, chance) if pair[0] not in seen)
            for place, slot in islice(fresh, count):
                seen.add(place)
                row = {"repository": repository.name, **place._asdict(), "drawn": kind}
                print(json.dumps(row | {"case": case_text(slot)}))


if __name__ == "__main__":
    main()
