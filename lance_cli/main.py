"""The `lance` command, and the one boundary where failures become a line and an exit status."""

import atexit
import gc
import os
import re
import sys
from collections.abc import Sequence

import click

from lance_cli.commands.hook import hook
from lance_cli.commands.suggest import suggest
from lance_cli.commands.train import train
from lance_cli.report import terminal
from lance_cli.report.causes import describe
from lance_cli.report.tally import FAILED, INTERRUPTED


@click.group(
    commands=[suggest, hook, train],
    epilog="Start with `lance suggest src/`, or `lance hook install` for advice on every commit.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="lance-log", message="lance %(version)s")
def lance() -> None:
    """Adds the log statements that Java code is missing."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Without `arguments`, it has the process to itself."""
    if arguments is None and (arguments := sys.argv[1:])[:1] != ["train"]:
        _tune_process()
    status = _run(list(arguments))
    is_hook = list(arguments[:2]) == ["hook", "run"]
    return 0 if is_hook and status == FAILED else status


def _tune_process() -> None:
    # The placer's matrices are too small for threads, which would only start and spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Syntax trees are many small objects that all stay until `Scope.forget`, or until the exit.
    gc.disable()
    atexit.register(gc.freeze)


def _run(arguments: list[str]) -> int:
    try:
        return lance.main(_with_stdin_lines_last(arguments), "lance", standalone_mode=False) or 0
    except SystemExit as stop:
        return int(stop.code or 0)
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except click.ClickException as error:
        error.show()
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
