"""Finds loggers by their type: fields, inherited fields, accessors, Lombok and static facades."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from tree_sitter import Node

from lance_cli.java import frameworks, syntax
from lance_cli.java.declarations import TypeDeclaration, Unit, Variable
from lance_cli.java.frameworks import Framework
from lance_cli.java.memo import per_unit
from lance_cli.java.syntax import field_text, text
from lance_cli.patterns import regex

_LOGGER_TYPE = regex(r"(?:Log|Logger|Category|LogAccessor|LoggingAdapter)$")
_OWN_LOGGER_TYPE = regex(r"Log(?![a-z])|Logg|Logs\b|Tracer?$")
_LOCAL_NAMES = """[(local_variable_declaration (variable_declarator name: (_) @it))
    (formal_parameter name: (_) @it) (spread_parameter (variable_declarator name: (_) @it))
    (enhanced_for_statement name: (_) @it) (resource name: (_) @it) (catch_formal_parameter name: (_) @it)
    (lambda_expression parameters: (identifier) @it) (inferred_parameters (identifier) @it)
    (instanceof_expression name: (_) @it) (type_pattern (identifier) @it)
    (record_pattern_component (identifier) @it)]"""
_NAMED_AFTER_CLASS = regex(
    r"(?i)log\w*[.(].*(?:\.class\b|getClass\(\)|lookupClass\(\))|\bgetLog(?:ger)?\(", re.S
)
_LIBRARY_OF_LOGGING = regex(r"\.(?:\w*log|logs|logger|logging|tinylog)\.(?:[\w.]+\.)?\w*Log(?:ger)?$")
_USUAL_CALL = regex(
    rb"(?<![\w.$])(?:this\.|super\.)?(log|logger|LOG|LOGGER|getLog(?:ger)?\(\))\s*\.(?:debug|info|warn|error)\("
)
_DELEGATES = regex(r"\.(?:debug|info|warn(?:ing)?|error|severe|fine|log|[diwe])\(")
_REACHES_LOGGER = regex(r"(?:.*\.)?((?:get|assign)\w*Log(?:ger)?)\(.*\)|.*\.(log|logger)(?:\(\))?")
_ACCESSORS = ("getLogger", "getLog", "logger", "log")


@dataclass(frozen=True, slots=True)
class Logger:
    name: str  # a field's name, or an accessor's with its parentheses
    framework: Framework
    owner: TypeDeclaration
    is_static: bool
    field: Variable | None = None  # absent from the source for Lombok's, and for a library superclass's
    accessor: Node | None = None


def qualified_name(declared: TypeDeclaration) -> str:
    names = [around.name for around in declared.enclosing()][::-1]
    return ".".join([declared.unit.package, *names]).lstrip(".")


def has_library_supertype(declared: TypeDeclaration) -> bool:
    """Whether it may inherit members that no source shows. The JDK's types pass on no loggers."""
    return any(not is_in_jdk(name, declared.unit) for name in declared.lineage.foreign)


def is_in_jdk(type_name: str, unit: Unit) -> bool:
    if type_name[:1].islower():
        return type_name.startswith("java.")
    return all(package.startswith("java.") for package in unit.wildcards)


def framework_of(type_name: str, within: TypeDeclaration, initial: str = "") -> Framework | None:
    """The framework of a variable with that type and initialiser, if it is a logger."""
    named = within.unit.project.logger_type
    is_named = named is not None and type_name.endswith(named.rpartition(".")[2])
    if not (is_named or _LOGGER_TYPE.search(type_name) or _OWN_LOGGER_TYPE.search(type_name)):
        return None
    if not re.fullmatch(r"[\w.$]+", type_name):
        return None
    own = within.unit.resolve(type_name, within)
    names = [qualified_name(own)] if own else within.unit.meanings(type_name)
    inherited = [*map(qualified_name, own.lineage.known), *own.lineage.foreign] if own else []
    for name in names + inherited:
        if known := frameworks.BY_TYPE.get(name):
            is_formatter = re.search("getFormatterLogger|StringFormatter", initial)
            return frameworks.LOG4J2_FORMATTER if known is frameworks.LOG4J2 and is_formatter else known
    if names[0].endswith(".org.slf4j.Logger"):  # a shaded copy
        return replace(frameworks.SLF4J, types=(names[0],), factory=None, lombok="")
    if named in names:
        return frameworks.wrapper(named)
    is_likely = _NAMED_AFTER_CLASS.search(initial) or (not own and _LIBRARY_OF_LOGGING.search(names[0]))
    is_logger = (is_likely and _LOGGER_TYPE.search(type_name)) or (own and _is_wrapper(own))
    return frameworks.wrapper(names[0]) if is_logger else None


