"""Which exceptions may quote a value in their message, and which catch clauses they reach."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from lance_cli.java import syntax
from lance_cli.java.syntax import child, text
from lance_cli.patterns import regex

_ABOUT_INPUT = (
    "Format|Pars|Syntax|Argument|Malformed|Json|JSON|Decod|Address|Mismatch|Conver|Validat"
    "|Violation|Duplicate|Token|Jwt|JWT|Session"
)
_GENERAL = r"\b(?:Exception|Throwable|RuntimeException)\b"
_FAILS_UNCHECKED = regex(
    r"parse\w*|valueOf|decode\w*|from\w+|create|compile|Big\w+|Integer|Long|JSON\w+|\w+Address"
    r"|check(?:Argument|State)"
)
_FAILS_CHECKED = regex(
    r"read(?:Value|Tree)|parse|getConnection|getByName|forName|open(?:Stream|Connection)|exec|ProcessBuilder|start"
)
_MAKES_AN_ADDRESS = regex(r"UR[IL]|Ur[il]$")

# Patterns for the caught types that may carry the value.
ANY = r"^(?!InterruptedException$)"


def exceptions_quoting(callee: str) -> str:
    """The exceptions of a call that may quote an argument."""
    if _FAILS_CHECKED.fullmatch(callee) or _MAKES_AN_ADDRESS.search(callee):
        return ANY
    return f"{_ABOUT_INPUT}|{_GENERAL}" if _FAILS_UNCHECKED.fullmatch(callee) else _ABOUT_INPUT


def landings(thrower: Node, path: list[Node], exceptions: str) -> Iterator[Node]:
    """The catch parameters that an exception may reach, and last the method if it may leave that."""
    for around in reversed(path):
        if around.type in syntax.METHODS:
            yield around
            return
        if around.type in syntax.TRIES and thrower.start_byte < child(around, "body").end_byte:
            for clause in around.named_children:
                if clause.type == "catch_clause":
                    parameter = syntax.parts(clause)[0]
                    caught = text(syntax.part_of_type(parameter, "catch_type"))
                    if re.search(exceptions, caught):
                        yield child(parameter, "name")
                    if re.search(r"\b(?:Exception|Throwable)\b", caught):
                        return
