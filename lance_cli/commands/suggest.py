"""`lance suggest`."""

import click

from lance_cli.commands import options
from lance_cli.commands.job import Job
from lance_cli.errors import LanceError
from lance_cli.report.tally import FAILED, FOUND, Tally
from lance_cli.report.terminal import note
from lance_cli.selection import changed
from lance_cli.selection.named import STDIN, Place, named_targets, real_path
from lance_cli.selection.target import Target
from lance_cli.workspace.configuration import Configuration
from lance_cli.workspace.git import Repository

_EXAMPLES = """\b
Examples:
  lance suggest                      what you changed since the last commit
  lance suggest src/ --interactive   a whole folder, one question at a time
  lance suggest Mail.java:41 --here  one statement, just before line 41
  lance suggest --since main --check --format github
"""


@click.command(epilog=_EXAMPLES)
@click.argument("paths", nargs=-1, type=click.Path(readable=False), metavar="[PATH[:LINE]]...")
@click.option("--staged", is_flag=True, help="The methods changed in the index.")
@click.option("--since", metavar="REF", help="The methods changed since the merge base with REF.")
@click.option("--stdin-filename", metavar="PATH", help="The file that standard input stands for.")
@click.option("--always", is_flag=True, help="One statement for each method, needed or not.")
@click.option("--here", is_flag=True, help="With PATH:LINE: put it just before that line.")
@click.option("--interactive", "-i", is_flag=True, help="Ask about each suggestion.")
@options.shared
def suggest(
    paths: tuple[str, ...],
    staged: bool,
    since: str | None,
    stdin_filename: str | None,
    always: bool,
    here: bool,
    interactive: bool,
    write: bool,
    check: bool,
    output: str,
    explain: bool,
    **settings: object,
) -> int:
    """Suggest log statements for Java methods.

    PATH is a file, a folder, or - for standard input. Without paths, looks at the methods changed against
    HEAD. The options from --threshold on can also be set in lance.toml.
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
            write and is_piped and (output != "rich" or any(one.name != STDIN for one in places))
        ),
    }
    for misuse, applies in misuses.items():
        if applies:
            raise LanceError(misuse)
    job = Job(Configuration(**settings), output, explain, write, interactive, always, here)
    tally = job.tally
    if places and not uses_git:
        targets = named_targets(places, stdin_filename or "stdin.java", tally)
    else:
        targets = _changed_targets([place.name for place in places], staged, since, tally)
    if write and is_piped and targets:
        job.filter(targets[0])
    else:
        job.run(targets)
    if (output == "rich" or tally.written) and (tally.methods or not tally.failures):
        note(tally.summary())
    return FAILED if tally.failures else FOUND if check and tally.suggested else 0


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
