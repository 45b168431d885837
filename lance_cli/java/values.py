"""The values that may be logged at one place."""

from __future__ import annotations

import re
from functools import cached_property, lru_cache

from tree_sitter import Node

from lance_cli.java import getters, nullness, printable, secrets, syntax, types
from lance_cli.java.declarations import Variable
from lance_cli.java.facts import Point
from lance_cli.java.flow import Flow
from lance_cli.java.getters import Result
from lance_cli.java.names import Names
from lance_cli.java.printable import Printing
from lance_cli.java.syntax import field_text
from lance_cli.java.taint import Secrecy, Taint, taint_of
from lance_cli.java.types import Type
from lance_cli.words import words

_CHAIN = re.compile(r"([\w$]+)(\(\))?((?:\.[\w$]+\(\))*)(\.length)?")
_CURRENT_THREAD = "Thread.currentThread().getName()"
_BULK = frozenset(
    {"all", "batch", "buffer", "bytes", "cache", "content", "contents", "data", "documents", "entities", "entries", "env",
     "environment", "events", "items", "lines", "messages", "records", "results", "rows", "samples", "users", "customers"}
)  # fmt: skip
_SCALAR = re.compile(
    r"int|long|boolean|double|float|short|byte|char|String|Integer|Long|Boolean|Double|UUID|Path|File|Class|Duration"
)
_SHIPS_LAMBDAS = re.compile(
    rb"&\s*(?:java\.io\.)?Serializable|Serializable[A-Z]|import (?:org\.apache\.(?:spark|flink|beam|wicket)|com\.hazelcast)"
)


class RefusedError(Exception):
    """Says in a few words why a value may not be logged."""


@lru_cache(maxsize=16)
def _member_taint(flow: Flow) -> Taint:
    """The file's secrets, and what this member makes of objects that print one."""
    mentioned = set(syntax.IDENTIFIER.findall(syntax.text(flow.root)))
    fields = (field for around in flow.owner.enclosing() for field in around.visible_fields.values())
    variables = [field for field in fields if field and field.name in mentioned]
    variables += [variable for named in flow.variables.values() for variable in named]
    return taint_of(flow.owner.unit).including(
        variable for variable in variables if _printing(types.type_of(variable)).reveals_secret
    )


_printing = lru_cache(maxsize=1 << 12)(printable.printing)


