"""Which variables, and which chains of getters on them, can be evaluated at one place without harm."""

from __future__ import annotations

import re
from functools import cached_property

from tree_sitter import Node

from lance_cli.java import constants, getters, nullness, printable, secrets, syntax, types
from lance_cli.java.declarations import Unit, Variable
from lance_cli.java.facts import Point
from lance_cli.java.flow import Flow
from lance_cli.java.getters import Result
from lance_cli.java.memo import per_unit
from lance_cli.java.names import Names
from lance_cli.java.taint import Secrecy, Taint, taint_of
from lance_cli.java.types import Type

_CHAIN = re.compile(r"[\w$]+(?:\(\))?(?:\.[\w$]+(?:\(\))?)*")
_STATIC_CALLS = {
    "Thread.currentThread().getName()": "String",
    "System.currentTimeMillis()": "long",
    "System.nanoTime()": "long",
}
_SERIALISABLE_FUNCTION = re.compile(
    rb"&\s*(?:java\.io\.)?Serializable|Serializable(?:Fun|Sup|Con|Run|Call|Pred)"
    rb"|interface \w+[^{;.]*Serializable"
)
_SHIPPING_LIBRARY = re.compile(rb"import (?:org\.apache\.(?:spark|flink|beam|wicket)|com\.hazelcast)")
_UNPROVEN = "not known to be harmless"
_UNREADABLE = "cannot be read here"


class RefusedError(Exception):
    """Says in a few words why a value may not be logged."""


@per_unit
def _member_taint(flow: Flow) -> Taint:
    """The file's secrets, and what this member makes of objects that print one."""
    mentioned = set(syntax.IDENTIFIER.findall(syntax.text(flow.root)))
    fields = (field for around in flow.owner.enclosing() for field in around.visible_fields.values())
    variables = [field for field in fields if field and field.name in mentioned]
    variables += [variable for named in flow.variables.values() for variable in named]
    return taint_of(flow.owner.unit).including(filter(_holds_secret, variables))


def _holds_secret(variable: Variable) -> bool:
    component = types.matched_component(variable)
    if component and taint_of(component.owner.unit).level(component) >= Secrecy.HOLDER:
        return True
    return printable.printing(types.type_of(variable)).reveals_secret


@per_unit
def _ships_lambdas(unit: Unit) -> bool:
    is_shipped = b"Serializable" in unit.code and _SERIALISABLE_FUNCTION.search(unit.code)
    return bool(is_shipped or _SHIPPING_LIBRARY.search(unit.code))


