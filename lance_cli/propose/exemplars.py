"""Finds the project's own log statements that stand in the most similar code."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from lance_cli.propose.analogy import carried_over
from lance_cli.propose.postings import Postings
from lance_cli.propose.situation import Situation, calls_in, content_words, polarity
from lance_cli.statement import Statement
from lance_cli.words import words

_WEIGHTS = {"k": 2.5, "K": 1.5, "h": 1.0, "H": 1.5, "m": 1.0, "M": 1.5, "c": 0.5, "C": 1.0, "o": 0.4}
_WEIGHTS |= {"b": 0.8, "B": 1.5, "a": 0.8, "A": 1.5, "l": 0.6, "L": 1.2, "f": 0.3}
_MOST_SPELLED = 60  # of a file's statements, which show how it spells a name


@dataclass(frozen=True, slots=True)
class Site:
    """An existing log statement."""

    path: str
    line: int
    statement: Statement
    class_name: str
    method_name: str
    polarity: str
    terms: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Exemplar:
    site: Site
    similarity: float  # 0 to 1
    statement: Statement  # with the site's class and method names replaced by those at hand
    repeats: int = 1  # among the closest sites


def terms_of(around: Situation) -> tuple[str, ...]:
    """Words and calls, each marked by a letter for its role; capitals mark whole names."""
    branch = polarity(around.kind, around.header)
    edge = f"{around.is_at_start:d}{around.is_at_end:d}"
    terms = [
        f"k{branch}",
        f"K{branch}{edge}",
        f"H{around.kind}{around.header}",
        f"M{around.method_name}",
        f"C{around.class_name}",
    ]
    roles = (
        ("h", (around.header,)),
        ("l", around.lead_in),
        ("b", around.before[-1:]),
        ("a", around.after[:1]),
    )
    for role, heads in roles:
        for head in heads:
            terms += [role + word for word in content_words(head)[:10]]
            terms += [role.upper() + call for call in calls_in(head)[:3]]
    for role, code in (("m", around.method_name), ("c", around.class_name), ("o", around.outer)):
        terms += [role + word for word in content_words(code)[:6]]
    terms += ["f" + call for head in (*around.before[:-1], *around.after[1:]) for call in calls_in(head)[:2]]
    return tuple(dict.fromkeys(terms))


class SiteIndex:
    """An inverted index of sites. Those of one file must be next to each other."""

    def __init__(self, sites: Sequence[Site], postings: Postings | None = None) -> None:
        self.sites = sites
        self._postings = postings or Postings.of(
            {path: [site.terms for site in own] for path, own in groupby(sites, lambda site: site.path)}
        )

    def nearest(self, around: Situation, path: str, own_sites: Sequence[Site], count: int) -> list[Exemplar]:
        """The best distinct statements, with `own_sites` in place of the indexed ones of `path`."""
        terms = terms_of(around)
        scores = self._similarities(terms, path, own_sites)
        found: dict[object, Exemplar] = {}
        still_here = {word for term in terms if term[0] in "MCABL" for word in words(term[1:])}
        own_texts = [site.statement.template for site in own_sites[:_MOST_SPELLED]]
        for number in _best(scores, 4 * count):
            site = self.sites[number] if number < len(self.sites) else own_sites[number - len(self.sites)]
            renamed = [(site.method_name, around.method_name), (site.class_name, around.class_name)]
            adapted = carried_over(site.statement, renamed, still_here, own_texts)
            if twin := found.get(key := adapted.message):
                found[key] = replace(twin, repeats=twin.repeats + 1)
            elif len(found) < count:
                found[key] = Exemplar(site, round(float(scores[number]), 4), adapted)
        return list(found.values())

    def _similarities(
        self, terms: Sequence[str], path: str, own_sites: Sequence[Site]
    ) -> NDArray[np.float32]:
        indexed = len(self.sites)
        start, end = self._postings.spans.get(path, (0, 0))
        by_term = self._postings.holders_of(terms)
        holders = np.concatenate(by_term)
        held = np.arange(len(terms)).repeat([len(numbers) for numbers in by_term])
        is_elsewhere = (holders < start) | (holders >= end)
        holders, held = holders[is_elsewhere], held[is_elsewhere]
        rarities = np.log((indexed - (end - start) + 20) / (np.bincount(held, minlength=len(terms)) + 2))
        weights = {
            term: _WEIGHTS[term[0]] * (2.0 if term[0] in "kK" else rarity)
            for term, rarity in zip(terms, rarities.tolist(), strict=True)
        }
        shared = np.bincount(holders, np.array([*weights.values()])[held], indexed)
        own = [sum([weights.get(term, 0) for term in site.terms]) for site in own_sites]
        sizes = np.concatenate([self._postings.sizes, [len(site.terms) for site in own_sites]])
        scores = np.concatenate([shared, own]) * np.minimum(1, len(terms) / sizes) ** 0.4
        return np.asarray(scores / sum(weights.values()), np.float32)


def _best(scores: NDArray[np.float32], count: int) -> list[int]:
    floor = np.partition(scores, -count)[-count] if len(scores) > count else 0
    leading = np.flatnonzero((scores >= floor) & (scores > 0))
    return [int(number) for number in leading[np.argsort(-scores[leading], kind="stable")][:count]]
