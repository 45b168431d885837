"""Says in words what a branch's test has found."""

import re

from lance_cli.propose.situation import Situation
from lance_cli.words import words

_YODA = re.compile(r"^\(null ([!=]=) (.*)\)$")
_HELPER = re.compile(r"\b\w*(?:Utils?|Strings|Objects|Files)\.(is[A-Z]\w*|exists)\(([\w.()]+)\)\)$")
_NULL_OR_EMPTY = re.compile(r"^\(([\w.]+) == null \|\| (\1\.isEmpty\(\)|!\1\.exists\(\))\)$")
_NO_SIZE = re.compile(r"\.(?:size\(\)|length(?:\(\))?) == 0\)$")
_TEST = re.compile(r"\((!?)(?:this\.)?([\w.()]+?)(?: ([!=])= null|\.(is[A-Z]\w*|exists)\(\))\)")
_PLAIN = re.compile(r"(?:(?:\w+|get\w+\(\))(?:\.|$))+")
_ABSENT = {"null": True, "empty": True, "blank": True, "null or empty": True, "present": False}
_CONTAINER = re.compile(r"^get | (?:opt|optional|list|set|map|str)$")


def _thing(expression: str) -> str:
    """`job.getOwner()` is "owner". What another call returns has no name."""
    if not _PLAIN.fullmatch(expression):
        return ""
    said = _CONTAINER.sub("", " ".join(words(expression.rpartition(".")[2])))
    return said if len(said) > 2 and said != "get" else ""


def finding(around: Situation) -> tuple[str, bool] | None:
    """For a test of one value: the sentence, and whether it is news. That a thing is there is none."""
    header = _NULL_OR_EMPTY.sub(r"(\2)", _YODA.sub(r"(\2 \1 null)", around.header))
    test = _TEST.fullmatch(_NO_SIZE.sub(".isEmpty())", _HELPER.sub(r"\2.\1())", header)))
    if test is None or around.kind not in ("then", "else") or not around.is_at_start:
        return None
    if not (thing := _thing(test[2])):
        return None
    holds = (around.kind == "then") != (test[1] == "!" or test[3] == "!")
    if test[4] == "exists":
        return f"{thing} {'exists' if holds else 'does not exist'}", not holds
    state = " ".join(words(test[4] or "isNull")[1:])
    if state.startswith(("none ", "any ", "all ")):
        return None
    if state.startswith("not "):
        state, holds = state.removeprefix("not "), not holds
    if state in _ABSENT:
        is_absent = holds == _ABSENT[state]
        return f"found {'no ' * is_absent}{thing}", is_absent
    return f"{thing} is {'not ' * (not holds)}{state}", True
