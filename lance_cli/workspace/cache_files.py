"""The two files of the habit cache: a large one as things once were, and a small one of changes since.

Each starts with a line that holds the format and a checksum. One that cannot be read or written is as
good as none.
"""

import sys
import zlib
from contextlib import suppress
from pathlib import Path
from threading import Thread

import lance_cli
from lance_cli.java import syntax
from lance_cli.workspace.atomic import draft_beside
from lance_cli.workspace.scope import Scope

FORMAT_VERSION = 1
_TITLE_BYTES = 32


class CacheFiles:
    """Starts reading at once, in a thread, which leaves the caller free to import numpy."""

    def __init__(self, scope: Scope) -> None:
        self._files = _files_of(scope)
        # Each checksum starts from the one before, so a file is void beside any but its own forerunner.
        self._checksums = [_fingerprint(scope)] if self._files else []
        self._bodies: list[memoryview] = []
        self._reader = Thread(target=self._read, daemon=True)
        self._reader.start()

    def bodies(self) -> list[memoryview]:
        """None, the large file's, or both."""
        self._reader.join()
        return self._bodies

    def write(self, body: bytes, is_recent: bool) -> None:
        if self._files:
            file, checksum = self._files[is_recent], zlib.crc32(body, self._checksums[is_recent])
            with suppress(OSError), draft_beside(file) as draft:
                file.parent.mkdir(exist_ok=True)
                with draft.open("xb") as stream:
                    stream.writelines([_title(checksum), body])
                draft.replace(file)

    def _read(self) -> None:
        with suppress(OSError):
            for file in self._files:
                data = memoryview(file.read_bytes())
                checksum = zlib.crc32(data[_TITLE_BYTES:], self._checksums[-1])
                if data[:_TITLE_BYTES] != _title(checksum):
                    return
                self._checksums.append(checksum)
                self._bodies.append(data[_TITLE_BYTES:])


def _title(checksum: int) -> bytes:
    return f"lance habits {FORMAT_VERSION} {checksum:08x}".encode().ljust(_TITLE_BYTES - 1) + b"\n"


def _files_of(scope: Scope) -> list[Path]:
    """Filters may make the work tree's files differ from git's copies, so each has a cache of its own."""
    snapshot, framework = scope.snapshot, scope.settings.framework or ""
    if snapshot.repository is None:
        return []
    own_logger = f"-{zlib.crc32(framework.encode()):08x}" if "." in framework else ""
    file = snapshot.repository.git_folder / "lance" / f"habits-{type(snapshot).__name__.lower()}{own_logger}"
    return [file, file.with_suffix(".recent")]


def _fingerprint(scope: Scope) -> int:
    """Of what a digest rests on beside Java files: lance's code, the grammar and Lombok's settings."""
    configs = sorted(path for path in scope.snapshot.paths if path.endswith("lombok.config"))
    facts = (
        syntax.JAVA.parse_state_count,
        sys.byteorder,
        [(path, scope.project.read(path)) for path in configs],
    )
    package = Path(lance_cli.__file__).parent
    modules = ("*.py", "java/*.py", "propose/*.py", "workspace/*cache*.py")
    code = b"".join(file.read_bytes() for pattern in modules for file in sorted(package.glob(pattern)))
    return zlib.crc32(ascii(facts).encode() + code)
