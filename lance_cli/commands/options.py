"""The options that `suggest` and `hook run` share."""

from collections.abc import Callable
from typing import Any

from click import Choice, option

from lance_cli.report.formats import FORMATS
from lance_cli.settings import FRAMEWORK_NAMES


def _as_list(context: object, parameter: object, values: tuple[str, ...]) -> list[str] | None:
    return list(values) or None


def _split(context: object, parameter: object, values: tuple[str, ...]) -> list[str] | None:
    return [item for value in values for item in value.split(",") if item.strip()] if values else None


_FRAMEWORKS = f"For new loggers: {', '.join(FRAMEWORK_NAMES)}, or your own type."
_SHARED = (
    option("--write", is_flag=True, help="Add the statements to the files. Nothing is staged."),
    option("--check", is_flag=True, help="Exit with 1 if anything is suggested."),
    option(
        "--format",
        "output",
        type=Choice(FORMATS),
        default="rich",
        metavar="NAME",
        help=f"One of {', '.join(FORMATS)}.",
    ),
    option("--explain", is_flag=True, help="Say why here, and which statements the wording follows."),
    # The rest are named after the fields of `Settings`.
    option("--threshold", type=float, metavar="P", help="The least confidence to suggest at, 0 to 1."),
    option("--levels", multiple=True, callback=_split, metavar="A,B", help="Suggest only these levels."),
    option("--exclude", multiple=True, callback=_as_list, metavar="GLOB", help="Leave out these files."),
    option("--framework", metavar="NAME", help=_FRAMEWORKS),
    option("--logger-name", metavar="NAME", help="The field name for new loggers."),
    option("--line-length", type=int, metavar="N", help="Wrap statements at this column."),
    option("--secret-names", multiple=True, callback=_split, metavar="A,B", help="More names never to log."),
    option("--model", metavar="DIR", help="Use a model exported by `lance train`."),
)


def shared(command: Callable[..., Any]) -> Callable[..., Any]:
    for add_option in reversed(_SHARED):
        command = add_option(command)
    return command