class Chains(Names):
    """`upcoming` is the statement that runs next, log calls aside."""

    def __init__(self, point: Point, flow: Flow, upcoming: Node | None) -> None:
        super().__init__(point, flow)
        self._upcoming = upcoming
        self.secret_names = flow.owner.unit.project.secret_names

    def _secrecy(self, variable: Variable) -> Secrecy:
        return _member_taint(self._flow).level(variable)

    def _evaluate(self, expression: str) -> Result:
        if not _CHAIN.fullmatch(expression):
            raise RefusedError("not a variable or a chain of getters")
        first, *steps = expression.split(".")
        if first == "this" or first.endswith(")"):
            steps = steps if first == "this" else [first, *steps]
            result = self._this(needs_fields=steps[:1] != ["getClass()"])
        elif steps and first[0].isupper() and not self._may_name_variable(first):
            if expression in _STATIC_CALLS and not self._is_redefined(first):
                return Result(Type(_STATIC_CALLS[expression], self._owner))
            result = self._static_member(first, steps.pop(0))
        else:
            result = self._variable(first, steps)
        for step in steps:
            result = self._step(result, step)
        return result

    def _may_name_variable(self, name: str) -> bool:
        return bool(self.lookup(name) or name in self._flow.variables or self.readable(name))

    def _is_redefined(self, type_name: str) -> bool:
        unit = self._owner.unit
        return type_name in unit.imports or unit.resolve(type_name, self._owner) is not None

    def _static_member(self, type_name: str, name: str) -> Result:
        """`Type.class` or `Type.CONSTANT`. Neither starts the initialisation of a class."""
        is_local = type_name in self._owner.unit.local_type_names
        declared = None if is_local else self._owner.unit.resolve(type_name, self._owner)
        if declared and declared.is_accessible_from(self._owner):
            if name == "class":
                return Result(Type("java.lang.Class", self._owner), may_be_null=False)
            field = declared.visible_fields.get(name)
            is_constant = field and field.is_static and constants.is_literal_constant(field)
            if is_constant and (found := getters.field_of(Type(type_name, self._owner), name, self._owner)):
                return found
        raise RefusedError(_UNREADABLE)

    def _step(self, receiver: Result, step: str) -> Result:
        name, kind = step.removesuffix("()"), receiver.type
        if secrets.is_secret_name(name, self.secret_names) or secrets.is_holder_name(name):
            raise RefusedError("a secret")
        is_own = kind is self._this_type and name != "getClass"
        if step == name:
            result = getters.field_of(kind, name, self._owner)
        elif self._is_in_getter and kind.declaration and name != "getClass":
            result = None  # two getters that log each other's results would never return
        elif is_own:
            result = getters.own_getter(kind, self._owner, name, self._owner)
        else:
            result = getters.harmless_call(kind, name, self._owner)
        if result is None:
            raise RefusedError(_UNPROVEN)
        if receiver.may_be_null:
            raise RefusedError("may be null")
        return result

    @cached_property
    def _is_in_getter(self) -> bool:
        member = self._innermost.member
        return member is not None and getters.is_getter(member, self._owner)

    @cached_property
    def _may_run_early(self) -> bool:
        member = self._innermost.member
        return member is None or getters.may_run_early(member, self._owner)

    @cached_property
    def _this_type(self) -> Type:
        return Type(self._owner.name or "Object", self._owner, self._owner.body)

    def _this(self, needs_fields: bool) -> Result:
        is_static = self._innermost.is_static or self._owner.has_annotation("UtilityClass")
        if is_static or self._is_in_shipped_lambda:
            raise RefusedError(_UNREADABLE)
        if needs_fields and (self._may_run_early or not self._owner.name):
            raise RefusedError("not yet initialised")
        return Result(self._this_type, may_be_null=False)

    def _variable(self, name: str, steps: list[str]) -> Result:
        variable = self.readable(name)
        if variable is None:
            raise RefusedError(_UNREADABLE)
        kind = types.type_of(variable)
        if self._gives_secret(variable, kind, steps):
            raise RefusedError("a secret")
        if "@Deprecated" in variable.modifiers and variable.owner.top_level is not self._owner.top_level:
            raise RefusedError("deprecated")
        if self._would_be_shipped(variable, kind):
            raise RefusedError("captured by a serialisable lambda")
        if steps and printable.is_collection(kind) and printable.may_load(variable):
            raise RefusedError(_UNPROVEN)
        if variable.kind == "catch" and not kind.is_throwable and not kind.declaration:
            kind = Type("java.lang.Throwable", variable.owner)
        return Result(kind, may_be_null=not self._is_present(variable))

    def _gives_secret(self, variable: Variable, kind: Type, steps: list[str]) -> bool:
        level = self._secrecy(variable)
        if steps in (["size()"], ["isEmpty()"]) and printable.is_collection(kind):
            return False
        if level is Secrecy.SECRET or not steps:
            return level is Secrecy.SECRET
        is_by_type = printable.printing(kind).reveals_secret
        if steps[0] in ("getValue()", "getKey()"):
            return bool(level or is_by_type)
        # Where an object was seen to take a secret in, any getter may give it back.
        return level is Secrecy.HOLDER and not is_by_type and not secrets.is_about_something(steps[-1])

    @cached_property
    def _is_in_shipped_lambda(self) -> bool:
        is_lambda = (entry.node.type == "lambda_expression" for entry in self._scope)
        return _ships_lambdas(self._flow.unit) and any(is_lambda)

    def _would_be_shipped(self, variable: Variable, kind: Type) -> bool:
        """A lambda that is serialised takes along whatever it captures."""
        found = self.lookup(variable.name) if _ships_lambdas(self._flow.unit) else None
        if found is None or variable.is_static:
            return False
        if variable.kind == "field":
            return self._is_in_shipped_lambda
        return found[1].is_captured and not printable.is_scalar(kind)

    def _is_present(self, variable: Variable) -> bool:
        name, known = variable.name, self._facts.non_null
        if variable.kind != "field":
            is_bound = nullness.starts_non_null(variable) and self._flow.is_effectively_final(variable)
            return name in known or is_bound or name == self._dereferenced_next
        if not variable.is_final:  # another thread may clear it
            return False
        spellings = {name} if name not in self._flow.variables else set()
        spellings |= {f"this.{name}"} if self._owner.visible_fields.get(name) is variable else set()
        if self._dereferenced_next in spellings or not known.isdisjoint(spellings):
            return True
        return variable.owner is self._owner and not self._may_run_early and getters.is_always_set(variable)

    @cached_property
    def _dereferenced_next(self) -> str:
        """If this variable is null, the next statement throws just as the log call would."""
        return nullness.dereferenced_first(self._upcoming) if self._upcoming else ""
