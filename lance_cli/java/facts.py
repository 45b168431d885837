"""What is known at one place in a member."""

from collections.abc import Iterable
from typing import NamedTuple

from lance_cli.java.scope import Scope

_MAX_NON_NULL = 64  # keeps a huge method's cost linear


class Facts(NamedTuple):
    """What holds whenever control gets to some place. None stands for a place it never gets to."""

    unassigned: int = 0  # a bit for each variable that is not definitely assigned; see `Flow.is_unassigned`
    non_null: frozenset[str] = frozenset()
    is_reachable: bool = True  # False where that hangs on something unknown, such as another file's constant

    def knowing(self, name: str) -> Facts:
        if name in self.non_null:
            return self
        kept = self.non_null if len(self.non_null) < _MAX_NON_NULL else frozenset()
        return Facts(self.unassigned, kept | {name}, self.is_reachable)

    def forgetting(self, names: Iterable[str]) -> Facts:
        return Facts(self.unassigned, self.non_null.difference(names), self.is_reachable)


class Point(NamedTuple):
    scope: Scope
    facts: Facts


def join(*incoming: Facts | None) -> Facts | None:
    """What holds where several paths meet."""
    met = None
    for facts in incoming:
        if met and facts and facts is not met:
            is_reachable = met.is_reachable or facts.is_reachable
            met = Facts(met.unassigned | facts.unassigned, met.non_null & facts.non_null, is_reachable)
        else:
            met = met or facts
    return met
