"""What the writer is shown when it is to describe a slot in its own words: more code, and no exemplars."""

import re
from collections.abc import Sequence
from itertools import islice

from lance_cli.java.blocks import comment_in, comments, exit_of
from lance_cli.java.outline import Block, Step
from lance_cli.java.secrets import is_secret_name
from lance_cli.java.slots import Slot
from lance_cli.propose.grounding import subject
from lance_cli.propose.phrasing import code_words, value_words
from lance_cli.propose.situation import attempts, caught_types, gist, lead_text, tried_steps
from lance_cli.words import words

_REMARK_WORDS = 12
_IS_CODE = re.compile(r"[;{}=]|\w\(|\d{3}|[\"'`@:/].*[\"'`@:/]")
_EXCEPTION = re.compile(r"(?<=\w)(?:Exception|Error)\b")


def remark(slot: Slot) -> str:
    """The closest comment as words, if it is prose, and neither it nor its code names a secret."""
    block = slot.block
    found = [comment_in(block, slot.gap), comment_in(block, 0)]
    found += [] if block.steps else [text.strip("/* ") for text in comments(block)]
    found += (
        [comment_in(block.parent, block.position)]
        if block.parent and block.kind not in ("else", "case")
        else []
    )
    if not (comment := next(filter(None, found), "")[:200]) or _IS_CODE.search(comment):
        return ""
    said = words(" ".join([comment, *subject(block, slot.gap)]))
    phrases = (" ".join(said[start : start + size]) for start in range(len(said)) for size in (1, 2))
    is_secret = any(is_secret_name(phrase, block.unit.project.secret_names) for phrase in phrases)
    return "" if is_secret else " ".join(words(comment)[:_REMARK_WORDS])


def _code(code: str, size: int, keep_types: bool = False) -> str:
    return code_words(code, size, keep_types, skipped="")


def _step(step: Step, size: int, from_end: bool = False) -> str:
    """A compound statement's head is followed by a glimpse of its body."""
    inner = step.blocks[0].steps if step.blocks and step.kind != "try" and size > 10 else []
    glimpse = f" : {_code(gist(inner[-1 if from_end else 0]), 7)}" if inner else ""
    return _code(gist(step, from_end), size) + glimpse


def _before(steps: Sequence[Step], gap: int, sizes: Sequence[int]) -> list[str]:
    """`sizes` are in words, for the nearest statement first."""
    nearest = steps[max(0, gap - len(sizes)) : gap][::-1]
    return [_step(step, size, from_end=True) for step, size in zip(nearest, sizes, strict=False)][::-1]


def _lead_in(block: Block, gap: int) -> list[str]:
    if catch := block if block.kind == "finally" else block.catch:
        tried = attempts(catch, 5 if catch is block else 2)
        return [_code(head, 16 if len(tried) < 3 else 10) for head in tried]
    if block.kind == "case" and block.step:
        return [_code(block.step.head, 10)]
    return _before(block.parent.steps, block.position, (12, 7)[gap:]) if block.parent else []


def _opening(block: Block) -> str:
    if block.kind != "catch":
        return _code(lead_text(block.kind, block.header), 20)
    caught = caught_types(block.header)
    many = "many " * (len(tried_steps(block)) > 5)
    return f"catch {many}{_code(_EXCEPTION.sub('', ' '.join(caught)), 8, keep_types=True)}"


def _other_branch(block: Block) -> str:
    """A branch that does little is best described by what it does not do."""
    if block.step is None or block.kind not in ("then", "else") or len(block.steps) > 1:
        return ""
    others = (other for other in block.step.blocks if other is not block and other.steps)
    return next((f"or {_step(other.steps[0], 8)}" for other in others), "")


def _sequel(block: Block) -> str:
    """What runs once the block has ended."""
    if exit_of(block):
        return f"then {_step(block.steps[-1], 3)}" if len(block.steps) > 3 else ""
    for around in islice(block.enclosing(), 4):
        if around.kind == "loop":
            return "then loop"
        if around.parent is None or around.kind == "lambda":
            return "then end"
        if following := around.parent.steps[around.position + 1 : around.position + 2]:
            return f"then {_step(following[0], 8)}"
    return ""


def sections(slot: Slot) -> dict[str, str]:
    """The code around a slot as words, in the order in which it runs. Some parts are empty."""
    block, gap, method = slot.block, slot.gap, slot.method
    outer = [around for around in islice(block.enclosing(), 1, 4) if around.kind not in ("try", "method")]
    after = [_step(step, size) for step, size in zip(block.steps[gap : gap + 3], (18, 9, 6), strict=False)]
    names = words(method.owner.nearest_name)[-4:], words(method.name)[:8]
    return {
        "names": ": ".join(map(" ".join, names)),
        "outer": " ".join(_opening(outer[0]).split()[:10]) if outer else "",
        "lead-in": "; ".join(_lead_in(block, gap)),
        "opening": f"in {_opening(block)}",
        "remark": (comment := remark(slot)) and f"note {comment}",
        "block": f"{'; '.join(_before(block.steps, gap, (16, 8, 5)))} @ {'; '.join(after)}".strip(),
        "other branch": _other_branch(block),
        "sequel": _sequel(block),
    }


def sketch(slot: Slot, offered: Sequence[str], level: str) -> str:
    code = " | ".join(filter(None, sections(slot).values()))
    return f"describe {level} {code} | {{ {', '.join(map(value_words, offered))}"