def _is_wrapper(declared: TypeDeclaration) -> bool:
    """A `warn` alone proves nothing: a temperature logger has one too."""
    names = {name for ancestor in declared.lineage.known for name in ancestor.methods}
    if {"debug", "info", "error"} <= names:
        return True
    levels = declared.methods.keys() & frameworks.LEVEL_OF.keys()
    delegating = [
        name for name in levels if any(_DELEGATES.search(text(way)) for way in declared.methods[name])
    ]
    return len(delegating) >= 2 and any(name in frameworks.BY_TYPE for name in declared.unit.imports.values())


def field_logger(variable: Variable) -> Logger | None:
    owner = variable.owner
    if framework_of(variable.type, owner, "getLogger(") is None:
        return None  # no initialiser would make it one
    assignment = rf"\b{re.escape(variable.name)}\s*=[^=][^;]*"
    initial = text(variable.initial) or " ".join(re.findall(assignment, text(owner.body)))
    framework = framework_of(variable.type, owner, initial)
    return Logger(variable.name, framework, owner, variable.is_static, variable) if framework else None


@per_unit
def loggers_of(declared: TypeDeclaration) -> tuple[Logger, ...]:
    """The loggers that are members of a type, its own first."""
    fields = (field_logger(variable) for variable in declared.visible_fields.values() if variable)
    found = [logger for logger in (_lombok_logger(declared), *fields) if logger]
    for ancestor in declared.lineage.known:
        for name in _ACCESSORS:
            for method in ancestor.methods.get(name, ()):
                if accessor := _accessor(method, ancestor, declared):
                    found.append(accessor)
    found = list({logger.name: logger for logger in reversed(found)}.values())[::-1]
    found = found or list(_library_loggers(declared))
    return tuple(sorted(found, key=lambda logger: (logger.name.endswith(")"), logger.owner is not declared)))


def _library_loggers(declared: TypeDeclaration) -> Iterator[Logger]:
    """A name that is called like a logger and declared nowhere must come from a library superclass."""
    for ancestor in declared.lineage.known if has_library_supertype(declared) else ():
        unit = ancestor.unit
        for use in _USUAL_CALL.finditer(unit.code, *ancestor.body.byte_range):
            name = use[1].decode()
            is_declared = re.search(rb"[\w>\]]\s+%s\s*[=,;:)({]" % use[1].rstrip(b"()"), unit.code)
            is_known = name in unit.static_imports or any(
                name in around.visible_fields or _lombok_logger(around) for around in ancestor.enclosing()
            )
            if is_declared or is_known or not ancestor.lineage.foreign:
                break
            node = unit.root.descendant_for_byte_range(*use.span(1))
            while node and not node.type.endswith(("class_body", "enum_body", "comment", "literal")):
                node = node.parent
            if node == ancestor.body:
                framework = frameworks.wrapper(f"{ancestor.lineage.foreign[0]}#{name}")
                yield Logger(name, framework, ancestor, is_static=False)
                return


def _accessor(method: Node, owner: TypeDeclaration, heir: TypeDeclaration) -> Logger | None:
    modifiers = syntax.modifiers(method) | ({"public"} if owner.is_interface else set())
    if field_text(method, "parameters") != "()" or syntax.part_of_type(method, "throws"):
        return None
    if owner is not heir and not heir.inherits(modifiers, owner):
        return None
    framework = framework_of(field_text(method, "type"), owner, field_text(method, "body"))
    name = f"{field_text(method, 'name')}()"
    return Logger(name, framework, owner, "static" in modifiers, accessor=method) if framework else None


def lombok_annotation(declared: TypeDeclaration) -> str | None:
    """The qualified name of the annotation that generates a logger for a type."""
    written = sorted(word[1:] for word in declared.modifiers if word[0] == "@")
    names = (meaning for annotation in written for meaning in declared.unit.meanings(annotation))
    return next(
        (name for name in names if name in frameworks.BY_ANNOTATION or name == "lombok.CustomLog"), None
    )


