"""Follows secrets through one file, from the places where `origins` finds them.

The order of execution is ignored, to be safe. The work grows with the uses of secrets, not with the file.
"""

import copy
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum

from tree_sitter import Node

from lance_cli.java import calls, quoting, references, secrets, syntax, types
from lance_cli.java.declarations import PRIMITIVES, Unit, Variable
from lance_cli.java.memo import per_unit
from lance_cli.java.origins import Origins
from lance_cli.java.references import Place
from lance_cli.java.syntax import child, field_text, text
from lance_cli.patterns import regex

_TEXT = regex(r"|String\w*|CharSequence|UR[IL]|(?:byte|char|String)\[\]|char|Object")
_CONTAINER = regex(
    r".*\[\]|\w*(?:Map|List|Set|Collection|Optional|Buffer|Builder|Entry|Pair|Stream|Reader|Scanner|Matcher"
    r"|Exception|Throwable|Json\w*|JSON\w*)|Big\w+"
)
_NUMBER = PRIMITIVES | {"Integer", "Long", "Double"}
_TRANSPARENT = {
    "array_initializer",
    *(f"{kind}_expression" for kind in ("parenthesized", "cast", "array_creation", "unary", "lambda")),
}
_TESTS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})


class Secrecy(IntEnum):
    NONE = 0
    SOURCE = 1  # a secret was taken out of it
    DERIVED = 2  # the result of some call that was given one; it matters only if that is text
    HOLDER = 3  # it prints one, but has harmless parts
    SECRET = 4


@per_unit
def taint_of(unit: Unit) -> Taint:
    return Taint(unit)


