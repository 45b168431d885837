"""Follows control flow through a member, and the lambdas and classes in it. It errs on the safe side."""

from collections.abc import Iterable

from tree_sitter import Node

from lance_cli.java import syntax
from lance_cli.java.declarations import TypeDeclaration, Variable, declared_variables
from lance_cli.java.expression_flow import Branch
from lance_cli.java.facts import Facts, Point
from lance_cli.java.memo import per_unit
from lance_cli.java.scope import Boundary, Scope
from lance_cli.java.statement_flow import StatementFlow
from lance_cli.java.syntax import child, parts, text


@per_unit
def flow_of(owner: TypeDeclaration, root: Node) -> Flow:
    return Flow(root, owner)


@per_unit
def open_gaps(owner: TypeDeclaration, root: Node) -> dict[int, list[bool]]:
    """Where the member's flow has a point. Most methods are asked no more, and this costs a third."""
    return {
        block: [point is not None for point in points]
        for block, points in _Sketch(root, owner).points.items()
    }


class Flow(StatementFlow):
    def __init__(self, root: Node, owner: TypeDeclaration) -> None:
        super().__init__(root, owner)
        self._member(root, owner, None, Facts())

    def _member(self, member: Node, owner: TypeDeclaration, outer: Scope | None, facts: Facts) -> None:
        kind = member.type
        if kind in syntax.TYPE_DECLARATIONS:
            here = Scope(Boundary(member, owner, False, facts.unassigned), outer)
            self._class(child(member, "body"), here, facts, owner)
            return
        scope = Scope(Boundary(member, owner, syntax.is_static(member), facts.unassigned), outer)
        saved = self.owner, self._jumps
        self.owner, self._jumps = owner, []
        if kind in syntax.CONSTRUCTORS:
            for field in owner.fields.values():
                if field.is_blank_final and not field.is_static:
                    facts = self._blank(field, facts)
        if kind in syntax.METHODS:
            listed = member.child_by_field_name("parameters")
            parameters = self._parameters(listed) if listed else self._register(owner.components)
            if body := member.child_by_field_name("body"):
                self._body(body, *self._declare(scope, facts, parameters))
        elif kind in ("block", "static_initializer"):
            self._body(member if kind == "block" else parts(member)[0], scope, facts)
        else:
            self._evaluate(member, scope, facts)
        self.owner, self._jumps = saved

    def _parameters(self, listed: Node) -> tuple[Variable, ...]:
        found: list[Variable] = []
        for node in [listed] if listed.type == "identifier" else parts(listed):
            if node.type != "identifier":
                found += declared_variables(node, "parameter", self.owner)
            elif text(node) != "_":
                found.append(Variable(text(node), "", "parameter", node, self.owner))
        return self._register(found)

    def _class(self, body: Node, scope: Scope, facts: Facts, around: TypeDeclaration) -> None:
        declared = around.unit.type_with_body(body, around)
        for member in declared.members:
            self._member(member, declared, scope, Facts(facts.unassigned))

    def _lambda(self, node: Node, scope: Scope, facts: Facts) -> None:
        parameters = self._parameters(child(node, "parameters"))
        scope, facts = self._declare(
            scope.declare(Boundary(node, None, False, facts.unassigned)), facts, parameters
        )
        body = child(node, "body")
        saved, self._jumps = self._jumps, []
        if body.type == "block":
            self._body(body, scope, facts)
        else:
            self._evaluate(body, scope, facts)
        self._jumps = saved


class _Sketch(Flow):
    """Skips all that has no bearing on reachability: that takes statements, and the scopes of constants."""

    def _holds(self, node: Node, token: bytes) -> bool:
        return self.unit.code.find(token, node.start_byte, node.end_byte) >= 0

    def _evaluate(self, expression: Node, scope: Scope, facts: Facts) -> Facts:
        return super()._evaluate(expression, scope, facts) if self._holds(expression, b"{") else facts

    def _condition(self, node: Node, scope: Scope, facts: Facts) -> tuple[Branch, Branch]:
        if self._holds(node, b"{") or self._holds(node, b"instanceof"):
            return super()._condition(node, scope, facts)
        return Branch(facts), Branch(facts)

    def _declare(self, scope: Scope, facts: Facts, variables: Iterable[Variable]) -> Point:
        return Point(scope.declare(*variables), facts)

    def _blank(self, key: str | Variable, facts: Facts) -> Facts:
        return facts

    def _store(self, name: str, value: Node, facts: Facts) -> Facts:
        return facts

    def _catching(self, caught: tuple[Variable, ...], tried: Node, facts: Facts) -> Facts:
        return facts

    def _despite(self, node: Node, facts: Facts, end: int | None = None) -> Facts:
        return facts
