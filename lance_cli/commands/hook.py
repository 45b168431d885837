"""`lance hook`."""

from pathlib import Path

import click

from lance_cli.commands import options
from lance_cli.commands.job import Job
from lance_cli.report.tally import FOUND
from lance_cli.report.terminal import note
from lance_cli.selection.hooked import hook_targets
from lance_cli.workspace import hook_script
from lance_cli.workspace.configuration import Configuration
from lance_cli.workspace.git import Repository
from lance_cli.workspace.snapshots import relative_to_here


@click.group()
def hook() -> None:
    """Run lance on every commit."""


def _hook_file() -> Path:
    return Repository.current().git_path("hooks") / "pre-commit"


@hook.command()
@click.option("--write", is_flag=True, help="Add the statements, and stop for review.")
@click.option("--check", is_flag=True, help="Stop commits that lack a log.")
def install(write: bool, check: bool) -> None:
    """Install a git pre-commit hook. An existing hook keeps running."""
    file = _hook_file()
    earlier = hook_script.install(file, ["--write"] * write + ["--check"] * check)
    note(f"Installed {relative_to_here(file)}.")
    if earlier:
        note(f"Your earlier hook still runs first, as {earlier.name}.")


@hook.command()
def uninstall() -> None:
    """Remove the hook, and restore the one before it."""
    file = _hook_file()
    name = relative_to_here(file)
    note(f"Removed lance from {name}." if hook_script.uninstall(file) else f"lance did not install {name}.")


@hook.command()
@click.argument("files", nargs=-1, type=click.Path(readable=False))
@options.shared
@click.option("--max-shown", type=int, metavar="N", help="Show at most N; 0 for all.")
def run(
    files: tuple[str, ...], write: bool, check: bool, output: str, explain: bool, **settings: object
) -> int:
    """`suggest --staged` for hook managers. FILES narrow the changes.

    Exits with 1 for findings under --check or edits under --write, and otherwise with 0, even when it fails.
    """
    configuration = Configuration(**settings)
    repository = Repository.current()
    job = Job(configuration, output, explain, write)
    job.run(hook_targets(repository, files), configuration.settings_in(repository.root).max_shown)
    tally = job.tally
    if tally.written:
        note(f"{tally.summary()} Review the edits, stage them, and commit again.")
    elif tally.suggested:
        note(f"{tally.summary()} A `// lance: ignore` in a block silences it.")
    return FOUND if tally.written or (check and tally.suggested) else 0
