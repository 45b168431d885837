"""Follows statements: which can be reached (JLS 14.22), and what holds between them.

Code that compiles has no unreachable statement, so only the ends of blocks need a proof of reachability.
"""

from typing import NamedTuple

from tree_sitter import Node

from lance_cli.java import constants, nullness, syntax
from lance_cli.java.declarations import TypeDeclaration, Variable
from lance_cli.java.expression_flow import LEAVES, Branch, ExpressionFlow
from lance_cli.java.facts import Facts, Point, join
from lance_cli.java.scope import Boundary, Scope
from lance_cli.java.syntax import child, field_text, parts, text, unwrap


class Jump(NamedTuple):
    kind: str
    label: str
    facts: Facts


class StatementFlow(ExpressionFlow):
    """`points` maps each block's node id to one entry per gap, log calls counted as statements."""

    def __init__(self, root: Node, owner: TypeDeclaration) -> None:
        super().__init__(root, owner)
        self.points: dict[int, list[Point | None]] = {}
        self._jumps: list[Jump] = []

    def _body(self, node: Node, scope: Scope, facts: Facts) -> Facts | None:
        listed = syntax.statements(node) if node.type in syntax.BLOCKS else [node]
        return self._sequence(node, listed, scope, facts)[1]

    def _sequence(
        self, container: Node, listed: list[Node], scope: Scope, start: Facts
    ) -> tuple[Scope, Facts | None]:
        points: list[Point | None] = []
        self.points[container.id] = points
        facts: Facts | None = start
        for node in listed:
            facts = facts or Facts(-1)  # only in code that does not compile
            if not facts.is_reachable:
                facts = facts._replace(is_reachable=True)
            points.append(Point(scope, facts))
            if node.type == "explicit_constructor_invocation":
                points[:] = [None] * len(points)
            scope, facts = self._statement(node, scope, facts)
        points.append(Point(scope, facts) if facts and facts.is_reachable else None)
        return scope, facts

    def _statement(
        self, node: Node, scope: Scope, facts: Facts, labels: tuple[str, ...] = ()
    ) -> tuple[Scope, Facts | None]:
        kind = node.type
        if kind == "expression_statement":
            if (inner := parts(node)[0]).type == "switch_expression":
                return scope, self._switch(inner, scope, facts, is_statement=True)
            return scope, self._evaluate(inner, scope, facts)
        if kind == "local_variable_declaration":
            return self._locals(node, "local", scope, facts)
        if kind == "if_statement":
            return self._if(node, scope, facts)
        if kind in ("return_statement", "throw_statement", "yield_statement"):
            facts = self._evaluate(node, scope, facts)
            if kind == "yield_statement":
                self._jumps.append(Jump(kind, "", facts))
            return scope, None
        if kind in ("break_statement", "continue_statement"):
            self._jumps.append(Jump(kind, text(syntax.part_of_type(node, "identifier")), facts))
            return scope, None
        if kind in syntax.LOOPS:
            return self._loop(node, scope, facts, labels)
        if kind in syntax.TRIES:
            return scope, self._try(node, scope, facts)
        if kind == "switch_expression":
            return scope, self._switch(node, scope, facts, is_statement=True)
        if kind == "block":
            return scope, self._body(node, scope, facts)
        if kind == "synchronized_statement":
            facts = self._dereference(parts(node)[0], self._evaluate(parts(node)[0], scope, facts))
            return scope, self._body(child(node, "body"), scope, facts)
        if kind == "labeled_statement":
            label, mark = text(parts(node)[0]), len(self._jumps)
            inner_scope, after = self._statement(node.children[-1], scope, facts, (*labels, label))
            breaks = self._take(mark, "break_statement", label)
            return scope if breaks else inner_scope, join(after, *breaks)
        if kind == "explicit_constructor_invocation":
            facts = self._evaluate(node, scope.declare(Boundary(node, None, True, facts.unassigned)), facts)
            if field_text(node, "constructor") == "this":
                for field in self.owner.fields.values():
                    facts = self._assigned(field, facts)
        elif kind in syntax.TYPE_DECLARATIONS:
            self._class(child(node, "body"), scope, facts, self.owner)
        elif kind == "assert_statement":
            self._evaluate(node, scope, facts)  # it may be switched off, so it proves nothing
            facts = self._despite(node, facts)
        return scope, facts

    def _take(self, mark: int, kind: str, *labels: str) -> list[Facts]:
        """Removes and returns the matching jumps made since `mark`."""
        since = self._jumps[mark:]
        self._jumps[mark:] = [jump for jump in since if jump.kind != kind or jump.label not in labels]
        return [jump.facts for jump in since if jump.kind == kind and jump.label in labels]

    def _locals(self, node: Node, kind: str, scope: Scope, facts: Facts) -> Point:
        for variable in self._declared(node, kind):
            scope, facts = self._declare(scope, facts, [variable])
            if variable.initial is None:
                facts = self._blank(variable.name, facts)
            elif variable.initial.type in LEAVES:
                facts = self._store(variable.name, variable.initial, facts)
            else:
                facts = self._evaluate(variable.initial, scope, self._blank(variable.name, facts))
                facts = self._store(variable.name, variable.initial, self._assigned(variable.name, facts))
        return Point(scope, facts)

    def _enter(self, body: Node, scope: Scope, branch: Branch) -> Facts | None:
        return self._body(body, *self._declare(scope, branch.facts, branch.bindings))

    def _if(self, node: Node, scope: Scope, facts: Facts) -> tuple[Scope, Facts | None]:
        ends: list[Facts | None] = []
        first: tuple[Branch, Branch] | None = None
        inner_scope = scope
        while True:
            true, false = self._condition(child(node, "condition"), inner_scope, facts)
            first = first or (true, false)
            ends.append(self._enter(child(node, "consequence"), inner_scope, true))
            inner_scope, facts = self._declare(inner_scope, false.facts, false.bindings)
            otherwise = node.child_by_field_name("alternative")
            if otherwise is None or otherwise.type != "if_statement":
                break
            # An `else if` is a place too: it may be a guard that holds nothing but a log call.
            self.points[otherwise.id] = [Point(inner_scope, facts), Point(inner_scope, facts)]
            node = otherwise
        ends.append(self._body(otherwise, inner_scope, facts) if otherwise else facts)
        then, rest = ends[0], join(*ends[1:])
        if then is None and rest and rest.is_reachable:
            scope = scope.declare(*first[1].bindings)
        elif rest is None and then and then.is_reachable:
            scope = scope.declare(*first[0].bindings)
        return scope, join(then, rest)

    def _loop(
        self, node: Node, scope: Scope, facts: Facts, labels: tuple[str, ...]
    ) -> tuple[Scope, Facts | None]:
        inner, body, mark = scope, child(node, "body"), len(self._jumps)
        condition = node.child_by_field_name("condition")
        done: Branch | None
        if node.type == "enhanced_for_statement":
            source = child(node, "value")
            facts = self._despite(body, self._dereference(source, self._evaluate(source, scope, facts)))
            self._body(body, *self._declare(scope, facts, self._declared(node, "element")))
            done = Branch(facts)
        elif node.type == "do_statement":
            end = self._body(body, scope, self._despite(node, facts))
            end = join(end, *self._take(mark, "continue_statement", "", *labels))
            done = self._condition(child(node, "condition"), scope, end or facts)[1]
            done = done if end else None
        else:
            for start in node.children_by_field_name("init"):
                if start.type == "local_variable_declaration":
                    inner, facts = self._locals(start, "local", inner, facts)
                else:
                    facts = self._evaluate(start, inner, facts)
            facts = self._despite(node, facts)
            again, done = self._condition(condition, inner, facts) if condition else (Branch(facts), None)
            self._enter(body, inner, again)
        self._take(mark, "continue_statement", "", *labels)
        leaves = any(jump.kind == "break_statement" for jump in self._jumps[mark:])
        breaks = self._take(mark, "break_statement", "")
        if done is None or (condition and unwrap(condition).type == "true"):
            return scope, join(*breaks)
        after = done.facts
        if condition and constants.may_be_true_constant(condition, inner):
            after = after._replace(is_reachable=False)
        if done.bindings and not leaves and b"break" not in (body.text or b""):
            scope, after = self._declare(scope, after, done.bindings)
        return scope, join(after, *breaks)

    def _try(self, node: Node, scope: Scope, facts: Facts) -> Facts | None:
        inner, entered, mark = scope, facts, len(self._jumps)
        resources = node.child_by_field_name("resources")
        for resource in parts(resources) if resources else ():
            inner, entered = self._locals(resource, "resource", inner, entered)
        body = child(node, "body")
        ends = [self._body(body, inner, entered)]
        failed = self._despite(node, facts, body.end_byte)
        for clause in node.named_children:
            if clause.type == "catch_clause":
                caught = self._declared(parts(clause)[0], "catch")
                entered = failed if resources else self._catching(caught, body, failed)
                ends.append(self._body(child(clause, "body"), *self._declare(scope, entered, caught)))
        after = join(*ends)
        last = syntax.part_of_type(node, "finally_clause")
        if last is None:
            return after
        passing = self._jumps[mark:]
        del self._jumps[mark:]
        cleaned = self._body(parts(last)[0], scope, self._despite(node, facts))
        if cleaned is None:
            return None

        def through(before: Facts) -> Facts:
            non_null = self._despite(last, before).non_null
            return Facts(
                before.unassigned & cleaned.unassigned, non_null, before.is_reachable and cleaned.is_reachable
            )

        self._jumps += [Jump(jump.kind, jump.label, through(jump.facts)) for jump in passing]
        return through(after) if after else None

    def _catching(self, caught: tuple[Variable, ...], tried: Node, facts: Facts) -> Facts:
        for used in nullness.dereferenced_before(caught, tried):
            if not used.endswith(")") and not self.writes.between(used, *tried.byte_range):
                facts = facts.knowing(used)
        return facts

    def _switch(self, node: Node, scope: Scope, facts: Facts, is_statement: bool) -> Facts | None:
        facts = self._evaluate(child(node, "condition"), scope, facts)
        mark, ends = len(self._jumps), []
        falling: Facts | None = None
        is_exhaustive, may_be_exhaustive = not is_statement, False
        cases = parts(child(node, "body"))
        labels = (label for case in cases for label in case.named_children if label.type == "switch_label")
        if not any("null" in text(label) for label in labels):
            facts = self._dereference(child(node, "condition"), facts)
        for case in cases:
            inner, entered = scope, join(facts, falling) or facts
            for label in case.named_children:
                if label.type == "switch_label":
                    inner, entered = self._label(label, inner, entered)
                    kinds = {"default" if text(part) == "default" else part.type for part in label.children}
                    is_exhaustive = is_exhaustive or bool(kinds & {"default", "null_literal", "pattern"})
                    # Qualified enum constants can cover a sealed interface.
                    may_be_exhaustive = may_be_exhaustive or "field_access" in kinds
            if case.type == "switch_rule":
                body = parts(case)[-1]
                is_value = not is_statement and body.type == "expression_statement"
                ends.append(
                    self._evaluate(body, inner, entered) if is_value else self._body(body, inner, entered)
                )
                continue
            listed = syntax.statements(case)
            last, falling = self._sequence(case, listed, inner, entered)
            if not listed and case != cases[-1]:
                del self.points[case.id]  # a statement between two labels would make a fall-through
            # Locals of one group are in scope, and unassigned, in the later ones.
            for variable in reversed(last.variables_since(inner)):
                if variable.kind == "local":
                    scope, facts = scope.declare(variable), self._blank(variable.name, facts)
        exits = self._take(mark, "break_statement" if is_statement else "yield_statement", "")
        unmatched = facts._replace(is_reachable=False) if may_be_exhaustive else facts
        return join(falling, *ends, *exits, None if is_exhaustive else unmatched)

    def _label(self, label: Node, scope: Scope, facts: Facts) -> Point:
        for part in label.named_children:
            if part.type == "pattern":
                scope, facts = self._declare(scope, facts, self._register(self._bindings(part)))
            elif part.type == "guard":
                scope, facts = self._declare(scope, *self._condition(parts(part)[0], scope, facts)[0])
        return Point(scope, facts)
