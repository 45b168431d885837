"""Words the statement for each placement: the writer and the project's own statements compete, and the
gate and the code decide."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from lance_cli.java import syntax
from lance_cli.propose import grounding, phrasing, plain, repairs
from lance_cli.propose.brief import LIKE, SHOWN_EXEMPLARS, Brief
from lance_cli.propose.describing import BEAM, LEAST_MERIT, Describing
from lance_cli.propose.exemplars import Site
from lance_cli.propose.model import Model
from lance_cli.propose.placing import Placement
from lance_cli.propose.proposal import Request
from lance_cli.propose.shortlist import is_machinery
from lance_cli.propose.truth import Truth
from lance_cli.propose.writer import Wording
from lance_cli.statement import Statement
from lance_cli.vet import vet
from lance_cli.words import words

# Where authors seldom log, a borrowed or written message is seldom truer than a plain one.
_HARDLY_LOGGED = 0.08
_LIKELY_LOGGED = 0.3  # below this, the writer is asked only once
# Each is a chance that a wording is exactly the author's.
_SETTLED = 0.25  # the writer need not be asked
_WORTH_BELIEVING = 0.15  # its claims need no further evidence, and its style is the project's
_WORTH_COPYING, _WORTH_COPYING_UNASKED = 0.04, 0.11
_WORTH_KEEPING_WHOLE = 0.03  # below this, it is tidied and judged by how it reads
_EXPLAINED = 0.05  # what a sentence of the code's own counts for
_DESCRIBED = 0.06  # the writer's best description
_RESTATED = 0.008  # and a plain one that says what happened
_WORTH_SAYING_UNASKED = 0.06
_WORTH_SAYING = 0.015  # below this, the writer is guessing
_WORTH_SAYING_IN_A_CATCH = 0.003  # where it can hardly mistake what has happened

_NAMES_A_VALUE = 3.0  # how much more an unsure wording is worth for saying which thing it is about
_SIMPLE_TYPE = re.compile(
    r"String|(?i:int|long|short)|Integer|Path|File|UR[IL]|UUID|Duration|\w*(?:Id|Name|Type|State|Status)"
)


class Draft:
    """The wordings found so far for one placement, all vetted and true."""

    def __init__(self, placement: Placement, levels: Sequence[str], model: Model, request: Request) -> None:
        """`levels` are those that the statement may have, the likeliest first."""
        is_forced = request.is_forced
        confidence = 1.0 if request.here else placement.confidence  # who names a place knows of a reason
        self._is_likely = confidence >= _LIKELY_LOGGED
        self.placement, self.is_forced, self._level = placement, is_forced, levels[0]
        is_routine = not is_forced and placement.slot.block.catch is None
        calm = (level for level in levels if is_routine and level in ("trace", "debug", "info"))
        self._plain_level = next(calm, self._level)  # merely restating the code is no cause for alarm
        slot = placement.slot
        self._brief = brief = Brief(slot, placement.exemplars, placement.logs, model.placer)
        self._values = brief.values
        believed = [found for chance, found in brief.ranked if is_forced and chance >= _WORTH_BELIEVING]
        self._truth = Truth(slot, believed)
        self._worth: dict[Statement, float] = {}
        is_guesswork = confidence < _HARDLY_LOGGED and slot.block.kind != "catch"
        for chance, exemplar in brief.ranked:
            if chance >= (_WORTH_BELIEVING if is_guesswork else _WORTH_COPYING):
                self._consider(exemplar.statement, chance)
        self._may_imitate = self._may_describe = not is_guesswork
        if not is_forced:
            self._worth = {
                copy: worth for copy, worth in self._worth.items() if worth >= _WORTH_COPYING_UNASKED
            }
        if idiom := plain.idiom(brief.around, self._level):
            self._worth[idiom] = self._worth.get(idiom, 0.0) + _DESCRIBED
        if explanation := plain.own_explanation(brief.around, self._level):
            self._consider(explanation, _EXPLAINED)

    @cached_property
    def _describing(self) -> Describing:
        return Describing(self.placement.slot, self.placement.reviewed_level or self._level, self._truth)

    def _lacks(self, worth: float) -> bool:
        return max(self._worth.values(), default=0) < worth

    def to_imitate(self) -> str | None:
        """What the writer needs to guess the author's own words, if that is worth trying."""
        is_like = any(exemplar.similarity >= LIKE for exemplar in self.placement.exemplars)
        is_worth_trying = (
            self.is_forced and self._may_imitate and (is_like or self._is_likely) and self._lacks(_SETTLED)
        )
        return self._brief.source(self._level) if is_worth_trying else None

    def to_describe(self) -> str | None:
        """What it needs to say in its own words what happens, if nothing better has been found."""
        is_wanted = self._may_describe and self._lacks(_DESCRIBED)
        return self._describing.source if is_wanted else None

    def consider_imitations(self, wordings: Sequence[Wording]) -> None:
        self._may_describe = self._is_likely
        brief, around = self._brief, self._brief.around
        heads = [
            *brief.offered,
            *self._values.local_names()[:40],
            *around.before,
            *around.after,
            around.header,
        ]
        heads += [value for _, exemplar in brief.ranked for value in exemplar.statement.values]
        names = [*syntax.IDENTIFIER.findall(" ".join(heads)), *brief.slot.method.owner.visible_fields]
        for wording in wordings:
            if statement := phrasing.decode_message(wording.text, self._level, names):
                self._consider(statement, math.exp(wording.log_probability))

    def consider_descriptions(self, wordings: Sequence[Wording]) -> None:
        ranked = self._describing.ranked(self._describing.decoded(wordings))
        best = max(ranked.values(), default=0)
        if best >= LEAST_MERIT / (1 if len(wordings) > 1 else 2):  # a lone one gains from no others
            for described, merit in ranked.items():
                statement = replace(described, level=self._level)
                self._worth[statement] = self._worth.get(statement, 0.0) + _DESCRIBED * merit / best

    def statements(self) -> Iterator[Statement]:
        """The best first, and last a plain one that only restates the code."""
        around, worth = self._brief.around, dict(self._worth)
        names = (value for value in self._brief.offered if value.isidentifier())
        names = (name for name in names if name not in self._truth.unfit)
        simple = [name for name in names if _SIMPLE_TYPE.fullmatch(self._values.type_of(name) or "")]
        restated = plain.telling_statement(around, self._plain_level, simple)
        if restated and vet(restated := self._with_exception(restated), self._values):
            worth[restated] = worth.get(restated, 0) + _RESTATED * self._usefulness(restated)
        yield from sorted(worth, key=lambda statement: -worth[statement])
        last_resorts = map(self._with_exception, plain.plain_statements(around, self._plain_level, simple))
        yield from (
            last for last in dict.fromkeys(last_resorts) if last not in worth and vet(last, self._values)
        )

    def precedents(self, statement: Statement) -> tuple[Site, ...]:
        """The project's own statements that share most of their words with this one."""
        said = set(words(statement.template))
        return tuple(
            found.site
            for _, found in self._brief.ranked[:SHOWN_EXEMPLARS]
            if 2 * len(said & set(words(found.statement.template))) > len(said)
        )

    def _consider(self, candidate: Statement, chance: float) -> None:
        given = self._with_exception(replace(candidate, level=self._level))
        mended = repairs.with_values_at_hand(given, self._values, self._brief.offered)
        for form in repairs.shorter_forms(mended, self._values.allows):
            left = chance if form == given else chance * repairs.MENDED
            if form != mended or not self._may_stay_whole(form, left):
                form = repairs.tidied(form)
                if not self._reads_well(form, chance):
                    continue
                left *= self._usefulness(form)
            if vet(form, self._values) and not self._truth.objection(form):
                self._worth[form] = self._worth.get(form, 0.0) + left
                return

    def _may_stay_whole(self, statement: Statement, chance: float) -> bool:
        """Nobody asked for a statement in default mode, so there it must read well however likely it is."""
        needed = _WORTH_KEEPING_WHOLE if self._is_telling(statement) else _WORTH_BELIEVING
        return self.is_forced and chance >= needed

    def _reads_well(self, statement: Statement, chance: float) -> bool:
        elsewhere = _WORTH_SAYING if self.is_forced else _WORTH_SAYING_UNASKED
        needed = _WORTH_SAYING_IN_A_CATCH if self._brief.around.kind == "catch" else elsewhere
        if chance < needed or not self._is_telling(statement) or repairs.is_garbled(statement):
            return False
        # An author who saw no need for a log here would not have written what similar code says.
        is_repeated = any(call.statement.texts == statement.texts for _, _, call in self.placement.logs)
        return self.is_forced or (
            not is_repeated and grounding.is_about_this_place(statement, self._brief.around)
        )

    def _is_telling(self, statement: Statement) -> bool:
        """Whether it names something, and prints no machinery. `Error:` alone is only a project's habit."""
        named = grounding.unknown(repairs.words_after_tag(statement), frozenset())
        types = map(self._values.type_of, statement.values)
        return bool(named) and not any(map(is_machinery, types))

    def _usefulness(self, statement: Statement) -> float:
        is_about_something = any(value.partition(".")[0] != statement.throwable for value in statement.values)
        return 1.0 if is_about_something else 1 / _NAMES_A_VALUE

    def _with_exception(self, statement: Statement) -> Statement:
        return repairs.with_exception(statement, self.placement.slot)


def _written(
    drafts: Sequence[Draft], source_of: Callable[[Draft], str | None], model: Model, count: int
) -> Iterator[tuple[Draft, list[Wording]]]:
    if asked := {draft: source for draft in drafts if (source := source_of(draft))}:
        yield from zip(asked, model.writer.write([*asked.values()], count), strict=True)


def complete(drafts: Sequence[Draft], model: Model) -> None:
    for draft, wordings in _written(drafts, Draft.to_imitate, model, 1):
        draft.consider_imitations(wordings)
    # Default mode has few statements to word, so it can afford several wordings for each.
    for is_forced, count in ((True, 1), (False, BEAM)):
        alike = [draft for draft in drafts if draft.is_forced == is_forced]
        for draft, wordings in _written(alike, Draft.to_describe, model, count):
            draft.consider_descriptions(wordings)
