"""The methods of a file that a run is about."""

from collections.abc import Iterator
from contextlib import suppress

from lance_cli.errors import LanceError
from lance_cli.java import syntax
from lance_cli.java.declarations import Unit
from lance_cli.java.outline import Method, outline
from lance_cli.project import Project
from lance_cli.selection.target import Target

Tokens = tuple[bytes, ...]


def tokens_of(method: Method) -> Tokens:
    """Its code without comments and layout. Classes inside it have methods of their own, and are left out."""
    code, found = method.unit.code, []
    # Renaming a class does not change what its constructors do.
    name = method.node.child_by_field_name("name") if method.node.type in syntax.CONSTRUCTORS else None
    pending = [node for node in method.node.children if node != name]
    while pending:
        node = pending.pop()
        if node.type == "multiline_string_fragment":
            found += code[node.start_byte : node.end_byte].split()
        elif not node.is_extra and node.type != "class_body":
            if node.child_count:
                pending += node.children
            else:
                found.append(code[node.start_byte : node.end_byte])
    return tuple(found)


def _name_of(method: Method) -> tuple[str, str]:
    return method.owner.nearest_name, method.name


def counterpart(method: Method, unit: Unit) -> Method | None:
    """The same method in another version of its file. Identical twins pair up in order."""
    tokens = tokens_of(method)
    ours, theirs = (
        [
            other
            for other in outline(version)
            if _name_of(other) == _name_of(method) and tokens_of(other) == tokens
        ]
        for version in (method.unit, unit)
    )
    return theirs[ours.index(method)] if len(ours) == len(theirs) else None


def method_at(unit: Unit, line: int) -> Method | None:
    holding = (one for one in outline(unit) if one.node.start_point.row < line <= one.node.end_point.row + 1)
    return max(holding, key=lambda method: method.node.start_byte, default=None)


def first_error_line(unit: Unit) -> int | None:
    """Imports do not count: the grammar lacks `import module`, which hides no method."""
    node = unit.root
    while broken := [part for part in node.children if part.has_error and part.type != "import_declaration"]:
        node = broken[0]
        if node.is_error and node.parent != unit.root:
            break
    return node.start_point.row + 1 if node != unit.root or node.is_error else None


class Changes:
    """Tells the methods that changed from those that only moved or were laid out anew."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._removed: dict[tuple[str, ...], set[Tokens]] = {}

    def methods_of(self, target: Target, unit: Unit) -> list[Method]:
        if target.history is None:
            return outline(unit)
        earlier: dict[tuple[str, str], list[Method]] = {}
        for method in self._methods_in(target, target.history.versions):
            earlier.setdefault(_name_of(method), []).append(method)
        if (removed := target.history.removed) not in self._removed:
            self._removed[removed] = set(map(tokens_of, self._methods_in(target, removed)))
        return [
            method
            for method in outline(unit)
            if _is_new(method, earlier.get(_name_of(method), []), self._removed[removed])
        ]

    def _methods_in(self, target: Target, blobs: tuple[str, ...]) -> Iterator[Method]:
        repository = target.snapshot.repository
        assert repository
        for blob in blobs:
            version = self._project.replacing({target.path: repository.read_blob(blob)})
            with suppress(LanceError, RecursionError):
                yield from outline(version.unit(target.path))


def _is_new(method: Method, namesakes: list[Method], moved: set[Tokens]) -> bool:
    if any(other.node.text == method.node.text for other in namesakes):
        return False
    tokens = tokens_of(method)
    return tokens not in moved and tokens not in map(tokens_of, namesakes)
