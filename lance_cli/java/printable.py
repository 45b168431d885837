"""Which types can be turned into text cheaply, harmlessly and without giving a secret away."""

import re
from functools import lru_cache

from lance_cli.java import secrets, syntax
from lance_cli.java.declarations import TypeDeclaration
from lance_cli.java.syntax import field_text, text

_UNPRINTABLE = re.compile(
    r"\w*(?:Stream|Reader|Writer|Iterator|ResultSet|PreparedStatement|EntityManager|Logger)|Log|Enumeration|Scanner|Iterable"
    r"|Statement|CallableStatement|[BC]lob|Byte(?:Buffer|Buf|String)|CharBuffer|StringBuffer|Vector|Hashtable|Stack|Lazy\w*|Flux"
    r"|(?:Bi)?(?:Function|Consumer|Predicate)|Supplier"
)
_COLLECTION = re.compile(r"\w*(?:List|Set|Map|Multimap|Collection|Queue|Deque)|Cache")
_PERSISTENT = ("Entity", "MappedSuperclass", "Embeddable", "PersistenceCapable", "NodeEntity")
_PRINTS_FIELDS = ("Data", "Value", "ToString", "AutoValue")
_EFFECT = re.compile(r"\bsynchronized\b|\.(?:lock|load\w*|fetch\w*|query\w*|read\w*|poll|take|await|\w+AndGet|getAnd\w+)\(|\bthrow\b")


def is_collection(type_name: str) -> bool:
    return bool(_COLLECTION.fullmatch(syntax.simple_name(type_name)))


def is_throwable(type_name: str, within: TypeDeclaration) -> bool:
    own = within.unit.resolve(type_name, within)
    names = own.lineage.foreign if own else [within.unit.qualify(syntax.erased(type_name))]
    return any(re.fullmatch(r"[\w.]*Exception|(?:java\.lang\.)?(?:Throwable|Error)", name) for name in names)


@lru_cache(maxsize=1 << 14)
def is_printable(type_name: str, within: TypeDeclaration, depth: int = 0) -> bool:
    if "[" in type_name or secrets.is_secret_type(type_name):
        return False
    for name in re.findall(r"[\w.$]+", type_name):
        own = within.unit.resolve(name, within)
        if own is None and _UNPRINTABLE.fullmatch(name.rpartition(".")[2]):
            return False
        if own and not _prints_safely(own, depth):
            return False
    return True


def _prints_safely(declared: TypeDeclaration, depth: int) -> bool:
    lineage = declared.lineage
    if any(ancestor.has_annotation(*_PERSISTENT) for ancestor in lineage.known):
        return False
    if any(_UNPRINTABLE.fullmatch(name.rpartition(".")[2]) and "Iterable" not in name for name in lineage.foreign):
        return False
    shown: set[str] = set()
    for ancestor in lineage.known:
        written = [method for method in ancestor.methods.get("toString", ()) if field_text(method, "parameters") == "()"]
        code = syntax.bare_code(text(written[0])) if written else ""
        changed = re.findall(r"(\w+)\s*(?:\+\+|--|[-+]?=(?!=))|(?:\+\+|--)\s*(\w+)", code)
        if _EFFECT.search(code) or any((before or after) in ancestor.fields for before, after in changed):
            return False
        mentioned = set(syntax.IDENTIFIER.findall(code))
        shown |= mentioned | {name[3].lower() + name[4:] for name in mentioned if re.match("get.", name)}
        is_automatic = not written and (ancestor.kind == "record" or ancestor.has_annotation(*_PRINTS_FIELDS))
        if is_automatic or re.search(r"[(,]\s*this\s*[,)](?!\s*\.add)", code):
            shown |= {name for name, field in ancestor.fields.items() if "@ToString.Exclude" not in field.modifiers}
    fields = [field for ancestor in lineage.known for field in ancestor.fields.values() if not field.is_static]
    return not any(
        secrets.is_declared_secret(field) or (depth < 3 and not _field_prints_safely(field.type, field.owner, depth))
        for field in fields
        if field.name in shown
    )


def _field_prints_safely(type_name: str, within: TypeDeclaration, depth: int) -> bool:
    """Its author chose to print the field, so only the project's own types need a look."""
    owned = (within.unit.resolve(name, within) for name in re.findall(r"[\w.$]+", type_name))
    return all(own is None or own is within or _prints_safely(own, depth + 1) for own in owned)
