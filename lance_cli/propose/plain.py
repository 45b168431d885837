"""Plain messages that only restate the code, for when no better one can be trusted."""

import re
from collections.abc import Iterator, Sequence

from lance_cli.propose.situation import Situation, calls_in
from lance_cli.statement import Statement

_SHOWN_VALUES = 2


def _lead(around: Situation) -> str:
    name = around.method_name
    if around.kind == "catch":
        calls = {call for head in around.lead_in for call in calls_in(head)}
        return f"{calls.pop()} failed in {name}" if len(calls) == 1 else f"Exception in {name}"
    if around.kind in ("then", "else") and around.is_at_start:
        test = re.fullmatch(r"\((!?)(\w+)(?: ([!=])= null|\.isEmpty\(\))\)", around.header)
        if test:
            holds = (around.kind == "then") != (test[1] == "!" or test[3] == "!")
            return f"{test[2]} is {'' if holds else 'not '}{'null' if test[3] else 'empty'} in {name}"
    if around.kind == "method" and around.is_at_start:
        return f"Entering {name}"
    if around.kind == "method" and around.is_at_end:
        return f"Leaving {name}"
    for verb, heads in (("Calling", around.after[:1]), ("Called", around.before[-1:])):
        if (
            heads
            and not re.match(r"(?:if|for|while|do|try|switch|throw)\b", heads[0])
            and (called := calls_in(heads[0]))
        ):
            return f"{verb} {called[0]} in {name}"
    if (
        around.kind in ("then", "else")
        and around.is_at_start
        and len(around.header) < 60
        and '"' not in around.header
    ):
        return f"{around.header[1:-1]} is {'true' if around.kind == 'then' else 'false'} in {name}"
    return f"In {name}"


def plain_statements(around: Situation, level: str, offered: Sequence[str]) -> Iterator[Statement]:
    """From the most telling to one that is fit to print anywhere."""
    lead = _lead(around)
    values = tuple(
        [value for value in offered if value.isidentifier() and f"{value} is " not in lead][:_SHOWN_VALUES]
    )
    if values:
        labels = [f"{', ' if index else lead + ': '}{value}=" for index, value in enumerate(values)]
        yield Statement(level, (*labels, ""), values)
    yield Statement(level, (lead,))
    yield Statement(level, ("Caught an exception" if around.kind == "catch" else "Reached this point",))
