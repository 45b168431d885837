"""How a file writes its log calls: guards, placeholders and the fluent API."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lance_cli.edit.conventions import calls_in
from lance_cli.java import syntax
from lance_cli.java.declarations import Unit
from lance_cli.java.frameworks import Framework, Placeholders
from lance_cli.java.memo import per_unit
from lance_cli.java.reader import LogCall

_VERBOSE = ("trace", "debug")
_CONCATENATIONS_FOR_A_HABIT = 2


class Manners(NamedTuple):
    placeholders: Placeholders | None = None  # None where the file shows no habit
    is_fluent: bool = False
    passes_level: bool = False  # `log(Level.INFO, …)` where `info(…)` would do
    avoids_varargs: bool = False  # as it must with SLF4J before 1.7
    says_this: bool = False
    is_guarded: bool = False
    guard: str | None = None  # a test for this very level that the file calls, such as `isDebugEnabled()`


def _mostly(answers: Iterable[bool]) -> bool:
    counts = Counter(answers)
    return counts[True] > counts[False]


@per_unit
def manners_in(unit: Unit, framework: Framework, level: str, has_values: bool) -> Manners:
    """How the file's authors would write such a statement."""
    calls = [call for call in calls_in(unit) if call.framework == framework]
    peers = [call for call in calls if call.statement.level == level]
    guards = (syntax.field_text(call.guard, "condition") for call in peers if call.guard)
    tests = (re.search(rf"(?i)\.(is{level}\w*\(\))", guard) for guard in guards)
    if not peers and level in _VERBOSE:
        peers = [call for call in calls if call.statement.level in _VERBOSE]
    # Many guard only the calls that have values to format.
    alike = [call for call in peers if bool(call.statement.values) == has_values]
    simple = [call for call in calls if call.placeholders == "none" and not call.statement.throwable]
    crowded = [call for call in calls if call.placeholders != "none" and len(call.statement.values) > 2]
    return Manners(
        _usual_placeholders(calls),
        is_fluent=_mostly(call.method.startswith("at") for call in calls),
        passes_level=_mostly(call.method == "log" for call in simple),
        avoids_varargs=_mostly(b"new Object[]" in (call.node.text or b"") for call in crowded),
        says_this=_mostly(syntax.text(call.node).startswith("this.") for call in calls),
        is_guarded=_mostly(call.guard is not None for call in alike or peers),
        guard=next((test[1] for test in tests if test), None),
    )


def _usual_placeholders(calls: Sequence[LogCall]) -> Placeholders | None:
    with_values = [call for call in calls if call.statement.values and any(call.statement.texts)]
    # Authors who prefer placeholders often concatenate next to a throwable.
    telling = [call for call in with_values if call.placeholders != "none" or not call.statement.throwable]
    counts = Counter(call.placeholders for call in telling or with_values)
    concatenations = counts.pop("none", 0)
    if concatenations >= _CONCATENATIONS_FOR_A_HABIT and concatenations > 2 * counts.total():
        return "none"
    return counts.most_common(1)[0][0] if counts else None
