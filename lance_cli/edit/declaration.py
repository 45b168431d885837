"""Gives a class a logger: chooses how, under which name, and where it stands."""

import re
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from lance_cli.edit import build, hosts
from lance_cli.edit.call import Wrapping
from lance_cli.edit.conventions import Conventions
from lance_cli.edit.imports import TypeNames, identifiers_in
from lance_cli.edit.insertion import Edit
from lance_cli.edit.layout import Layout
from lance_cli.edit.recipes import Recipe, filled, standard_recipe, wrapper_recipe
from lance_cli.errors import LanceError
from lance_cli.java import frameworks, loggers, syntax
from lance_cli.java.declarations import TypeDeclaration, Unit
from lance_cli.project import Project
from lance_cli.settings import Settings

_OTHER_NAMES = ("LOGGER", "LOG", "CLASS_LOGGER")
_CONSTANT_NAME = "^[A-Z][A-Z0-9]*(_[A-Z0-9]+)*$"
_HEIRS_READ = 400


def recipe_for(unit: Unit, project: Project, conventions: Conventions, settings: Settings) -> Recipe | None:
    descriptor = build.module_descriptor(project, unit.path)
    if settings.framework is None:
        fallback = frameworks.SYSTEM if descriptor else conventions.declared_framework or frameworks.JUL
        return next(iter(conventions.recipes), standard_recipe(fallback))
    known = frameworks.BY_NAME.get(settings.framework) or frameworks.BY_TYPE.get(settings.framework)
    if known is None and "." not in settings.framework:
        names = ", ".join(frameworks.BY_NAME)
        raise LanceError(
            f"unknown framework {settings.framework!r}: use one of {names}, or a qualified type name"
        )
    wanted = known or frameworks.wrapper(settings.framework)
    if usual := next((recipe for recipe in conventions.recipes if recipe.framework == wanted), None):
        return usual
    if known is frameworks.JUL and descriptor and not re.search(r"\bjava\.(?:logging|sql|se)\b", descriptor):
        return None
    if known:
        return standard_recipe(known)
    declared = project.find_type(settings.framework, unit.path)
    return wrapper_recipe(declared) if declared else None


