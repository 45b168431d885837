"""Follows a member's control flow: reachability (JLS 14.22), definite assignment (16), pattern
scopes (6.3) and which variables cannot be null.

Each answer errs on the safe side. Code that compiles has no unreachable statement, so only the
ends of blocks need a proof of reachability.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from tree_sitter import Node

from lance_cli.java import constants, extents, nullness, syntax
from lance_cli.java.declarations import TypeDeclaration, Variable, declared_variables
from lance_cli.java.facts import Facts, Point, join
from lance_cli.java.memo import per_unit
from lance_cli.java.scope import Boundary, Scope
from lance_cli.java.syntax import child, field_text, parts, text, unwrap, variable_name
from lance_cli.java.writes import Writes

_LEAVES = frozenset(
    {"identifier", "string_literal", "type_identifier", "generic_type", "decimal_integer_literal"}
)


class _Branch(NamedTuple):
    facts: Facts
    bindings: tuple[Variable, ...] = ()


class _Jump(NamedTuple):
    kind: str
    label: str
    facts: Facts


@per_unit
def flow_of(owner: TypeDeclaration, root: Node) -> Flow:
    return Flow(root, owner)


class Flow:
    """`points` maps each block's node id to one entry per gap, log calls counted as statements."""

    def __init__(self, root: Node, owner: TypeDeclaration) -> None:
        self.root, self.owner, self.unit = root, owner, owner.unit
        self.points: dict[int, list[Point | None]] = {}
        self.variables: dict[str, list[Variable]] = {}  # locals and parameters, by name
        self.writes = Writes(root)
        self._jumps: list[_Jump] = []
        # Only a class can shadow a local, and its boundary keeps the outer bits. So locals go by name.
        self._bits: dict[str | Variable, int] = {}
        self._member(root, owner, None, Facts())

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

    # Members

    def _member(self, member: Node, owner: TypeDeclaration, outer: Scope | None, facts: Facts) -> None:
        kind = member.type
        if kind in syntax.TYPE_DECLARATIONS:
            here = Scope(Boundary(member, owner, False, facts.unassigned), outer)
            self._class(child(member, "body"), here, facts, owner)
            return
        is_static = kind in ("static_initializer", "enum_constant", "constant_declaration")
        is_static = is_static or "static" in syntax.modifiers(member)
        scope = Scope(Boundary(member, owner, is_static, facts.unassigned), outer)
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

    # Statements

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
                self._jumps.append(_Jump(kind, "", facts))
            return scope, None
        if kind in ("break_statement", "continue_statement"):
            self._jumps.append(_Jump(kind, text(syntax.part_of_type(node, "identifier")), facts))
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
            elif variable.initial.type in _LEAVES:
                facts = self._store(variable.name, variable.initial, facts)
            else:
                facts = self._evaluate(variable.initial, scope, self._blank(variable.name, facts))
                facts = self._store(variable.name, variable.initial, self._assigned(variable.name, facts))
        return Point(scope, facts)

    def _enter(self, body: Node, scope: Scope, branch: _Branch) -> Facts | None:
        return self._body(body, *self._declare(scope, branch.facts, branch.bindings))

    def _if(self, node: Node, scope: Scope, facts: Facts) -> tuple[Scope, Facts | None]:
        ends: list[Facts | None] = []
        first: tuple[_Branch, _Branch] | None = None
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
        done: _Branch | None
        if node.type == "enhanced_for_statement":
            source = child(node, "value")
            facts = self._despite(body, self._dereference(source, self._evaluate(source, scope, facts)))
            self._body(body, *self._declare(scope, facts, self._declared(node, "element")))
            done = _Branch(facts)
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
            again, done = self._condition(condition, inner, facts) if condition else (_Branch(facts), None)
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
                entered = failed
                for used in nullness.dereferenced_before(caught, body) if resources is None else ():
                    if not used.endswith(")") and not self.writes.between(used, *body.byte_range):
                        entered = entered.knowing(used)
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

        self._jumps += [_Jump(jump.kind, jump.label, through(jump.facts)) for jump in passing]
        return through(after) if after else None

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

    # Expressions

    def _bindings(self, pattern: Node) -> list[Variable]:
        found = []
        for node in syntax.outermost(pattern, ("type_pattern", "record_pattern_component")):
            *declared, name = parts(node)
            if declared and name.type == "identifier" and text(name) != "_":
                type_name = text(declared[-1]).removeprefix("var")
                kind = "pattern" if node.type == "type_pattern" else "component"  # a component may be null
                found.append(Variable(text(name), type_name, kind, name, self.owner))
        return found

    def _condition(self, node: Node, scope: Scope, facts: Facts) -> tuple[_Branch, _Branch]:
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
            through, left = _Branch(facts, tuple(bindings)), _Branch(join(*exits) or facts)
            return (through, left) if operator == "&&" else (left, through)
        if node.type == "instanceof_expression":
            facts = self._evaluate(child(node, "left"), scope, facts)
            bound = self._bindings(node.child_by_field_name("pattern") or node.children[-1])
            if name := node.child_by_field_name("name"):
                bound = [Variable(text(name), field_text(node, "right"), "pattern", name, self.owner)]
            return _Branch(self._dereference(child(node, "left"), facts), self._register(bound)), _Branch(
                facts
            )
        facts = self._evaluate(node, scope, facts)
        if operator in ("==", "!="):
            sides = [child(node, "left"), child(node, "right")]
            tested = [side for side in sides if side.type != "null_literal"]
            if len(tested) == 1:
                present, absent = _Branch(self._dereference(tested[0], facts)), _Branch(facts)
                return (present, absent) if operator == "!=" else (absent, present)
        implied, when = nullness.implied_by(node)
        if implied:
            present, absent = _Branch(facts.knowing(implied)), _Branch(facts)
            return (present, absent) if when else (absent, present)
        return _Branch(facts), _Branch(facts)

    def _dereference(self, target: Node, facts: Facts) -> Facts:
        target = unwrap(target)
        name = variable_name(child(target, "left") if target.type == "assignment_expression" else target)
        return facts.knowing(name) if name and not name[0].isupper() else facts

    def _evaluate(self, expression: Node, scope: Scope, facts: Facts) -> Facts:
        """The facts after an expression. A stack, because chains of calls and of `+` run deep."""
        pending = [(expression, False)]
        while pending:
            node, is_done = pending.pop()
            kind = node.type
            if is_done:
                facts = self._complete(node, scope, facts)
            elif kind in _LEAVES:
                continue
            elif kind == "lambda_expression":
                self._lambda(node, scope, facts)
            elif kind == "class_body":
                self._class(node, scope, facts, self.owner)
            elif kind == "switch_expression":
                after = self._switch(node, scope, facts, is_statement=False) or facts
                facts = after._replace(is_reachable=facts.is_reachable)
            elif kind == "ternary_expression":
                facts = self._ternary(node, scope, facts)
            elif kind == "instanceof_expression" or (
                kind == "binary_expression" and child(node, "operator").type in ("&&", "||")
            ):
                facts = join(*(branch.facts for branch in self._condition(node, scope, facts))) or facts
            else:
                if kind in ("method_invocation", "field_access", "array_access", "assignment_expression"):
                    pending.append((node, True))
                pending += [(part, False) for part in reversed(node.named_children)]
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
