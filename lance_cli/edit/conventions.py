"""What a build module's other files show about logging and layout, from a sample of bounded size."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property, lru_cache, partial
from itertools import islice

from lance_cli.edit import build, lint
from lance_cli.edit.import_order import ImportOrder, LearnedOrder, configured_order
from lance_cli.edit.recipes import Recipe, recipe_of, standard_recipe
from lance_cli.errors import LanceError
from lance_cli.java import frameworks, loggers
from lance_cli.java.declarations import Unit
from lance_cli.java.frameworks import Framework
from lance_cli.java.memo import per_unit
from lance_cli.java.outline import outline
from lance_cli.java.reader import LogCall
from lance_cli.patterns import regex
from lance_cli.project import Project, is_generated, is_test

_FILES_READ = 400
_FILES_PARSED = 16
_FILES_FOR_LAYOUT = 30
_IMPORTS_LOGGER = regex(rb"import\s[\w. ]*(?:[Ll]og|slf4j|Timber)")
_DECLARES_LOGGER = regex(rb"Log(?:ger)?\s+\w+\s*=")
_CALLS_LOGGER = regex(rb"\.(?:debug|info|warn|error|warning|severe|fine)[fv]?\(")
_UNWRAPPABLE = regex(r"\s*(?:import|package)\b|.*://")
_SHORTEST_LIMIT, _LONGEST_LIMIT = 80, 160


@per_unit
def calls_in(unit: Unit) -> list[LogCall]:
    return [call for method in outline(unit) for _, _, call in method.logs]


class Survey:
    """Finds the conventions that hold for a file. Nothing is read until they are asked something."""

    def __init__(self, project: Project) -> None:
        self._module_of = cache(partial(build.module_of, project))
        self._conventions = cache(lambda module: Conventions(project, module, self._module_of))

    def of(self, unit: Unit) -> Conventions:
        return self._conventions(self._module_of(unit.path))


class Conventions:
    def __init__(self, project: Project, module: str, module_of: Callable[[str], str]) -> None:
        self._project, self._module, self._module_of = project, module, module_of
        self._calls: dict[Framework, list[LogCall]] = {}

    def _sample(
        self, folder: str, is_wanted: Callable[[bytes], object] = bool
    ) -> Iterator[tuple[str, bytes]]:
        """Main code, in an order that spreads any first few over the whole folder."""
        paths = build.java_paths_under(self._project, folder)
        stride = max(len(paths) // _FILES_FOR_LAYOUT, 1)
        spread = (path for start in range(stride) for path in paths[start::stride] if not is_test(path))
        own = (path for path in spread if folder != self._module or self._module_of(path) == folder)
        for path in islice(own, _FILES_READ):
            raw = self._project.read(path)
            if raw and is_wanted(raw) and not is_generated(path, raw):
                yield path, raw

    def _units(self, folder: str, is_wanted: Callable[[bytes], object]) -> Iterator[Unit]:
        for path, _ in islice(self._sample(folder, is_wanted), _FILES_PARSED):
            with suppress(LanceError):
                yield self._project.unit(path)

    @cached_property
    def rules(self) -> lint.Rules:
        return lint.rules_for(self._project, self._module)

    @cached_property
    def recipes(self) -> list[Recipe]:
        """The ways in which the module's classes get their loggers: the usual framework's first, by use."""
        found = [
            recipe for unit in self._units(self._module, _mentions_logger) for recipe in _recipes_in(unit)
        ]
        by_framework, by_recipe = Counter(recipe.framework for recipe in found), Counter(found)
        return sorted(by_recipe, key=lambda recipe: (-by_framework[recipe.framework], -by_recipe[recipe]))

    @cached_property
    def declared_framework(self) -> Framework | None:
        return build.declared_framework(self._project, self._module)

    def wrapper_calls(self, framework: Framework) -> list[LogCall]:
        if framework not in self._calls:
            simple_name = framework.types[0].partition("#")[0].rpartition(".")[2]
            mention = re.compile(rb"\b%s\b" % re.escape(simple_name.encode()))
            units = (
                unit
                for folder in dict.fromkeys([self._module, ""])
                for unit in self._units(folder, lambda raw: _CALLS_LOGGER.search(raw) and mention.search(raw))
            )
            self._calls[framework] = [
                call for unit in units for call in calls_in(unit) if call.framework == framework
            ]
        return self._calls[framework]

    @cached_property
    def _layout_sample(self) -> list[bytes]:
        return [raw for _, raw in islice(self._sample(self._module), _FILES_FOR_LAYOUT)]

    @cached_property
    def _usual_width(self) -> int:
        """What four files in five keep within."""
        widths = sorted(map(_width, self._layout_sample))
        return widths[len(widths) * 4 // 5] if widths else 0

    def line_length(self, unit: Unit) -> int:
        """The configured limit, or else the round number that the code is seen to keep within."""
        if self.rules.line_length:
            return self.rules.line_length
        width = max(self._usual_width, _width(unit.code))
        return min(max(math.ceil(width / 10) * 10, _SHORTEST_LIMIT), _LONGEST_LIMIT)

    def import_order(self, unit: Unit) -> ImportOrder:
        # The file's own order outweighs all the others'.
        files = self._layout_sample + [unit.code] * (_FILES_FOR_LAYOUT + 1)
        return configured_order(self.rules, unit.package) or LearnedOrder(files, unit.package)


def _mentions_logger(raw: bytes) -> bool:
    return bool(_IMPORTS_LOGGER.search(raw) or _DECLARES_LOGGER.search(raw))


@lru_cache(maxsize=64)
def _width(code: bytes) -> int:
    lines = code.decode(errors="replace").expandtabs(4).splitlines()
    return next(
        (len(line) for line in sorted(lines, key=len, reverse=True) if not _UNWRAPPABLE.match(line)), 0
    )


def _recipes_in(unit: Unit) -> Iterator[Recipe]:
    for declared in unit.types.values():
        own = [logger for logger in loggers.loggers_of(declared) if logger.owner is declared]
        yield from filter(None, map(recipe_of, own[:1]))
        for name in () if own else unit.imports:
            facade = loggers.static_facade(name, declared)
            if facade and any(
                (call.receiver == name and call.is_plain) or facade is frameworks.ANDROID
                for call in calls_in(unit)
            ):
                yield standard_recipe(facade)
