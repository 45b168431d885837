"""The clause that ends a message such as "Invalid port, using default", and whether the code bears it out."""

import re
from dataclasses import replace

from lance_cli import quiet
from lance_cli.java import syntax
from lance_cli.java.blocks import exit_of
from lance_cli.java.outline import Step
from lance_cli.java.slots import Slot
from lance_cli.propose import grounding
from lance_cli.statement import Statement
from lance_cli.words import words

_CLAUSE = re.compile(r"(?:, (?=(?:not )?[a-z]+ing\b|will )| (?=returning |retrying))(.*)", re.S)
_HOLE = "\0"
_FILLERS = frozenset({"a", "an", "the", "it", "them", "to", "instead", "back", "value"})
_IDLE = ("continue;", "return;", "return null;")
_TAKES_A_DEFAULT = re.compile(r"(?:return|[\w.]+ =) [\w.]*(?i:default)\w*;")
_RETRIES = frozenset({"retry", "retries", "attempt", "attempts", "tries"})


def without_consequence(statement: Statement) -> tuple[Statement, Statement | None]:
    """The statement up to that clause, and the clause."""
    main, *rest = _CLAUSE.split(_HOLE.join(statement.texts), maxsplit=1)
    count = main.count(_HOLE)
    clause = (
        Statement(statement.level, tuple(rest[0].split(_HOLE)), statement.values[count:]) if rest else None
    )
    return replace(statement, texts=tuple(main.split(_HOLE)), values=statement.values[:count]), clause


def _what_follows(slot: Slot) -> list[Step]:
    """The next statements to run, as far as they are certain."""
    steps = slot.block.steps[slot.gap :][:4]
    for block in slot.block.enclosing():
        if (
            len(steps) > 2
            or exit_of(block)
            or block.parent is None
            or block.kind in ("loop", "lambda", "case")
        ):
            break
        steps = steps + block.parent.steps[block.position + 1 : block.position + 4]
    return steps


def _names(code: str, said: list[str], values: tuple[str, ...]) -> bool:
    """Whether the code, its literals aside, has each of the words and the values."""
    bare = syntax.bare_code(code)
    is_named = grounding.stems([bare]).issuperset(map(grounding.stem, said))
    return is_named and all(re.search(rf"(?<![\w.]){re.escape(value)}(?![\w.])", bare) for value in values)


def with_its_fallback(statement: Statement, slot: Slot) -> Statement:
    """Says so where all that a catch does is to take a default."""
    steps = _what_follows(slot)[:1] if slot.block.kind == "catch" and len(slot.block.steps) < 2 else []
    if (
        not any(_TAKES_A_DEFAULT.fullmatch(step.head) for step in steps)
        or "default" in statement.template.lower()
    ):
        return statement
    return replace(
        statement, texts=(*statement.texts[:-1], f"{statement.texts[-1].rstrip('.')}, using the default")
    )


def is_borne_out(clause: Statement, slot: Slot) -> bool:
    block, steps, own = slot.block, _what_follows(slot), slot.block.steps[slot.gap :][:4]
    verb, _, rest = clause.template.partition(" ")
    said = [word for word in words(rest) if word not in _FILLERS]
    kinds = {step.kind for step in steps}
    if quiet.leaves_by_throwing(block) or "throw" in kinds or block.kind not in ("catch", "then", "else"):
        return False
    if verb == "returning":
        return False  # the reader of a log has no use for a method's result
    if verb in ("skipping", "ignoring"):
        does_nothing = all(step.head in _IDLE for step in block.steps)
        return does_nothing and not grounding.unknown(said, grounding.evidence(block, slot.gap))
    if verb == "retrying":
        loops = [around.header for around in block.enclosing() if around.kind == "loop"]
        code = words(" ".join([*loops, block.method.name, *(step.head for step in steps)]))
        return bool(loops) and kinds.isdisjoint(("return", "break")) and not _RETRIES.isdisjoint(code)
    if verb == "forcing":
        return rest == "shutdown" and any("shutdownNow(" in step.head for step in own)
    if verb in ("using", "falling"):
        chosen = (step.head for step in own if step.kind == "return" or " = " in step.head)
        return bool(said or clause.values) and any(_names(head, said, clause.values) for head in chosen)
    return verb.endswith("ing") and any(_names(step.head, [verb, *said], clause.values) for step in own)
