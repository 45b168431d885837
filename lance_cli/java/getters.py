"""Calls without arguments that are known to have no effect and to throw nothing."""

import re
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from lance_cli.java import printable, secrets, syntax
from lance_cli.java.declarations import PRIMITIVES, TypeDeclaration, Variable
from lance_cli.java.syntax import field_text

_SIZE = {"size": "int"}
_JDK = {
    "java.lang.String": {"length": "int"},
    "java.lang.Class": {"getName": "String", "getSimpleName": "String", "getCanonicalName": "String"},
    "java.lang.Thread": {"getName": "String"},
    "java.io.File": {"getName": "String", "getPath": "String", "getAbsolutePath": "String"},
    "java.nio.file.Path": {"getFileName": "Object"},
    "java.net.URI": {"getHost": "String", "getPort": "int", "getPath": "String", "getScheme": "String"},
    "java.net.URL": {"getHost": "String", "getPort": "int", "getPath": "String"},
    "java.lang.reflect.Method": {"getName": "String"},
    "java.lang.reflect.Field": {"getName": "String"},
    **{f"java.util.concurrent.atomic.Atomic{kind}": {"get": kind} for kind in ("Integer", "Long", "Boolean")},
    **{
        f"java.util.{kind}": _SIZE
        for kind in ("List", "Set", "Map", "Collection", "Queue", "Deque", "ArrayList", "HashMap", "HashSet", "LinkedList")
    },
}
_THROWABLE = {"getMessage": "String", "getLocalizedMessage": "String", "getCause": "Throwable"}


class Result(NamedTuple):
    type: str
    within: TypeDeclaration  # where the type's name is to be resolved
    may_be_null: bool = True


def harmless_call(receiver: Result, name: str, caller: TypeDeclaration, is_throwable: bool) -> Result | None:
    """What `receiver.name()` gives, if the call is harmless on a receiver that is not null."""
    type_name, within = syntax.erased(receiver.type), receiver.within
    if not type_name or type_name in PRIMITIVES:
        return None
    if name == "getClass":
        return Result("java.lang.Class", within, may_be_null=False)
    if is_throwable and name in _THROWABLE:
        return Result(_THROWABLE[name], within)
    if own := within.unit.resolve(type_name, within):
        return own_getter(own, name, caller)
    qualified = within.unit.qualify(type_name)
    for package in ("", "java.lang.", *(f"{package}." for package in within.unit.wildcards)):
        if found := _JDK.get(package + qualified, {}).get(name):
            return Result(found, within)
    return None


@lru_cache(maxsize=1 << 14)
def own_getter(declared: TypeDeclaration, name: str, caller: TypeDeclaration) -> Result | None:
    """A method of the project that only returns a field or a constant."""
    if declared.kind == "enum" and name == "name":
        return Result("String", declared)
    for ancestor in declared.lineage.known:
        methods = [method for method in ancestor.methods.get(name, ()) if field_text(method, "parameters") == "()"]
        field = _returned_field(methods[0], ancestor) if methods else _generated_getter(name, ancestor)
        if methods or field:
            is_open = not methods or _is_accessible(syntax.modifiers(methods[0]), ancestor, caller)
            is_lazy = field is not None and printable.is_collection(field.type) and ancestor.has_annotation("Entity")
            if field is None or not is_open or is_lazy or secrets.is_declared_secret(field):
                return None
            return Result(field_text(methods[0], "type") if methods else field.type, ancestor)
    return None


def _is_accessible(modifiers: frozenset[str], owner: TypeDeclaration, caller: TypeDeclaration) -> bool:
    if "private" in modifiers:
        return owner is caller
    return "public" in modifiers or owner.unit.package == caller.unit.package


def _returned_field(method: Node, owner: TypeDeclaration) -> Variable | None:
    if syntax.part_of_type(method, "throws") or syntax.modifiers(method) & {"synchronized", "@Deprecated"}:
        return None
    found = re.fullmatch(r"\{\s*return\s+(?:this\.)?(\w+)\s*;\s*\}", syntax.bare_code(field_text(method, "body")))
    return owner.visible_fields.get(found[1]) if found else None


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
    is_lombok = any(imported.startswith("lombok") for imported in (*owner.unit.imports.values(), *owner.unit.wildcards))
    is_customised = re.search(rb"@Getter\s*\(|@Accessors|@Value\s*\(\s*st", owner.node.text or b"")
    return field if is_annotated and is_lombok and not is_customised and not field.name.startswith("is") else None
