"""Finds the code that runs while a class or an object is still being initialised.

Calls are followed by name through the file and its supertypes, so the answer errs towards "runs early".
"""

from collections.abc import Iterable

from tree_sitter import Node

from lance_cli.java import syntax
from lance_cli.java.declarations import TypeDeclaration, Unit, Variable
from lance_cli.java.memo import per_unit
from lance_cli.java.syntax import field_text, text
from lance_cli.patterns import regex

_USES = """[(method_invocation name: (_) @it) (object_creation_expression type: (_) @it)
            (method_reference (identifier) @it) (field_access object: (identifier) @it)
            (method_invocation object: (identifier) @it)]"""
_INITIALISERS = frozenset(
    {"field_declaration", "constant_declaration", "enum_constant", "static_initializer", "block"}
)
# What the constructors of library classes are known, or likely, to call.
_HOOK = regex(r"init(?:iali[sz]e)?|setSeed|updateUI|fillInStackTrace|create(?:Default\w+|Client)")


@per_unit
def _targets(unit: Unit) -> dict[str, list[Node]]:
    """For each name, the members that using it can run."""
    found: dict[str, list[Node]] = {}
    for declared in unit.named_types:
        for name, methods in declared.methods.items():
            found.setdefault(name, []).extend(methods)
        for ancestor in declared.lineage.known:
            if ancestor.unit is unit:
                own = ancestor.methods.get(ancestor.name, [])
                inits = [member for member in ancestor.members if member.type in _INITIALISERS]
                inits = [member for member in inits if ancestor.outer or not syntax.is_static(member)]
                # Whoever is handed a new object may call what it overrides.
                overriding = [
                    member for member in ancestor.members if "@Override" in syntax.modifiers(member)
                ]
                found.setdefault(f"new {declared.name}", []).extend(
                    own + inits + (overriding if ancestor.outer else [])
                )
    return found


def _callers_back(names: Iterable[str], declared: TypeDeclaration) -> set[Unit]:
    """The files of those of the named types that mention a type, and so may call it in turn."""
    named = (declared.unit.resolve(name, declared) for name in names if name[:1].isupper())
    return {other.unit for other in named if other and declared.name.encode() in other.unit.code}


def _reached(
    starts: list[tuple[Node, int]], declared: TypeDeclaration, follows_out: bool = False
) -> frozenset[int]:
    """The ids of the given members, each up to an offset, and of all that they can run."""
    units = {ancestor.unit for ancestor in declared.lineage.known}
    seen = {member.id for member, end in starts if end == member.end_byte}
    pending = list(starts)
    while pending:
        member, end = pending.pop()
        names = [
            syntax.simple_name(text(use)) for use in syntax.captures(_USES, member) if use.start_byte < end
        ]
        if member.type == "enum_constant" and member.parent and member.parent.parent:
            names.append(field_text(member.parent.parent, "name"))
        if follows_out:
            units |= _callers_back(names, declared)
        keys = {key for name in names for key in (name, f"new {name}")}
        for target in (target for unit in units for key in keys for target in _targets(unit).get(key, ())):
            if target.id not in seen:
                seen.add(target.id)
                pending.append((target, target.end_byte))
    return frozenset(seen)


def _whole(members: Iterable[Node]) -> list[tuple[Node, int]]:
    return [(member, member.end_byte) for member in members]


def _constructors(declared: TypeDeclaration) -> list[Node]:
    return [member for member in declared.members if member.type in syntax.CONSTRUCTORS]


def _initialisers(declared: TypeDeclaration, is_static: bool) -> list[Node]:
    return [
        part
        for part in declared.members
        if part.type in _INITIALISERS and syntax.is_static(part) == is_static
    ]


