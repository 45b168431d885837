"""The command line, from its words to the subcommand."""

import re

import click

from lance_cli.commands.hook import hook
from lance_cli.commands.suggest import suggest
from lance_cli.commands.train import train
from lance_cli.report.causes import describe
from lance_cli.report.tally import FAILED
from lance_cli.report.terminal import complain


@click.group(
    commands=[suggest, hook, train],
    epilog="Start with `lance suggest src/`, or `lance hook install` for advice on every commit.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="lance-log", message="lance %(version)s")
def lance() -> None:
    """Adds the log statements that Java code is missing."""


def dispatch(arguments: list[str]) -> int:
    """The one boundary where failures become a line and an exit status."""
    status = FAILED
    try:
        status = lance.main(_with_stdin_lines_last(arguments), "lance", standalone_mode=False) or 0
    except SystemExit as stop:
        status = int(stop.code or 0)
    except click.Abort as stop:
        raise KeyboardInterrupt from stop
    except click.ClickException as error:
        error.show()
    except Exception as error:
        culprit = getattr(error, "filename", None)
        complain(f"{culprit}: {describe(error)}" if culprit else describe(error))
    return 0 if arguments[:2] == ["hook", "run"] and status == FAILED else status


def _with_stdin_lines_last(arguments: list[str]) -> list[str]:
    """`-:12` would be taken for an option anywhere but after `--`."""
    lines = [argument for argument in arguments if re.fullmatch(r"-:\d+", argument)]
    if not lines or "--" in arguments:
        return arguments
    return [*(argument for argument in arguments if argument not in lines), "--", *lines]