@dataclass
class NewLogger:
    host: TypeDeclaration
    usual: Recipe
    project: Project
    conventions: Conventions
    settings: Settings

    @cached_property
    def recipe(self) -> Recipe | None:
        """The usual recipe, as far as it suits this class."""
        recipe, wanted = self.usual, self.settings.logger_name
        if recipe.annotation:
            config = loggers.lombok_config(self.host.unit)
            name = config.get("lombok.log.fieldname", "log")
            is_static = config.get("lombok.log.fieldisstatic", "").lower() != "false"
            if is_static and wanted in (None, name) and self._is_free(name):
                return recipe._replace(name=name)
            recipe = standard_recipe(recipe.framework)
            if recipe.is_facade:
                return None
        if "static" not in recipe.modifiers and not hosts.can_take_instance_field(self.host):
            recipe = recipe._replace(modifiers="private static final")
        names = [recipe.name, recipe.name.upper(), *_OTHER_NAMES]
        if "static final" in recipe.modifiers:
            names = [
                n for n in names if self.conventions.rules.allows_name("ConstantName", n, _CONSTANT_NAME)
            ]
        free = next(filter(self._is_free, [wanted, *names] if wanted else names), None)
        return recipe._replace(name=free) if free else None

    def _is_free(self, name: str) -> bool:
        host = self.host
        is_used = name in identifiers_in(host.unit) or name in host.visible_fields
        return not is_used and name not in self._used_by_heirs

    @cached_property
    def _used_by_heirs(self) -> set[str]:
        """A private field would hide from them the logger that they inherit from a library."""
        if "final" in self.host.modifiers or not loggers.has_library_supertype(self.host):
            return set()
        module = build.module_of(self.project, self.host.unit.path)
        folders = [folder for folder in build.folders_above(self.host.unit.path) if folder.startswith(module)]
        nearby = (build.java_paths_under(self.project, folder)[:_HEIRS_READ] for folder in folders)
        paths = list(dict.fromkeys(path for listed in nearby for path in listed))[:_HEIRS_READ]
        extends = re.compile(rf"\bextends\s+(?:[\w.]+\.)?{re.escape(self.host.name)}\b")
        found: set[str] = set()
        codes = (build.read_text(self.project, path) for path in paths)
        for code in (code for code in codes if self.host.name in code and extends.search(code)):
            used = set(re.findall(r"(?i)\b(\w*log\w*)\s*\.", code))
            found |= used - set(re.findall(r"\w\s+(\w+)\s*=", code))
        return found

    @property
    def is_static(self) -> bool:
        return self.recipe is None or "static" in self.recipe.modifiers

    @cached_property
    def anchor(self) -> Node:
        """What the field follows. That is as early as custom allows, so that all code finds it set."""
        body = self.host.body
        anchor = (syntax.part_of_type(body, "enum_body_declarations") or body).children[0]
        if self.recipe and self.recipe.annotation:
            return anchor
        is_ordered = "DeclarationOrder" in self.conventions.rules.checks
        for member in (member for member in self.host.members if member.type != "enum_constant"):
            modifiers = syntax.modifiers(member)
            is_static = "static" in modifiers
            if member.type != "field_declaration" or (self.is_static and not is_static):
                break
            if self.is_static and not is_ordered and any(syntax.outermost(member, syntax.RUNS_CODE)):
                break
            goes_first = is_static != self.is_static or (
                (is_static or is_ordered) and "private" not in modifiers
            )
            if goes_first or "serialVersionUID" in syntax.text(member):
                anchor = member
        return anchor

    def edits(self, recipe: Recipe, names: TypeNames, layout: Layout, wrapping: Wrapping) -> list[Edit]:
        host = self.host
        if recipe.annotation:
            front = host.node.start_byte
            gap = "\n" + layout.indent_at(front) if layout.starts_line(front) else " "
            return [layout.edit(front, f"@{names(recipe.annotation)}{gap}")]
        value = filled(recipe.initialiser, names, host)
        head = f"{recipe.modifiers} {names(recipe.type_name)} {recipe.name} ="
        start = layout.next_line(self.anchor.end_byte)
        if start is None:
            return [layout.edit(self.anchor.end_byte, f" {head} {value};")]
        first = next(filter(layout.starts_line, (member.start_byte for member in host.members)), None)
        indent = layout.indent_at(first) if first else layout.indent_at(host.node.start_byte) + layout.step
        lines = _wrapped(head, f"{value};", indent, wrapping)
        if self._needs_javadoc:
            lines.insert(0, f"{indent}/** The logger for this class. */")
        # Set apart by blank lines, of which the file may have one already.
        if layout.is_blank_line(start):
            lines.insert(0, "")
        else:
            lines += [""]
        return [layout.edit(start, "".join(f"{line}\n" for line in lines))]

    @cached_property
    def _needs_javadoc(self) -> bool:
        if self.conventions.rules.checks:
            return self.conventions.rules.text("JavadocVariable", "scope", "private") == "private"
        members = [
            member for member in self.host.members if member.type == "field_declaration"
        ] or self.host.members
        return all(syntax.text(member.prev_sibling).startswith("/**") for member in members)


def _wrapped(head: str, value: str, indent: str, wrapping: Wrapping) -> list[str]:
    if wrapping.room_after(f"{indent}{head} {value}") >= 0:
        return [f"{indent}{head} {value}"]
    continued = indent + wrapping.continuation
    if wrapping.room_after(continued + value) >= 0:
        return [indent + head, continued + value]
    factory, _, rest = value.partition("(")
    return [indent + head, f"{continued}{factory}(", continued + wrapping.continuation + rest]
