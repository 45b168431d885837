"""How well a slot can be put into words. Where lance has little to say, it needs more reason to speak."""

from collections.abc import Mapping

from lance_cli.java.slots import Slot
from lance_cli.propose import plain
from lance_cli.propose.describing import BEAM, LEAST_MERIT, Describing
from lance_cli.propose.model import Model
from lance_cli.propose.situation import situation
from lance_cli.quiet import Fluency

_SURE = 0.12


def _fluency(slot: Slot, merit: float) -> Fluency:
    around = situation(slot.block, slot.gap)
    if merit >= _SURE or plain.idiom(around, "warn"):
        return Fluency.SURE
    if merit >= LEAST_MERIT or plain.own_explanation(around, "warn"):
        return Fluency.FAIR
    return Fluency.PLAIN if plain.telling_statement(around, "warn", ()) else Fluency.NONE


def fluencies(levels: Mapping[Slot, str], model: Model) -> dict[Slot, Fluency]:
    """From the code alone, so that no added log can change them."""
    model.start_loading_writer()
    asked = [Describing(slot, level) for slot, level in levels.items()]
    written = model.writer.write([describing.source for describing in asked], BEAM)
    merits = (
        one.ranked(one.decoded(wordings)).values() for one, wordings in zip(asked, written, strict=True)
    )
    return {slot: _fluency(slot, max(found, default=0)) for slot, found in zip(levels, merits, strict=True)}
