"""Words the statement for each placement: the writer and the project's own statements compete, and the
gate and the code decide."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from lance_cli import quiet
from lance_cli.java import syntax
from lance_cli.java.blocks import caught_name
from lance_cli.propose import copying, phrasing
from lance_cli.propose.exemplars import Exemplar, Site
from lance_cli.propose.model import Model
from lance_cli.propose.placing import Placement
from lance_cli.propose.plain import own_explanation, plain_statements
from lance_cli.propose.situation import situation
from lance_cli.propose.truth import Truth
from lance_cli.propose.writer import Wording
from lance_cli.statement import Statement
from lance_cli.vet import vet
from lance_cli.words import words

_SECOND_TRY_BEAM = 4
# Each is a chance that an exemplar's message is exactly the author's.
_WORTH_COPYING = 0.1
_WORTH_BELIEVING = 0.4  # its claims need no further evidence, and its style is the project's
_SETTLED = 0.6  # the writer need not be asked
_WORTH_SAYING = 0.015  # below this, the writer is guessing
_EXPLAINED = 0.08  # what a sentence of the code's own counts for
_SHORTENED = 0.3  # what is left of a wording's chance once a part is cut from it
_SIMPLE_TYPE = re.compile(
    r"String|(?i:int|long|short|double|float|boolean)|Integer|Path|File|UR[IL]|UUID|Duration|Instant|\w*(?:Id|Name|Type|State|Status)"
)
_SENTENCE_WORDS = 3
_TRAILING_CLAUSE = re.compile(r"(?:[,;.]| -) [^,;.]+\.*$")
_TRAILING_LABEL = re.compile(
    r"(?:[,;]\s*[\w ]{1,24}[=:]|\s+(?:for|from|to|on|at|in|with|of|due to)(?: \w+)?:?|\s*[:-])\s*['\"\[]?$"
)


class Draft:
    """The wordings found so far for one placement, all vetted and true."""

    def __init__(self, placement: Placement, level: str, model: Model) -> None:
        self.placement, self._level = placement, level
        slot = placement.slot
        self._around, self._values = situation(slot.block, slot.gap), slot.values()
        self._offered = phrasing.nearby_values(slot, self._values, self._around)
        signs = copying.signs_of(placement.exemplars, slot, self._around, slot.method.logs)
        chances = (1 / (1 + np.exp(-model.placer.copy(signs).clip(-30, 30)))).tolist()
        ranked = sorted(zip(chances, placement.exemplars, strict=True), key=lambda pair: -pair[0])
        self._exemplars: list[Exemplar] = [exemplar for _, exemplar in ranked]
        self._truth = Truth(slot, [found for chance, found in ranked if chance >= _WORTH_BELIEVING])
        self._chances: dict[Statement, float] = {}
        for chance, exemplar in ranked:
            if chance >= _WORTH_COPYING:
                self._consider(replace(exemplar.statement, level=level), chance)
        if explanation := own_explanation(self._around, level):
            self._consider(explanation, _EXPLAINED)

    @property
    def source(self) -> str:
        return phrasing.writer_input(self._around, self._level, self._offered, self._exemplars)

    @property
    def best_chance(self) -> float:
        return max(self._chances.values(), default=0.0)

    def consider_written(self, wordings: Sequence[Wording]) -> None:
        around = self._around
        heads = [
            *self._offered,
            *self._values.local_names()[:40],
            *around.before,
            *around.after,
            around.header,
        ]
        heads += [value for exemplar in self._exemplars for value in exemplar.statement.values]
        names = [
            *syntax.IDENTIFIER.findall(" ".join(heads)),
            *self.placement.slot.method.owner.visible_fields,
        ]
        for wording in wordings:
            if statement := phrasing.decode_message(wording.text, self._level, names):
                self._consider(statement, math.exp(wording.log_probability))

    def statements(self) -> Iterator[Statement]:
        """The likeliest first, and last a plain one that only restates the code."""
        yield from sorted(self._chances, key=lambda statement: -self._chances[statement])
        names = (value for value in self._offered if value.isidentifier() and len(value) > 1)
        simple = [name for name in names if _SIMPLE_TYPE.fullmatch(self._values.type_of(name) or "")]
        plain = map(self._with_exception, plain_statements(self._around, self._level, simple))
        yield from (statement for statement in plain if vet(statement, self._values))

    def precedents(self, statement: Statement) -> tuple[Site, ...]:
        """The project's own statements that share most of their words with this one."""
        said = set(words(statement.template))
        shown = self._exemplars[: phrasing.SHOWN_EXEMPLARS]
        return tuple(
            found.site for found in shown if 2 * len(said & set(words(found.statement.template))) > len(said)
        )

    def _consider(self, candidate: Statement, chance: float) -> None:
        for form in _shorter_forms(self._with_exception(candidate)):
            needed = _WORTH_SAYING if self._is_telling(form) else _WORTH_BELIEVING
            if chance >= needed and vet(form, self._values) and not self._truth.objection(form):
                self._chances[form] = self._chances.get(form, 0.0) + chance
                return
            chance *= _SHORTENED

    def _is_telling(self, statement: Statement) -> bool:
        """A message without words, or one that prints machinery, is only for projects with that habit."""
        types = map(self._values.type_of, statement.values)
        return bool(words(statement.template)) and not any(map(phrasing.is_machinery, types))

    def _with_exception(self, statement: Statement) -> Statement:
        """The exception at hand, by its name here. Its stack trace is kept, unless it is thrown on."""
        catch = self.placement.slot.block.catch
        if catch is None:
            return statement
        name = caught_name(catch)
        is_wanted = statement.throwable is not None or not quiet.leaves_by_throwing(catch)
        values = (
            re.sub(r"^(?:e|ex|t|ioe|exception)(?=\.get\w*Message|$)", name, value)
            for value in statement.values
        )
        renamed = replace(statement, values=tuple(values))
        is_passed = (is_wanted or name in renamed.values) and self._values.allows_throwable(name)
        return replace(renamed, throwable=name if is_passed else None)


def _shorter_forms(statement: Statement) -> Iterator[Statement]:
    """The statement, then without its last clauses and values, as long as the rest is a sentence."""
    while True:
        yield statement
        *kept, last = statement.texts
        values = statement.values
        if values and not last.strip(" .'\"]"):
            *kept, last = kept
            cut, values = _TRAILING_LABEL.sub("", last), values[:-1]
        else:
            cut = _TRAILING_CLAUSE.sub("", last)
        if cut == last or len(words(" ".join([*kept, cut]))) < _SENTENCE_WORDS:
            return
        statement = replace(statement, texts=(*kept, cut), values=values)


def complete(drafts: Sequence[Draft], model: Model) -> None:
    """Asks the writer for its best wording, and for several more where nothing has passed."""
    for count, enough in ((1, _SETTLED), (_SECOND_TRY_BEAM, 0.0)):
        if open_drafts := [draft for draft in drafts if draft.best_chance <= enough]:
            written = model.writer.write([draft.source for draft in open_drafts], count)
            for draft, wordings in zip(open_drafts, written, strict=True):
                draft.consider_written(wordings)
