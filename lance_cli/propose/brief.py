"""What the writer is shown for one slot: the code as words, the values on offer, and exemplars."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from lance_cli.java.slots import Slot
from lance_cli.propose import copying, grounding
from lance_cli.propose.exemplars import Exemplar
from lance_cli.propose.features import Log
from lance_cli.propose.phrasing import code_words, encode_message, value_words
from lance_cli.propose.placer import Placer
from lance_cli.propose.shortlist import is_machinery, values_in
from lance_cli.propose.situation import lead_text, situation
from lance_cli.words import words

_SHOWN_VALUES = 6
SHOWN_EXEMPLARS = 2
LIKE = 0.4  # without an exemplar as similar as this, the writer seldom finds the author's words


class Brief:
    def __init__(
        self, slot: Slot, exemplars: Sequence[Exemplar], logs: Sequence[Log], placer: Placer
    ) -> None:
        """`logs` are the method's other logs."""
        self.slot = slot
        self.around, self.values = situation(slot.block, slot.gap), slot.values()
        self.evidence = grounding.evidence(slot.block, slot.gap)
        signs = copying.signs_of(exemplars, slot, self.around, self.evidence, logs)
        chances = (1 / (1 + np.exp(-placer.copy(signs).clip(-30, 30)))).tolist()
        # Each exemplar with its chance of being exactly the author's message, the likeliest first.
        self.ranked = sorted(zip(chances, exemplars, strict=True), key=lambda pair: -pair[0])

    @cached_property
    def offered(self) -> list[str]:
        """Values that may be logged, those that the closest code uses first."""
        around = self.around
        heads = [*around.after[:1], *around.before[::-1], around.header, *around.lead_in[::-1]]
        mentioned = values_in([*heads, *around.after[1:], around.outer])
        parameters = around.parameters
        candidates = dict.fromkeys([*mentioned, *parameters, *self.values.local_names()[:20]])
        candidates.pop("this", None)
        telling = (value for value in candidates if not is_machinery(self.values.type_of(value)))
        return list(islice(telling, _SHOWN_VALUES))

    def source(self, level: str) -> str:
        around = self.around
        before = [code_words(head, size) for head, size in zip(around.before[::-1], (14, 6), strict=False)]
        after = [code_words(head, size) for head, size in zip(around.after, (16, 6), strict=False)]
        sections = [
            f"{level} {' '.join(words(around.class_name)[-4:])}: {' '.join(words(around.method_name)[:8])}",
            code_words(around.outer, 7),
            "; ".join(code_words(head, 10 if around.kind == "catch" else 9) for head in around.lead_in),
            "in " + code_words(lead_text(around.kind, around.header), 15, keep_types=around.kind == "catch"),
            " ".join(filter(None, ["; ".join(before[::-1]), "@", "; ".join(after)])),
            "{ " + ", ".join(map(value_words, self.offered)),
        ]
        shown = (
            f" # {min(9, int(exemplar.similarity * 10))} {encode_message(exemplar.statement)[:130].strip()}"
            for _, exemplar in self.ranked[:SHOWN_EXEMPLARS]
        )
        return " | ".join(filter(None, sections)) + "".join(shown)
