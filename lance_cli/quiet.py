"""Default mode's policy: where people would not want a log, and where they always would."""

import math
import re
from collections.abc import Iterable
from enum import Enum

from lance_cli.java.blocks import caught_name, comments, exit_of, uses
from lance_cli.java.declarations import Unit
from lance_cli.java.memo import per_unit
from lance_cli.java.outline import Block, Method
from lance_cli.project import is_generated
from lance_cli.statement import LEVELS

_PLUMBING = frozenset({"toString", "equals", "hashCode", "compareTo", "compare", "clone"})
_ACCESSOR = re.compile(r"(?:get|set|is|has)[A-Z]\w*")
_MEANT_NAME = re.compile(
    r"(?i)ignor|expected(?<!unexpected)|unused|swallow|suppress|tolerated|^(?:_+|ok|nop|noop|dont\w+)$"
)
_MEANT_COMMENT = re.compile(
    r"(?i)\b(?:ignor|swallow|(?<!not )expected|intention|deliberate|on purpose|harmless|benign"
    r"|best.effort|silent|suppress"
    r"|no.?op|nop\b|nopmd|nosonar|do nothing|nothing (?:to|we|else|more|much)|don'?t care|do not care"
    r"|no need|not? (?:a )?problem"
    r"|ok(?:ay)?\b|fine\b|empty\b|fall.?(?:back|through|thru)|never|(?:can'?t|cannot|won'?t"
    r"|not) (?:happen|occur)|impossible"
    r"|skip|continue|try (?:the )?(?:next|another|again)|use (?:the )?default|eat\b|already|just\b"
    r"|pass\b|(?:don'?t|do not|no) log)"
)
_REPORTS = re.compile(
    r"(?i)\b(?:System\.(?:err|out)\.|printStackTrace|\w*log(?:ger)?(?:\(\))?\.\w+\(|log(?-i:[A-Z]\w*)?\("
    r"|(?:warn|error|debug|info)\()"
)
_BAD_INPUT = re.compile(
    r"Malformed|Syntax|Format|Parse|NotFound|NoSuch|EOF|IllegalArgument|Authentication|Empty"
)
_SIGNAL = re.compile(r"EOF|EndOf|\b(?:Ignore|Skip|Stop|Break|UserInterrupt)[A-Z]")
_QUESTION = re.compile(
    r"(?:is|has|can|supports|exists|matches)(?:[A-Z]|$)|\w+(?:Exists|Available|Supported)$"
)
_TELLS_THE_CALLER = re.compile(r'(?i)(?:problem|err|violation|reject)\w*[.(][^"]*"[^"]* [^"]* ')
_ANOTHER_WAY = re.compile(
    r"\b(?:parse\w*|(?:load|find)Class\w*|forName|get(?:Declared)?(?:Method|Field|Constructor))\("
)
# In log-odds. Doubt is bounded, so that a project's firm habit prevails over the critic's taste.
_IN_FAVOUR, _CRITIC_WEIGHT, _MOST_DOUBT, _MOST_DOUBT_ELSEWHERE = 0.55, 1.5, 2.3, 0.9
USUAL_DOUBT = 1.2
NO_OPINION = _IN_FAVOUR - USUAL_DOUBT / _CRITIC_WEIGHT
_PASSED_OVER = math.log(15)
_GUARD = re.compile(r"(?i)is(?:trace|debug|info|warn|error|loggable)")


class Fluency(Enum):
    """The best wording that a slot has, and the doubt that this adds."""

    SURE = 0.0
    FAIR = 0.7
    PLAIN = 1.2  # it restates the code in words
    NONE = 2.0  # it can only mark the place


def is_trivial(method: Method) -> bool:
    is_accessor = (
        _ACCESSOR.fullmatch(method.name)
        and len(method.blocks[0].steps) <= 2
        and all(block.kind in ("method", "then", "else", "synchronized") for block in method.blocks)
    )
    return method.name in _PLUMBING or bool(is_accessor)


def may_speak(method: Method) -> bool:
    return not is_trivial(method) and not _is_generated(method.unit)


@per_unit
def _is_generated(unit: Unit) -> bool:
    return is_generated(unit.path, unit.source.raw)


def leaves_by_throwing(block: Block) -> bool:
    last = block.steps[-1] if block.steps else None
    if last and last.kind == "if" and last.blocks[-1].kind == "else":
        return all(map(leaves_by_throwing, last.blocks))
    return exit_of(block) == "throw" or bool(
        last and re.search(r"(?i)\b(?:\w*rethrow\w*|propagate|sneakyThrow)\(", last.head)
    )


def _is_meant(catch: Block) -> bool:
    return bool(_MEANT_NAME.search(caught_name(catch))) or any(map(_MEANT_COMMENT.search, comments(catch)))


