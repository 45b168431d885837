"""The writer's examples: for existing log statements, what it would have been shown and should have said."""

import random
from collections.abc import Iterator

from lance_cli.java.outline import Method
from lance_cli.java.slots import slot_before
from lance_cli.propose import grounding, phrasing
from lance_cli.propose.digest import sites_of
from lance_cli.propose.exemplars import Site
from lance_cli.propose.habits import Habits
from lance_cli.propose.situation import situation
from lance_cli.vet import vet

_WITHOUT_EXEMPLARS = 0.12  # a young project has none
_CLOSE = 0.6
# By the number of words that the code does not bear out. Such words cannot be learned, only made up.
_CHANCE_TO_KEEP = (1.0, 0.3)


def message_examples(
    method: Method, file_sites: list[Site], habits: Habits, chance: random.Random
) -> Iterator[dict[str, str]]:
    for (block, gap, call), site in zip(method.logs, sites_of([method]), strict=True):
        slot = slot_before(call.node, block)
        if slot is None or not vet(call.statement, values := slot.values()):
            continue
        around = situation(block, gap)
        others = [other for other in file_sites if other.line != site.line]
        exemplars = habits.index.nearest(around, site.path, others, phrasing.SHOWN_EXEMPLARS)
        exemplars = [] if chance.random() < _WITHOUT_EXEMPLARS else exemplars
        stems = grounding.evidence(block, gap)
        unfounded = set(grounding.ungrounded(call.statement, stems))
        for exemplar in exemplars:
            if exemplar.similarity >= _CLOSE and exemplar.site.polarity == site.polarity:
                unfounded -= set(grounding.ungrounded(exemplar.statement, stems))
        if len(unfounded) < len(_CHANCE_TO_KEEP) and chance.random() < _CHANCE_TO_KEEP[len(unfounded)]:
            offered = phrasing.nearby_values(slot, values, around)
            source = phrasing.writer_input(around, call.statement.level, offered, exemplars)
            yield {"source": source, "target": phrasing.encode_message(call.statement)}
