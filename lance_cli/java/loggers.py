"""Finds loggers by their type: fields, inherited fields, accessors, Lombok and static facades."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePosixPath

from tree_sitter import Node

from lance_cli.java import frameworks, syntax
from lance_cli.java.declarations import TypeDeclaration, Unit, Variable
from lance_cli.java.frameworks import Framework
from lance_cli.java.syntax import field_text, text

_LOGGER_TYPE = re.compile(r"(?:Log|Logger|Category|LogAccessor|LoggingAdapter)$")
_LOCAL_NAMES = """[(local_variable_declaration (variable_declarator name: (_) @it)) (formal_parameter name: (_) @it)
                   (enhanced_for_statement name: (_) @it) (resource name: (_) @it)]"""
_NAMED_AFTER_CLASS = re.compile(r"(?i)log\w*[.(].*(?:\.class\b|getClass\(\)|lookupClass\(\))|\bgetLog(?:ger)?\(", re.S)


@dataclass(frozen=True, slots=True)
class Logger:
    name: str  # a field's name, or an accessor's with its parentheses
    framework: Framework
    owner: TypeDeclaration
    is_static: bool
    field: Variable | None = None


def _meanings(name: str, unit: Unit) -> list[str]:
    """The qualified names that a type from outside the project can have."""
    if name.partition(".")[0] in unit.imports:
        return [unit.qualify(name)]
    return [name, *(f"{package}.{name}" for package in ("java.lang", unit.package, *unit.wildcards))]


def framework_of(type_name: str, within: TypeDeclaration, initial: str = "") -> Framework | None:
    """The framework of a variable with that type and initialiser, if it is a logger."""
    if not _LOGGER_TYPE.search(type_name):
        return None
    own = within.unit.resolve(type_name, within)
    if own:
        outer_names = [around.name for around in own.enclosing()][::-1]
        meanings = [".".join([own.unit.package, *outer_names]).lstrip(".")]
    else:
        meanings = _meanings(type_name, within.unit)
    for meaning in meanings:
        if known := frameworks.BY_TYPE.get(meaning):
            is_formatter = known is frameworks.LOG4J2 and re.search("getFormatterLogger|StringFormatter", initial)
            return frameworks.LOG4J2_FORMATTER if is_formatter else known
    if _NAMED_AFTER_CLASS.search(initial) or (own and _is_wrapper(own)):
        return frameworks.wrapper(meanings[0])
    return None


def _is_wrapper(declared: TypeDeclaration) -> bool:
    """A `warn` alone proves nothing: a temperature logger has one too."""
    names = {name for ancestor in declared.lineage.known for name in ancestor.methods}
    if {"debug", "info", "error"} <= names or any(name in frameworks.BY_TYPE for name in declared.lineage.foreign):
        return True
    delegates = any(name in frameworks.BY_TYPE for name in declared.unit.imports.values())
    return delegates and len(names & frameworks.LEVEL_OF.keys()) >= 2


def field_logger(variable: Variable) -> Logger | None:
    if not _LOGGER_TYPE.search(variable.type):
        return None
    owner = variable.owner
    assignment = rf"\b{re.escape(variable.name)}\s*=[^=][^;]*"
    initial = text(variable.initial) or " ".join(re.findall(assignment, text(owner.body)))
    framework = framework_of(variable.type, owner, initial)
    return Logger(variable.name, framework, owner, variable.is_static, variable) if framework else None


@lru_cache(maxsize=4096)
def loggers_of(declared: TypeDeclaration) -> tuple[Logger, ...]:
    """The loggers that are members of a type, its own first."""
    fields = (field_logger(variable) for variable in declared.visible_fields.values() if variable)
    found = [logger for logger in (_lombok_logger(declared), *fields) if logger]
    for ancestor in declared.lineage.known:
        for name in ("getLogger", "getLog", "logger", "log"):
            for method in ancestor.methods.get(name, ()):
                if accessor := _accessor(method, ancestor, declared):
                    found.append(accessor)
    return tuple(sorted(found, key=lambda logger: (logger.name.endswith(")"), logger.owner is not declared)))


def _accessor(method: Node, owner: TypeDeclaration, heir: TypeDeclaration) -> Logger | None:
    modifiers = syntax.modifiers(method) | ({"public"} if owner.is_interface else set())
    if field_text(method, "parameters") != "()" or syntax.part_of_type(method, "throws"):
        return None
    if owner is not heir and not heir.inherits(modifiers, owner):
        return None
    framework = framework_of(field_text(method, "type"), owner, field_text(method, "body"))
    name = f"{field_text(method, 'name')}()"
    return Logger(name, framework, owner, "static" in modifiers) if framework else None


def _lombok_logger(declared: TypeDeclaration) -> Logger | None:
    for annotation in sorted(word[1:] for word in declared.modifiers if word[0] == "@"):
        for meaning in _meanings(annotation, declared.unit):
            if meaning not in frameworks.BY_ANNOTATION and meaning != "lombok.CustomLog":
                continue
            config = lombok_config(declared.unit)
            custom_type = re.split(r"[ (]", config.get("lombok.log.custom.declaration", ""))
            if len(custom_type) > 1 and "." in custom_type[0] and custom_type[0].rpartition(".")[2].islower():
                custom_type[0] = custom_type[0].rpartition(".")[0]
            framework = (
                frameworks.BY_ANNOTATION.get(meaning)
                or frameworks.BY_TYPE.get(custom_type[0])
                or frameworks.wrapper(custom_type[0])
            )
            is_static = config.get("lombok.log.fieldisstatic", "true").lower() != "false"
            return Logger(config.get("lombok.log.fieldname", "log"), framework, declared, is_static)
    return None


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


def static_facade(name: str, unit: Unit) -> Framework | None:
    """Android's `Log` and `Timber` are called on the class itself."""
    for meaning in _meanings(name, unit):
        if (known := frameworks.BY_TYPE.get(meaning)) in (frameworks.ANDROID, frameworks.TIMBER):
            return known
    return None


def receiver_framework(receiver: str, within: TypeDeclaration, member: Node) -> Framework | None:
    """The framework of the logger that an expression in a member of a type denotes, if any."""
    qualifier, _, name = receiver.rpartition(".")
    unit = within.unit
    if not qualifier and (local := _local_declaration(name, member)):
        return framework_of(local[0], within, local[1])
    if not qualifier and name in unit.static_imports:
        qualifier = unit.static_imports[name].rpartition(".")[0]
    if qualifier in ("", "this", "super"):
        holders = list(within.enclosing())
    else:
        holder = unit.resolve(qualifier.removesuffix(".this"), within)
        holders = [holder] if holder else []
    for holder in holders:
        for logger in loggers_of(holder):
            if logger.name == name:
                return logger.framework
        if name in holder.visible_fields:
            return None
    return static_facade(receiver, unit)


def _local_declaration(name: str, member: Node) -> tuple[str, str] | None:
    """The type and initialiser of a local or parameter of that name."""
    if not re.search(rf"{re.escape(name)}\s*[=,):]", text(member)):
        return None
    for found in syntax.captures(_LOCAL_NAMES, member):
        if text(found) == name and (declarator := found.parent):
            declaration = declarator.parent if declarator.type == "variable_declarator" else declarator
            return field_text(declaration or declarator, "type"), field_text(declarator, "value")
    return None