def _lombok_logger(declared: TypeDeclaration) -> Logger | None:
    annotation = lombok_annotation(declared)
    if annotation is None:
        return None
    config = lombok_config(declared.unit)
    # "Type Factory.method(NAME)", or "Type.method(NAME)" where the type is its own factory.
    declaration = config.get("lombok.log.custom.declaration", "").partition("(")[0]
    custom = declaration.split()[0] if " " in declaration.strip() else declaration.rpartition(".")[0]
    framework = frameworks.BY_ANNOTATION.get(annotation) or frameworks.BY_TYPE.get(custom)
    is_static = config.get("lombok.log.fieldisstatic", "true").lower() != "false"
    name = config.get("lombok.log.fieldname", "log")
    return Logger(name, framework or frameworks.wrapper(custom), declared, is_static)


def lombok_config(unit: Unit) -> dict[str, str]:
    """The settings in force for a file, with lower-cased keys."""
    config: dict[str, str] = {}
    for folder in PurePosixPath(unit.path).parents:
        content = (unit.project.read(str(folder / "lombok.config")) or b"").decode("utf-8-sig", "replace")
        found = re.findall(r"(?m)^\s*([\w.]+)\s*=\s*(.*?)\s*$", content)
        config = {key.lower(): value for key, value in found} | config
        if config.get("config.stopbubbling", "").lower() == "true":
            break
    return config


def static_facade(name: str, within: TypeDeclaration) -> Framework | None:
    """A type whose own static methods log: Android's `Log`, `Timber`, or a project's wrapper."""
    for meaning in within.unit.meanings(name):
        if (known := frameworks.BY_TYPE.get(meaning)) in (frameworks.ANDROID, frameworks.TIMBER):
            return known
    found = framework_of(name, within) if name.rpartition(".")[2][:1].isupper() else None
    return found if found and found.is_wrapper else None


def foreign_logger(receiver: str, within: TypeDeclaration) -> Logger | None:
    """The logger of another class that is written `Type.name`, or imported statically."""
    unit = within.unit
    qualifier, _, name = receiver.rpartition(".")
    imported = unit.static_imports.get(name.removesuffix("()"), "").rpartition(".")[0]
    for type_name in [qualifier or imported] if qualifier or imported else unit.wildcards:
        is_type = re.fullmatch(r"(?:[\w$]+\.)*[A-Z][\w$]*", type_name)
        holder = unit.resolve(type_name, within) if is_type else None
        if holder and (logger := _member_logger(name, holder)):
            return logger
    return None


def _member_logger(name: str, holder: TypeDeclaration) -> Logger | None:
    return next((logger for logger in loggers_of(holder) if logger.name == name), None)


def receiver_framework(receiver: str, within: TypeDeclaration, member: Node) -> Framework | None:
    """The framework of the logger that an expression in a member of a type denotes, if any."""
    qualifier, _, name = receiver.rpartition(".")
    if not qualifier and (local := local_declaration(within.unit, name, member)):
        return framework_of(local[0], within, local[1])
    if qualifier in ("", "this", "super") or qualifier.endswith(".this"):
        for holder in within.enclosing():
            if qualifier.endswith(".this") and qualifier.split(".")[-2] != holder.name:
                continue
            if logger := _member_logger(name, holder):
                return logger.framework
            if name in holder.visible_fields:
                return None
    logger = foreign_logger(receiver, within)
    return logger.framework if logger else static_facade(receiver, within) or _fetched(receiver, within.unit)


def _fetched(receiver: str, unit: Unit) -> Framework | None:
    """A logger that is asked for on the spot, from a factory or from some other object."""
    found = _REACHES_LOGGER.fullmatch(receiver)
    if found is None:
        return None
    factories = unit.meanings(receiver.partition("(")[0].rpartition(".")[0])
    known = (each for each in frameworks.FRAMEWORKS if each.factory and each.factory[0] in factories)
    is_formatter = found[1] == "getFormatterLogger"
    return frameworks.LOG4J2_FORMATTER if is_formatter else next(known, frameworks.wrapper(receiver))


@per_unit
def local_declaration(unit: Unit, name: str, member: Node) -> tuple[str, str] | None:
    """The type and initialiser of a local or parameter of that name, anywhere in a member."""
    spelled = re.escape(name.encode())
    if not re.compile(rb"%s(?<![\w$]%s)(?![\w$])\s*[^\s.]" % (spelled, spelled)).search(
        unit.code, *member.byte_range
    ):
        return None
    for found in syntax.captures(_LOCAL_NAMES, member):
        if text(found) == name and (declarator := found.parent):
            declaration = declarator.parent if declarator.type == "variable_declarator" else declarator
            return field_text(declaration or declarator, "type"), field_text(declarator, "value")
    return None
