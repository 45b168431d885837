"""Names types in a file: by what it imports already, by a new import, or else in full."""

import re
from collections.abc import Callable
from itertools import accumulate

from tree_sitter import Node

from lance_cli.edit.import_order import ImportOrder
from lance_cli.edit.insertion import Edit
from lance_cli.edit.layout import Layout
from lance_cli.java import syntax
from lance_cli.java.declarations import TypeDeclaration, Unit
from lance_cli.java.memo import per_unit
from lance_cli.words import shared_start

_BLANK_BEFORE, _IMPORT, _BLANK_AFTER = range(3)
_NEVER_IMPORTED = ("org.apache.log4j.Level",)  # so that no two insertions can import one simple name


class UnnameableError(Exception):
    """Variables hide both the simple and the qualified name of a type."""


@per_unit
def identifiers_in(unit: Unit) -> frozenset[str]:
    """Every name in the code that does not follow a dot."""
    code = syntax.bare_code(unit.code.decode())
    return frozenset(re.findall(rf"(?<![\w$.])(?:this\.|super\.)?({syntax.IDENTIFIER.pattern})", code))


class TypeNames:
    """Collects the imports that the names it gave out need."""

    def __init__(self, within: TypeDeclaration, is_variable: Callable[[str], bool]) -> None:
        self._within, self._unit, self._is_variable = within, within.unit, is_variable
        self.imports: set[str] = set()

    def __call__(self, qualified: str) -> str:
        words = qualified.split(".")
        top = next((index for index, word in enumerate(words) if word[0].isupper()), len(words) - 1)
        for end in range(len(words), top, -1):
            if self._is_visible(words[:end]):
                return ".".join(words[end - 1 :])
        name = ".".join(words[: top + 1])
        if top and self._is_free(words[top], name):
            self.imports.add(name)
            return ".".join(words[top:])
        if self._is_variable(words[0]):
            raise UnnameableError(qualified)
        return qualified

    def _is_visible(self, words: list[str]) -> bool:
        unit, package, simple = self._unit, ".".join(words[:-1]), words[-1]
        if self._is_variable(simple):
            return False
        if own := unit.resolve(simple, self._within):
            return own is unit.project.find_type(".".join(words), unit.path)
        if imported := unit.imports.get(simple) or unit.static_imports.get(simple):
            return imported == ".".join(words)
        if package in ("java.lang", unit.package):
            return True
        # Another library's wildcard could offer the same name.
        is_certain = simple in identifiers_in(unit) or all(
            other == package or (other.startswith("java.") and "logging" not in other)
            for other in unit.wildcards
        )
        return package in unit.wildcards and is_certain

    def _is_free(self, simple: str, qualified: str) -> bool:
        unit = self._unit
        is_taken = simple in identifiers_in(unit) or simple in unit.imports | unit.static_imports
        is_member = (own := unit.resolve(simple, self._within)) and own.outer and qualified != own.name
        is_banned = qualified in _NEVER_IMPORTED or (
            qualified.startswith("java.lang.") and qualified.count(".") == 2
        )
        return not (is_taken or is_member or is_banned or self._is_variable(simple))


def import_edits(name: str, unit: Unit, layout: Layout, order: ImportOrder) -> list[Edit]:
    header = syntax.parts(unit.root)
    imports = [node for node in header if node.type == "import_declaration"]
    relations = [order.relate(name, _imported(node)) for node in imports]
    # The gap that disagrees with the fewest imports, in case the file is not quite in order.
    costs = list(accumulate((1 if relation.is_before else -1 for relation in relations), initial=0))
    index = costs.index(min(costs))
    joins_previous = index > 0 and not relations[index - 1].is_apart
    joins_next = index < len(imports) and not relations[index].is_apart
    if joins_previous and joins_next:
        joins_previous = _shared(name, imports[index - 1]) >= _shared(name, imports[index])
    previous = imports[index - 1] if index else header[0] if header[0].type == "package_declaration" else None
    blank = None
    if previous is None or (index < len(imports) and not joins_previous and (joins_next or index == 0)):
        following = imports[index] if imports else _with_its_javadoc(header[0])
        offset, blank = following.start_byte, None if joins_next else _BLANK_AFTER
    elif (start := layout.next_line(previous.end_byte)) is None:
        return [layout.edit(previous.end_byte, f" import {name};", (0, _IMPORT, name))]
    else:
        offset, blank = start, None if joins_previous else _BLANK_BEFORE
    edits = [layout.edit(offset, f"import {name};\n", (0, _IMPORT, name))]
    return edits if blank is None else [*edits, layout.edit(offset, "\n", (0, blank, ""))]


def _imported(node: Node) -> str:
    return " ".join(syntax.text(node).removeprefix("import").removesuffix(";").split())


def _shared(name: str, node: Node) -> int:
    return shared_start(name.split("."), _imported(node).split("."))


def _with_its_javadoc(declaration: Node) -> Node:
    first = declaration
    while (comment := first.prev_sibling) and first.start_point[0] - comment.end_point[0] <= 1:
        first = comment
    return first
