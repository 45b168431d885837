"""The options that `suggest` and `hook run` share."""

from typing import Annotated

from typer import Option

from lance_cli.report.formats import Format
from lance_cli.settings import FRAMEWORK_NAMES

Write = Annotated[bool, Option("--write", help="Add the statements to the files. Nothing is staged.")]
Check = Annotated[bool, Option("--check", help="Exit with 1 if anything is suggested.")]
Output = Annotated[Format, Option("--format", metavar="NAME", help=f"One of {', '.join(Format)}.")]
Explain = Annotated[bool, Option("--explain", help="Say why here, and which statements the wording follows.")]

Threshold = Annotated[float | None, Option(metavar="P", help="The least confidence to suggest at, 0 to 1.")]
Levels = Annotated[list[str] | None, Option(metavar="A,B", help="Suggest only these levels.")]
Exclude = Annotated[list[str] | None, Option(metavar="GLOB", help="Leave out these files. Repeatable.")]
Framework = Annotated[
    str | None,
    Option(metavar="NAME", help=f"For new loggers: {', '.join(FRAMEWORK_NAMES)}, or your own type."),
]
LoggerName = Annotated[str | None, Option(metavar="NAME", help="The field name for new loggers.")]
LineLength = Annotated[int | None, Option(metavar="N", help="Wrap statements at this column.")]
SecretNames = Annotated[list[str] | None, Option(metavar="A,B", help="More names never to log.")]
Model = Annotated[str | None, Option(metavar="DIR", help="Use a model exported by `lance train`.")]


def comma_separated(values: list[str] | None) -> list[str] | None:
    return [item for value in values for item in value.split(",") if item.strip()] if values else None