def _guards_nothing(catch: Block) -> bool:
    """Its `try` is empty, or only logs."""
    return catch.step is not None and catch.step.head == "try" and not catch.step.blocks[0].steps


def _reports(block: Block) -> bool:
    """Whether it tells somebody already, in a way that lance does not read as a log call."""
    return any(_REPORTS.search(step.head) and "Math." not in step.head for step in block.steps)


def is_unwelcome(block: Block) -> bool:
    """Whether the code alone rules a log out, whatever logs the method has."""
    if not block.steps and (block.kind == "method" or (block.kind != "catch" and comments(block))):
        return True  # empty on purpose
    for around in block.enclosing():
        if around.kind == "catch":
            return (
                _guards_nothing(around)
                or leaves_by_throwing(around)
                or _is_meant(around)
                or _reports(around)
                or _reports(block)
            )
        if around.kind in ("then", "else") and _GUARD.search(around.header):
            return True
    # An exception that is thrown will be reported by whoever catches it.
    may_succeed = block.kind == "method" and any(step.blocks for step in block.steps)
    return _reports(block) or (exit_of(block) == "throw" and not may_succeed)


def is_covered(block: Block, logged: set[Block]) -> bool:
    """Whether it logs already, or the branch around it does. In a catch, one log anywhere is enough."""
    branches = ("then", "else")
    if block.kind in branches and block.parent in logged and block.parent and block.parent.kind in branches:
        return True
    return block in logged or ((catch := block.catch) is not None and _holds_one_of(catch, logged))


def _holds_one_of(block: Block, logged: set[Block]) -> bool:
    return block in logged or any(
        _holds_one_of(inner, logged) for step in block.steps for inner in step.blocks
    )


def swallows_exception(block: Block) -> bool:
    """Whether the block is a catch whose exception nobody will hear of."""
    if block.kind != "catch":
        return False
    is_passed_on = any("interrupt()" in step.head for step in block.steps) or uses(block, caught_name(block))
    return not is_passed_on and not any(step.kind == "throw" for step in block.steps)


def loses_exception(block: Block) -> bool:
    return swallows_exception(block) and not _is_an_answer(block)


def _is_an_answer(catch: Block) -> bool:
    """Whether the exception is the answer to a question that the code has asked."""
    if _SIGNAL.search(catch.header):
        return True
    if not catch.steps or not _BAD_INPUT.search(catch.header):
        return False
    heads = [step.head for step in catch.steps]
    is_a_test = _QUESTION.match(catch.method.name) and heads[-1] in ("return true;", "return false;")
    return bool(is_a_test) or any(map(_TELLS_THE_CALLER.search, heads)) or _tries_again(catch)


def _tries_again(catch: Block) -> bool:
    """In another format, or with another class loader."""
    inner = [step for outer in catch.steps for block in outer.blocks for step in block.steps]
    return any(_ANOTHER_WAY.search(step.head) for step in (*catch.steps, *inner))


def fitting_levels(block: Block, levels: Iterable[str]) -> list[str]:
    """What happens on every pass of a loop is a detail, and what the code is prepared for is no error."""
    falls_back = swallows_exception(block) and bool(block.steps)
    is_foreseen = block.kind == "catch" and (falls_back or _BAD_INPUT.search(block.header))
    loudest = "debug" if _runs_on_every_pass(block) else "warn" if is_foreseen else LEVELS[-1]
    return [level for level in levels if LEVELS.index(level) <= LEVELS.index(loudest)]


def shifted(chance: float, log_odds: float) -> float:
    return chance / (chance + (1 - chance) * math.exp(-log_odds))


def needed_confidence(
    block: Block, has_logs: bool, threshold: float, welcome: float = math.inf, fluency: Fluency = Fluency.SURE
) -> float:
    """The threshold is enough where the critic is in favour, and there is a good sentence to write.

    `welcome` is the critic's opinion, in log-odds. A catch always has something to say. An author who
    logs elsewhere in the method has most likely passed this block over on purpose.
    """
    doubt = max(0, _CRITIC_WEIGHT * (_IN_FAVOUR - welcome))
    doubt = (
        min(_MOST_DOUBT, doubt)
        if block.kind == "catch"
        else min(_MOST_DOUBT_ELSEWHERE, doubt) + fluency.value
    )
    return shifted(threshold, doubt + _PASSED_OVER * (has_logs and block.catch is None))


def _runs_on_every_pass(block: Block) -> bool:
    for around in block.enclosing():
        if around.kind == "loop":
            return not any(
                re.search(r"\b(?:sleep|wait|await|take|accept)\w*\(", step.head) for step in around.steps
            )
        if around.kind not in ("try", "finally", "synchronized", "bare"):
            return around.kind == "lambda" and ".forEach" in around.header
    return False
