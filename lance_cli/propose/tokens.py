"""The code around each gap as hashed tokens, in bags of fixed sizes. Zero is padding."""

import re
from array import array
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lance_cli import quiet
from lance_cli.java import syntax
from lance_cli.java.blocks import caught_name, comment_in, exit_of, uses
from lance_cli.java.outline import Block, Method, Step
from lance_cli.java.slots import Slot
from lance_cli.propose.digest import stable_hash
from lance_cli.propose.situation import calls_in, content_words, polarity, tried_steps
from lance_cli.statement import Statement
from lance_cli.words import words

BUCKETS = 1 << 16
BAG_SIZE = 20
BAGS = 5  # method, block, the statement before, the one after, and the gap's place among them
_OPERATOR = re.compile(r"[=!<>]=|&&|\|\||!| [<>] |instanceof|null")


@lru_cache(maxsize=1 << 17)
def _bucket(token: str) -> int:
    return stable_hash(token) % (BUCKETS - 1) + 1


def _bag(tokens: Iterable[str]) -> bytes:
    """As bytes, since joining those is far quicker than making an array of many numbers."""
    return array("H", map(_bucket, tokens))[:BAG_SIZE].tobytes().ljust(2 * BAG_SIZE, b"\0")


def _scale(count: int) -> int:
    return count if count < 4 else min(8, count.bit_length() + 1)


def _method_bag(method: Method) -> bytes:
    name, class_name = words(method.name), words(method.owner.nearest_name)
    declares_exceptions = bool(syntax.part_of_type(method.node, "throws"))
    modifiers = sorted(syntax.modifiers(method.node))
    parameters = content_words(method.blocks[0].header)
    return _bag(
        [
            f"node {method.node.type} {method.owner.kind}",
            f"verb {name[:1]}",
            f"returns {syntax.simple_name(syntax.field_text(method.node, 'type'))}",
            f"role {class_name[-2:] if class_name[-1:] == ('impl',) else class_name[-1:]}",
            f"blocks {_scale(len(method.blocks))}",
            f"steps {_scale(len(method.blocks[0].steps))}",
            f"catches {_scale(sum(block.kind == 'catch' for block in method.blocks))}",
            f"parameters {_scale(method.blocks[0].header.count(' '))} {declares_exceptions}",
            *name[:5],
            *(f"modifier {word}" for word in modifiers[:4]),
            *(f"class {word}" for word in class_name[-3:-1]),
            *(f"given {word}" for word in parameters[:4]),
        ]
    )


def _block_bag(block: Block) -> bytes:
    around = [outer.kind for outer in block.enclosing()][1:]
    branch = polarity(block.kind, block.header)
    tokens = [
        f"branch {branch} {block.kind} {exit_of(block)}",
        f"within {block.kind} {around[:1]} {'loop' in around} {'catch' in around}",
        f"size {block.kind} {_scale(len(block.steps))}",
        f"depth {min(len(around), 5)}",
        f"unwelcome {block.kind} {quiet.is_unwelcome(block)}",
    ]
    if block.parent and block.step:
        siblings = block.step.blocks
        following = [step.kind for step in block.parent.steps[block.position + 1 : block.position + 2]]
        other = siblings[0] if block is not siblings[0] else siblings[-1]
        tokens.append(f"among {block.kind} {min(len(siblings), 4)} {block is siblings[-1]} {following}")
        tokens.append(f"sibling {block.kind} {exit_of(other)} {block.position == 0}")
    if block.kind == "catch":
        tokens += [f"caught {block.header.partition(' ')[0]}", f"named {caught_name(block)}"]
        tokens.append(f"uses {uses(block, caught_name(block))} {exit_of(block)}")
        calls = [call for step in tried_steps(block)[:4] for call in calls_in(step.head)[:1]]
        tokens += [f"tried {words(call)[:1]}" for call in calls]
    if block.kind != "method":
        tokens.append(f"tests {block.kind} {_OPERATOR.findall(block.header)[:2]}")
        tokens += [f"else {word}" if block.kind == "else" else word for word in content_words(block.header)]
    return _bag(tokens)


