"""Chooses among the sentences in which the writer describes a slot."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from lance_cli.java.slots import Slot
from lance_cli.propose import repairs
from lance_cli.propose.consequences import is_borne_out, without_consequence
from lance_cli.propose.grounding import stem, stems, unknown
from lance_cli.propose.truth import Truth
from lance_cli.statement import Statement
from lance_cli.vet import vet
from lance_cli.words import words

_NAMES_A_VALUE = 1.7  # what a sentence's chance is multiplied by
_ACRONYM = re.compile(
    r"\b(?:acl|api|db|dns|http|https|id|ip|jdbc|jmx|json|jvm|ldap|rpc|sql|ssh|ssl|tcp|tls|uri|url|uuid|xml|yaml)\b"
)
_STUTTER = re.compile(r"\b([a-z]+) \1\b")
_NO_WORD = re.compile(r"(?i)\b(?:send|build|read|writ|find|run|set|put|get|mak|tak|bind|split|shut)ed\b")
_LABEL = re.compile(r"(?:\b(for|of|in|from|to|on) )?(?:(\w+) )??(\w+) $")
_PREPOSITIONS = frozenset({"for", "of", "in", "from", "to", "on", "at", "with", "by", "after"})
# These say what kind of handle a value is, and not what it is a handle of.
_HANDLES = frozenset({"get", "id", "name", "key", "str", "string", "value", "path", "size", "to"})


def _is_mislabelled(before: str, value: str) -> bool:
    """As in `for topic {userId}`, or `action {action.getUserId()}`."""
    label = _LABEL.search(before[-60:].lower())
    if label is None or label[3] in _PREPOSITIONS:
        return False
    last = words(value.rpartition(".")[2])
    is_an_id = last[-1:] == ("id",) and not _HANDLES.issuperset(last)
    nouns = [word for word in (last if is_an_id else words(value)) if word not in _HANDLES and len(word) > 2]
    said = [word for word in (label[2], label[3]) if word and word != "id"]
    is_claim = is_an_id or bool(label[1] and not label[2])
    return bool(is_claim and nouns and said) and unknown(said, frozenset(map(stem, nouns))) == said


def _polished(statement: Statement) -> Statement:
    """The writer reads all code in lower case."""
    first, *rest = (_ACRONYM.sub(lambda found: found[0].upper(), text) for text in statement.texts)
    return replace(statement, texts=(first[:1].upper() + first[1:], *rest))


def _agreement(one: Statement, other: Statement) -> float:
    own, theirs = (stems(statement.texts).union(statement.values) for statement in (one, other))
    return len(own & theirs) / len(own | theirs)


class Describing:
    def __init__(self, slot: Slot, offered: Sequence[str], truth: Truth) -> None:
        self._slot, self._offered, self._truth = slot, offered, truth

    def ranked(self, written: Iterable[tuple[Statement, float]]) -> dict[Statement, float]:
        """Those that are safe and true, each with its merit as a share of the best one's.

        A sentence gains from the chances of those that resemble it.
        """
        chances: dict[Statement, float] = {}
        for statement, chance in written:
            fluent = replace(statement, texts=tuple(_STUTTER.sub(r"\1", text) for text in statement.texts))
            if found := next(self._passing_forms(fluent), None):
                form, share = found
                chances[form] = chances.get(form, 0.0) + chance * share * (
                    _NAMES_A_VALUE if form.values else 1
                )
        merits = {
            form: sum(chance * _agreement(form, other) ** 2 for other, chance in chances.items())
            for form in chances
        }
        return {form: merit / max(merits.values()) for form, merit in merits.items()}

    def _passing_forms(self, statement: Statement) -> Iterator[tuple[Statement, float]]:
        main, clause = without_consequence(statement)
        labelled = zip(statement.texts, statement.values, strict=False)
        fitting = {
            value for text, value in labelled if value in self._offered and not _is_mislabelled(text, value)
        }
        forms = [(statement, main)] if clause and is_borne_out(clause, self._slot) else []
        forms += [
            (form, form) for form in map(repairs.tidied, repairs.shorter_forms(main, fitting.__contains__))
        ]
        for form, claim in forms:
            if fitting.issuperset(form.values) and self._is_fit(form) and self._is_true(claim):
                yield _polished(form), 1.0 if claim == main else repairs.MENDED

    def _is_fit(self, statement: Statement) -> bool:
        """A number in the text can only come from a literal, which may be a secret."""
        is_quoting = re.search(r"\d{3}", statement.template) or self._truth.repeats_a_secret(statement)
        return not is_quoting and vet(statement, self._slot.values())

    def _is_true(self, statement: Statement) -> bool:
        truth = self._truth
        is_garbled = repairs.is_garbled(statement, truth.verbs) or _NO_WORD.search(statement.template)
        return not (is_garbled or truth.objection(statement) or truth.guesses_a_failure(statement))
