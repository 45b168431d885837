"""Settings from the nearest `lance.toml`, with the flags on top."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any
lazy import tomllib

lazy from pathspec import GitIgnoreSpec

from lance_cli.errors import LanceError
from lance_cli.settings import Settings, checked
from lance_cli.workspace.snapshots import relative_to_here

FILE_NAME = "lance.toml"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class _Layer:
    """Settings from one source. Its paths and patterns are relative to `folder`."""

    folder: Path
    values: Mapping[str, Any]

    @cached_property
    def _matches(self) -> Callable[[str], bool]:
        try:
            return GitIgnoreSpec.from_lines(self.values["exclude"]).match_file
        except ValueError as error:
            raise LanceError(f"exclude: {error}") from error

    def excludes(self, file: Path) -> bool:
        if "exclude" not in self.values:
            return False
        base = self.folder if file.is_relative_to(self.folder) else file.anchor
        return self._matches(file.relative_to(base).as_posix())

    def over(self, settings: Settings) -> Settings:
        values = dict(self.values)
        for name in values.keys() & {"exclude", "secret_names"}:
            values[name] = getattr(settings, name) + values[name]
        if "model" in values:
            values["model"] = str(self.folder / values["model"])
        return replace(settings, **values)


class Configuration:
    def __init__(self, **flags: object) -> None:
        given = {name.replace("_", "-"): value for name, value in flags.items() if value is not None}
        try:
            self._flags = _Layer(Path.cwd(), checked(given))
        except LanceError as error:
            raise LanceError(f"--{error}") from error
        self._nearest: dict[Path, _Layer] = {}

    def settings_in(self, folder: Path) -> Settings:
        settings = self._flags.over(self._layer(folder).over(Settings()))
        if settings.model and not Path(settings.model).is_dir():
            raise LanceError(f"{relative_to_here(Path(settings.model))}: no such model folder")
        return settings

    def excludes(self, file: Path) -> bool:
        return self._flags.excludes(file) or self._layer(file.parent).excludes(file)

    def _layer(self, folder: Path) -> _Layer:
        if folder not in self._nearest:
            if (folder / FILE_NAME).is_file():
                self._nearest[folder] = _Layer(folder, _read(folder / FILE_NAME))
            else:
                self._nearest[folder] = (
                    _Layer(folder, {}) if folder == folder.parent else self._layer(folder.parent)
                )
        return self._nearest[folder]


def _read(file: Path) -> dict[str, object]:
    try:
        table = tomllib.loads(file.read_text("utf-8-sig"))
        if (version := table.pop("version", FORMAT_VERSION)) != FORMAT_VERSION:
            raise LanceError(f"version: this lance reads only the number {FORMAT_VERSION}, not {version!r}")
        return checked(table)
    except UnicodeDecodeError as error:
        raise LanceError(f"{relative_to_here(file)}: not UTF-8; save it as UTF-8") from error
    except (LanceError, tomllib.TOMLDecodeError) as error:
        raise LanceError(f"{relative_to_here(file)}: {error}") from error
