"""The values that may be logged at one place."""

from functools import cached_property

from lance_cli.java import getters, nullness, printable, secrets
from lance_cli.java.chains import Chains, RefusedError
from lance_cli.java.declarations import PRIMITIVES, Variable
from lance_cli.java.syntax import arguments, field_text, text
from lance_cli.java.taint import Secrecy
from lance_cli.java.types import Type, type_of
from lance_cli.patterns import regex
from lance_cli.words import words

_BULK = regex(
    r"^all |\b(?:batch|buffer|bytes|cache|contents?|data|documents|entities|entries|env|environment|events"
    r"|items|lines|messages|records|results|rows|samples|users|customers|orders|transactions|accounts"
    r"|products|payments|invoices|employees)(?: list| map| set| by .*)?$"
)
_READS_EVERYTHING = regex(r"(?:find|read|load|fetch|select)All\w*|query\w*|getResultList")
_KEY = regex(r"(?i)unique|identity|(?:cache|pool)key")
_THROWABLE = "a throwable"


class Values(Chains):
    def printed_type(self, expression: str) -> Type | None:
        """None for a value that may not be logged here."""
        verdict = self._verdict(expression)
        return None if isinstance(verdict, str) else verdict

    def type_of(self, expression: str) -> str | None:
        """As it is written: empty if inferred."""
        kind = self.printed_type(expression)
        return None if kind is None else "" if kind.is_guess else kind.written

    def allows(self, expression: str) -> bool:
        return self.type_of(expression) is not None

    def allows_throwable(self, expression: str) -> bool:
        return self._verdict(expression) == _THROWABLE

    def refusal(self, expression: str) -> str | None:
        """Why an expression may be logged neither as a value nor as the throwable."""
        verdict = self._verdict(expression)
        return verdict if isinstance(verdict, str) and verdict != _THROWABLE else None

    @cached_property
    def _verdicts(self) -> dict[str, Type | str]:
        return {}

    def _verdict(self, expression: str) -> Type | str:
        if expression not in self._verdicts:
            try:
                self._verdicts[expression] = self._checked_type(expression)
            except RefusedError as reason:
                self._verdicts[expression] = str(reason)
        return self._verdicts[expression]

    def _checked_type(self, expression: str) -> Type:
        if expression.endswith(".toString()"):
            return self._spelled_out(expression.removesuffix(".toString()"))
        kind, variable = self._evaluate(expression).type, self.readable(expression)
        if self._reveals_secret(kind, self._secrecy(variable) if variable else Secrecy.NONE):
            raise RefusedError("prints a secret")
        if variable and self._is_key_of_a_secret(variable):
            raise RefusedError("prints a secret")
        if kind.is_throwable or (variable and variable.kind == "catch"):
            raise RefusedError(_THROWABLE)
        if not kind.written and not secrets.is_about_something(expression):
            raise RefusedError("unknown type")
        if printable.is_collection(kind) and self._may_be_large(expression):
            raise RefusedError("large collection")
        # No other thread holds the lock of a StringBuffer that the method has made.
        is_own_buffer = kind.written == "StringBuffer" and variable and variable.kind == "local"
        if printable.printing(kind).has_effect and not is_own_buffer:
            raise RefusedError("array, stream, entity or unsafe toString")
        if self._may_recurse(kind):
            raise RefusedError("toString may call this method")
        return kind

    def _is_key_of_a_secret(self, variable: Variable) -> bool:
        """A key that tells objects apart may be made of all their fields, the password too."""
        if (
            not variable.initial
            or variable.initial.type != "method_invocation"
            or not _KEY.search(variable.name)
        ):
            return False
        given = filter(None, (self.readable(text(argument)) for argument in arguments(variable.initial)))
        classes = filter(None, (type_of(argument).declaration for argument in given))
        return any(
            secrets.is_secret_name(name, self.secret_names) for own in classes for name in own.visible_fields
        )

    def _spelled_out(self, printed: str) -> Type:
        """`x.toString()` is what printing `x` does, but it needs `x` to be an object."""
        if reason := self.refusal(printed):
            raise RefusedError(reason)
        kind, may_be_null = self._evaluate(printed)
        is_object = kind.written and not kind.is_guess and kind.written not in PRIMITIVES
        if (
            not is_object
            or (may_be_null and not self._is_present(printed))
            or not getters.is_nameable(kind, self._owner)
        ):
            raise RefusedError("may be null")
        return Type("String", self._owner)

    @staticmethod
    def _reveals_secret(kind: Type, level: Secrecy) -> bool:
        printing = printable.printing(kind)
        if printing.reveals_secret or not level:
            return printing.reveals_secret
        own = kind.declaration
        if own is None or printable.is_collection(kind) or kind.is_throwable:
            return True
        # Of a class of the project, its `toString` says more than what was done to the object.
        is_open = own.is_interface or "abstract" in own.modifiers or own.lineage.foreign
        return level >= Secrecy.HOLDER and bool(printing.calls or is_open)

    @cached_property
    def _running(self) -> set[str]:
        return {field_text(reach.member, "name") for _, reach in self.types if reach.member}

    def _may_recurse(self, kind: Type) -> bool:
        if "toString" in self._running:
            return not printable.is_scalar(kind)
        return not self._running.isdisjoint(printable.printing(kind).calls)

    def _may_be_large(self, expression: str) -> bool:
        """A collection that outlives the call grows without bound, and other threads may change it."""
        variable = self.readable(expression)
        if variable is None or _BULK.search(" ".join(words(expression))):
            return True
        if variable.kind == "field":
            return not (
                variable.is_final and variable.initial and nullness.is_fixed_collection(variable.initial)
            )
        source = field_text(variable.initial, "name") if variable.initial else ""
        return bool(_READS_EVERYTHING.fullmatch(source)) or printable.may_load(variable)