def _superclass_construction(declared: TypeDeclaration) -> list[Node]:
    """A superclass's constructor runs, and calls overriding methods, before any field is set."""
    ancestors = declared.lineage.known[1:]
    found = [
        part for ancestor in ancestors for part in _constructors(ancestor) + _initialisers(ancestor, False)
    ]
    if declared.lineage.foreign:
        hooks = (
            method for name in filter(_HOOK.fullmatch, declared.methods) for method in declared.methods[name]
        )
        extends_library = any(
            syntax.part_of_type(known.node, "superclass") for known in declared.lineage.known
        )
        found += [method for method in hooks if extends_library and "@Override" in syntax.modifiers(method)]
    return found


@per_unit
def _words_of(declared: TypeDeclaration) -> set[str]:
    return syntax.words_in(declared.body.text or b"")


def _superclass_loading(declared: TypeDeclaration) -> list[Node]:
    """A superclass is initialised first, and may use its heir while that has no static field set."""
    users = [known for known in declared.lineage.known[1:] if declared.name in _words_of(known)]
    return [member for ancestor in users for member in _initialisers(ancestor, True)]


@per_unit
def early_members(declared: TypeDeclaration) -> frozenset[int]:
    """The members that may run before the last field is set."""
    own = [member for member in declared.members if member.type in _INITIALISERS]
    return _reached(_whole(own + _superclass_construction(declared)), declared)


@per_unit
def members_run_by(declared: TypeDeclaration, member: Node) -> frozenset[int]:
    return _reached(_whole([member]), declared)


@per_unit
def members_run_by_construction(declared: TypeDeclaration) -> frozenset[int]:
    return early_members(declared) | _reached(_whole(_constructors(declared)), declared)


@per_unit
def members_before_fields(declared: TypeDeclaration) -> frozenset[int]:
    """The members that may run before the first instance field is set."""
    return _reached(_whole(_superclass_construction(declared)), declared)


def _first_assignment(field: Variable, member: Node) -> Node | None:
    writes = syntax.captures("(assignment_expression left: (_) @it)", member)
    names = (field.name, f"this.{field.name}", f"{field.owner.name}.{field.name}")
    return next((write.parent for write in writes if text(write) in names), None)


@per_unit
def is_always_assigned(field: Variable) -> bool:
    """Whether an initialiser block, or else every constructor, assigns a field without any condition."""

    def assigns(member: Node) -> bool:
        write = _first_assignment(field, member)
        block = write.parent.parent if write and write.parent else None
        return block is not None and member in (block, block.parent)

    def is_excused(constructor: Node) -> bool:
        listed = syntax.statements(syntax.child(constructor, "body"))
        delegates = any(field_text(first, "constructor") == "this" for first in listed[:1])
        return delegates or any(last.type == "throw_statement" for last in listed[-1:])

    if any(map(assigns, _initialisers(field.owner, field.is_static))):
        return True
    constructors = [] if field.is_static else _constructors(field.owner)
    return bool(constructors) and all(assigns(member) or is_excused(member) for member in constructors)


@per_unit
def members_before(declared: TypeDeclaration, field: Variable | None, offset: int = 0) -> frozenset[int]:
    """The members that may run before a field of a type, its own or inherited, is set.

    None stands for a static field that is not in the source, and would be at the offset.
    """
    owner, is_static = (field.owner, field.is_static) if field else (declared, True)
    ready = field.node.start_byte if field else offset
    starts = _whole(_superclass_loading(owner) if is_static else _superclass_construction(owner))
    if field and (field.initial is None or field.initial.type == "null_literal"):
        ready = owner.body.end_byte
        for member in _initialisers(owner, is_static) + ([] if is_static else _constructors(owner)):
            if write := _first_assignment(field, member):
                starts.append((member, write.end_byte))
                ready = ready if member.type in syntax.CONSTRUCTORS else min(ready, member.start_byte)
    earlier = _initialisers(owner, is_static)
    starts += _whole(part for part in earlier if part.type == "enum_constant" or part.start_byte < ready)
    return _reached(starts, declared, follows_out=True) if starts else frozenset()
