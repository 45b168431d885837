"""Installs and removes the plain git hook."""

import os
import re
import shlex
import sys
from pathlib import Path

from lance_cli.errors import LanceError
from lance_cli.workspace.atomic import contents_if_any, replace_file
from lance_cli.workspace.snapshots import relative_to_here

_MARKER = "# Written by `lance hook install`."
_EARLIER_NAME = "pre-commit.before-lance"
_READS_OWN_NAME = re.compile(rb"basename\W+(?:0|PROGRAM_NAME|BASH_SOURCE)\b|\$\{0##")

# -P keeps Python from importing modules out of the repository being committed.
_SCRIPT = """\
#!/bin/sh
{marker} `lance hook uninstall` removes it.

earlier="$(dirname "$0")/{earlier}"
if [ -x "$earlier" ]; then
    "$earlier" "$@" || exit
fi

python={python}
if [ -x "$python" ]; then
    lance() {{ "$python" -P -m lance_cli "$@"; }}
fi
lance {arguments}
{verdict}exit 0
"""
_VERDICT = """\
# A lance that cannot start also exits with 1, and must not stop the commit.
if [ $? -eq 1 ] && lance --version >/dev/null 2>&1; then
    exit 1
fi
"""


def install(hook: Path, options: list[str]) -> Path | None:
    """Returns where the hook that was there before now lies, if there is one."""
    earlier = hook.with_name(_EARLIER_NAME)
    script = _SCRIPT.format(
        marker=_MARKER,
        earlier=_EARLIER_NAME,
        python=shlex.quote(Path(sys.executable).as_posix()),
        arguments=shlex.join(["hook", "run", *options]),
        verdict=_VERDICT if options else "",
    )
    hook.parent.mkdir(parents=True, exist_ok=True)
    is_foreign = os.path.lexists(hook) and not _is_ours(hook)
    if is_foreign:
        _check_movable(hook, earlier)
        hook.rename(earlier)
    try:
        replace_file(hook, contents_if_any(hook), os.fsencode(script), new_mode=0o777)
    except BaseException:
        if is_foreign:
            earlier.replace(hook)
        raise
    return earlier if os.path.lexists(earlier) else None


def uninstall(hook: Path) -> bool:
    """Returns whether the hook was installed."""
    if not _is_ours(hook):
        return False
    if os.path.lexists(earlier := hook.with_name(_EARLIER_NAME)):
        earlier.replace(hook)
    else:
        hook.unlink()
    return True


def _is_ours(hook: Path) -> bool:
    return _MARKER.encode() in (contents_if_any(hook) or b"")


def _check_movable(hook: Path, earlier: Path) -> None:
    name = relative_to_here(hook)
    if os.path.lexists(earlier):
        raise LanceError(
            f"{name}: cannot be set aside, since {earlier.name} is there too; remove one of them"
        )
    # Husky's hooks read their name in a helper script beside them.
    if _READS_OWN_NAME.search(contents_if_any(hook) or b"") or ".husky" in hook.parts:
        raise LanceError(f"{name}: would stop working under another name; have it call `lance hook run`")
