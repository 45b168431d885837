"""The values that may be logged at one place."""

from __future__ import annotations

import re
from functools import cached_property

from lance_cli.java import getters, printable, secrets
from lance_cli.java.declarations import TypeDeclaration, Variable
from lance_cli.java.flow import Flow, Point
from lance_cli.java.getters import Result
from lance_cli.java.scope import Reach, reaches
from lance_cli.java.secrets import Taint
from lance_cli.java.syntax import CONSTRUCTORS, METHODS
from lance_cli.words import words

_CHAIN = re.compile(r"([\w$]+)(\(\))?((?:\.[\w$]+\(\))*|\.length)")
_BULK = frozenset(
    {"all", "batch", "buffer", "bytes", "cache", "content", "contents", "data", "documents", "entities", "entries", "env",
     "environment", "events", "items", "lines", "messages", "records", "results", "rows", "samples", "users", "customers"}
)  # fmt: skip


class Values:
    def __init__(self, point: Point, flow: Flow, taint: Taint) -> None:
        self._facts, self._scope, self._flow, self._taint = point.facts, point.scope, flow, taint

    @cached_property
    def reaches(self) -> list[Reach]:
        return list(reaches(self._scope))

    @cached_property
    def _owner(self) -> TypeDeclaration:
        return next(reach.target for reach in self.reaches if isinstance(reach.target, TypeDeclaration))

    def local_names(self) -> list[str]:
        """Locals and parameters in scope, the latest first, whether or not they may be logged."""
        return [reach.target.name for reach in self.reaches if isinstance(reach.target, Variable)]

    def lookup(self, name: str) -> tuple[Variable | None, Reach] | None:
        """The declaration that a simple name means here."""
        for reach in self.reaches:
            if isinstance(reach.target, Variable):
                if reach.target.name == name:
                    return reach.target, reach
            elif name in reach.target.visible_fields:
                # Where a binding's scope is in doubt, so is the meaning of its name.
                is_doubtful = name in self._flow.binding_names
                return None if is_doubtful else reach.target.visible_fields[name], reach
        return None

    def readable(self, name: str) -> Variable | None:
        """The variable of that name, if reading it here compiles."""
        variable, reach = self.lookup(name) or (None, None)
        if variable is None or reach is None:
            return None
        if variable.kind == "field":
            return variable if self.is_readable_field(variable, reach) else None
        if variable in self._facts.unassigned or reach.is_static:
            return None
        return variable if not reach.is_captured or self._flow.is_effectively_final(variable) else None

    def is_readable_field(self, variable: Variable, reach: Reach) -> bool:
        if variable in self._facts.unassigned or (reach.is_static and not variable.is_static):
            return False
        if reach.member is None or not isinstance(reach.target, TypeDeclaration):
            return True
        is_initialiser = reach.member.type not in METHODS and not reach.member.type.endswith("e_declaration")
        if reach.target.kind == "enum" and variable.is_static and not reach.is_static:
            return not is_initialiser and reach.member.type not in CONSTRUCTORS
        if is_initialiser and variable.owner is reach.target and variable.is_static == reach.is_static:
            return variable.initial is not None and variable.node.end_byte <= reach.member.start_byte
        return not is_initialiser or variable.is_static or variable.initial is not None or not variable.is_final

    def type_of(self, expression: str) -> str | None:
        """The type of a value that may be logged here: empty if inferred, None if it may not."""
        result = self._evaluate(expression)
        if result is None or self._is_throwable(expression, result):
            return None
        if printable.is_collection(result.type) and self._may_be_large(expression):
            return None
        return result.type if printable.is_printable(result.type, result.within) else None

    def allows(self, expression: str) -> bool:
        return self.type_of(expression) is not None

    def allows_throwable(self, expression: str) -> bool:
        result = self._evaluate(expression)
        return result is not None and self._is_throwable(expression, result)

    def _is_throwable(self, expression: str, result: Result) -> bool:
        variable = self.readable(expression)
        return (variable is not None and variable.kind == "catch") or printable.is_throwable(result.type, result.within)

    def _may_be_large(self, expression: str) -> bool:
        """A collection that outlives the call grows without bound, and other threads may change it."""
        variable = self.readable(expression)
        return variable is None or variable.kind == "field" or not _BULK.isdisjoint(words(expression))

    def _evaluate(self, expression: str) -> Result | None:
        chain = _CHAIN.fullmatch(expression)
        if chain is None:
            return None
        name, calls = chain[1], re.findall(r"[\w$]+", chain[3])
        result = self._own_call(name) if chain[2] else self._variable(name)
        if result and chain[3] == ".length":
            return Result("int", result.within) if result.type.endswith("]") and not result.may_be_null else None
        receiver = name
        for call in calls:
            if result is None or result.may_be_null or secrets.is_secret_name(call):
                return None
            result = getters.harmless_call(result, call, self._owner, self._is_throwable(receiver, result))
            receiver = ""
        return result

    def _variable(self, name: str) -> Result | None:
        variable = self.readable(name)
        if variable is None or self._taint.is_secret(variable):
            return None
        if variable.kind == "field":
            is_made = variable.initial is not None and variable.initial.type == "object_creation_expression"
            is_running = not self._facts.unassigned and variable.owner is self._owner and self._flow.root.type in METHODS
            is_set = variable.is_final and is_made and is_running and not self._flow.runs_early
        else:
            is_set = name in self._facts.non_null or variable.kind in ("catch", "pattern") and self._flow.is_effectively_final(variable)
        return Result(variable.type, variable.owner, may_be_null=not is_set)

    def _own_call(self, name: str) -> Result | None:
        reach = next(reach for reach in self.reaches if reach.target is self._owner)
        if reach.is_static or secrets.is_secret_name(name):
            return None
        if name == "getClass":
            return Result("java.lang.Class", self._owner, may_be_null=False)
        is_constructing = reach.member is None or reach.member.type != "method_declaration"
        return None if is_constructing else getters.own_getter(self._owner, name, self._owner)
