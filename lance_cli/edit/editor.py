"""Turns a statement and a slot into the edits that put it there."""

import re
from dataclasses import replace
from functools import lru_cache

from lance_cli.edit import placement, wrappers
from lance_cli.edit.call import Call, Wrapping
from lance_cli.edit.conventions import Survey, calls_in
from lance_cli.edit.imports import TypeNames, UnnameableError, import_edits
from lance_cli.edit.insertion import Edit, Insertion, in_order
from lance_cli.edit.layout import Layout
from lance_cli.edit.manners import manners_in
from lance_cli.edit.objections import linter_objects
from lance_cli.edit.recipes import filled
from lance_cli.edit.render import Renderer, literal
from lance_cli.edit.targets import Target, Targets
from lance_cli.java import frameworks, syntax
from lance_cli.java.declarations import Unit
from lance_cli.java.slots import Slot
from lance_cli.patterns import regex
from lance_cli.project import Project
from lance_cli.settings import Settings
from lance_cli.statement import Statement

_NEAREST_LEVEL = {"trace": "debug", "fatal": "error"}
_TESTS_LEVEL = regex(r"\.is\w*(?:Enabled|Loggable)\(")
_LONGEST_TAG = 23  # old Android releases throw beyond this
_CHECKSTYLE_TAB, _USUAL_TAB = 8, 4


class Editor:
    def __init__(self, project: Project, settings: Settings) -> None:
        self._settings, self._survey = settings, Survey(project)
        self._targets = Targets(project, settings, self._survey)
        self._import_edits = lru_cache(maxsize=64)(self._place_import)
        self._layout = lru_cache(maxsize=8)(Layout)

    def can_log(self, slot: Slot, is_forced: bool = False) -> bool:
        """Whether a logger is usable at the slot, or one can be declared safely.

        Where the user insists on a statement, it may also ask the factory for its logger on the spot.
        """
        return (is_forced or self._targets.at(slot) is not None) and self._target(slot) is not None

    def has_logger(self, slot: Slot) -> bool:
        target = self._targets.at(slot)
        return target is not None and target.new is None and not target.is_template

    def levels(self, slot: Slot) -> tuple[str, ...]:
        """The levels that can be written at the slot as themselves."""
        target = self._targets.at(slot) or self._targets.fetched(slot)
        return self._targets.levels(target.receiver, slot.method.unit) if target else ()

    def insertion(self, slot: Slot, statement: Statement, before_line: int | None = None) -> Insertion | None:
        """None where the statement cannot be written safely, or not with its stack trace."""
        target = self._target(slot)
        try:
            return self._insertion(slot, target, statement, before_line) if target else None
        except UnnameableError, UnicodeEncodeError:
            return None

    def _target(self, slot: Slot) -> Target | None:
        target = self._targets.at(slot) or self._targets.fetched(slot)
        return (
            target if target and not linter_objects(slot, self._survey.of(slot.method.unit).rules) else None
        )

    def _insertion(
        self, slot: Slot, target: Target, statement: Statement, before_line: int | None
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
        edits += [edit for name in imports for edit in self._import_edits(name, unit)]
        unit.source.encode("".join(edit.text for edit in edits))  # an inherited name may not fit
        return Insertion(call.code, placed.line, in_order(edits))

    def _place_import(self, name: str, unit: Unit) -> list[Edit]:
        return import_edits(name, unit, self._layout(unit), self._survey.of(unit).import_order(unit))

    def _wrapping(self, unit: Unit) -> Wrapping:
        layout, conventions = self._layout(unit), self._survey.of(unit)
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
            plus_ends_line=option.lower() == "eol" if option else layout.ends_lines_with_plus,
            brace_on_own_line=layout.opens_on_own_line,
            tab_width=next(filter(None, widths), _CHECKSTYLE_TAB if rules.checks else _USUAL_TAB),
        )

    def _call(self, slot: Slot, target: Target, statement: Statement, names: TypeNames) -> Call | None:
        unit, values, framework = slot.method.unit, slot.values(), target.receiver.framework
        if statement.level not in self.levels(slot):
            statement = replace(statement, level=_NEAREST_LEVEL.get(statement.level, statement.level))
        manners = manners_in(unit, framework, statement.level, bool(statement.values))
        if any(_TESTS_LEVEL.search(block.header) for block in slot.block.enclosing() if block.kind == "then"):
            manners = manners._replace(is_guarded=False)
        types = tuple(values.type_of(value) or "" for value in statement.values)
        receiver = target.receiver.code
        if target.is_template:
            receiver = filled(receiver, names, slot.method.owner.top_level)
        rules = self._survey.of(unit).rules
        if manners.says_this or rules.text("RequireThis", "validateOnlyOverlapping", "true") == "false":
            is_new_field = target.new is not None and not target.new.is_static
            is_new_here = is_new_field and slot.method.owner.outer is None
            receiver = f"this.{receiver}" if is_new_here else _with_this(receiver, slot)
            statement = replace(
                statement, values=tuple(_with_this(value, slot) for value in statement.values)
            )
        renderer = Renderer(statement, types, receiver, manners, names)
        if framework.is_wrapper:
            thrown = values.readable(statement.throwable or "")
            shapes = self._targets.shapes(target.receiver, unit)
            return renderer.wrapper_call(wrappers.fitting(shapes, statement, thrown.type if thrown else ""))
        return renderer.call(framework, _android_tag(slot) if framework is frameworks.ANDROID else "")


def _with_this(expression: str, slot: Slot) -> str:
    """An expression with `this.` in front, if it starts with an instance field of the innermost class."""
    variable, reach = slot.values().lookup(expression.partition(".")[0]) or (None, None)
    is_own = variable and reach and reach.target is slot.method.owner and not variable.is_static
    return f"this.{expression}" if is_own else expression


def _android_tag(slot: Slot) -> str:
    values = slot.values()
    calls = (call for call in calls_in(slot.method.unit) if call.framework is frameworks.ANDROID)
    used = [syntax.text(syntax.arguments(syntax.parts(call.node)[0])[0]) for call in calls]
    for tag in (*used, "TAG", "LOG_TAG"):
        variable = values.readable(tag)
        is_constant = variable and variable.is_static and variable.is_final and variable.type == "String"
        if is_constant or re.fullmatch(syntax.STRING, tag):
            return tag
    return literal(slot.method.owner.top_level.name[:_LONGEST_TAG])
