"""Words the statement for each placement: the writer drafts, and the gate and the code decide."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from lance_cli import quiet
from lance_cli.java import syntax
from lance_cli.propose import phrasing
from lance_cli.propose.placing import Placement
from lance_cli.propose.plain import plain_statements
from lance_cli.propose.situation import situation
from lance_cli.propose.tokens import caught_name
from lance_cli.propose.truth import Truth
from lance_cli.propose.writer import Wording, Writer
from lance_cli.statement import Statement
from lance_cli.vet import vet

_SECOND_TRY_BEAM = 4
_WORTH_COPYING = 0.55


class Draft:
    """The wordings found so far for one placement, all vetted and true, the best first."""

    def __init__(self, placement: Placement, level: str) -> None:
        self.placement, self._level = placement, level
        slot = placement.slot
        self._around, self._values = situation(slot.block, slot.gap), slot.values()
        self._offered = phrasing.nearby_values(slot, self._values, self._around)
        self._truth = Truth(slot, placement.exemplars)
        self.source = phrasing.writer_input(self._around, level, self._offered, placement.exemplars)
        self.statements: list[Statement] = []

    def consider_written(self, wordings: Sequence[Wording]) -> None:
        heads = [
            *self._offered,
            *self._values.local_names()[:40],
            *self._around.before,
            *self._around.after,
            self._around.header,
        ]
        heads += [value for exemplar in self.placement.exemplars for value in exemplar.statement.values]
        names = [
            *syntax.IDENTIFIER.findall(" ".join(heads)),
            *self.placement.slot.method.owner.visible_fields,
        ]
        decoded = (phrasing.decode_message(wording.text, self._level, names) for wording in wordings)
        self._consider(statement for statement in decoded if statement)

    def consider_copies(self) -> None:
        close = (exemplar for exemplar in self.placement.exemplars if exemplar.similarity >= _WORTH_COPYING)
        self._consider(replace(exemplar.statement, level=self._level) for exemplar in close)

    def consider_plain(self) -> None:
        plain = map(self._with_exception, plain_statements(self._around, self._level, self._offered))
        self.statements += [statement for statement in plain if vet(statement, self._values)][:1]

    def _consider(self, candidates: Iterable[Statement]) -> None:
        for candidate in map(self._with_exception, candidates):
            fitting = next((form for form in self._shorter_forms(candidate) if vet(form, self._values)), None)
            if fitting and fitting not in self.statements and not self._truth.objection(fitting):
                self.statements.append(fitting)

    def _with_exception(self, statement: Statement) -> Statement:
        """The exception at hand, by its name here. One that the code drops is always passed on."""
        catch = next(
            (around for around in self.placement.slot.block.enclosing() if around.kind == "catch"), None
        )
        if catch is None:
            return statement
        name = caught_name(catch)
        is_wanted = (
            statement.throwable is not None or name in statement.values or quiet.swallows_exception(catch)
        )
        values = tuple(
            re.sub(r"^(?:e|ex|t|ioe|exception)(?=\.get\w*Message)", name, value) for value in statement.values
        )
        return replace(
            statement,
            values=values,
            throwable=name if is_wanted and self._values.allows_throwable(name) else None,
        )

    def _shorter_forms(self, statement: Statement) -> Iterator[Statement]:
        """The statement, then without its last value where the sentence stands without it."""
        yield statement
        if statement.values and not statement.texts[-1].strip(" .'\"])"):
            label = statement.texts[-2]
            cut = re.sub(
                r"(?:[,;]\s*[\w ]{1,24}[=:]|\s+(?:for|from|to|on|at|in|with|of|due to)(?: \w+)?:?|\s*[:-])\s*['\"\[(]?$",
                "",
                label,
            )
            if cut != label:
                yield from self._shorter_forms(
                    replace(statement, texts=(*statement.texts[:-2], cut), values=statement.values[:-1])
                )


def complete(drafts: Sequence[Draft], writer: Writer) -> None:
    for draft, wordings in zip(drafts, writer.write([draft.source for draft in drafts]), strict=True):
        draft.consider_written(wordings)
        draft.consider_copies()
    empty = [draft for draft in drafts if not draft.statements]
    for draft, wordings in zip(
        empty, writer.write([draft.source for draft in empty], _SECOND_TRY_BEAM), strict=True
    ):
        draft.consider_written(wordings)
    for draft in drafts:
        draft.consider_plain()
