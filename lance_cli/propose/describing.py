"""Has the writer describe a slot in its own words, and chooses among its sentences."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property

from lance_cli.java import syntax
from lance_cli.java.slots import Slot
from lance_cli.propose import grounding, phrasing, repairs
from lance_cli.propose.claims import Claims
from lance_cli.propose.consequences import is_borne_out, with_its_fallback, without_consequence
from lance_cli.propose.labels import Labels
from lance_cli.propose.shortlist import shortlist
from lance_cli.propose.situation import situation
from lance_cli.propose.sketch import sketch
from lance_cli.propose.truth import Truth
from lance_cli.propose.writer import Wording
from lance_cli.statement import Statement
from lance_cli.vet import vet
from lance_cli.words import words

BEAM = 4
LEAST_MERIT = 0.035  # below this, one description in seven misleads
_NAMES_A_VALUE = 1.7  # what a sentence's chance is multiplied by
_ACRONYM = re.compile(
    r"\b(?:acl|api|csrf|db|dns|http|https|id|ip|jdbc|jmx|json|jvm|ldap|rpc|sql|ssh|ssl|tcp|tls|uri|url|uuid"
    r"|xml|yaml)\b"
)
_STUTTER = re.compile(r"\b([a-z]+) \1\b")
_NO_WORD = re.compile(r"(?i)\b(?:send|build|read|writ|find|run|set|put|get|mak|tak|bind|split|shut)ed\b")
_RARE_WORD = re.compile(r"(?<= )(?:[A-Z][A-Za-z]+|[a-z]{2,3})\b")


def _polished(statement: Statement) -> Statement:
    """The writer reads all code in lower case."""
    first, *rest = (_ACRONYM.sub(lambda found: found[0].upper(), text) for text in statement.texts)
    return replace(statement, texts=(first[:1].upper() + first[1:], *rest))


def _agreement(one: Statement, other: Statement) -> float:
    own, theirs = (grounding.stems(statement.texts).union(statement.values) for statement in (one, other))
    return len(own & theirs) / max(1, len(own | theirs))


class Describing:
    def __init__(self, slot: Slot, level: str, truth: Truth | None = None) -> None:
        self.slot, self._level, self._truth = slot, level, truth or Truth(slot, [])
        self._around = situation(slot.block, slot.gap)
        self._offered = shortlist(slot, self._around)
        self._labels = Labels(slot, self._around, self._offered)
        self._claims = Claims(slot, self._around)
        self.source = sketch(slot, self._offered, level)

    def decoded(self, wordings: Sequence[Wording]) -> Iterator[tuple[Statement, float]]:
        names = syntax.IDENTIFIER.findall(" ".join(self._offered))
        for wording in wordings:
            if statement := phrasing.decode_message(wording.text, self._level, names):
                yield repairs.with_exception(statement, self.slot), math.exp(wording.log_probability)

    def ranked(self, written: Iterable[tuple[Statement, float]]) -> dict[Statement, float]:
        """Those that are safe and true, each with its chance and a part of those that resemble it."""
        chances: dict[Statement, float] = {}
        for statement, chance in written:
            if found := next(self._passing_forms(self._mended(statement), chance), None):
                form, share = found
                chances[form] = chances.get(form, 0.0) + chance * share
        return {
            form: sum(chance * _agreement(form, other) ** 2 for other, chance in chances.items())
            for form in chances
        }

    def _mended(self, statement: Statement) -> Statement:
        texts = (_RARE_WORD.sub(self._respelled, _STUTTER.sub(r"\1", text)) for text in statement.texts)
        return self._claims.made_exact(replace(statement, texts=tuple(texts)))

    def _respelled(self, found: re.Match[str]) -> str:
        """The writer often miscopies a rare word: `JDB` for `jdbc`."""
        word = found[0].lower()
        if not grounding.unknown([word], self._stems):
            return found[0]
        if not (close := get_close_matches(word, self._names, 1, 0.75)):
            return found[0]
        if found[0].isupper() and len(close[0]) < 5:
            return close[0].upper()
        return close[0] if found[0].islower() else close[0].capitalize()

    @cached_property
    def _names(self) -> list[str]:
        """Literals are left out, since they may be secrets."""
        return sorted(set(words(" ".join(map(syntax.bare_code, self._truth.subject)))))

    @cached_property
    def _stems(self) -> frozenset[str]:
        return grounding.stems(self._truth.subject)

    def _passing_forms(self, statement: Statement, chance: float) -> Iterator[tuple[Statement, float]]:
        given, clause = without_consequence(statement)
        main, fitting = self._labels.fitted(given)
        for form in map(repairs.tidied, repairs.shorter_forms(main, fitting.__contains__)):
            if not (fitting.issuperset(form.values) and self._is_fit(form) and self._is_true(form, chance)):
                continue
            share = (1.0 if form == main else repairs.MENDED) * (_NAMES_A_VALUE if form.values else 1)
            fuller = self._labels.with_a_value(form)
            form = (
                fuller if self._is_fit(fuller) and not repairs.is_garbled(fuller, self._truth.verbs) else form
            )
            if clause and set(clause.values) <= set(self._offered) and is_borne_out(clause, self.slot):
                whole = _joined(form, clause)
                form = whole if self._is_fit(whole) else form
            fuller = with_its_fallback(form, self.slot)
            yield _polished(fuller if self._is_fit(fuller) else form), share

    def _is_fit(self, statement: Statement) -> bool:
        """A number in the text can only come from a literal, which may be a secret."""
        is_quoting = re.search(r"\d{3}", statement.template) or self._truth.repeats_a_secret(statement)
        return not is_quoting and vet(statement, self.slot.values())

    def _is_true(self, statement: Statement, chance: float) -> bool:
        truth = self._truth
        return not (
            repairs.is_garbled(statement, truth.verbs)
            or _NO_WORD.search(statement.template)
            or truth.objection(statement)
            or truth.guesses_a_failure(statement)
            or not self._claims.are_shown(statement, chance)
        )


def _joined(main: Statement, clause: Statement) -> Statement:
    texts = (*main.texts[:-1], f"{main.texts[-1]}, {clause.texts[0]}", *clause.texts[1:])
    return replace(main, texts=texts, values=main.values + clause.values)
