"""Which types can be turned into text cheaply, harmlessly and without giving a secret away."""

import re
from dataclasses import dataclass, field

from tree_sitter import Node

from lance_cli.java import references, secrets, startup, syntax, types
from lance_cli.java.declarations import PRIMITIVES, TypeDeclaration, Variable
from lance_cli.java.memo import per_unit
from lance_cli.java.syntax import field_text, text
from lance_cli.java.taint import Secrecy, taint_of
from lance_cli.java.types import Type
from lance_cli.patterns import regex

_UNPRINTABLE = regex(
    r"\w*(?:Stream|Reader|Writer|Iterator|ResultSet|EntityManager|Logger)|Log|Enumeration|Scanner"
    r"|Iterable|[BC]lob|Byte(?:Buffer|Buf|String)|CharBuffer|StringBuffer|Vector|Hashtable|Stack|Lazy\w*|Flux"
    r"|\w*Supplier|(?:Prepared|Callable)?Statement"
)
_COLLECTION = regex(r"\w*(?:List|Set|Map|Multimap|Collection|Queue|Deque)(?<!ConfigMap)|Cache")
_SCALARS = PRIMITIVES | {
    "String",
    "Integer",
    "Long",
    "Boolean",
    "Double",
    "UUID",
    "File",
    "Class",
    "Duration",
}
_PERSISTENT = ("Entity", "MappedSuperclass", "Embeddable", "PersistenceCapable", "NodeEntity")
_PRINTS_FIELDS = ("Data", "Value", "ToString", "AutoValue")
_ACTS = regex(
    r"(?:try)?[lL]ock\w*|\w+AndGet|getAnd\w+"
    r"|(?:load|fetch|findAll|findBy|query|read|execute|select|await|sleep|refresh|connect|open)(?:[A-Z]\w*)?"
)
_CHANGES_RECEIVER = regex(
    r"poll\w*|take|pop|push|next\w*|remove\w*|clear|add\w*|put\w*|set\w*|compute\w*|sort|reset|flip|close|append"
)
_COLLABORATOR = regex(r"(?:Repository|Dao|DAO|Service|Client|Connection|Template|Store|Gateway|Loader)$")
_IGNORES_FIELDS = regex(r"toStringHelper|ToString\w+|identityHashCode|contains|add|remove|equals")
_REFLECTS = regex(r"reflectionToString|ReflectionToStringBuilder|toJson\w*|toJSON\w*|writeValueAs\w+")
_STEPS = """[(method_invocation) (assignment_expression) (update_expression) (synchronized_statement)
             (throw_statement) (this)] @it"""


@dataclass(slots=True)
class Printing:
    """What turning a value into text can do."""

    has_effect: bool = False  # it may load, lock, change something, throw or never end
    reveals_secret: bool = False
    calls: set[str] = field(default_factory=set)  # the methods of the project that it runs, by name
    shown: list[TypeDeclaration] = field(default_factory=list)  # the project's types that it prints in turn


def is_collection(kind: Type) -> bool:
    own = kind.declaration
    names = own.lineage.foreign if own else [kind.written]
    return any(_COLLECTION.fullmatch(syntax.simple_name(name)) for name in names)


def is_persistent(declared: TypeDeclaration) -> bool:
    return any(ancestor.has_annotation(*_PERSISTENT) for ancestor in declared.lineage.known)


def is_scalar(kind: Type) -> bool:
    return kind.simple_name in _SCALARS


def may_load(collection: Variable) -> bool:
    """Whether a collection may be one of an entity's, which is fetched when it is first used."""
    if collection.kind == "field":
        return is_persistent(collection.owner)
    receiver = collection.initial.child_by_field_name("object") if collection.initial else None
    source = types.guess(receiver, collection.owner) if receiver else None
    return source is not None and source.declaration is not None and is_persistent(source.declaration)


@per_unit
def printing(kind: Type) -> Printing:
    extra = kind.unit.project.secret_names
    found = Printing(
        "[" in kind.written,
        secrets.is_secret_type(kind.written, extra) or secrets.is_holder_type(kind.written),
    )
    for part in kind.parts():
        if own := part.declaration:
            _merge(found, _with_all_it_shows(own))
            found.reveals_secret |= part.is_throwable and any(map(_quotes_secret, own.lineage.known))
        elif _UNPRINTABLE.fullmatch(part.simple_name):
            found.has_effect = True
    return found


def _quotes_secret(exception: TypeDeclaration) -> bool:
    return exception.name in taint_of(exception.unit).quoting_types


def _merge(whole: Printing, part: Printing) -> None:
    whole.has_effect |= part.has_effect
    whole.reveals_secret |= part.reveals_secret
    whole.calls |= part.calls


@per_unit
def _with_all_it_shows(declared: TypeDeclaration) -> Printing:
    found = Printing()
    reached = [declared, *declared.subtypes()]
    for current in reached:
        own = _own_printing(current)
        _merge(found, own)
        # Two classes that print each other can overflow the stack.
        found.has_effect |= (
            current is not declared and declared in own.shown and current in _own_printing(declared).shown
        )
        if found.reveals_secret:
            break
        reached += [shown for part in own.shown for shown in (part, *part.subtypes()) if shown not in reached]
    return found


