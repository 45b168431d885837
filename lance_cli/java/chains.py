"""Which variables, and which chains of getters on them, can be evaluated at one place without harm."""

from functools import cached_property

from tree_sitter import Node

from lance_cli.java import (
    constants,
    getters,
    inference,
    nullness,
    presence,
    printable,
    secrets,
    syntax,
    types,
    upcoming,
)
from lance_cli.java.declarations import Unit, Variable
from lance_cli.java.facts import Point
from lance_cli.java.flow import Flow
from lance_cli.java.getters import Result
from lance_cli.java.memo import per_unit
from lance_cli.java.names import Names
from lance_cli.java.taint import Secrecy, Taint, taint_of
from lance_cli.java.types import Type
from lance_cli.patterns import regex

CHAIN = regex(r"[\w$]+(?:\(\))?(?:\.[\w$]+(?:\(\))?)*")
_STATIC_CALLS = {
    "Thread.currentThread().getName()": "String",
    "System.currentTimeMillis()": "long",
    "System.nanoTime()": "long",
}
_SERIALISABLE_FUNCTION = regex(
    rb"&\s*(?:java\.io\.)?Serializable|Serializable(?:Fun|Sup|Con|Run|Call|Pred)"
    rb"|interface \w+[^{;.]*Serializable"
)
_SHIPPING_LIBRARY = regex(rb"import (?:org\.apache\.(?:spark|flink|beam|wicket)|com\.hazelcast)")
_UNPROVEN = "not known to be harmless"
_UNREADABLE = "cannot be read here"


class RefusedError(Exception):
    """Says in a few words why a value may not be logged."""


@per_unit
def _member_taint(flow: Flow) -> Taint:
    """The file's secrets, and what this member makes of objects that print one."""
    mentioned = syntax.words_in(flow.root.text or b"")
    fields = (field for around in flow.owner.enclosing() for field in around.visible_fields.values())
    variables = [field for field in fields if field and field.name in mentioned]
    variables += [variable for named in flow.variables.values() for variable in named]
    return taint_of(flow.unit).including(filter(_holds_secret, variables))


@per_unit
def _holds_secret(variable: Variable) -> bool:
    component = types.matched_component(variable)
    if component and taint_of(component.unit).level(component) >= Secrecy.HOLDER:
        return True
    return printable.printing(types.type_of(variable)).reveals_secret


@per_unit
def _ships_lambdas(unit: Unit) -> bool:
    is_shipped = b"Serializable" in unit.code and _SERIALISABLE_FUNCTION.search(unit.code)
    return bool(is_shipped or _SHIPPING_LIBRARY.search(unit.code))


class Chains(Names):
    """`following` are the statements that run next, log calls aside."""

    def __init__(self, point: Point, flow: Flow, following: list[Node]) -> None:
        super().__init__(point, flow)
        self._following = following
        self.secret_names = flow.unit.project.secret_names

    def _secrecy(self, variable: Variable) -> Secrecy:
        return _member_taint(self._flow).level(variable)

    def _evaluate(self, expression: str, minds_null: bool = True) -> Result:
        if not CHAIN.fullmatch(expression):
            raise RefusedError("not a variable or a chain of getters")
        first, *steps = expression.split(".")
        if first == "this" or first.endswith(")"):
            steps = steps if first == "this" else [first, *steps]
            # A plain getter is harmless on an object that is half made; `toString` is not.
            is_getter = steps and steps[0].endswith(")") and self._is_in_method
            result = self._this(needs_fields=not is_getter and steps[:1] != ["getClass()"])
        elif steps and first[0].isupper() and not self._may_name_variable(first):
            if expression in _STATIC_CALLS and not self._is_redefined(first):
                return Result(Type(_STATIC_CALLS[expression], self._owner))
            result = self._static_member(first, steps.pop(0))
        else:
            result = self._variable(first, steps)
        for count, step in enumerate(steps):
            receiver = expression.rsplit(".", len(steps) - count)[0]
            following = self._step(result, step, receiver)
            if minds_null and result.may_be_null and not self._is_present(receiver):
                raise RefusedError("may be null")
            result = following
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

    def _step(self, receiver: Result, step: str, spelled: str) -> Result:
        name, kind = step.removesuffix("()"), receiver.type
        if secrets.is_secret_name(name, self.secret_names) or secrets.is_holder_name(name):
            raise RefusedError("a secret")
        is_own = kind is self._this_type and name != "getClass"
        if step == name:
            result = getters.field_of(kind, name, self._owner)
        elif self._is_in_getter and kind.declaration and name != "getClass":
            result = None  # two getters that log each other's results would never return
        elif name == "get" and self._holds_value(spelled):
            result = getters.optional_value(kind, self._owner)
        elif is_own and name == "getName" and getters.is_thread(self._owner):
            result = Result(Type("String", self._owner), may_be_null=False)
        elif is_own:
            result = getters.own_getter(kind, self._owner, name, self._owner)
            result = Result(result.type) if result and self._may_run_early else result
        else:
            result = getters.harmless_call(kind, name, self._owner)
        if result is None:
            raise RefusedError(_UNPROVEN)
        return result

    def _holds_value(self, optional: str) -> bool:
        variable = self.readable(optional) if nullness.content_of(optional) in self._facts.non_null else None
        return variable is not None and variable.kind != "field" and self._flow.is_effectively_final(variable)

    @cached_property
    def _is_in_method(self) -> bool:
        member = self._innermost.member
        return member is not None and member.type == "method_declaration"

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
        kind = (inference.certain_type(variable, 0) if steps else None) or types.type_of(variable)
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
        return Result(kind)

    def _gives_secret(self, variable: Variable, kind: Type, steps: list[str]) -> bool:
        level = self._secrecy(variable)
        if steps in (["size()"], ["isEmpty()"]) and printable.is_collection(kind):
            return False
        if level is Secrecy.SECRET or not steps:
            return level is Secrecy.SECRET
        is_by_type = printable.printing(kind).reveals_secret
        if steps[0] in ("getValue()", "getKey()", "get()"):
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

    def _is_present(self, expression: str) -> bool:
        """Whether a variable or a chain may be dereferenced here, although its type allows for null."""
        variable = self.readable(expression)
        if variable is None:
            return expression in self._dereferenced_next
        name, known = variable.name, self._facts.non_null
        if variable.kind != "field":
            if name in known or name in self._dereferenced_next:
                return True
            return self._flow.is_effectively_final(variable) and presence.is_bound(variable)
        spellings = {name} if name not in self._flow.variables else set()
        spellings |= {f"this.{name}"} if self._owner.visible_fields.get(name) is variable else set()
        if not spellings.isdisjoint(self._dereferenced_next):
            return True
        if not known.isdisjoint(spellings):
            return variable.is_final or (not self._may_run_early and presence.stays_set(variable))
        return variable.owner is self._owner and not self._may_run_early and presence.is_always_set(variable)

    @cached_property
    def _dereferenced_next(self) -> set[str]:
        return upcoming.dereferenced_first(self._following, self._is_harmless)

    def _is_harmless(self, chain: str) -> bool:
        """Apart from a NullPointerException."""
        try:
            self._evaluate(chain, minds_null=False)
        except RefusedError:
            return False
        return True
