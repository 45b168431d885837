"""Where a new import belongs among a file's others."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple, Protocol

from lance_cli.edit.lint import Rules
from lance_cli.patterns import regex

_IMPORT = regex(rb"^[ \t]*import\s+((?:static\s+)?[\w.$*]+)\s*;", re.M)
_BLANK_LINE = regex(rb"\n\s*\n")
_STATIC = "static "

_Vote = tuple[bool | None, bool]  # as a Relation, where None stands for "by the alphabet"


class Relation(NamedTuple):
    is_before: bool
    is_apart: bool  # a blank line comes between them


class ImportOrder(Protocol):
    def relate(self, new: str, other: str) -> Relation:
        """How a new import stands to another, whose name may start with `static`."""


class LearnedOrder:
    """Follows how files order and group their imports, by the first word of the package."""

    def __init__(self, files: Iterable[bytes], package: str) -> None:
        words = package.split(".")
        self._own = ".".join(words[: 3 if words[:2] == ["org", "apache"] else 2]) + "."
        self._ballots = [(_votes(code, self._own), weight) for code, weight in Counter(files).items()]

    def relate(self, new: str, other: str) -> Relation:
        kinds, votes = (_kind(new, self._own), _kind(other, self._own)), Counter[_Vote]()
        for ballot, weight in self._ballots:
            if kinds in ballot:
                votes[ballot[kinds]] += weight
        if votes:
            is_before, is_apart = max(votes, key=votes.__getitem__)
            return Relation(new < other if is_before is None else is_before, is_apart)
        is_static = other.startswith(_STATIC)
        return Relation(new < other and not is_static, is_static)


def _kind(name: str, own: str) -> str:
    return own if name.startswith(own) else name.partition(".")[0].partition(" ")[0]


@lru_cache(maxsize=256)
def _votes(code: bytes, own: str) -> dict[tuple[str, str], _Vote]:
    """How one file places each kind of import against each other kind."""
    by_kind: dict[str, list[tuple[int, int, str]]] = {}  # offset, number of the group, and name
    group = end = 0
    for line in _IMPORT.finditer(code):
        group += bool(_BLANK_LINE.search(code, end, line.start()))
        end, name = line.end(), line[1].decode()
        by_kind.setdefault(_kind(name, own), []).append((end, group, name))
    found: dict[tuple[str, str], _Vote] = {}
    for (one, early), (other, late) in combinations(by_kind.items(), 2):
        names = [name for _, _, name in sorted(early + late)]
        is_apart = {group for _, group, _ in early}.isdisjoint(group for _, group, _ in late)
        is_sorted = not is_apart and (names == sorted(names) or early[-1] > late[0])
        found[one, other] = None if is_sorted else True, is_apart
        found[other, one] = None if is_sorted else False, is_apart
    return found


class ConfiguredOrder:
    """Checkstyle's groups, as patterns. An import belongs to the group that matches most of it."""

    def __init__(self, groups: list[str], is_separated: bool) -> None:
        self._groups, self._is_separated = [re.compile(group) for group in groups], is_separated

    def _group(self, name: str) -> int:
        lengths = [len(found[0]) if (found := group.search(name)) else -1 for group in self._groups]
        return lengths.index(max(lengths)) if max(lengths, default=-1) >= 0 else len(lengths)

    def relate(self, new: str, other: str) -> Relation:
        own, others = self._group(new), self._group(other)
        return Relation((own, new) < (others, other), self._is_separated and own != others)


def configured_order(rules: Rules, package: str) -> ConfiguredOrder | None:
    with suppress(re.error):
        if (listed := rules.text("CustomImportOrder", "customImportOrderRules", "")) is not None:
            return _custom_order(listed, rules.checks["CustomImportOrder"], package)
        if (listed := rules.text("ImportOrder", "groups", "")) is not None:
            names = [name.strip() for name in listed.split(",") if name.strip()] or ["*"]
            groups = [
                "^" if n == "*" else n[1:-1] if n[0] == "/" else rf"^{re.escape(n.rstrip('.'))}\."
                for n in names
            ]
            groups += [] if "^" in groups else ["^"]
            is_on_top = rules.text("ImportOrder", "option", "under") in ("top", "above")
            groups.insert(0 if is_on_top else len(groups), f"^{_STATIC}.*")
            return ConfiguredOrder(groups, rules.text("ImportOrder", "separated", "false") == "true")
    return None


def _custom_order(listed: str, properties: dict[str, str], package: str) -> ConfiguredOrder:
    patterns = {
        "STATIC": f"^{_STATIC}.*",
        "STANDARD_JAVA_PACKAGE": properties.get("standardPackageRegExp", r"^javax?\."),
        "SPECIAL_IMPORTS": properties.get("specialImportsRegExp", "^$"),
    }
    groups = []
    for rule in map(str.strip, listed.split("###")):
        depth = re.fullmatch(r"SAME_PACKAGE\((\d+)\)", rule)
        own = ".".join(package.split(".")[: int(depth[1])]) if depth else ""
        groups.append(patterns.get(rule, f"^{re.escape(own)}"))
    return ConfiguredOrder(groups, properties.get("separateLineBetweenGroups", "true") == "true")
