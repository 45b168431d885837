"""Calls without arguments that are known to have no effect and to throw nothing."""

import re
from typing import NamedTuple

from tree_sitter import Node

from lance_cli.java import (
    constants,
    library,
    loggers,
    presence,
    printable,
    references,
    startup,
    syntax,
    types,
)
from lance_cli.java.declarations import PRIMITIVES, TypeDeclaration, Variable
from lance_cli.java.memo import per_unit
from lance_cli.java.syntax import field_text
from lance_cli.java.taint import Secrecy, taint_of
from lance_cli.java.types import Type
from lance_cli.patterns import regex

_INTERCEPTS = regex(
    r"Deprecated|Transactional|Cache|Synchronized|Lock|Authorize|Secured|RolesAllowed|Timed|Counted|Bean"
)


class Result(NamedTuple):
    type: Type
    may_be_null: bool = True


def harmless_call(receiver: Type, name: str, caller: TypeDeclaration) -> Result | None:
    """What `receiver.name()` gives, if the call is harmless on a receiver that is not null."""
    if (
        not receiver.written
        or receiver.is_guess
        or receiver.written in PRIMITIVES
        or not is_nameable(receiver, caller)
    ):
        return None
    own = receiver.declaration
    if name == "getClass":
        return Result(Type("java.lang.Class", caller), may_be_null=False)
    if receiver.is_variable or receiver.is_array:
        return None
    if own and references.methods_named(name, own):
        return own_getter(receiver, own, name, caller)
    names = _library_bases(own) if own else receiver.foreign_names()
    for qualified in [*names, *(["java.lang.Throwable"] if receiver.is_throwable else [])]:
        if found := library.harmless_calls().get(qualified, {}).get(name):
            return _library_result(found, receiver, caller)
    return own_getter(receiver, own, name, caller) if own else None


def _library_bases(declared: TypeDeclaration) -> list[str]:
    """The library superclasses whose listed methods are final."""
    if declared.kind == "enum":
        return ["java.lang.Enum"]
    return ["java.lang.Thread"] if is_thread(declared) else []


def is_thread(declared: TypeDeclaration) -> bool:
    return "Thread" in declared.lineage.foreign


def _library_result(listed: str, receiver: Type, caller: TypeDeclaration) -> Result | None:
    written, may_be_null = listed.removesuffix("?"), listed.endswith("?")
    if not written.startswith("<"):
        return Result(Type(written, caller), may_be_null)
    given = receiver.arguments[int(written[1]) :]
    return Result(given[0], may_be_null) if given and "?" not in receiver.written else None


def optional_value(receiver: Type, caller: TypeDeclaration) -> Result | None:
    """What `get()` gives, on an Optional that is known to hold a value."""
    is_optional = receiver.declaration is None and "java.util.Optional" in receiver.foreign_names()
    return _library_result("<0>", receiver, caller) if is_optional and not receiver.is_guess else None


def is_nameable(kind: Type, caller: TypeDeclaration) -> bool:
    """An inherited member's type may be one that the heir cannot use."""
    own = kind.unit.resolve(kind.written.replace("[]", ""), kind.within, kind.at)
    return own is None or own.is_accessible_from(caller)


def _is_accessible(
    modifiers: frozenset[str], owner: TypeDeclaration, receiver: TypeDeclaration, caller: TypeDeclaration
) -> bool:
    if "public" in modifiers or "private" in modifiers:
        return "public" in modifiers or (owner is receiver and owner.top_level is caller.top_level)
    is_near = owner.unit.package == caller.unit.package or receiver is caller
    return is_near and (owner is receiver or receiver.inherits(modifiers, owner))


def field_of(receiver: Type, name: str, caller: TypeDeclaration) -> Result | None:
    """What `receiver.name` gives, if it may be read."""
    if receiver.is_guess or not is_nameable(receiver, caller):
        return None
    if receiver.is_array and name == "length":
        return Result(Type("int", caller))
    declared = receiver.declaration
    field = declared.visible_fields.get(name) if declared else None
    if declared is None or field is None or "@Deprecated" in field.modifiers or not _is_harmless(field):
        return None
    if field.is_static and not constants.is_literal_constant(field):
        return None
    if not _is_accessible(field.modifiers, field.owner, declared, caller):
        return None
    kind = receiver.member_type(field.type, field.owner, field.node)
    is_lazy = printable.is_collection(kind) and printable.is_persistent(field.owner)
    return None if is_lazy else Result(kind, may_be_null=not field.is_static)


