"""Finds the code that runs while a class or an object is still being initialised.

Calls are followed by name within the file, so the answer errs towards "runs early".
"""

from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from lance_cli.java import syntax
from lance_cli.java.declarations import TypeDeclaration, Unit, Variable
from lance_cli.java.syntax import field_text, text

_USES = """[(method_invocation name: (_) @it) (object_creation_expression type: (_) @it)
            (method_reference (identifier) @it) (field_access object: (identifier) @it)
            (method_invocation object: (identifier) @it)]"""
_INITIALISERS = frozenset({"field_declaration", "constant_declaration", "enum_constant", "static_initializer", "block"})


def _is_static(member: Node) -> bool:
    return member.type in ("static_initializer", "enum_constant", "constant_declaration") or "static" in syntax.modifiers(member)


def _all_types(declared: TypeDeclaration) -> Iterator[TypeDeclaration]:
    yield declared
    for member in declared.member_types.values():
        yield from _all_types(member)


@lru_cache(maxsize=64)
def _targets(unit: Unit) -> dict[str, list[Node]]:
    """For each name, the members that using it can run."""
    found: dict[str, list[Node]] = {}
    for declared in (inner for top in unit.types.values() for inner in _all_types(top)):
        for name, methods in declared.methods.items():
            found.setdefault(name, []).extend(methods)
        for ancestor in declared.lineage.known:
            if ancestor.unit is unit:
                own = ancestor.methods.get(ancestor.name, [])
                inits = [member for member in ancestor.members if member.type in _INITIALISERS]
                inits = [member for member in inits if ancestor.outer or not _is_static(member)]
                # Whoever is handed a new object may call what it overrides.
                overriding = [member for member in ancestor.members if "@Override" in syntax.modifiers(member)]
                found.setdefault(f"new {declared.name}", []).extend(own + inits + (overriding if ancestor.outer else []))
    return found


def _reached(starts: list[tuple[Node, int]], unit: Unit) -> frozenset[int]:
    """The ids of the given members, each up to an offset, and of all that they can run."""
    targets, seen = _targets(unit), {member.id for member, end in starts if end == member.end_byte}
    pending = list(starts)
    while pending:
        member, end = pending.pop()
        names = [syntax.simple_name(text(use)) for use in syntax.captures(_USES, member) if use.start_byte < end]
        if member.type == "enum_constant" and member.parent and member.parent.parent:
            names.append(field_text(member.parent.parent, "name"))
        for target in (target for name in set(names) for key in (name, f"new {name}") for target in targets.get(key, ())):
            if target.id not in seen:
                seen.add(target.id)
                pending.append((target, target.end_byte))
    return frozenset(seen)


def _inherited_constructor_calls(declared: TypeDeclaration) -> list[tuple[Node, int]]:
    """A superclass's constructor runs, and calls overriding methods, before any field is set."""
    ancestors = declared.lineage.known[1:]
    return [(method, method.end_byte) for ancestor in ancestors for method in ancestor.methods.get(ancestor.name, ())]


@lru_cache(maxsize=256)
def early_members(declared: TypeDeclaration) -> frozenset[int]:
    starts = [(member, member.end_byte) for member in declared.members if member.type in _INITIALISERS]
    return _reached(starts + _inherited_constructor_calls(declared), declared.unit)


@lru_cache(maxsize=256)
def members_before(declared: TypeDeclaration, field: Variable | None) -> frozenset[int]:
    """The members that may run before a field is set. None stands for a new first static field."""
    is_static = field is None or field.is_static
    ready = field.node.start_byte if field else 0
    starts = [] if is_static else _inherited_constructor_calls(declared)
    if field and field.initial is None:
        ready = declared.body.end_byte
        for member in declared.members:
            writes = syntax.captures("(assignment_expression left: (_) @it)", member)
            first = next((write for write in writes if text(write).removeprefix("this.") == field.name), None)
            if first and first.parent and member.type in (*syntax.CONSTRUCTORS, "block", "static_initializer"):
                starts.append((member, first.parent.end_byte))
                ready = ready if member.type in syntax.CONSTRUCTORS else min(ready, member.start_byte)
    for member in declared.members:
        if member.type in _INITIALISERS and _is_static(member) == is_static:
            if member.type == "enum_constant" or member.start_byte < ready:
                starts.append((member, member.end_byte))
    return _reached(starts, declared.unit) if starts else frozenset()
