"""The `lance` command, and the one boundary where failures become a line and an exit status."""

import re
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from lance_cli.commands import hook, suggest, train
from lance_cli.report import terminal
from lance_cli.report.causes import describe
from lance_cli.report.tally import FAILED

app = typer.Typer(
    name="lance",
    help="Adds the log statements that Java code is missing.",
    epilog="Start with `lance suggest src/`, or `lance hook install` for advice on every commit.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
app.command(epilog=suggest.EXAMPLES)(suggest.suggest)
app.command(add_help_option=False, context_settings=train.PASS_ARGUMENTS_ON)(train.train)
app.add_typer(hook.app, name="hook")


def _show_version(wanted: bool) -> None:
    if wanted:
        from lance_cli.report.version import version

        terminal.emit(f"lance {version()}\n")
        raise typer.Exit


@app.callback()
def _global_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    status = _run(arguments)
    is_hook = arguments[:2] == ["hook", "run"]
    return 0 if is_hook and status == FAILED else status


def _run(arguments: list[str]) -> int:
    try:
        app(_with_stdin_lines_last(arguments), prog_name="lance")
    except SystemExit as stop:
        return int(stop.code or 0)
    except Exception as error:
        culprit = getattr(error, "filename", None)
        terminal.complain(f"{culprit}: {describe(error)}" if culprit else describe(error))
    return FAILED


def _with_stdin_lines_last(arguments: list[str]) -> list[str]:
    """`-:12` would be taken for an option anywhere but after `--`."""
    lines = [argument for argument in arguments if re.fullmatch(r"-:\d+", argument)]
    if not lines or "--" in arguments:
        return arguments
    return [*(argument for argument in arguments if argument not in lines), "--", *lines]
