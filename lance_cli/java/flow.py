"""Follows a member's control flow: reachability (JLS 14.22), definite assignment (16), pattern
scopes (6.3) and which variables cannot be null.

Each answer errs on the safe side. Code that compiles has no unreachable statement, so only the
ends of blocks need a proof of reachability.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from lance_cli.java import startup, syntax
from lance_cli.java.declarations import TypeDeclaration, Variable, declared_variables
from lance_cli.java.scope import Boundary, Scope
from lance_cli.java.syntax import child, field_text, parts, text, unwrap

_WRITES = "[(assignment_expression left: (_) @it) (update_expression (_) @it)]"
_NEVER_NULL = frozenset({"object_creation_expression", "array_creation_expression", "array_initializer", "string_literal", "this"})
_NULL_CHECKS = frozenset({"requireNonNull", "checkNotNull", "notNull"})
_NOT_CONSTANT = frozenset(
    {"method_invocation", "array_access", "assignment_expression", "update_expression", "null_literal",
     "instanceof_expression", "object_creation_expression", "this"}
)  # fmt: skip
_LEAVES = frozenset({"identifier", "string_literal", "type_identifier", "generic_type", "decimal_integer_literal"})
_SCOPES = syntax.BLOCKS | syntax.METHODS | {"switch_block", "lambda_expression", "for_statement", "enhanced_for_statement"}
_MAX_NON_NULL = 64  # keeps a huge method's cost linear


class Facts(NamedTuple):
    """What holds whenever control gets to some place. None stands for a place it never gets to."""

    unassigned: frozenset[Variable] = frozenset()
    non_null: frozenset[str] = frozenset()
    is_reachable: bool = True  # False where that hangs on whether a condition is constant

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


class _Branch(NamedTuple):
    facts: Facts
    bindings: tuple[Variable, ...] = ()


@dataclass(slots=True)
class _Jump:
    kind: str
    label: str
    facts: Facts


def _join(*incoming: Facts | None) -> Facts | None:
    live = [facts for facts in incoming if facts]
    if len(live) < 2:
        return live[0] if live else None
    return Facts(
        frozenset().union(*(facts.unassigned for facts in live)),
        frozenset.intersection(*(facts.non_null for facts in live)),
        any(facts.is_reachable for facts in live),
    )


def _name(node: Node) -> str:
    """The variable that `x` or `this.x` names, written so."""
    node = unwrap(node)
    if node.type == "field_access" and child(node, "object").type == "this":
        return f"this.{field_text(node, 'field')}"
    return text(node) if node.type == "identifier" else ""


@dataclass(eq=False)
class Flow:
    """`points` maps each block's node id to one entry per gap, log calls counted as statements."""

    root: Node
    owner: TypeDeclaration
    points: dict[int, list[Point | None]] = field(default_factory=dict)
    variables: list[Variable] = field(default_factory=list)
    _jumps: list[_Jump] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._member(self.root, self.owner, None, Facts())

    @cached_property
    def _writes(self) -> tuple[list[int], list[str]]:
        targets = syntax.captures(_WRITES, self.root)
        return [node.start_byte for node in targets], [_name(node) for node in targets]

    def written(self, start: int, end: int) -> list[str]:
        """The variables that are assigned between two offsets."""
        offsets, names = self._writes
        return names[bisect_left(offsets, start) : bisect_left(offsets, end)]

    def is_effectively_final(self, variable: Variable) -> bool:
        if variable.is_final:
            return True
        extent = variable.node
        while extent.type not in _SCOPES and extent.parent:
            extent = extent.parent
        return variable.name not in self.written(variable.node.start_byte, extent.end_byte)

    @cached_property
    def binding_names(self) -> frozenset[str]:
        return frozenset(variable.name for variable in self.variables if variable.kind in ("pattern", "component"))

    @cached_property
    def runs_early(self) -> bool:
        """Whether the member may run while the fields of its class are still being initialised."""
        return self.root.id in startup.early_members(self.owner)

    def _despite(self, node: Node, facts: Facts) -> Facts:
        """The facts that hold wherever in `node` control has been."""
        return facts.forgetting(self.written(node.start_byte, node.end_byte)) if facts.non_null else facts

    def _declare(self, scope: Scope, facts: Facts, variables: Iterable[Variable]) -> Point:
        for variable in variables:
            self.variables.append(variable)
            scope = Scope(variable, scope)
            if variable.name in facts.non_null:
                facts = facts.forgetting([variable.name])
            if variable.kind in ("catch", "pattern"):
                facts = facts.knowing(variable.name)
        return Point(scope, facts)

    # Members

    def _member(self, member: Node, owner: TypeDeclaration, outer: Scope | None, facts: Facts) -> None:
        kind = member.type
        if kind in syntax.TYPE_DECLARATIONS:
            here = Scope(Boundary(member, owner), outer)
            self._class(child(member, "body"), here, facts, owner)
            return
        is_static = kind in ("static_initializer", "enum_constant", "constant_declaration")
        scope = Scope(Boundary(member, owner, is_static or "static" in syntax.modifiers(member)), outer)
        saved = self.owner, self._jumps
        self.owner, self._jumps = owner, []
        if kind in syntax.CONSTRUCTORS:
            blank = (field for field in owner.fields.values() if not field.initial and not field.is_static)
            facts = facts._replace(unassigned=facts.unassigned.union(blank))
        if kind in syntax.METHODS:
            listed = member.child_by_field_name("parameters")
            parameters = self._parameters(listed) if listed else owner.components
            if body := member.child_by_field_name("body"):
                self._body(body, *self._declare(scope, facts, parameters))
        elif kind in ("block", "static_initializer"):
            self._body(member if kind == "block" else parts(member)[0], scope, facts)
        else:
            self._evaluate(member, scope, facts)
        self.owner, self._jumps = saved

    def _parameters(self, listed: Node) -> list[Variable]:
        found: list[Variable] = []
        for node in [listed] if listed.type == "identifier" else parts(listed):
            if node.type != "identifier":
                found += declared_variables(node, "parameter", self.owner)
            elif text(node) != "_":
                found.append(Variable(text(node), "", "parameter", node, self.owner))
        return found

    def _class(self, body: Node, scope: Scope, facts: Facts, around: TypeDeclaration) -> None:
        declared = around.unit.type_with_body(body, around)
        for member in declared.members:
            self._member(member, declared, scope, Facts(facts.unassigned))

    def _lambda(self, node: Node, scope: Scope, facts: Facts) -> None:
        parameters = self._parameters(child(node, "parameters"))
        scope, facts = self._declare(scope.declare(Boundary(node)), facts, parameters)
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

    def _sequence(self, container: Node, listed: list[Node], scope: Scope, start: Facts) -> tuple[Scope, Facts | None]:
        points: list[Point | None] = []
        self.points[container.id] = points
        facts: Facts | None = start
        for node in listed:
            facts = facts or Facts(start.unassigned)
            if not facts.is_reachable:
                facts = facts._replace(is_reachable=True)
            points.append(Point(scope, facts))
            if node.type == "explicit_constructor_invocation":
                points[:] = [None] * len(points)
            scope, facts = self._statement(node, scope, facts)
        points.append(Point(scope, facts) if facts and facts.is_reachable else None)
        return scope, facts

    def _statement(self, node: Node, scope: Scope, facts: Facts, labels: tuple[str, ...] = ()) -> tuple[Scope, Facts | None]:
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
            return scope, self._body(child(node, "body"), scope, self._evaluate(parts(node)[0], scope, facts))
        if kind == "labeled_statement":
            label, mark = text(parts(node)[0]), len(self._jumps)
            inner_scope, after = self._statement(node.children[-1], scope, facts, (*labels, label))
            breaks = self._take(mark, "break_statement", label)
            return scope if breaks else inner_scope, _join(after, *breaks)
        if kind == "explicit_constructor_invocation":
            facts = self._evaluate(node, scope.declare(Boundary(node, is_static=True)), facts)
            if field_text(node, "constructor") == "this":
                facts = facts._replace(unassigned=facts.unassigned.difference(self.owner.fields.values()))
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
        for variable in declared_variables(node, kind, self.owner):
            scope, facts = self._declare(scope, facts, [variable])
            blank = facts._replace(unassigned=facts.unassigned | {variable})
            if variable.initial is None:
                facts = blank
                continue
            facts = self._evaluate(variable.initial, scope, blank)
            facts = facts._replace(unassigned=facts.unassigned - {variable})
            if variable.initial.type in _NEVER_NULL:
                facts = facts.knowing(variable.name)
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
        then, rest = ends[0], _join(*ends[1:])
        if then is None and rest and rest.is_reachable:
            scope = scope.declare(*first[1].bindings)
        elif rest is None and then and then.is_reachable:
            scope = scope.declare(*first[0].bindings)
        return scope, _join(then, rest)

    def _loop(self, node: Node, scope: Scope, facts: Facts, labels: tuple[str, ...]) -> tuple[Scope, Facts | None]:
        inner, body, mark = scope, child(node, "body"), len(self._jumps)
        condition = node.child_by_field_name("condition")
        done: _Branch | None
        if node.type == "enhanced_for_statement":
            source = child(node, "value")
            facts = self._despite(body, self._dereference(source, self._evaluate(source, scope, facts)))
            self._body(body, *self._declare(scope, facts, declared_variables(node, "local", self.owner)))
            done = _Branch(facts)
        elif node.type == "do_statement":
            end = self._body(body, scope, self._despite(node, facts))
            end = _join(end, *self._take(mark, "continue_statement", "", *labels))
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
            return scope, _join(*breaks)
        after = done.facts
        if condition and self._may_be_constant(condition, inner):
            after = after._replace(is_reachable=False)
        if done.bindings and not leaves and b"break" not in (body.text or b""):
            scope, after = self._declare(scope, after, done.bindings)
        return scope, _join(after, *breaks)

    def _may_be_constant(self, condition: Node, scope: Scope) -> bool:
        if unwrap(condition).type == "false":
            return False
        for node in syntax.outermost(condition, _NOT_CONSTANT | {"identifier", "field_access"}):
            while node.type == "field_access":
                node = child(node, "object")
            if node.type != "identifier":
                return False
            name = text(node)
            known = next((entry for entry in scope if isinstance(entry, Variable) and entry.name == name), None)
            known = known or next(filter(None, (t.visible_fields.get(name) for t in self.owner.enclosing())), None)
            if known and not (known.is_final and known.initial and not any(syntax.outermost(known.initial, _NOT_CONSTANT))):
                return False
        return True

    def _try(self, node: Node, scope: Scope, facts: Facts) -> Facts | None:
        inner, entered, mark = scope, facts, len(self._jumps)
        resources = node.child_by_field_name("resources")
        for resource in parts(resources) if resources else ():
            inner, entered = self._locals(resource, "resource", inner, entered)
        body = child(node, "body")
        ends = [self._body(body, inner, entered)]
        failed = facts.forgetting(self.written(node.start_byte, body.end_byte)) if facts.non_null else facts
        for clause in node.named_children:
            if clause.type == "catch_clause":
                caught = declared_variables(parts(clause)[0], "catch", self.owner)
                ends.append(self._body(child(clause, "body"), *self._declare(scope, failed, caught)))
        after = _join(*ends)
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
            return Facts(before.unassigned & cleaned.unassigned, non_null, before.is_reachable and cleaned.is_reachable)

        self._jumps += [_Jump(jump.kind, jump.label, through(jump.facts)) for jump in passing]
        return through(after) if after else None

    def _switch(self, node: Node, scope: Scope, facts: Facts, is_statement: bool) -> Facts | None:
        facts = self._evaluate(child(node, "condition"), scope, facts)
        mark, ends = len(self._jumps), []
        falling: Facts | None = None
        is_exhaustive = not is_statement
        cases = parts(child(node, "body"))
        for case in cases:
            labels = [part for part in case.named_children if part.type == "switch_label"]
            patterns = [part for label in labels for part in label.named_children if part.type == "pattern"]
            words = {word for label in labels for word in syntax.IDENTIFIER.findall(syntax.bare_code(text(label)))}
            is_exhaustive = is_exhaustive or bool(patterns or words & {"default", "null"})
            bindings = [variable for pattern in patterns for variable in self._bindings(pattern)]
            inner, entered = self._declare(scope, _join(facts, falling) or facts, bindings)
            if case.type == "switch_rule":
                body = parts(case)[-1]
                ends.append(self._body(body, inner, entered))
                if not is_statement and body.type == "expression_statement":
                    del self.points[body.id]  # a value, not a statement
                continue
            listed = syntax.statements(case)
            known = len(self.variables)
            falling = self._sequence(case, listed, inner, entered)[1]
            if not listed and case != cases[-1]:
                del self.points[case.id]  # a statement between two labels would make a fall-through
            # Locals of one group are in scope, and unassigned, in the later ones.
            starts = {part.id for item in listed for part in item.children_by_field_name("declarator")}
            carried = [variable for variable in self.variables[known:] if variable.node.id in starts]
            if carried:
                scope, facts = scope.declare(*carried), facts._replace(unassigned=facts.unassigned.union(carried))
        exits = self._take(mark, "break_statement" if is_statement else "yield_statement", "")
        return _join(falling, *ends, *exits, None if is_exhaustive else facts)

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
            bindings: tuple[Variable, ...] = ()
            exits = []
            for operand in syntax.operands(node, operator):
                onward, out = self._condition(operand, scope, facts)[::order]
                scope, facts = self._declare(scope, onward.facts, onward.bindings)
                bindings += onward.bindings
                exits.append(out.facts)
            return (_Branch(facts, bindings), _Branch(_join(*exits) or facts))[::order]  # type: ignore[return-value]
        if node.type == "instanceof_expression":
            facts = self._evaluate(child(node, "left"), scope, facts)
            bound = self._bindings(node.child_by_field_name("pattern") or node.children[-1])
            if name := node.child_by_field_name("name"):
                bound = [Variable(text(name), field_text(node, "right"), "pattern", name, self.owner)]
            self.variables += bound
            return _Branch(self._dereference(child(node, "left"), facts), tuple(bound)), _Branch(facts)
        facts = self._evaluate(node, scope, facts)
        if operator in ("==", "!="):
            sides = [child(node, "left"), child(node, "right")]
            tested = [side for side in sides if side.type != "null_literal"]
            if len(tested) == 1:
                present, absent = _Branch(self._dereference(tested[0], facts)), _Branch(facts)
                return (present, absent) if operator == "!=" else (absent, present)
        return _Branch(facts), _Branch(facts)

    def _dereference(self, target: Node, facts: Facts) -> Facts:
        target = unwrap(target)
        name = _name(child(target, "left") if target.type == "assignment_expression" else target)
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
                branches = self._condition(child(node, "condition"), scope, facts)
                ends = [
                    self._evaluate(child(node, side), *self._declare(scope, *branch))
                    for side, branch in zip(("consequence", "alternative"), branches, strict=True)
                ]
                facts = _join(*ends) or facts
            elif kind == "instanceof_expression" or (
                kind == "binary_expression" and child(node, "operator").type in ("&&", "||")
            ):
                facts = _join(*(branch.facts for branch in self._condition(node, scope, facts))) or facts
            else:
                if kind in ("method_invocation", "field_access", "array_access", "assignment_expression"):
                    pending.append((node, True))
                pending += [(part, False) for part in reversed(node.named_children)]
        return facts

    def _complete(self, node: Node, scope: Scope, facts: Facts) -> Facts:
        if node.type == "assignment_expression":
            return self._assign(_name(child(node, "left")), child(node, "right"), scope, facts)
        if node.type == "method_invocation" and field_text(node, "name") in _NULL_CHECKS:
            given = syntax.arguments(node)
            return self._dereference(given[0], facts) if given else facts
        target = node.child_by_field_name("array" if node.type == "array_access" else "object")
        # An assignment among the arguments may have changed the variable since it was dereferenced.
        if target and target.type == "identifier" and text(target) not in self.written(node.start_byte, node.end_byte):
            return self._dereference(target, facts)
        return facts

    def _assign(self, name: str, value: Node, scope: Scope, facts: Facts) -> Facts:
        if not name:
            return facts
        simple = name.removeprefix("this.")
        candidates = [variable for variable in facts.unassigned if variable.name == simple]
        if candidates:
            local = next((entry for entry in scope if isinstance(entry, Variable) and entry.name == name), None)
            meant = local or self.owner.fields.get(simple)
            facts = facts._replace(unassigned=frozenset(other for other in facts.unassigned if other is not meant))
        return facts.knowing(name) if value.type in _NEVER_NULL else facts.forgetting([name])
