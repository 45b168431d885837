"""Keeps account of a member's variables: which are declared, assigned (JLS 16) and not null."""

from collections.abc import Iterable

from tree_sitter import Node

from lance_cli.java import extents, nullness
from lance_cli.java.declarations import TypeDeclaration, Variable, declared_variables
from lance_cli.java.facts import Facts, Point
from lance_cli.java.scope import Scope
from lance_cli.java.syntax import child, unwrap, variable_name
from lance_cli.java.writes import Writes


class Ledger:
    def __init__(self, root: Node, owner: TypeDeclaration) -> None:
        self.root, self.owner, self.unit = root, owner, owner.unit
        self.variables: dict[str, list[Variable]] = {}  # locals and parameters, by name
        self.writes = Writes(root)
        # Only a class can shadow a local, and its boundary keeps the outer bits. So locals go by name.
        self._bits: dict[str | Variable, int] = {}

    def is_effectively_final(self, variable: Variable) -> bool:
        return extents.is_effectively_final(variable, self.writes)

    def is_unassigned(self, variable: Variable, unassigned: int) -> bool:
        position = self._bits.get(variable if variable.kind == "field" else variable.name)
        return position is not None and bool(unassigned >> position & 1)

    def _blank(self, key: str | Variable, facts: Facts) -> Facts:
        position = self._bits.setdefault(key, len(self._bits))
        return Facts(facts.unassigned | 1 << position, facts.non_null, facts.is_reachable)

    def _assigned(self, key: str | Variable, facts: Facts) -> Facts:
        if not facts.unassigned or key not in self._bits:
            return facts
        return Facts(facts.unassigned & ~(1 << self._bits[key]), facts.non_null, facts.is_reachable)

    def _despite(self, node: Node, facts: Facts, end: int | None = None) -> Facts:
        """The facts that hold wherever in `node` control has been."""
        if not facts.non_null:
            return facts
        start, end = node.start_byte, end or node.end_byte
        return facts.forgetting([name for name in facts.non_null if self.writes.between(name, start, end)])

    def _register(self, variables: list[Variable]) -> tuple[Variable, ...]:
        for variable in variables:
            self.variables.setdefault(variable.name, []).append(variable)
        return tuple(variables)

    def _declare(self, scope: Scope, facts: Facts, variables: Iterable[Variable]) -> Point:
        for variable in variables:
            scope, facts = Scope(variable, scope), self._assigned(variable.name, facts)
            if facts.non_null and (content := nullness.content_of(variable.name)) in facts.non_null:
                facts = facts.forgetting([content])
            if nullness.starts_non_null(variable) or nullness.is_annotated_non_null(variable):
                facts = facts.knowing(variable.name)
            elif variable.name in facts.non_null:
                facts = facts.forgetting([variable.name])
        return Point(scope, facts)

    def _declared(self, declaration: Node, kind: str) -> tuple[Variable, ...]:
        return self._register(list(declared_variables(declaration, kind, self.owner)))

    def _dereference(self, target: Node, facts: Facts) -> Facts:
        target = unwrap(target)
        name = variable_name(child(target, "left") if target.type == "assignment_expression" else target)
        return facts.knowing(name) if name and not name[0].isupper() else facts

    def _assign(self, name: str, value: Node, scope: Scope, facts: Facts) -> Facts:
        if not name:
            return facts
        field = self.owner.fields.get(name.removeprefix("this.")) if facts.unassigned else None
        if field and field in self._bits and (name != field.name or not scope.local_in_member(name)):
            facts = self._assigned(field, facts)
        return self._store(name, value, self._assigned(name, facts))

    def _store(self, name: str, value: Node, facts: Facts) -> Facts:
        if nullness.is_never_null(value):
            return facts.knowing(name)
        return facts.forgetting([name]) if name in facts.non_null else facts