@lru_cache(maxsize=1 << 15)
def _step_bag(kind: str, head: str) -> bytes:
    calls, is_text = calls_in(head), '"' in head
    return _bag(
        [
            f"step {kind} {_scale(len(calls))} {' = ' in head} {is_text}",
            f"starts {head.partition(' ')[0].partition('.')[0].partition('(')[0]}",
            f"operators {kind} {_OPERATOR.findall(head)[:2]}",
            *(f"calls {call}" for call in calls[:2]),
            *(f"does {words(call)[:1]}" for call in calls[:2]),
            *content_words(head),
        ]
    )


def log_bag(statement: Statement) -> NDArray[np.uint16]:
    said = words(statement.template)
    shape = f"log {statement.level} {_scale(len(statement.values))} {statement.throwable is None}"
    bag = _bag([shape, f"opens {said[:1]}", *said[:12], *content_words(" ".join(statement.values))])
    return np.frombuffer(bag, np.uint16)


def _verb(step: Step | None) -> str:
    return _verb_of(step.kind, step.head) if step else ""


@lru_cache(maxsize=1 << 10)
def _verb_of(kind: str, head: str) -> str:
    calls = calls_in(head)
    return f"{kind} {words(calls[0])[:1] if calls else ''}"


def _inside(step: Step | None) -> str:
    if step is None or not step.blocks:
        return "[]" if step else "None"
    first = step.blocks[0]
    return str((exit_of(first), _scale(len(first.steps)), len(step.blocks) > 1))


def _place_bag(block: Block, gap: int, parameters: frozenset[str]) -> bytes:
    steps, kind = block.steps, block.kind
    far_before, before, after, far_after = (
        steps[at] if 0 <= at < len(steps) else None for at in range(gap - 2, gap + 2)
    )
    kinds = [step.kind if step else "" for step in (far_before, before, after, far_after)]
    edge = f"{gap == 0} {gap == len(steps)}"
    before_words, after_words = (set(content_words(step.head)) if step else set() for step in (before, after))
    name, comment = set(words(block.method.name)), words(comment_in(block, gap)[:40])
    follows_declarations = gap < 12 and all(step.kind == "declare" for step in steps[:gap])
    made = before.head.partition(" = ")[0].rpartition(" ")[2] if before and " = " in before.head else None
    return _bag(
        [
            f"at {kind} {_scale(gap)}",
            f"left {kind} {_scale(len(steps) - gap)}",
            f"between {kind} {kinds[1:3]}",
            f"run {kinds}",
            f"edge {kind} {edge} {exit_of(block)}",
            f"edge verb {kind} {edge} {words(block.method.name)[:1]}",
            f"far before {_verb(far_before)}",
            f"far after {_verb(far_after)}",
            f"alike {min(len(before_words & after_words), 3)} {_verb(before) == _verb(after)} {kinds[1:3]}",
            f"named {min(len(name & before_words), 2)} {min(len(name & after_words), 2)} {kind == 'method'}",
            f"feeds {made and bool(after and made in after.head)} {kinds[2]}",
            f"given {bool(parameters & before_words)} {bool(parameters & after_words)} {edge}",
            f"inner before {_inside(before)}",
            f"inner after {_inside(after)}",
            f"preamble {follows_declarations} {kinds[2]} {kind == 'method'}",
            f"comment {bool(comment)} {edge}",
            *(f"comment {word}" for word in comment[:3]),
        ]
    )


def tokens_of(slots: Sequence[Slot]) -> NDArray[np.uint16]:
    """For slots of one method: slot, bag, token."""
    method = slots[0].method
    about_method, parameters = _method_bag(method), frozenset(content_words(method.blocks[0].header))
    about_block = {block: _block_bag(block) for block in {slot.block for slot in slots}}
    rows = []
    for slot in slots:
        steps, gap = slot.block.steps, slot.gap
        before = (steps[gap - 1].kind, steps[gap - 1].head) if gap else ("", "")
        after = (steps[gap].kind, steps[gap].head) if gap < len(steps) else ("", "")
        place = _place_bag(slot.block, gap, parameters)
        rows.append(about_method + about_block[slot.block] + _step_bag(*before) + _step_bag(*after) + place)
    return np.frombuffer(b"".join(rows), np.uint16).reshape(len(rows), BAGS, BAG_SIZE)
