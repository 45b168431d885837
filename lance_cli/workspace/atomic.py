"""Writes that leave a file either as it was or complete."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lance_cli.errors import LanceError


def replace_file(file: Path, expected: bytes | None, content: bytes, new_mode: int = 0o666) -> None:
    """Refuses unless the file still holds `expected`, where None stands for no file."""
    file = file.resolve()
    status = file.stat() if expected is not None else None
    if status and not (status.st_mode & stat.S_IWUSR and os.access(file, os.W_OK)):
        raise LanceError("read-only; nothing was written")
    mode = 0o600 if status else new_mode
    with draft_beside(file) as draft:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if status:
            _take_over(draft, status)
        if contents_if_any(file) != expected:
            raise LanceError("changed since lance read it; nothing was written")
        draft.replace(file)


@contextmanager
def draft_beside(file: Path) -> Iterator[Path]:
    """An unused name in the same folder. Whatever still has it in the end is removed."""
    draft = file.with_name(f".lance-{os.urandom(6).hex()}.tmp")
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def contents_if_any(file: Path) -> bytes | None:
    return file.read_bytes() if file.exists() else None


def _take_over(draft: Path, status: os.stat_result) -> None:
    if sys.platform != "win32":
        with suppress(PermissionError):
            os.chown(draft, status.st_uid, status.st_gid)
    draft.chmod(stat.S_IMODE(status.st_mode))