class Taint:
    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._levels: dict[int, Secrecy] = {}  # by the id of the declaration
        self._seen: set[tuple[int, int | str, bool]] = set()
        self._pending: list[tuple[Node, Secrecy, bool]] = []
        # A secret that came in as an argument goes back only to that caller, not to all of them.
        self._is_lent = False
        self.quoting_types: set[str] = set()  # exceptions that put a secret in their message
        self._has_given_up = False
        with self._or_give_up():
            self._follow(Origins(unit))

    @contextmanager
    def _or_give_up(self) -> Iterator[None]:
        try:
            yield
        except references.TooDeepError:
            self._has_given_up = True

    def _follow(self, origins: Origins) -> None:
        self._levels |= {variable.node.id: Secrecy.SOURCE for variable in origins.sources}
        for variable in origins.secrets:
            self._mark(variable, Secrecy.SECRET, is_certain=True)
        for variable in origins.holders:
            self._mark(variable, Secrecy.HOLDER)
        for expression in origins.expressions:
            self._carry(expression, Secrecy.SECRET)
        for agent in origins.agents:
            if (call := agent.parent) and call.type == "method_invocation":
                self._carry(call, Secrecy.DERIVED)
        for expression in origins.holding_expressions:
            self._carry(expression, Secrecy.HOLDER)
        self._spread()

    def level(self, variable: Variable) -> Secrecy:
        if secrets.is_declared_secret(variable) or (self._has_given_up and variable.type not in PRIMITIVES):
            return Secrecy.SECRET
        found = self._levels.get(variable.node.id, Secrecy.NONE)
        if variable.unit is not self._unit:
            found = max(found, taint_of(variable.unit).level(variable))
        return found

    def including(self, holders: Iterable[Variable]) -> Taint:
        """What follows if more variables print secrets."""
        fresh = [variable for variable in holders if self.level(variable) < Secrecy.HOLDER]
        if not fresh:
            return self
        more = copy.copy(self)
        more._levels, more._seen, more._pending = dict(self._levels), set(self._seen), []
        more.quoting_types, more._is_lent = set(self.quoting_types), False
        with more._or_give_up():
            for variable in fresh:
                more._mark(variable, Secrecy.HOLDER)
            more._spread()
        return more

    def _is_new(self, node: Node, what: int | str) -> bool:
        known = len(self._seen)
        self._seen.add((node.id, what, self._is_lent))
        return len(self._seen) > known

    def _carry(self, expression: Node, level: Secrecy) -> None:
        if self._is_new(expression, level):
            self._pending.append((expression, level, self._is_lent))

    def _mark(self, variable: Variable | None, level: Secrecy, is_certain: bool = False) -> None:
        if variable is None:
            return
        level = level if is_certain else _level_in(variable, level)
        was_lent = self._is_lent
        self._is_lent = was_lent and variable.kind != "field"
        if level and self._is_new(variable.node, f"{variable.kind} {level}"):
            self._levels[variable.node.id] = max(level, self._levels.get(variable.node.id, level))
            for use in references.uses(variable, self._unit):
                self._carry(use, level)
        self._is_lent = was_lent

    def _mark_declared(self, name: Node, level: Secrecy) -> None:
        self._mark(references.variable_of(name, self._unit), level)

    def _spread(self) -> None:
        while self._pending:
            node, level, self._is_lent = self._pending.pop()
            if parent := node.parent:
                self._step(node, parent, level)

    def _step(self, node: Node, parent: Node, level: Secrecy) -> None:
        """Moves a value from an expression into the construct around it."""
        kind = parent.type

        def plays(role: str) -> bool:
            return parent.child_by_field_name(role) == node

        if (
            kind in _TRANSPARENT
            or plays("array")
            or (kind == "ternary_expression" and not plays("condition"))
        ):
            if not (kind == "parenthesized_expression" and self._is_selector(parent, level)):
                self._carry(parent, level)
        elif kind == "binary_expression":
            if child(parent, "operator").type not in _TESTS:
                self._carry(parent, Secrecy.SECRET if level is Secrecy.HOLDER else level)
        elif kind == "field_access":
            if level is Secrecy.SECRET and not secrets.is_about_something(field_text(parent, "field")):
                self._carry(parent, level)
        elif kind == "method_invocation":
            self._call_on(parent, level)
        elif kind == "argument_list" and parent.parent:
            self._pass(parent.parent, syntax.parts(parent).index(node), level)
        elif plays("value") and (name := parent.child_by_field_name("name")):
            self._mark_declared(name, level)
        elif kind == "assignment_expression" and plays("right"):
            self._store(child(parent, "left"), level)
            self._carry(parent, level)
        elif kind == "instanceof_expression":
            self._bind(parent, level)
        elif kind == "throw_statement":
            self._raise(parent, quoting.ANY)
        elif kind in ("return_statement", "yield_statement", "expression_statement"):
            self._leave(parent, level)

    def _is_selector(self, condition: Node, level: Secrecy) -> bool:
        switch = condition.parent
        if switch is None or switch.type != "switch_expression":
            return False
        for case in syntax.parts(child(switch, "body")):
            self._bind(syntax.parts(case)[0], level)
        return True

    def _bind(self, pattern: Node, level: Secrecy) -> None:
        flow = Place(pattern, self._unit).flow()
        for name in syntax.outermost(pattern, ("identifier",)):
            for variable in flow.variables.get(text(name), ()) if flow else ():
                if variable.node == name and (variable.kind == "pattern" or level is Secrecy.SECRET):
                    self._mark(variable, level)
                elif variable.node == name:
                    self._mark(variable, min(level, Secrecy.DERIVED))

    def _store(self, target: Node, level: Secrecy) -> None:
        """Marks the variable at the root of `a`, `a[i]`, `a.b` or `a.b().c`."""
        while not syntax.variable_name(target):
            if target.type == "field_access":
                for field in references.fields_named(field_text(target, "field"), self._unit):
                    self._mark(field, level)
            inner = target.child_by_field_name("array") or target.child_by_field_name("object")
            if inner is None:
                return
            target, level = inner, min(level, Secrecy.HOLDER)
        self._mark_declared(target, level)

    def _leave(self, statement: Node, level: Secrecy) -> None:
        """Follows the value of a `return`, a `yield` or a switch rule."""
        path = syntax.ancestors(statement, self._unit.root)
        if statement.type == "expression_statement" and path[-1].type != "switch_rule":
            return
        ends = (
            {*syntax.METHODS, "lambda_expression"}
            if statement.type == "return_statement"
            else {"switch_expression"}
        )
        for around in reversed(path):
            if around.type in ends and around.type not in syntax.METHODS:
                self._carry(around, level)
            elif around.type in ends and not self._is_lent:
                for call in references.calls_of(self._unit, around):
                    self._carry(call, level)
            if around.type in ends and (statement.type != "yield_statement" or not _is_statement(around)):
                return

    def _call_on(self, call: Node, level: Secrecy) -> None:
        name, given = field_text(call, "name"), syntax.arguments(call)
        if calls.SUMMARISES.fullmatch(name):
            return
        if level is Secrecy.SECRET or types.FEEDS_ELEMENTS.fullmatch(name):
            for function in given:
                self._feed(function, level)
        key = text(given[0]) if given else ""
        is_keyed = key.startswith('"') or key.rpartition(".")[2].isupper()
        is_lookup = is_keyed and calls.LOOKS_UP.fullmatch(name)
        if level is Secrecy.SECRET:
            if name.startswith("open"):
                self._raise(call, quoting.exceptions_quoting(name))
            if not secrets.is_about_something(key if is_lookup else "" if given else name):
                self._carry(call, level)
        elif calls.READS_BODY.fullmatch(name) and level is Secrecy.HOLDER:
            self._carry(call, Secrecy.SECRET)
        elif not is_lookup and (calls.OPENS.fullmatch(name) or calls.KEEPS.fullmatch(name)):
            self._carry(call, level)

    def _pass(self, call: Node, position: int, level: Secrecy) -> None:
        name = references.callee_name(call)
        if calls.SUMMARISES.fullmatch(name):
            return
        was_lent, self._is_lent = self._is_lent, True
        for parameter in references.parameters_at(call, position, self._unit):
            self._mark(parameter, level)
        self._is_lent = was_lent
        if level is Secrecy.SECRET:
            self._raise(call, quoting.exceptions_quoting(name))
        receiver = call.child_by_field_name("object")
        function = references.variable_of(receiver, self._unit) if receiver else None
        if function and function.initial and function.unit is self._unit:
            self._feed(function.initial, level)
        if call.type == "explicit_constructor_invocation":
            owner = Place(call, self._unit).owner
            self.quoting_types.add(owner.name if owner else "")
        elif name == "arraycopy" and len(given := syntax.arguments(call)) > 2:
            self._store(given[2], level)
        elif receiver and (calls.KEEPS.fullmatch(name) or self._is_builder_step(name)):
            self._keep(receiver, level)
            self._carry(call, min(level, Secrecy.HOLDER))
        elif calls.EMBEDS.fullmatch(name):
            self._carry(call, level)
        elif call.type == "object_creation_expression":
            self._carry(call, min(level, Secrecy.HOLDER))
        elif level is not Secrecy.HOLDER:
            self._carry(call, Secrecy.DERIVED)

    def _is_builder_step(self, method: str) -> bool:
        """`password(x)` or `apiKey(x)`, as against `checkPassword(x)`."""
        extra = self._unit.project.secret_names
        return secrets.is_secret_name(method, extra) and not calls.HAS_VERB.match(method)

    def _feed(self, function: Node, level: Secrecy) -> None:
        """Hands a value to a lambda or to a method reference."""
        if function.type == "lambda_expression":
            for identifier in syntax.outermost(child(function, "parameters"), ("identifier",)):
                self._mark_declared(identifier, level)
        elif function.type == "method_reference":
            name = text(function.children[-1])
            if calls.KEEPS.fullmatch(name):
                self._keep(function.children[0], level)
            for parameter in references.first_parameters(name, self._unit):
                self._mark(parameter, level)

    def _keep(self, container: Node, level: Secrecy) -> None:
        """Marks an object that is given a secret, under the other names that it goes by too."""
        names = [container]
        for name in names:
            variable = references.variable_of(name, self._unit)
            self._store(name, min(level, Secrecy.HOLDER))
            if variable and variable.unit is self._unit and self._is_new(variable.node, f"keeps {level}"):
                names += filter(syntax.variable_name, references.values_given_to(variable, self._unit))

    def _raise(self, thrower: Node, exceptions: str) -> None:
        throwers = [thrower]
        for node in throwers:
            if not self._is_new(node, exceptions):
                continue
            for landing in quoting.landings(node, syntax.ancestors(node, self._unit.root), exceptions):
                if landing.type not in syntax.METHODS:
                    self._mark(references.variable_of(landing, self._unit), Secrecy.SECRET, is_certain=True)
                elif self._is_new(landing, exceptions):
                    throwers += references.calls_of(self._unit, landing)


def _is_statement(switch: Node) -> bool:
    return switch.parent is not None and switch.parent.type in ("block", "switch_block_statement_group")


def _level_in(variable: Variable, level: Secrecy) -> Secrecy:
    """What a variable's type makes of the value that it is given."""
    declared = types.type_of(variable)
    name = declared.simple_name
    is_trusted = level < Secrecy.SECRET and secrets.is_about_something(variable.name)
    if name in ("boolean", "Boolean") or (is_trusted and not _CONTAINER.fullmatch(name)):
        return Secrecy.NONE
    if _TEXT.fullmatch(name) and not (name in ("", "Object") and level is Secrecy.HOLDER):
        return Secrecy.SECRET
    if name in _NUMBER:
        return level if level is Secrecy.SECRET else Secrecy.NONE
    if _CONTAINER.fullmatch(name):
        holds_text = all(_TEXT.fullmatch(part.simple_name) for part in declared.arguments[-1:])
        return level if level is not Secrecy.DERIVED else Secrecy.HOLDER if holds_text else Secrecy.NONE
    own = declared.declaration if level >= Secrecy.HOLDER else None
    return Secrecy.NONE if level < Secrecy.HOLDER or (own and own.kind == "enum") else Secrecy.HOLDER
