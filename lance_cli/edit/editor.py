"""Turns a statement and a slot into the edits that put it there."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from lance_cli.edit import hosts, placement, wrappers
from lance_cli.edit.access import Access, Receiver
from lance_cli.edit.call import Call, Wrapping
from lance_cli.edit.conventions import calls_in, conventions_for
from lance_cli.edit.declaration import NewLogger, recipe_for
from lance_cli.edit.imports import TypeNames, UnnameableError, import_edits
from lance_cli.edit.insertion import Insertion, in_order
from lance_cli.edit.layout import Layout
from lance_cli.edit.manners import manners_for
from lance_cli.edit.objections import linter_objects
from lance_cli.edit.recipes import Recipe
from lance_cli.edit.render import Renderer, literal
from lance_cli.java import frameworks, loggers, startup, syntax
from lance_cli.java.declarations import TypeDeclaration, Unit
from lance_cli.java.frameworks import LEVEL_OF, Framework
from lance_cli.java.slots import Slot
from lance_cli.project import Project
from lance_cli.settings import Settings
from lance_cli.statement import LEVELS, Statement

_NEAREST_LEVEL = {"trace": "debug", "fatal": "error"}
_LONGEST_TAG = 23  # old Android releases throw beyond this


@dataclass(frozen=True, slots=True)
class _Target:
    receiver: Receiver
    new: NewLogger | None = None  # to be declared
    facade: str = ""  # the qualified name of a type that may need importing


class Editor:
    def __init__(self, project: Project, settings: Settings) -> None:
        self._project, self._settings = project, settings
        self._target = lru_cache(maxsize=256)(self._find_target)
        self._recipe = lru_cache(maxsize=64)(self._find_recipe)
        self._new_logger = lru_cache(maxsize=64)(self._plan_logger)
        self._shapes = lru_cache(maxsize=64)(self._learn_shapes)
        self._layout = lru_cache(maxsize=8)(Layout)

    def can_log(self, slot: Slot) -> bool:
        """Whether a logger is usable at the slot, or one can be declared safely."""
        rules = conventions_for(self._project, slot.method.unit.path).rules
        return self._target(slot) is not None and not linter_objects(slot, rules)

    def has_logger(self, slot: Slot) -> bool:
        target = self._target(slot)
        return target is not None and target.new is None and not target.facade

    def levels(self, slot: Slot) -> tuple[str, ...]:
        """The levels that can be written at the slot as themselves."""
        target = self._target(slot)
        return self._levels(target.receiver, slot.method.unit) if target else ()

    def insertion(self, slot: Slot, statement: Statement, before_line: int | None = None) -> Insertion | None:
        """None where the statement cannot be written safely, or not with its stack trace."""
        target = self._target(slot)
        if target is None or not self.can_log(slot):
            return None
        try:
            return self._insertion(slot, target, statement, before_line)
        except (UnnameableError, UnicodeEncodeError):
            return None

    def _levels(self, receiver: Receiver, unit: Unit) -> tuple[str, ...]:
        framework = receiver.framework
        if not framework.is_wrapper:
            return tuple(level for level in LEVELS if LEVEL_OF[framework.word_for(level)] == level)
        learned = {shape.level for shape in self._shapes(framework, receiver.is_type, unit)}
        return tuple(level for level in LEVELS if level in learned)

    def _learn_shapes(self, framework: Framework, is_static: bool, unit: Unit) -> list[wrappers.Shape]:
        calls = [call for call in calls_in(unit) if call.framework == framework]
        calls += conventions_for(self._project, unit.path).wrapper_calls(framework)
        calls = [call for call in calls if not is_static or framework.types[0].endswith(call.receiver)]
        return wrappers.shapes_of(self._project.find_type(framework.types[0], unit.path), calls, is_static)

    def _find_target(self, slot: Slot) -> _Target | None:
        access, unit = Access(slot), slot.method.unit
        usable = [found for found in access.receivers(calls_in(unit)) if self._is_callable(found, slot)]
        if usable:
            return _Target(max(usable, key=lambda found: self._preference(found, slot)))
        host = None if access.is_in_class_with_logger() else hosts.host_for(slot.method.owner)
        recipe = self._recipe(unit) if host else None
        if host is None or recipe is None:
            return None
        if recipe.is_facade:
            target = _Target(
                Receiver(recipe.type_name, recipe.framework, is_type=True), facade=recipe.type_name
            )
            return target if self._is_callable(target.receiver, slot) else None
        new = self._new_logger(host, recipe)
        if new.recipe is None:
            return None
        if new.is_static:
            is_early = access.runs_before(host, None, new.anchor.end_byte)
        else:
            is_early = slot.method.root.id in startup.early_members(host)
        code = None if is_early else access.spelling(new.recipe.name, new.is_static, host, [])
        receiver = Receiver(code or "", new.recipe.framework)
        return _Target(receiver, new) if code and self._is_callable(receiver, slot) else None

    def _find_recipe(self, unit: Unit) -> Recipe | None:
        return recipe_for(unit, self._project, conventions_for(self._project, unit.path), self._settings)

    def _plan_logger(self, host: TypeDeclaration, recipe: Recipe) -> NewLogger:
        return NewLogger(
            host, recipe, self._project, conventions_for(self._project, host.unit.path), self._settings
        )

    def _is_callable(self, receiver: Receiver, slot: Slot) -> bool:
        if not receiver.framework.is_wrapper:
            return True
        around = (known for outer in slot.method.owner.enclosing() for known in outer.lineage.known)
        is_inside = receiver.framework.types[0] in map(loggers.qualified_name, around)
        return not is_inside and bool(self._levels(receiver, slot.method.unit))

    def _preference(self, receiver: Receiver, slot: Slot) -> tuple[bool, bool, bool, int]:
        """Among several loggers, the configured one, then the general one, then the most used."""
        name = receiver.code.rpartition(".")[2]

        def is_meant(written: str) -> bool:
            return written.rpartition(".")[2] == name

        is_general = bool(re.fullmatch(r"(?i)(?:[sm]?_|get)?log(?:ger)?(?:\(\))?", name))
        in_method = any(is_meant(call.receiver) for _, _, call in slot.method.logs)
        in_file = sum(is_meant(call.receiver) for call in calls_in(slot.method.unit))
        return name == self._settings.logger_name, is_general, in_method, in_file

    def _insertion(
        self, slot: Slot, target: _Target, statement: Statement, before_line: int | None
    ) -> Insertion | None:
        unit, values = slot.method.unit, slot.values()
        layout, wrapping = self._layout(unit), self._wrapping(unit)
        names = TypeNames(slot.method.owner, lambda name: values.lookup(name) is not None)
        call = self._call(slot, target, statement, names)
        if call is None:
            return None
        placed = placement.place(slot, layout, lambda indent: call.lines(indent, wrapping), before_line)
        edits, imports = placed.edits, names.imports
        if target.new and target.new.recipe:
            names = TypeNames(target.new.host, target.new.host.visible_fields.__contains__)
            edits += target.new.edits(target.new.recipe, names, layout, wrapping)
            imports |= names.imports
        if imports:
            order = conventions_for(self._project, unit.path).import_order(unit)
            edits += [edit for name in imports for edit in import_edits(name, unit, layout, order)]
        unit.source.encode("".join(edit.text for edit in edits))
        return Insertion(call.code, placed.line, in_order(edits))

    def _wrapping(self, unit: Unit) -> Wrapping:
        layout, conventions = self._layout(unit), conventions_for(self._project, unit.path)
        rules = conventions.rules
        option = rules.text("OperatorWrap", "option", "nl")
        least = rules.number("Indentation", "lineWrappingIndentation", 4)
        is_strict = rules.text("Indentation", "forceStrictCondition", "false") == "true"
        continuation = layout.continuation
        if least and "\t" not in continuation and (is_strict or len(continuation) < least):
            continuation = " " * least
        widths = (rules.number(check, "tabWidth", 0) for check in ("LineLength", "TreeWalker", "Checker"))
        return Wrapping(
            self._settings.line_length or conventions.line_length(unit),
            layout.step,
            continuation,
            option.lower() == "eol" if option else layout.ends_lines_with_plus,
            layout.opens_on_own_line,
            next(filter(None, widths), 8 if rules.checks else 4),
        )

    def _call(self, slot: Slot, target: _Target, statement: Statement, names: TypeNames) -> Call | None:
        unit, values, framework = slot.method.unit, slot.values(), target.receiver.framework
        if statement.level not in self._levels(target.receiver, unit):
            statement = replace(statement, level=_NEAREST_LEVEL.get(statement.level, statement.level))
        calls = [call for call in calls_in(unit) if call.framework == framework]
        manners = manners_for(statement, calls)
        if any(
            re.search(r"\.is\w*(?:Enabled|Loggable)\(", block.header)
            for block in slot.block.enclosing()
            if block.kind == "then"
        ):
            manners = replace(manners, is_guarded=False)
        types = tuple(values.type_of(value) or "" for value in statement.values)
        receiver = names(target.facade) if target.facade else target.receiver.code
        requires_this = conventions_for(self._project, unit.path).rules.text(
            "RequireThis", "validateOnlyOverlapping", "true"
        )
        if manners.says_this or requires_this == "false":
            receiver = _with_this(receiver, slot, target.new is not None and not target.new.is_static)
            statement = replace(
                statement, values=tuple(_with_this(value, slot) for value in statement.values)
            )
        renderer = Renderer(statement, types, receiver, manners, names)
        if framework.is_wrapper:
            shapes = self._shapes(framework, target.receiver.is_type, unit)
            thrown = values.readable(statement.throwable or "")
            return renderer.wrapper_call(wrappers.fitting(shapes, statement, thrown.type if thrown else ""))
        return renderer.call(framework, _android_tag(slot) if framework is frameworks.ANDROID else "")


def _with_this(expression: str, slot: Slot, is_new_field: bool = False) -> str:
    """An expression with `this.` in front, if it starts with an instance field of the innermost class."""
    variable, reach = slot.values().lookup(expression.partition(".")[0]) or (None, None)
    is_own = variable and reach and reach.target is slot.method.owner and not variable.is_static
    return (
        f"this.{expression}" if is_own or (is_new_field and slot.method.owner.outer is None) else expression
    )


def _android_tag(slot: Slot) -> str:
    values = slot.values()
    calls = (call for call in calls_in(slot.method.unit) if call.framework is frameworks.ANDROID)
    used = [syntax.text(syntax.arguments(syntax.parts(call.node)[0])[0]) for call in calls]
    for tag in (*used, "TAG", "LOG_TAG"):
        variable = values.readable(tag)
        if re.fullmatch(syntax.STRING, tag) or (
            variable and variable.kind == "field" and variable.type == "String"
        ):
            return tag
    return literal(slot.method.owner.top_level.name[:_LONGEST_TAG])
