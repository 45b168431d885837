"""Which declaration a simple name means at some place, and whether it may be read there."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node

from lance_cli.java.declarations import TypeDeclaration, Variable


class Boundary(NamedTuple):
    """The start of a lambda, or of a member of `owner`."""

    node: Node
    owner: TypeDeclaration | None = None
    is_static: bool = False
    unassigned: int = 0  # `Facts.unassigned` just before it


@dataclass(slots=True, eq=False)
class Scope:
    """A linked list, innermost first, so that every place can keep its own at no cost."""

    entry: Variable | Boundary
    outer: Scope | None

    def declare(self, *entries: Variable | Boundary) -> Scope:
        scope = self
        for entry in entries:
            scope = Scope(entry, scope)
        return scope

    def variables_since(self, earlier: Scope) -> list[Variable]:
        found = []
        scope: Scope | None = self
        while scope and scope is not earlier:
            found += [scope.entry] if isinstance(scope.entry, Variable) else []
            scope = scope.outer
        return found

    def local_in_member(self, name: str) -> Variable | None:
        for entry in self:
            if isinstance(entry, Variable) and entry.name == name:
                return entry
            if isinstance(entry, Boundary) and entry.owner:
                break
        return None

    def __iter__(self) -> Iterator[Variable | Boundary]:
        scope: Scope | None = self
        while scope:
            yield scope.entry
            scope = scope.outer


class Reach(NamedTuple):
    """A local, or the fields of a type, as seen from some place."""

    target: Variable | TypeDeclaration
    is_captured: bool  # from beyond a lambda or a class
    is_static: bool  # from beyond a static member or type
    member: Node | None = None  # for a type, its member that the place is in
    boundary: Boundary | None = None  # for a captured local, the first one after its declaration


def reaches(innermost: Scope, name: str) -> Iterator[Reach]:
    """What a name is looked up in, innermost first: the locals that have it, and the types."""
    is_captured = is_static = False
    owner = boundary = None
    scope: Scope | None = innermost
    while scope:
        entry, scope = scope.entry, scope.outer
        if isinstance(entry, Variable):
            if entry.name == name:
                yield Reach(entry, is_captured, is_static, None, boundary)
            continue
        is_captured, is_static, boundary = True, is_static or entry.is_static, entry
        if entry.owner:
            owner = entry.owner
            yield Reach(owner, True, is_static, entry.node)
            is_static = is_static or owner.is_static
    while owner and (owner := owner.outer):
        yield Reach(owner, True, is_static)
        is_static = is_static or owner.is_static
