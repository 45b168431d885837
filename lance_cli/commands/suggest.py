"""`lance suggest`."""

from typing import Annotated

import typer
from typer import Argument, Option

from lance_cli.commands import options
from lance_cli.commands.job import Job
from lance_cli.errors import LanceError
from lance_cli.report.formats import Format
from lance_cli.report.tally import FAILED, FOUND, Tally
from lance_cli.report.terminal import note
from lance_cli.selection import changed
from lance_cli.selection.named import STDIN, Place, named_targets, real_path
from lance_cli.selection.target import Target
from lance_cli.workspace.configuration import Configuration
from lance_cli.workspace.git import Repository

EXAMPLES = """\b
Examples:
  lance suggest                      what you changed since the last commit
  lance suggest src/ --interactive   a whole folder, one question at a time
  lance suggest Mail.java:41 --here  one statement, just before line 41
  lance suggest --since main --check --format github
"""


def suggest(
    paths: Annotated[
        list[str] | None,
        Argument(metavar="PATH[:LINE]", help="Files, folders, or - for standard input."),
    ] = None,
    staged: Annotated[bool, Option("--staged", help="The methods changed in the index.")] = False,
    since: Annotated[
        str | None, Option(metavar="REF", help="The methods changed since the merge base with REF.")
    ] = None,
    stdin_filename: Annotated[
        str | None, Option(metavar="PATH", help="The file that standard input stands for.")
    ] = None,
    always: Annotated[bool, Option("--always", help="One statement for each method, needed or not.")] = False,
    here: Annotated[bool, Option("--here", help="With PATH:LINE: put it just before that line.")] = False,
    write: options.Write = False,
    interactive: Annotated[bool, Option("--interactive", "-i", help="Ask about each suggestion.")] = False,
    check: options.Check = False,
    output: options.Output = Format.RICH,
    explain: options.Explain = False,
    threshold: options.Threshold = None,
    levels: options.Levels = None,
    exclude: options.Exclude = None,
    framework: options.Framework = None,
    logger_name: options.LoggerName = None,
    line_length: options.LineLength = None,
    secret_names: options.SecretNames = None,
    model: options.Model = None,
) -> None:
    """Suggest log statements for Java methods.

    Without paths, looks at the methods changed against HEAD. The options from --threshold on can also be
    set in lance.toml.
    """
    places = [Place.parse(path) for path in paths or ([STDIN] if stdin_filename else [])]
    is_piped = any(place.name == STDIN for place in places)
    has_lines = [place.line is not None for place in places]
    uses_git = staged or since is not None
    misuses = {
        "--staged and --since cannot be combined": staged and since is not None,
        "--write and --interactive cannot be combined": write and interactive,
        "--here needs a line for every path, as in Mail.java:41": here and not (places and all(has_lines)),
        "--staged and --since take neither PATH:LINE nor -": uses_git and (is_piped or any(has_lines)),
        "--stdin-filename needs the path - or -:LINE": stdin_filename and not is_piped,
        "--interactive reads answers from standard input, so the source cannot": interactive and is_piped,
        "--write with - prints the edited source, so it takes no other path and no --format": (
            write and is_piped and (output is not Format.RICH or any(one.name != STDIN for one in places))
        ),
    }
    for misuse, applies in misuses.items():
        if applies:
            raise LanceError(misuse)
    configuration = Configuration(
        threshold=threshold,
        levels=options.comma_separated(levels),
        exclude=exclude or None,
        framework=framework,
        logger_name=logger_name,
        line_length=line_length,
        secret_names=options.comma_separated(secret_names),
        model=model,
    )
    job = Job(configuration, output, explain, write, interactive, always, here)
    tally = job.tally
    if places and not uses_git:
        targets = named_targets(places, stdin_filename or "stdin.java", tally)
    else:
        targets = _changed_targets([place.name for place in places], staged, since, tally)
    if write and is_piped and targets:
        job.filter(targets[0])
    else:
        job.run(targets)
    if (output is Format.RICH or tally.written) and (tally.methods or not tally.failures):
        note(tally.summary())
    raise typer.Exit(FAILED if tally.failures else FOUND if check and tally.suggested else 0)


def _changed_targets(names: list[str], staged: bool, since: str | None, tally: Tally) -> list[Target]:
    try:
        repository = Repository.current()
    except LanceError as error:
        raise LanceError(f"cannot look for changes, so name the files instead ({error})") from error
    targets = changed.in_index(repository) if staged else changed.in_work_tree(repository, since)
    for name in names:
        with tally.attempt(name):
            if not changed.within(targets, [name]):
                real_path(name, strict=True)
    named = set(map(real_path, names))
    for target in targets:
        target.is_named = target.file in named
    return changed.within(targets, names)