@per_unit
def _own_printing(declared: TypeDeclaration) -> Printing:
    lineage = declared.lineage
    foreign = [
        syntax.simple_name(name)
        for name in lineage.foreign
        if not name.endswith(("Iterable", "Function", "Supplier"))
    ]
    found = Printing(
        is_persistent(declared)
        or any(re.fullmatch(r"Vector|Hashtable|Stack|Properties", name) for name in foreign)
    )
    mentioned: set[str] = set()
    for ancestor in lineage.known:
        written = [
            method for method in ancestor.methods.get("toString", ()) if not syntax.has_parameters(method)
        ]
        if written:
            mentioned |= _run(written[0], declared, found)
            if "super" not in syntax.IDENTIFIER.findall(text(written[0])) and written[0].child_by_field_name(
                "body"
            ):
                break
        elif ancestor.kind == "record" or ancestor.has_annotation(*_PRINTS_FIELDS):
            found.calls.add("toString")
            for name, variable in ancestor.fields.items():
                if "@ToString.Exclude" not in variable.modifiers and not variable.is_static:
                    mentioned.add(name)
                    # Lombok prints through the getters.
                    for method in ancestor.methods.get(f"get{name[0].upper()}{name[1:]}", ()):
                        mentioned |= _run(method, declared, found) if ancestor.kind != "record" else set()
            if ancestor.has_annotation("AutoValue"):
                mentioned |= {
                    name
                    for name, methods in ancestor.methods.items()
                    if "abstract" in syntax.modifiers(methods[0])
                }
    extra = declared.unit.project.secret_names
    found.reveals_secret |= any(
        secrets.is_secret_name(name, extra) for name in mentioned if name[0].islower()
    )
    for variable in (variable for ancestor in lineage.known for variable in ancestor.fields.values()):
        if not variable.is_static and (variable.name in mentioned or "*" in mentioned):
            _show(variable, found)
    return found


def _show(variable: Variable, found: Printing) -> None:
    """Its author chose to print the field, so only secrets and the project's own types need a look."""
    found.reveals_secret |= taint_of(variable.unit).level(variable) >= Secrecy.HOLDER
    found.shown += [own for part in types.type_of(variable).parts() if (own := part.declaration)]


def _run(method: Node, declared: TypeDeclaration, found: Printing) -> set[str]:
    """Notes what a method and those it calls in its class do. Returns the names they read, `*` for all."""
    mentioned: set[str] = set()
    methods = [method]
    for current in methods:
        found.calls.add(field_text(current, "name"))
        found.has_effect |= "synchronized" in syntax.modifiers(current)
        code = syntax.bare_code(field_text(current, "body"))
        names = syntax.IDENTIFIER.findall(code)
        mentioned.update(names, map(types.property_name, names), ["*"] if _REFLECTS.search(code) else [])
        for step in syntax.captures(_STEPS, current):
            if step.type == "this":
                listed = step.parent
                if listed and listed.type == "argument_list" and listed.parent:
                    is_unread = _IGNORES_FIELDS.fullmatch(references.callee_name(listed.parent))
                    mentioned.update([] if is_unread else ["*"])
            elif step.type == "method_invocation":
                name, receiver = field_text(step, "name"), step.child_by_field_name("object")
                found.calls.add(name)
                if receiver is None or receiver.type == "this":
                    own = [callee for callee, _ in references.methods_named(name, declared)]
                    methods += [callee for callee in own if callee not in methods]
                    found.has_effect |= not own and bool(_ACTS.fullmatch(name))
                else:
                    found.has_effect |= _acts_on(receiver, name, declared, code)
            elif step.type in ("assignment_expression", "update_expression"):
                found.has_effect |= _changes_state(step, declared, code)
            else:
                found.has_effect = True
    return mentioned


def _changes_state(write: Node, declared: TypeDeclaration, code: str) -> bool:
    """Filling a null field with text, numbers or an empty object changes nothing that shows."""
    variable = _field_of(syntax.parts(write)[0], declared, code)
    if variable is None:
        return False
    is_stored = field_text(write, "operator") == "=" and variable.type.removesuffix("[]") in {
        "String",
        *PRIMITIVES,
    }
    is_created = re.fullmatch(r"new [\w.<>]+\(\)", field_text(write, "right"))
    return not ((is_stored or is_created) and _is_tested_for_null(variable, code))


def _is_tested_for_null(variable: Variable, code: str) -> bool:
    name = re.escape(variable.name)
    return bool(re.search(rf"\b{name}\s*[!=]=\s*null|null\s*[!=]=\s*(?:this\.)?{name}\b", code))


def _field_of(expression: Node, declared: TypeDeclaration, code: str) -> Variable | None:
    name = syntax.variable_name(expression)
    is_local = name and re.search(rf"[\w>\]]\s+(?<!return )(?<!else ){re.escape(name)}\s*[=:]", code)
    fields = (ancestor.fields.get(name.removeprefix("this.")) for ancestor in declared.lineage.known)
    return None if is_local else next(filter(None, fields), None)


def _acts_on(receiver: Node, method: str, declared: TypeDeclaration, code: str) -> bool:
    variable = _field_of(receiver, declared, code)
    if variable is None:
        return bool(_ACTS.fullmatch(method))
    if _ACTS.fullmatch(method) or _CHANGES_RECEIVER.fullmatch(method) or _COLLABORATOR.search(variable.type):
        return True
    if method == "get" and re.search("Supplier|Future|Lazy|Provider", variable.type):
        return True
    # A field that its object is made without may still be null.
    is_set = variable.is_final or variable.initial is not None or startup.is_always_assigned(variable)
    return not (is_set or _is_tested_for_null(variable, code))
