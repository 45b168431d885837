"""What a proposer is asked, and what it answers. Nothing that it answers is trusted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from lance_cli.java.outline import Method
from lance_cli.java.slots import Slot
from lance_cli.propose.exemplars import Site
from lance_cli.propose.placing import Placement
from lance_cli.statement import Statement

Progress = Callable[[str, int, int], None]  # a stage's name, how much of it is done, and of how much
IsOpen = Callable[[Slot], bool]


@dataclass(frozen=True, slots=True)
class Request:
    method: Method
    always: bool = False
    here: int | None = None  # the line that the statement must stand just before

    @property
    def is_forced(self) -> bool:
        return bool(self.always or self.here)


@dataclass(frozen=True, slots=True)
class Candidate:
    placement: Placement
    statement: Statement
    follows: tuple[Site, ...] = ()
    is_rewritten: bool = False


@dataclass(frozen=True, slots=True)
class Proposal:
    """Stands for one statement at most: the first candidate that passes the gate."""

    request: Request
    candidates: tuple[Candidate, ...]  # never empty


class Proposer(Protocol):
    def propose(self, requests: Sequence[Request], is_open: IsOpen, report: Progress) -> list[Proposal]: ...
