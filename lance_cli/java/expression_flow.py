"""Follows expressions: what they assign and dereference, and what conditions prove and bind (JLS 6.3)."""

from abc import ABC, abstractmethod
from typing import NamedTuple, cast

from tree_sitter import Node

from lance_cli.java import nullness, syntax
from lance_cli.java.declarations import TypeDeclaration, Variable
from lance_cli.java.facts import Facts, join
from lance_cli.java.ledger import Ledger
from lance_cli.java.scope import Scope
from lance_cli.java.syntax import child, field_text, parts, text, unwrap, variable_name

LEAVES = frozenset(
    {"identifier", "this", "string_literal", "decimal_integer_literal", "null_literal", "true", "false",
     "type_identifier", "generic_type"}
)  # fmt: skip
_CHANGE_FACTS = frozenset({"method_invocation", "field_access", "array_access", "assignment_expression"})
_BRANCH = frozenset(
    {"lambda_expression", "class_body", "switch_expression", "ternary_expression", "instanceof_expression"}
)


class Branch(NamedTuple):
    facts: Facts
    bindings: tuple[Variable, ...] = ()


class ExpressionFlow(Ledger, ABC):
    """Expressions can hold statements, which a subclass follows."""

    @abstractmethod
    def _lambda(self, node: Node, scope: Scope, facts: Facts) -> None: ...

    @abstractmethod
    def _class(self, body: Node, scope: Scope, facts: Facts, around: TypeDeclaration) -> None: ...

    @abstractmethod
    def _switch(self, node: Node, scope: Scope, facts: Facts, is_statement: bool) -> Facts | None: ...

    def _bindings(self, pattern: Node) -> list[Variable]:
        found = []
        for node in syntax.outermost(pattern, ("type_pattern", "record_pattern_component")):
            *declared, name = parts(node)
            if declared and name.type == "identifier" and text(name) != "_":
                type_name = text(declared[-1]).removeprefix("var")
                kind = "pattern" if node.type == "type_pattern" else "component"  # a component may be null
                found.append(Variable(text(name), type_name, kind, name, self.owner))
        return found

    def _condition(self, node: Node, scope: Scope, facts: Facts) -> tuple[Branch, Branch]:
        """What holds, and what is bound, when a condition is true and when it is false."""
        node = unwrap(node)
        operator = field_text(node, "operator")
        if node.type == "unary_expression" and operator == "!":
            return self._condition(child(node, "operand"), scope, facts)[::-1]
        if operator in ("&&", "||"):
            order = 1 if operator == "&&" else -1
            bindings: list[Variable] = []
            exits = []
            for operand in syntax.operands(node, operator):
                onward, out = self._condition(operand, scope, facts)[::order]
                scope, facts = self._declare(scope, onward.facts, onward.bindings)
                bindings += onward.bindings
                exits.append(out.facts)
            through, left = Branch(facts, tuple(bindings)), Branch(join(*exits) or facts)
            return (through, left) if operator == "&&" else (left, through)
        if node.type == "instanceof_expression":
            facts = self._evaluate(child(node, "left"), scope, facts)
            bound = self._bindings(node.child_by_field_name("pattern") or node.children[-1])
            if name := node.child_by_field_name("name"):
                bound = [Variable(text(name), field_text(node, "right"), "pattern", name, self.owner)]
            return Branch(self._dereference(child(node, "left"), facts), self._register(bound)), Branch(facts)
        facts = self._evaluate(node, scope, facts)
        if operator in ("==", "!="):
            sides = [child(node, "left"), child(node, "right")]
            tested = [side for side in sides if side.type != "null_literal"]
            if len(tested) == 1:
                present, absent = Branch(self._dereference(tested[0], facts)), Branch(facts)
                return (present, absent) if operator == "!=" else (absent, present)
        implied, when = nullness.implied_by(node)
        if implied:
            present, absent = Branch(facts.knowing(implied)), Branch(facts)
            return (present, absent) if when else (absent, present)
        return Branch(facts), Branch(facts)

    def _evaluate(self, expression: Node, scope: Scope, facts: Facts) -> Facts:
        """The facts after an expression. A stack, because chains of calls and of `+` run deep."""
        pending: list[Node | None] = [expression]  # None marks that the node below it has had its parts done
        while pending:
            node = pending.pop()
            if node is None:
                facts = self._complete(cast("Node", pending.pop()), scope, facts)
            elif (kind := node.type) in LEAVES:
                continue
            elif kind in _BRANCH or (
                kind == "binary_expression" and child(node, "operator").type in ("&&", "||")
            ):
                facts = self._branching(node, scope, facts)
            else:
                if kind in _CHANGE_FACTS:
                    pending += (node, None)
                pending += node.named_children[::-1]
        return facts

    def _branching(self, node: Node, scope: Scope, facts: Facts) -> Facts:
        if node.type == "lambda_expression":
            self._lambda(node, scope, facts)
        elif node.type == "class_body":
            self._class(node, scope, facts, self.owner)
        elif node.type == "switch_expression":
            after = self._switch(node, scope, facts, is_statement=False) or facts
            return after._replace(is_reachable=facts.is_reachable)
        elif node.type == "ternary_expression":
            return self._ternary(node, scope, facts)
        else:
            return join(*(branch.facts for branch in self._condition(node, scope, facts))) or facts
        return facts

    def _ternary(self, node: Node, scope: Scope, facts: Facts) -> Facts:
        ends = []
        while node.type == "ternary_expression":
            true, false = self._condition(child(node, "condition"), scope, facts)
            ends.append(self._evaluate(child(node, "consequence"), *self._declare(scope, *true)))
            scope, facts = self._declare(scope, *false)
            node = child(node, "alternative")
        return join(*ends, self._evaluate(node, scope, facts)) or facts

    def _complete(self, node: Node, scope: Scope, facts: Facts) -> Facts:
        if node.type == "assignment_expression":
            return self._assign(variable_name(child(node, "left")), child(node, "right"), scope, facts)
        target = nullness.checked_by(node) if node.type == "method_invocation" else None
        target = target or node.child_by_field_name("array" if node.type == "array_access" else "object")
        name = variable_name(target) if target and target.type in ("identifier", "field_access") else ""
        if not name or name in facts.non_null or name[0].isupper():
            return facts
        # An assignment among the arguments may have changed the variable since it was dereferenced.
        return facts if self.writes.between(name, node.start_byte, node.end_byte) else facts.knowing(name)
