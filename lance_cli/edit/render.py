"""Turns a neutral statement into a call in one framework."""

import re
from collections.abc import Callable
from typing import NamedTuple

from lance_cli.edit.call import Argument, Call
from lance_cli.edit.manners import Manners
from lance_cli.edit.wrappers import Shape
from lance_cli.java import frameworks
from lance_cli.java.declarations import PRIMITIVES
from lance_cli.java.frameworks import Framework, Placeholders
from lance_cli.patterns import regex
from lance_cli.statement import Statement

_STRING = ("String", "java.lang.String")
_KEEPS_ITS_FORM = regex(r"(?!(?:\w+\.)*(?:Byte|Short|Integer|Long|Float|Double|Number|Object|Date)$)[\w.]+")
_LOCALISED = regex(r"Atomic(?:Integer|Long)|Big(?:Integer|Decimal)|Adder|Timestamp|^[A-Z]$")
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_CAUSE_STEP = {"slf4j": "setCause", "log4j2": "withThrowable", "flogger": "withCause"}
_ANDROID_PRIORITY = {"v": "VERBOSE", "d": "DEBUG", "i": "INFO", "w": "WARN", "e": "ERROR"}


class Renderer(NamedTuple):
    statement: Statement
    types: tuple[str, ...]  # of the values; empty where inferred
    receiver: str
    manners: Manners
    name_type: Callable[[str], str]  # how the file can write a qualified type name

    def call(self, framework: Framework, tag: str = "") -> Call:
        word = framework.word_for(self.statement.level)
        path, arguments = self._unguarded(framework, word, tag)
        return Call((self.receiver, *path), tuple(arguments), self._guard(framework, word, tag))

    def wrapper_call(self, shapes: list[Shape]) -> Call | None:
        """In the shape that is closest to the file's habit, of those that fit the statement."""
        wanted = self.manners.placeholders
        for shape in sorted(shapes, key=lambda shape: (shape.placeholders == "none") != (wanted == "none")):
            if self._suits(shape.placeholders):
                message, thrown = self._message(shape.placeholders, takes_null=False), self._thrown
                arguments = thrown + message if shape.throwable == "first" else message + thrown
                guard = self.manners.guard and f"{self.receiver}.{self.manners.guard}"
                is_usable = self.manners.is_guarded and guard
                return Call((self.receiver, shape.method), tuple(arguments), guard if is_usable else None)
        return None

    @property
    def _thrown(self) -> list[Argument]:
        return [(self.statement.throwable,)] if self.statement.throwable else []

    def _unguarded(self, framework: Framework, word: str, tag: str) -> tuple[list[str], list[Argument]]:
        name, thrown = framework.name, self._thrown
        style = self._placeholders(framework)
        if name == "flogger" or (self.manners.is_fluent and name in _CAUSE_STEP):
            cause = [f"{_CAUSE_STEP[name]}({self.statement.throwable})"] if thrown else []
            return [f"at{word.title()}()", *cause, "log"], self._message(style, takes_null=False)
        if name == "android":
            return [word], [(tag,), *self._message(style, takes_null=False), *thrown]
        message = self._message(style)
        if name == "timber":
            return [word], thrown + message
        if name == "jboss" and style != "none":
            if style == "printf" and word in ("trace", "debug"):
                message[1:] = self._boxed()
            return [word + ("f" if style == "printf" else "v")], thrown + message
        if name == "jul" and len(message) > 2:
            listed = ", ".join(self.statement.values)
            message[1:] = [(f"new {self.name_type('java.lang.Object')}[] {{{listed}}}",)]
        if name == "system" or (name == "jul" and (thrown or style != "none" or self.manners.passes_level)):
            return ["log"], [(self._level_constant(framework, word),), *message, *thrown]
        return [word], message + thrown

    def _placeholders(self, framework: Framework) -> Placeholders:
        style, habit = framework.placeholders, self.manners.placeholders
        if framework.name == "jboss" and habit == "indexed" and self._suits(habit):
            style = habit
        if not self.statement.values or not self._suits(style):
            return "none"
        if framework.name in ("flogger", "timber"):
            return style  # their own linters reject a message that is not a constant
        if framework.name in ("jul", "system") and self.statement.throwable:
            return "none"  # no overload takes both parameters and a throwable
        if (
            framework.name == "slf4j"
            and self.manners.avoids_varargs
            and len(self.types + tuple(self._thrown)) > 2
        ):
            return "none"
        is_whole_message = self.statement.texts == ("", "") and self.types[0] in _STRING
        return "none" if habit == "none" or is_whole_message else style

    def _suits(self, style: Placeholders) -> bool:
        """Whether the style prints the statement as concatenation would, in every implementation."""
        whole = "\0".join(self.statement.texts)
        if style == "braces":
            return not re.search(r"\{\}|\\(?:\0|\{)", whole)
        if style == "indexed":
            return not re.search("[{}]", whole) and all(map(_is_never_localised, self.types))
        return True

    def _message(self, style: Placeholders, takes_null: bool = True) -> list[Argument]:
        """The message, and after it any format arguments."""
        texts, values = self.statement.texts, self.statement.values
        if style == "none":
            return [self._concatenation(takes_null)]
        if style == "indexed":
            holes = [f"{{{number}}}" for number in range(len(values))]
            pattern = "".join(
                t.replace("'", "''") + hole for t, hole in zip(texts, [*holes, ""], strict=True)
            )
        elif style == "printf":
            pattern = "%s".join(text.replace("%", "%%") for text in texts)
        else:
            pattern = "{}".join(texts)
        return [(literal(pattern),), *((value,) for value in values)]

    def _concatenation(self, takes_null: bool) -> Argument:
        texts, values = self.statement.texts, self.statement.values
        if texts == ("", ""):
            is_ready = takes_null and self.types[0] in _STRING
            return (values[0] if is_ready else f"{self.name_type('java.lang.String')}.valueOf({values[0]})",)
        # Two values in front would be added up, not joined.
        terms = [literal(texts[0])] if texts[0] or not any(texts[1:2]) else []
        for value, text in zip(values, texts[1:], strict=True):
            terms += [value, literal(text)] if text else [value]
        return tuple(terms)

    def _boxed(self) -> list[Argument]:
        """JBoss's overloads for int and long make other primitives ambiguous, or print them as numbers."""
        if self.types in (("int",), ("long",)):
            return [self.statement.values]
        typed = zip(self.statement.values, self.types, strict=True)
        cast = f"({self.name_type('java.lang.Object')}) "
        return [(cast + value if kind in ("", *PRIMITIVES) else value,) for value, kind in typed]

    def _level_constant(self, framework: Framework, word: str) -> str:
        return f"{self.name_type(framework.level_type)}.{word.upper()}"

    def _guard(self, framework: Framework, word: str, tag: str) -> str | None:
        name = framework.name
        if not self.manners.is_guarded or name == "timber":
            return None
        if name == "android":
            test = f"isLoggable({tag}, {self.receiver}.{_ANDROID_PRIORITY[word]})"
        elif name == "flogger":
            test = f"at{word.title()}().isEnabled()"
        elif name in ("jul", "system"):
            test = f"isLoggable({self._level_constant(framework, word)})"
        elif framework.level_type and word in ("warn", "error", "fatal"):
            method = "isEnabled" if framework is frameworks.JBOSS else "isEnabledFor"
            test = f"{method}({self._level_constant(framework, word)})"
        else:
            test = f"is{word.title()}Enabled()"
        return f"{self.receiver}.{test}"


def _is_never_localised(type_name: str) -> bool:
    """MessageFormat prints 8080 as 8,080, and cuts a date down to the minute."""
    if type_name in PRIMITIVES:
        return type_name in ("boolean", "char")
    return bool(_KEEPS_ITS_FORM.match(type_name)) and not _LOCALISED.search(type_name)


def literal(text: str) -> str:
    """In ASCII, which every source encoding shares."""

    def escape(found: re.Match[str]) -> str:
        units = found[0].encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
        return _ESCAPES.get(found[0]) or "".join(f"\\u{unit}" for unit in units)

    return '"' + re.sub(r'[\\"]|[^ -~]', escape, text) + '"'
