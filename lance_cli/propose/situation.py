"""What is going on around a gap, as plain text. Existing log calls have no part in it."""

import re
from dataclasses import dataclass
from functools import lru_cache

from lance_cli.java import syntax
from lance_cli.java.blocks import exit_of
from lance_cli.java.outline import Block, Method, Step
from lance_cli.words import words

_CALL = re.compile(r"(?<![A-Za-z_])([A-Za-z_]\w*+)(?:<[^()]*>)?\(")
_NOT_CALLS = frozenset({"if", "for", "while", "switch", "synchronized", "try", "return", "catch"})
_TRIVIAL_CALL = re.compile(
    r"(?:get|set|is|has|inc|to)(?:[A-Z]\w*)?|add|put|size|next|append|format|equals|of|lock|\w*(?:List|Map|Set|Builder|Millis)|nanoTime"
)
_FILLER = frozenset({"final", "this", "get", "string", "int", "the", "long"})


@dataclass(frozen=True, slots=True)
class Situation:
    class_name: str
    method_name: str
    kind: str
    header: str
    outer: str  # the kind and header of the block around this one
    lead_in: tuple[str, ...]  # what ran just before the block; for a catch, what was tried
    before: tuple[str, ...]  # statements of the block, the nearest last
    after: tuple[str, ...]  # the nearest first
    is_at_start: bool
    is_at_end: bool
    is_whole_method: bool  # its statement is all that the method does
    parameters: tuple[str, ...] = ()  # the method's
    is_deferred: bool = False  # it is in a lambda, which may run long after the method
    is_interrupted: bool = False  # it is a catch that only an interrupt can reach
    is_unhandled_case: bool = False  # it is a `default` of its own that does nothing


def gist(step: Step, from_end: bool = False) -> str:
    """A statement's head; for a `try`, whose head says nothing, that of a statement inside."""
    if step.head in ("try", "") and step.blocks and (inner := step.blocks[0].steps):
        return f"{step.head} {gist(inner[-1 if from_end else 0], from_end)}"
    return step.head


def tried_steps(block: Block) -> list[Step]:
    """For a catch or finally block, the simple statements of its `try`, resources first."""
    step = block.step
    if step is None or step.kind != "try":
        return []
    found = [step] if step.head != "try" else []
    pending = next(inner for inner in step.blocks if inner.kind == "try").steps[::-1]
    while pending and len(found) < 30:
        current = pending.pop()
        if current.head and current.head != "try":
            found.append(current)
        pending += [inner for nested in current.blocks if nested.kind != "catch" for inner in nested.steps][
            ::-1
        ]
    return found


def attempts(block: Block, count: int) -> tuple[str, ...]:
    """For a catch or finally block, what most likely failed: the first such statements, and the last."""
    tried = tried_steps(block)
    acting = [step.head for step in tried if step.kind not in ("if", "loop", "throw") and "(" in step.head]
    weighty = [head for head in acting if not all(map(_TRIVIAL_CALL.fullmatch, calls_in(head)))]
    heads = weighty or acting or [step.head for step in tried]
    return tuple(heads if len(heads) <= count else [*heads[: count - 1], heads[-1]])


def _lead_in(block: Block) -> tuple[str, ...]:
    if block.kind in ("catch", "finally"):
        return attempts(block, 3)
    if block.kind == "case" and block.step:
        return (block.step.head,)
    if block.parent and block.position:
        return (gist(block.parent.steps[block.position - 1], from_end=True),)
    return ()


def caught_types(header: str) -> list[str]:
    return [syntax.simple_name(name) for name in header.split()[:-1] if name not in ("final", "|")]


def lead_text(kind: str, header: str) -> str:
    """What opens a block, much as the source has it."""
    if kind in ("method", "lambda", "bare"):
        return kind
    return (
        f"{'if' if kind == 'then' else kind} {header}"
        if kind in ("then", "else", "catch", "finally")
        else header
    )


def _is_interrupted(catch: Block) -> bool:
    caught = caught_types(catch.header)
    if caught in (["Exception"], ["Throwable"]):
        calls = [call for step in tried_steps(catch) for call in calls_in(step.head)]
        return bool(calls) and all(call in ("sleep", "wait") for call in calls)
    return caught == ["InterruptedException"]


def _is_unhandled(default: Block) -> bool:
    """No other case falls into it, nor it into another."""
    *others, last = default.step.blocks if default.step else [default]
    is_apart = default.node.type != "switch_block_statement_group" or all(map(exit_of, others[-1:]))
    return last is default and is_apart and all(step.kind == "break" for step in default.steps)


def parameter_names(method: Method) -> list[str]:
    return re.findall(r"(\w+)\s*[,)]", method.blocks[0].header)


def situation(block: Block, gap: int) -> Situation:
    outer = next(
        (around for around in block.enclosing() if around is not block and around.kind != "try"), None
    )
    return Situation(
        class_name=block.method.owner.nearest_name,
        method_name=block.method.name,
        kind=block.kind,
        header=block.header,
        outer=lead_text(outer.kind, outer.header) if outer and outer.kind != "method" else "",
        lead_in=_lead_in(block) if gap < 2 or block.kind == "catch" else (),
        before=tuple(gist(step, from_end=True) for step in block.steps[max(0, gap - 2) : gap]),
        after=tuple(gist(step) for step in block.steps[gap : gap + 2]),
        is_at_start=gap == 0,
        is_at_end=gap == len(block.steps),
        is_whole_method=block.parent is block.method.blocks[0] and len(block.parent.steps) == 1,
        parameters=tuple(parameter_names(block.method)),
        is_deferred=any(around.kind == "lambda" for around in block.enclosing()),
        is_interrupted=block.kind == "catch" and _is_interrupted(block),
        is_unhandled_case=block.header == "default" and _is_unhandled(block),
    )


@lru_cache(maxsize=1 << 14)
def calls_in(code: str) -> tuple[str, ...]:
    """The names of the methods and constructors that a statement's head calls."""
    return tuple(name for name in _CALL.findall(syntax.bare_code(code)) if name not in _NOT_CALLS)


@lru_cache(maxsize=1 << 14)
def content_words(code: str) -> tuple[str, ...]:
    return tuple(word for word in dict.fromkeys(words(code)) if word not in _FILLER and len(word) > 1)


def polarity(kind: str, header: str) -> str:
    """Which way a branch's condition points, so that opposite branches do not look alike."""
    if kind not in ("then", "else"):
        return kind
    is_negative = bool(
        re.search(r"== null|null ==|^\(!(?!.*[eE]mpty)|^\([^!]*[eE]mpty\(|[=<]= 0|< 0", header)
    )
    return "absent" if is_negative == (kind == "then") else "present"
