"""Ways to get a logger, apart from any one class."""

import re
from collections.abc import Callable
from typing import NamedTuple

from lance_cli.java import frameworks, loggers, syntax
from lance_cli.java.declarations import TypeDeclaration, Variable
from lance_cli.java.frameworks import Framework
from lance_cli.java.loggers import Logger
from lance_cli.patterns import regex

_CLASS_NAME = "<>"
_TYPE_MARK = regex(r"<([\w.$]+)>")  # a qualified type within an initialiser

_PLAIN_CALLS = regex(r"(?:new )?[\w$.(),]+")
_OWN_CLASS = regex(r"(?<![\w$.])(?:this\.)?getClass\(\)")


class Recipe(NamedTuple):
    framework: Framework
    name: str = "LOGGER"
    initialiser: str = ""  # empty for Lombok, and for a type whose static methods log
    modifiers: str = "private static final"
    annotation: str = ""
    type_name: str = ""  # qualified

    @property
    def is_facade(self) -> bool:
        return not (self.initialiser or self.annotation)


def filled(template: str, name_type: Callable[[str], str], declared: TypeDeclaration) -> str:
    """An initialiser as a given class would write it."""
    return _TYPE_MARK.sub(lambda mark: name_type(mark[1]), template).replace(_CLASS_NAME, declared.name)


def standard_recipe(framework: Framework) -> Recipe:
    if framework.factory is None:
        return Recipe(framework, type_name=framework.types[0])
    factory, call = framework.factory
    return Recipe(
        framework, initialiser=f"<{factory}>.{call.format(_CLASS_NAME)}", type_name=framework.types[0]
    )


def wrapper_recipe(declared: TypeDeclaration) -> Recipe | None:
    """From a wrapper's source alone: its static level methods, or a factory that takes a class or a name."""
    name = loggers.qualified_name(declared)
    for method in (method for overloads in declared.methods.values() for method in overloads):
        if not {"public", "static"} <= syntax.modifiers(method) or syntax.part_of_type(method, "throws"):
            continue
        called = syntax.field_text(method, "name")
        if called in frameworks.LEVEL_OF:
            return Recipe(frameworks.wrapper(name), type_name=name)
        taken = re.fullmatch(
            r"\((?:final )?(Class|String)(?:<\?>)? \w+\)", syntax.field_text(method, "parameters")
        )
        if taken and syntax.field_text(method, "type") == declared.name:
            argument = f"{_CLASS_NAME}.class" + (".getName()" if taken[1] == "String" else "")
            return Recipe(
                frameworks.wrapper(name), initialiser=f"<{name}>.{called}({argument})", type_name=name
            )
    return None


def recipe_of(logger: Logger) -> Recipe | None:
    """How another class could get a logger like this one."""
    framework, field = logger.framework, logger.field
    if field is None and (annotation := loggers.lombok_annotation(logger.owner)):
        return Recipe(framework, logger.name, annotation=annotation, type_name=framework.types[0])
    initialiser = _portable_initialiser(field) if field else None
    if field is None or initialiser is None:
        # Lombok aside, a known framework's own factory serves as well.
        is_standard = framework.factory and framework in frameworks.FRAMEWORKS
        return standard_recipe(framework) if is_standard else None
    type_name = _public_type(field.type, field.owner)
    keywords = [word for word in ("static", "final") if word in field.modifiers]
    modifiers = " ".join(["private", *keywords])
    return Recipe(framework, field.name, initialiser, modifiers, type_name=type_name) if type_name else None


def _portable_initialiser(field: Variable) -> str | None:
    """The initialiser as a template, if it is made of nothing but public types and the class itself."""
    code = re.sub(r"(?<!\bnew)\s+", "", syntax.text(field.initial))
    code = _OWN_CLASS.sub(f"{field.owner.name}.class", code)
    if not _PLAIN_CALLS.fullmatch(code) or not code.endswith(")"):
        return None
    pieces, end = [], 0
    for head in re.finditer(r"(?<![\w$.])(?!new )(?:[a-z]\w*\.)*[\w$]+", code):
        is_own_class = code.startswith(".class", head.end())
        type_name = _public_type(head[0], field.owner, called=code[head.end() :])
        if is_own_class != (head[0] == field.owner.name) or not (is_own_class or type_name):
            return None
        pieces += [code[end : head.start()], _CLASS_NAME if is_own_class else f"<{type_name}>"]
        end = head.end()
    template = "".join([*pieces, code[end:]]).replace(",", ", ")
    # A constant among the arguments names some other subject than the class.
    return None if re.search(r">\.(?!class\b)[\w$]+[,)]", template) else template


def _public_type(name: str, within: TypeDeclaration, called: str = "") -> str | None:
    """The qualified name of a type that any class can use, if that is certain."""
    own = within.unit.resolve(name, within)
    if own:
        method = re.match(r"\.(\w+)\(", called)
        overloads = own.methods.get(method[1] if method else own.name, []) if called else []
        is_public = all("public" in around.modifiers for around in own.enclosing())
        is_open = own.is_interface or all("public" in syntax.modifiers(overload) for overload in overloads)
        return loggers.qualified_name(own) if is_public and is_open else None
    if name.partition(".")[0] in within.unit.imports or re.fullmatch(r"(?:[a-z]\w*\.){2,}[A-Z][\w.]*", name):
        return within.unit.qualify(name)
    known = {*frameworks.BY_TYPE, *(each.factory[0] for each in frameworks.FRAMEWORKS if each.factory)}
    return next((meaning for meaning in within.unit.meanings(name) if meaning in known), None)
