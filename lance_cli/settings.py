"""What a team can set, and which values are valid."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
lazy from difflib import get_close_matches

from lance_cli.errors import LanceError
from lance_cli.java.frameworks import FRAMEWORKS
from lance_cli.statement import LEVELS

FRAMEWORK_NAMES = tuple(framework.name for framework in FRAMEWORKS)
_NAME = r"[A-Za-z_$][A-Za-z0-9_$]*"


@dataclass(frozen=True, slots=True)
class Settings:
    threshold: float | None = None  # None stands for the model's own
    levels: tuple[str, ...] = LEVELS
    exclude: tuple[str, ...] = ()
    framework: str | None = None
    logger_name: str | None = None
    line_length: int | None = None
    secret_names: tuple[str, ...] = ()
    model: str | None = None
    max_shown: int = 5  # by a hook run; 0 stands for all


def checked(table: Mapping[str, object]) -> dict[str, object]:
    """Values by key, as values by field of `Settings`. An error starts with the key at fault."""
    fields = {}
    for key, value in table.items():
        check = _CHECKS.get(key.replace("_", "-"))
        if check is None:
            raise LanceError(f"{key}: unknown setting; the nearest known one is {_nearest(key, _CHECKS)}")
        try:
            fields[key.replace("-", "_")] = check(value)
        except ValueError as error:
            raise LanceError(f"{key}: {error}") from error
    return fields


def _nearest(word: str, known: Collection[str]) -> str:
    return get_close_matches(word.lower(), known, n=1, cutoff=0)[0]


def _probability(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise ValueError(f"must be a number from 0 to 1, not {value!r}")
    return float(value)


def _whole_number(value: object, least: int) -> int:
    if type(value) is not int or value < least:
        raise ValueError(f"must be a whole number, {least} or more, not {value!r}")
    return value


def _text(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"must be text in quotes, and not empty, not {value!r}")
    return value.strip()


def _texts(value: object) -> tuple[str, ...]:
    if not isinstance(value, list):
        raise ValueError(f'must be a list such as ["a", "b"], not {value!r}')
    return tuple(map(_text, value))


def _choice(value: object, known: tuple[str, ...]) -> str:
    if (word := _text(value).lower()) not in known:
        raise ValueError(f"{value!r} is not one of {', '.join(known)}")
    return word


def _levels(value: object) -> tuple[str, ...]:
    chosen = {_choice(level, LEVELS) for level in _texts(value)}
    if not chosen:
        raise ValueError("must name at least one level")
    return tuple(level for level in LEVELS if level in chosen)


def _framework(value: object) -> str:
    if "." not in (name := _text(value)):
        return _choice(value, FRAMEWORK_NAMES)
    if not re.fullmatch(rf"{_NAME}(?:\.{_NAME})+", name):
        raise ValueError(f"{value!r} is not the qualified name of a logger type")
    return name


def _identifier(value: object) -> str:
    """It is written into source files, so it must be a name and nothing more."""
    if not re.fullmatch(_NAME, name := _text(value)):
        raise ValueError(f"must be a Java identifier, not {value!r}")
    return name


_CHECKS: dict[str, Callable[[object], object]] = {
    "threshold": _probability,
    "levels": _levels,
    "exclude": _texts,
    "framework": _framework,
    "logger-name": _identifier,
    "line-length": lambda value: _whole_number(value, 40),
    "secret-names": _texts,
    "model": _text,
    "max-shown": lambda value: _whole_number(value, 0),
}
