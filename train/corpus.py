"""The repositories of a run: their clones, and their sources read straight from git."""

import errno
import json
import os
import re
import shutil
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

from lance_cli.errors import LanceError
from lance_cli.project import Project, is_generated, is_test
from lance_cli.workspace import git
from lance_train.storage import save_bytes

MANIFEST = Path(__file__).with_name("corpus.tsv")
SPLITS = ("test", "valid", "train")  # a duplicate stays in the first of these that holds it
_RUN_FORMAT = 1
_SOURCES = (".java", "/lombok.config")
# A deleted repository makes git ask for a password, and a stalled one would hold its worker for ever.
_UNATTENDED = {"GIT_TERMINAL_PROMPT": "0", "GIT_HTTP_LOW_SPEED_LIMIT": "1", "GIT_HTTP_LOW_SPEED_TIME": "300"}
_UNTRANSLATED = {"LC_ALL": "C"}  # a full disk is known by git's message


@dataclass(frozen=True)
class Repository:
    name: str
    location: str  # a URL, until there is a local copy
    commit: str = "HEAD"
    licence: str = ""
    split: str = "train"
    origin: str = ""  # where the local copy came from
    needs_log4j: bool = False  # or else it is left out

    @property
    def key(self) -> str:
        """Names what is mined from it, so that another commit is mined afresh."""
        return f"{self.name}.{self.commit[:12]}"


def _is_repository(folder: Path) -> bool:
    return (folder / ".git").exists() or (folder / "objects").is_dir()


def localise(repository: Repository, clones: Path) -> Repository:
    """Finds the repository as `clones/owner+name`, or one level below, or fetches its commit there."""
    folder = Path(repository.location)
    origin = re.sub(r"^(https?://)[^/]*@", r"\1", repository.location)  # a token is neither kept nor shown
    try:
        if not folder.is_dir():
            home = clones / repository.name
            folder = next(filter(_is_repository, [home, *sorted(home.glob("*"))]), home)
            if not _is_repository(folder):
                _fetch(repository, folder)
        wanted = f"{repository.commit}^{{commit}}"
        commit = git.output(folder, "rev-parse", "--verify", "--end-of-options", wanted)
    except LanceError as error:
        if os.strerror(errno.ENOSPC) in str(error):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(clones)) from error
        raise LanceError(f"{origin}: {error}") from error
    return replace(repository, location=str(folder.resolve()), commit=commit, origin=origin)


def _fetch(repository: Repository, folder: Path) -> None:
    unfinished = folder.with_name(f"{folder.name}.part")
    shutil.rmtree(unfinished, ignore_errors=True)  # a fetch that was killed leaves its locks
    run = partial(git.output, unfinished, environment=os.environ | _UNATTENDED | _UNTRANSLATED)
    try:
        unfinished.mkdir(parents=True)
        run("init", "--bare")
        run("fetch", "--depth=1", "--", repository.location, repository.commit)
        run("update-ref", "HEAD", "FETCH_HEAD")
        unfinished.rename(folder)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)


def blobs_of(repository: Repository, *, endings: tuple[str, ...] = _SOURCES) -> dict[str, str]:
    """The hashes of files, by path. An ending that starts with a slash is a whole name."""
    try:
        blobs = git.Repository(Path(repository.location)).blobs(repository.commit)
    except LanceError as error:
        raise LanceError(f"{repository.location}: {error}") from error
    return {path: blob for path, blob in blobs.items() if f"/{path}".endswith(endings) and path.isprintable()}


def reader_of(repository: Repository, blobs: dict[str, str]) -> Callable[[str], bytes | None]:
    objects = git.Repository(Path(repository.location))

    def read(path: str) -> bytes | None:
        try:
            return objects.read_blob(blobs[path]) if path in blobs else None
        except LanceError:  # a partial clone lacks the blob
            return None

    return read


def open_project(repository: Repository) -> Project:
    blobs = blobs_of(repository)
    return Project(blobs, reader_of(repository, blobs))


def is_handwritten(project: Project, path: str) -> bool:
    return not is_test(path) and not is_generated(path, project.read(path) or b"")


def save(repositories: list[Repository], run: Path) -> None:
    record = {"format": _RUN_FORMAT, "repositories": [asdict(repository) for repository in repositories]}
    save_bytes(run / "corpus.json", json.dumps(record, indent=1).encode())


def recorded(run: Path) -> list[Repository]:
    """Their copies may lie on another machine."""
    if not (run / "corpus.json").is_file():
        raise LanceError(f"{run} has no corpus yet: run `lance train data` first")
    record = json.loads((run / "corpus.json").read_text())
    if record["format"] > _RUN_FORMAT:
        raise LanceError(f"{run} was written by a newer lance")
    return [Repository(**row) for row in record["repositories"]]


def load(run: Path, *splits: str) -> list[Repository]:
    """One that this machine lacks, as after a merge, is fetched again at the commit that was mined."""
    return [
        one if Path(one.location).is_dir() else localise(replace(one, location=one.origin), run / "clones")
        for one in recorded(run)
        if one.split in splits
    ]