def own_getter(
    receiver: Type, declared: TypeDeclaration, name: str, caller: TypeDeclaration
) -> Result | None:
    """A method of the project that only returns a field, as do its overrides in the same file."""
    found = _getter(declared, name)
    if found is None or any(name in heir.methods and not _getter(heir, name) for heir in declared.subtypes()):
        return None
    method, field, owner = found
    modifiers = syntax.modifiers(method) if method else frozenset({"public"})
    if not _is_accessible(modifiers, owner, declared, caller):
        return None
    written = field_text(method, "type") + field_text(method, "dimensions") if method else field.type
    kind = receiver.member_type(written, owner, syntax.child(method, "name") if method else field.node)
    if printable.is_collection(kind) and printable.is_persistent(owner):
        return None
    is_overridable = not (
        modifiers & {"private", "final"} or "final" in declared.modifiers or declared.kind == "record"
    )
    is_overridden = is_overridable and any(name in heir.methods for heir in declared.subtypes())
    return Result(kind, may_be_null=is_overridden or not presence.is_always_set(field))


@per_unit
def _getter(declared: TypeDeclaration, name: str) -> tuple[Node | None, Variable, TypeDeclaration] | None:
    for ancestor in declared.lineage.known:
        method = next(
            (method for method in ancestor.methods.get(name, ()) if not syntax.has_parameters(method)), None
        )
        field = _returned_field(ancestor, method) if method else _generated_getter(name, ancestor)
        if method or field:
            # A superclass from a library wins over an interface's default method.
            is_sure = not ancestor.is_interface and field is not None
            return (method, field, ancestor) if field and is_sure and _is_harmless(field) else None
    return None


def _is_harmless(field: Variable) -> bool:
    """A field that was seen to take a secret in could be printed, or asked for it, further along a chain."""
    level = taint_of(field.unit).level(field)
    if level is Secrecy.HOLDER:
        return printable.printing(types.type_of(field)).reveals_secret
    return level is Secrecy.NONE or (level is Secrecy.SOURCE and types.type_of(field).declaration is not None)


def may_run_early(member: Node, owner: TypeDeclaration) -> bool:
    """Whether a member may run while the fields of its class are still being initialised."""
    return member.type != "method_declaration" or member.id in startup.members_run_by_construction(owner)


def is_getter(member: Node, owner: TypeDeclaration) -> bool:
    return _returned_field(owner, member) is not None


@per_unit
def _returned_field(owner: TypeDeclaration, method: Node) -> Variable | None:
    if syntax.part_of_type(method, "throws") or method.type != "method_declaration":
        return None
    modifiers = syntax.modifiers(method)
    # An annotation can put a proxy in front of the method: a transaction, a cache, a lock.
    annotations = {word for word in modifiers if word[0] == "@"}
    if modifiers & {"synchronized", "static"} or any(map(_INTERCEPTS.search, annotations)):
        return None
    field = owner.visible_fields.get(syntax.returned_name(method))
    is_unboxed = (
        field is not None and field_text(method, "type") in PRIMITIVES and field.type not in PRIMITIVES
    )
    return None if is_unboxed else field


def _generated_getter(name: str, owner: TypeDeclaration) -> Variable | None:
    """A record's accessor, or a getter of Lombok's."""
    if owner.kind == "record":
        field = owner.fields.get(name)
        return field if field and not field.is_static else None
    found = re.fullmatch(r"(get|is)([A-Z])(\w*)", name)
    field = owner.fields.get(found[2].lower() + found[3]) if found else None
    if found is None or field is None or field.is_static or (found[1] == "is") != (field.type == "boolean"):
        return None
    is_annotated = owner.has_annotation("Getter", "Data", "Value") or "@Getter" in field.modifiers
    is_replaced = any(written.lower() == name.lower() for written in owner.methods)
    is_usual = (
        is_annotated
        and not is_replaced
        and not field.name.startswith("is")
        and "@Deprecated" not in field.modifiers
    )
    return field if is_usual and _has_plain_lombok(owner) else None


@per_unit
def _has_plain_lombok(owner: TypeDeclaration) -> bool:
    unit = owner.unit
    is_imported = any(name.startswith("lombok") for name in (*unit.imports.values(), *unit.wildcards))
    if not is_imported or re.search(rb"@Getter\s*\(|@Accessors\s*\((?!\s*chain\s*=\s*\w+\s*\))", unit.code):
        return False
    return not any(
        re.match(r"lombok\.(?:accessors\.(?!chain)|getter\.)", key) for key in loggers.lombok_config(unit)
    )
