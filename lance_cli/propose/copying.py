"""What tells whether an exemplar's message is, word for word, the one that belongs in a slot."""

import math
from collections.abc import Sequence

import numpy as np

from lance_cli.java.slots import Slot
from lance_cli.propose import grounding
from lance_cli.propose.digest import Counts
from lance_cli.propose.exemplars import Exemplar, Site, terms_of
from lance_cli.propose.features import Log
from lance_cli.propose.situation import Situation, polarity
from lance_cli.words import words

_ROLES = "KHMCBALbahlm"
SIGNS = 17 + len(_ROLES)


def stems_of(site: Site) -> set[str]:
    """The words of the code around an existing statement."""
    return {grounding.stem(term[1:]) for term in site.terms if term[0].islower()}


def signs_of(
    exemplars: Sequence[Exemplar],
    slot: Slot,
    around: Situation,
    evidence: frozenset[str],
    logs: Sequence[Log],
) -> Counts:
    """One row for each exemplar. `logs` are the method's other logs."""
    values = slot.values()
    terms = set(terms_of(around))
    by_role = [{term for term in terms if term[0] == role} for role in _ROLES]
    close = " ".join([around.header, *around.lead_in, *around.before, *around.after])
    close_stems = {grounding.stem(word) for word in words(f"{close} {around.method_name}")}
    said_already = {call.statement.texts for _, _, call in logs}
    rows = []
    for rank, exemplar in enumerate(exemplars):
        site, statement = exemplar.site, exemplar.statement
        theirs, their_stems = set(site.terms), stems_of(site)
        unfounded = [grounding.stem(word) for word in grounding.ungrounded(statement, evidence)]
        claims = {grounding.stem(word) for word in grounding.ungrounded(statement, frozenset())}
        roots = [value.partition(".")[0] for value in statement.values]
        rows.append(
            [
                2 * exemplar.similarity,
                4 * (exemplars[0].similarity - exemplar.similarity),
                rank == 0,
                math.log(exemplar.repeats),
                site.path == slot.method.unit.path,
                site.polarity == polarity(around.kind, around.header),
                statement.texts in said_already,
                statement.texts != site.statement.texts,
                math.log1p(len(unfounded)),
                min(2, sum(root in their_stems for root in unfounded)),
                math.log1p(len(claims & close_stems)),
                min(2, len((claims & their_stems) - close_stems)),
                not claims,
                math.log1p(len(roots)),
                min(2, sum(values.lookup(root) is None for root in roots)),
                min(2, sum(root not in close for root in roots)),
                math.log1p(len(statement.template)) / 2,
                *(len(own & theirs) / len(own) if own else 0.5 for own in by_role),
            ]
        )
    return np.array(rows, np.float32).reshape(len(rows), SIGNS)
