"""Chooses the logger for a slot: one that exists, or one to be declared."""

from functools import lru_cache
from typing import NamedTuple

from lance_cli.edit import hosts, wrappers
from lance_cli.edit.access import Access, Receiver
from lance_cli.edit.conventions import Survey, calls_in
from lance_cli.edit.declaration import NewLogger, recipe_for
from lance_cli.edit.recipes import Recipe, standard_recipe
from lance_cli.java import loggers, startup
from lance_cli.java.declarations import TypeDeclaration, Unit
from lance_cli.java.frameworks import LEVEL_OF
from lance_cli.java.slots import Slot
from lance_cli.patterns import regex
from lance_cli.project import Project
from lance_cli.settings import Settings
from lance_cli.statement import LEVELS

_GENERAL_NAME = regex(r"(?i)(?:[sm]?_|get)?log(?:ger)?(?:\(\))?")


class Target(NamedTuple):
    receiver: Receiver
    new: NewLogger | None = None
    is_template: bool = False  # the receiver is written as in a recipe, since its types may need importing


class Targets:
    def __init__(self, project: Project, settings: Settings, survey: Survey) -> None:
        self._project, self._settings, self._survey = project, settings, survey
        self.at = lru_cache(maxsize=256)(self._find)
        self.shapes = lru_cache(maxsize=64)(self._learn_shapes)
        self._recipe = lru_cache(maxsize=64)(self._find_recipe)
        self._new_logger = lru_cache(maxsize=64)(self._plan_logger)

    def levels(self, receiver: Receiver, unit: Unit) -> tuple[str, ...]:
        framework = receiver.framework
        if not framework.is_wrapper:
            return tuple(level for level in LEVELS if LEVEL_OF[framework.word_for(level)] == level)
        learned = {shape.level for shape in self.shapes(receiver, unit)}
        return tuple(level for level in LEVELS if level in learned)

    def _learn_shapes(self, receiver: Receiver, unit: Unit) -> list[wrappers.Shape]:
        framework, type_name = receiver.framework, receiver.framework.types[0]
        calls = [call for call in calls_in(unit) if call.framework == framework]
        calls += self._survey.of(unit).wrapper_calls(framework)
        if receiver.is_type:
            calls = [call for call in calls if f".{type_name}".endswith(f".{call.receiver}")]
        return wrappers.shapes_of(self._project.find_type(type_name, unit.path), calls, receiver.is_type)

    def _find(self, slot: Slot) -> Target | None:
        access, unit = Access(slot), slot.method.unit
        for receivers in (access.own_receivers, access.borrowed_receivers):
            usable = [found for found in receivers(calls_in(unit)) if self._is_callable(found, slot)]
            if len(usable) > 1:
                usable.sort(key=lambda found: self._preference(found, slot), reverse=True)
            if usable:
                return Target(usable[0])
        target = None if access.is_in_class_with_logger() else self._new_target(slot, access)
        return target if target and self._is_callable(target.receiver, slot) else None

    def _new_target(self, slot: Slot, access: Access) -> Target | None:
        owner = slot.method.owner
        recipe = None if hosts.is_part_of_logging(owner) else self._recipe(owner.unit)
        if recipe and recipe.is_facade:
            return Target(Receiver(f"<{recipe.type_name}>", recipe.framework, is_type=True), is_template=True)
        host = hosts.host_for(owner)
        new = self._new_logger(host, recipe) if host and recipe else None
        if new is None or new.recipe is None:
            return None
        if new.is_static:
            is_early = access.runs_before(new.host, None, new.anchor.end_byte)
        else:
            is_early = slot.method.root.id in startup.early_members(new.host)
        code = None if is_early else access.spelling(new.recipe.name, new.is_static, new.host, [])
        return Target(Receiver(code, new.recipe.framework), new) if code else None

    def fetched(self, slot: Slot) -> Target | None:
        """The logger straight from its factory, for a class that has none and can take no field."""
        owner = slot.method.owner
        if hosts.host_for(owner) or hosts.is_part_of_logging(owner) or Access(slot).is_in_class_with_logger():
            return None
        recipe = self._recipe(owner.unit)
        recipe = standard_recipe(recipe.framework) if recipe and recipe.annotation else recipe
        # Other factories make a new logger on each call, or the reader would not know theirs for one.
        if recipe is None or ">.getLog" not in recipe.initialiser:
            return None
        receiver = Receiver(recipe.initialiser, recipe.framework)
        return Target(receiver, is_template=True) if self._is_callable(receiver, slot) else None

    def _find_recipe(self, unit: Unit) -> Recipe | None:
        return recipe_for(unit, self._project, self._survey.of(unit), self._settings)

    def _plan_logger(self, host: TypeDeclaration, recipe: Recipe) -> NewLogger:
        return NewLogger(host, recipe, self._project, self._survey.of(host.unit), self._settings)

    def _is_callable(self, receiver: Receiver, slot: Slot) -> bool:
        if not receiver.framework.is_wrapper:
            return True
        around = (known for outer in slot.method.owner.enclosing() for known in outer.lineage.known)
        is_inside = receiver.framework.types[0] in map(loggers.qualified_name, around)
        return not is_inside and bool(self.levels(receiver, slot.method.unit))

    def _preference(self, receiver: Receiver, slot: Slot) -> tuple[bool, bool, bool, int]:
        """Among several loggers, the configured one, then the general one, then the most used."""
        name = receiver.code.rpartition(".")[2]

        def is_meant(written: str) -> bool:
            return written.rpartition(".")[2] == name

        in_method = any(is_meant(call.receiver) for _, _, call in slot.method.logs)
        in_file = sum(is_meant(call.receiver) for call in calls_in(slot.method.unit))
        return name == self._settings.logger_name, bool(_GENERAL_NAME.fullmatch(name)), in_method, in_file
