"""`lance hook`."""

from pathlib import Path
from typing import Annotated

import typer

from lance_cli.commands import options
from lance_cli.commands.job import Job
from lance_cli.report.formats import Format
from lance_cli.report.tally import FOUND
from lance_cli.report.terminal import note
from lance_cli.selection.hooked import hook_targets
from lance_cli.workspace import hook_script
from lance_cli.workspace.configuration import Configuration
from lance_cli.workspace.git import Repository
from lance_cli.workspace.snapshots import relative_to_here

app = typer.Typer(help="Run lance on every commit.", no_args_is_help=True, rich_markup_mode=None)


def _hook_file() -> Path:
    return Repository.current().git_path("hooks") / "pre-commit"


@app.command()
def install(
    write: Annotated[bool, typer.Option("--write", help="Add the statements, and stop for review.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Stop commits that lack a log.")] = False,
) -> None:
    """Install a git pre-commit hook. An existing hook keeps running."""
    hook = _hook_file()
    earlier = hook_script.install(hook, ["--write"] * write + ["--check"] * check)
    note(f"Installed {relative_to_here(hook)}.")
    if earlier:
        note(f"Your earlier hook still runs first, as {earlier.name}.")


@app.command()
def uninstall() -> None:
    """Remove the hook, and restore the one before it."""
    hook = _hook_file()
    name = relative_to_here(hook)
    note(f"Removed lance from {name}." if hook_script.uninstall(hook) else f"lance did not install {name}.")


@app.command()
def run(
    files: Annotated[list[str] | None, typer.Argument(help="Look only at the changes in these.")] = None,
    write: options.Write = False,
    check: options.Check = False,
    output: options.Output = Format.RICH,
    explain: options.Explain = False,
    max_shown: Annotated[int | None, typer.Option(metavar="N", help="Show at most N; 0 for all.")] = None,
    threshold: options.Threshold = None,
    levels: options.Levels = None,
    exclude: options.Exclude = None,
    framework: options.Framework = None,
    logger_name: options.LoggerName = None,
    line_length: options.LineLength = None,
    secret_names: options.SecretNames = None,
    model: options.Model = None,
) -> None:
    """`suggest --staged` for hook managers.

    Exits with 1 for findings under --check or edits under --write, and otherwise with 0, even when it fails.
    """
    configuration = Configuration(
        threshold=threshold,
        levels=options.comma_separated(levels),
        exclude=exclude or None,
        framework=framework,
        logger_name=logger_name,
        line_length=line_length,
        secret_names=options.comma_separated(secret_names),
        model=model,
        max_shown=max_shown,
    )
    repository = Repository.current()
    job = Job(configuration, output, explain, write)
    job.run(hook_targets(repository, files or []), configuration.settings_in(repository.root).max_shown)
    tally = job.tally
    if tally.written:
        note(f"{tally.summary()} Review the edits, stage them, and commit again.")
    elif tally.suggested:
        note(f"{tally.summary()} A `// lance: ignore` in a block silences it.")
    raise typer.Exit(FOUND if tally.written or (check and tally.suggested) else 0)