class Values(Names):
    """`upcoming` is the statement that runs next, log calls aside."""

    def __init__(self, point: Point, flow: Flow, upcoming: Node | None = None) -> None:
        super().__init__(point, flow)
        self._upcoming = upcoming
        self.secret_names = flow.owner.unit.project.secret_names

    def type_of(self, expression: str) -> str | None:
        """The type of a value that may be logged here: empty if inferred, None if it may not."""
        try:
            kind = self._printable(expression)
        except RefusedError:
            return None
        return "" if kind.is_guess else kind.written

    def allows(self, expression: str) -> bool:
        return self.type_of(expression) is not None

    def allows_throwable(self, expression: str) -> bool:
        try:
            kind = self._evaluate(expression).type
        except RefusedError:
            return False
        return self._is_throwable(expression, kind) and not self._reveals_secret(expression, kind)

    def refusal(self, expression: str) -> str | None:
        """Why an expression may be logged neither as a value nor as the throwable."""
        try:
            return None if self.allows_throwable(expression) or self._printable(expression) else ""
        except RefusedError as reason:
            return str(reason)

    def _is_throwable(self, expression: str, kind: Type) -> bool:
        variable = self.readable(expression)
        return (variable is not None and variable.kind == "catch") or kind.is_throwable

    def _printable(self, expression: str) -> Type:
        kind = self._evaluate(expression).type
        if self._reveals_secret(expression, kind):
            raise RefusedError("prints a secret")
        if self._is_throwable(expression, kind):
            raise RefusedError("a throwable")
        if not kind.written and not secrets.is_about_something(expression):
            raise RefusedError("unknown type")
        if printable.is_collection(kind) and self._may_be_large(expression, kind):
            raise RefusedError("large collection")
        if _printing(kind).has_effect:
            raise RefusedError("array, stream, entity or unsafe toString")
        if self._may_recurse(kind, _printing(kind)):
            raise RefusedError("toString may call this method")
        return kind

    def _reveals_secret(self, expression: str, kind: Type) -> bool:
        if any(_quotes_secret(part) for part in kind.parts() if part.is_throwable):
            return True
        variable = self.readable(expression)
        level = self._secrecy(variable) if variable else Secrecy.NONE
        own = kind.declaration
        if own is None or printable.is_collection(kind) or kind.is_throwable:
            return level > Secrecy.NONE or _printing(kind).reveals_secret
        # Of a class of the project, its `toString` says more than what was done to the object.
        return _printing(kind).reveals_secret or (level >= Secrecy.HOLDER and bool(_printing(kind).calls))

    def _secrecy(self, variable: Variable) -> Secrecy:
        return _member_taint(self._flow).level(variable)

    def _may_recurse(self, kind: Type, printing: Printing) -> bool:
        running = {field_text(reach.member, "name") for reach in self.reaches if reach.member}
        if "toString" in running:
            return not _SCALAR.fullmatch(kind.simple_name)
        return not running.isdisjoint(printing.calls)

    def _may_be_large(self, expression: str, kind: Type) -> bool:
        """A collection that outlives the call grows without bound, and other threads may change it."""
        variable = self.readable(expression)
        if variable is None or not _BULK.isdisjoint(words(expression)):
            return True
        if variable.kind == "field":
            return not (
                variable.is_final and variable.initial and nullness.is_fixed_collection(variable.initial)
            )
        return _may_load(variable)

    def _evaluate(self, expression: str) -> Result:
        owner = self._innermost[0]
        if expression == _CURRENT_THREAD and not self.lookup("Thread") and not self._is_redefined("Thread"):
            return Result(Type("String", owner))
        chain = _CHAIN.fullmatch(expression)
        if chain is None:
            raise RefusedError("not a variable or a chain of getters")
        name, calls = chain[1], re.findall(r"[\w$]+", chain[3])
        if chain[2]:
            calls.insert(0, name)
        if chain[2] or name == "this":
            result = self._this(needs_fields=calls[:1] != ["getClass"])
        else:
            result = self._variable(name, calls)
        for call in calls:
            result = self._call(result, call)
        if not chain[4]:
            return result
        if not result.type.is_array or result.type.is_guess or not getters.is_nameable(result.type, owner):
            raise RefusedError("not known to be harmless")
        if result.may_be_null:
            raise RefusedError("may be null")
        return Result(Type("int", owner))

    def _is_redefined(self, type_name: str) -> bool:
        owner = self._innermost[0]
        return type_name in owner.unit.imports or owner.unit.resolve(type_name, owner) is not None

    def _call(self, receiver: Result, name: str) -> Result:
        owner, reach = self._innermost
        if secrets.is_secret_name(name, self.secret_names):
            raise RefusedError("a secret")
        is_this = receiver.type is self._this_type
        if is_this and name != "getClass":
            result = getters.own_getter(receiver.type, owner, name, owner)
        else:
            result = getters.harmless_call(receiver.type, name, owner)
        # Two getters that log each other's results would never return.
        is_in_getter = reach.member is not None and getters.is_getter(reach.member, owner)
        if result is None or (is_in_getter and (is_this or receiver.type.declaration) and name != "getClass"):
            raise RefusedError("not known to be harmless")
        if receiver.may_be_null:
            raise RefusedError("may be null")
        return (
            result._replace(may_be_null=True)
            if is_this and name != "getClass" and self._may_run_early
            else result
        )

    @cached_property
    def _may_run_early(self) -> bool:
        owner, reach = self._innermost
        return reach.member is None or getters.may_run_early(reach.member, owner)

    @cached_property
    def _this_type(self) -> Type:
        owner = self._innermost[0]
        return Type(owner.name or "Object", owner, owner.body)

    def _this(self, needs_fields: bool) -> Result:
        owner, reach = self._innermost
        if reach.is_static:
            raise RefusedError("cannot be read here")
        if needs_fields and (self._may_run_early or not owner.name):
            raise RefusedError("not yet initialised")
        return Result(self._this_type, may_be_null=False)

    def _variable(self, name: str, calls: list[str]) -> Result:
        variable = self.readable(name)
        if variable is None:
            raise RefusedError("cannot be read here")
        kind, level = types.type_of(variable), self._secrecy(variable)
        is_counted = calls in (["size"], ["isEmpty"]) and printable.is_collection(kind)
        if level is Secrecy.SECRET and not is_counted:
            raise RefusedError("a secret")
        # Where an object was seen to take a secret in, any getter may give it back.
        is_opaque = level is Secrecy.HOLDER and not _printing(kind).reveals_secret
        if calls and is_opaque and not is_counted and not secrets.is_about_something(calls[-1]):
            raise RefusedError("a secret")
        if calls == ["getValue"] and (level or _printing(kind).reveals_secret):
            raise RefusedError("a secret")
        if "@Deprecated" in variable.modifiers and variable.owner.top_level is not self._flow.owner.top_level:
            raise RefusedError("deprecated")
        if self._would_be_shipped(variable, kind):
            raise RefusedError("captured by a serialisable lambda")
        if calls and printable.is_collection(kind) and _may_load(variable):
            raise RefusedError("array, stream, entity or unsafe toString")
        if variable.kind == "catch" and not kind.is_throwable:
            kind = (
                Type("java.lang.Throwable", variable.owner)
                if "|" in kind.written or not kind.declaration
                else kind
            )
        return Result(kind, may_be_null=not self._is_present(variable))

    def _would_be_shipped(self, variable: Variable, kind: Type) -> bool:
        """A lambda that is serialised takes along whatever it captures."""
        found = self.lookup(variable.name)
        if found is None or variable.is_static or not _ships_lambdas(self._flow):
            return False
        if variable.kind == "field":
            return any(entry.node.type == "lambda_expression" for entry in self._scope)
        return found[1].is_captured and not _SCALAR.fullmatch(kind.simple_name)

    def _is_present(self, variable: Variable) -> bool:
        name, known = variable.name, self._facts.non_null
        if variable.kind != "field":
            is_bound = variable.kind in ("catch", "pattern") and self._flow.is_effectively_final(variable)
            return name in known or is_bound or name == self._dereferenced_next
        if not variable.is_final:  # another thread may clear it
            return False
        owner = self._innermost[0]
        spellings = {name} if name not in self._flow.variables else set()
        spellings |= {f"this.{name}"} if owner.visible_fields.get(name) is variable else set()
        if self._dereferenced_next in spellings or not known.isdisjoint(spellings):
            return True
        return variable.owner is owner and not self._may_run_early and getters.is_always_set(variable)

    @cached_property
    def _dereferenced_next(self) -> str:
        """If this variable is null, the next statement throws just as the log call would."""
        return nullness.dereferenced_first(self._upcoming) if self._upcoming else ""


@lru_cache(maxsize=16)
def _ships_lambdas(flow: Flow) -> bool:
    return bool(_SHIPS_LAMBDAS.search(flow.owner.unit.code))


def _quotes_secret(exception: Type) -> bool:
    own = exception.declaration
    return own is not None and any(
        known.name in taint_of(known.unit).quoting_types for known in own.lineage.known
    )


def _may_load(collection: Variable) -> bool:
    """Whether a collection may be one of an entity's, which is fetched when it is first used."""
    if collection.kind == "field":
        return printable.is_persistent(collection.owner)
    receiver = collection.initial.child_by_field_name("object") if collection.initial else None
    source = types.guess(receiver, collection.owner) if receiver else None
    return (
        source is not None and source.declaration is not None and printable.is_persistent(source.declaration)
    )
