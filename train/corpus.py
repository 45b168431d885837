"""The repositories to learn from: manifests, clones, and their sources read straight from git."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import git

from lance_cli.errors import LanceError
from lance_cli.project import Project, is_generated, is_test

MANIFEST = Path(__file__).with_name("corpus.tsv")
SPLITS = ("test", "valid", "train")  # a duplicate stays in the first of these that holds it
_PERMISSIVE = re.compile(r"Apache-|MIT|BSD-|0BSD|ISC|ECL-|Zlib|Unlicense|CC0-|BSL-1")
_RUN_FORMAT = 1


@dataclass(frozen=True)
class Repository:
    name: str
    location: str  # a URL, until there is a local copy
    commit: str = "HEAD"
    licence: str = ""
    split: str = "train"

    @property
    def key(self) -> str:
        """Names what is mined from it, so that another commit is mined afresh."""
        return f"{self.name}.{self.commit[:12]}"


def _name(location: str) -> str:
    return "+".join(re.split(r"[/:\\]+", location.rstrip("/").removesuffix(".git").rstrip("/"))[-2:])


def _read_manifest(path: Path) -> Iterator[Repository]:
    with path.open(encoding="utf-8-sig", newline="") as lines:
        for number, row in enumerate(csv.DictReader(lines, delimiter="\t"), 2):
            if not row.get("url") or row.get("split") not in SPLITS or not row.get("licence"):
                raise LanceError(
                    f"{path}:{number}: a row needs a url, a licence, and a split out of {', '.join(SPLITS)}"
                )
            if _PERMISSIVE.match(row["licence"]):
                local = path.parent / row["url"]
                location = str(local.resolve()) if local.is_dir() else row["url"]
                yield Repository(
                    _name(location), location, row.get("commit") or "HEAD", row["licence"], row["split"]
                )


def listed_in(sources: Iterable[str]) -> list[Repository]:
    """Each source is a manifest, a URL, a checkout or a bare repository."""
    found: dict[str, Repository] = {}
    for source in sources:
        if Path(source).is_file():
            found |= {repository.name: repository for repository in _read_manifest(Path(source))}
        elif Path(source).is_dir() or re.match(r"\w+://|[\w.-]+@", source):
            location = str(Path(source).resolve()) if Path(source).is_dir() else source
            found[_name(location)] = Repository(_name(location), location)
        else:
            raise LanceError(f"{source}: not a manifest, a folder or a URL")
    return list(found.values())


def _is_repository(folder: Path) -> bool:
    return (folder / ".git").exists() or (folder / "objects").is_dir()


def localise(repository: Repository, clones: Path) -> Repository:
    """Finds the repository as `clones/owner+name`, or one level below, or fetches its commit there."""
    folder = Path(repository.location)
    try:
        if not folder.is_dir():
            home = clones / repository.name
            folder = next(filter(_is_repository, [home, *sorted(home.glob("*"))]), home)
            if not _is_repository(folder):
                unfinished = git.Repo.init(clones / f"{repository.name}.part", mkdir=True, bare=True)
                unfinished.git.fetch("--depth=1", "--", repository.location, repository.commit)
                unfinished.git.update_ref("HEAD", "FETCH_HEAD")
                Path(unfinished.git_dir).rename(folder)
        commit = git.Git(folder).rev_parse("--verify", "--end-of-options", f"{repository.commit}^{{commit}}")
    except git.GitCommandError as error:
        raise LanceError(f"{repository.location}: {' '.join(error.stderr.split())}") from error
    return replace(repository, location=str(folder.resolve()), commit=commit)


def blobs_of(repository: Repository) -> dict[str, str]:
    """The hashes of the files that lance reads, by path."""
    listing = git.Git(repository.location).ls_tree("-r", "-z", repository.commit)
    entries = re.findall(r"100\d+ blob (\w+)\t([^\0]*(?:\.java|lombok\.config))\0", listing)
    return {path: blob for blob, path in entries if path.isprintable()}


def open_project(repository: Repository) -> Project:
    command, blobs = git.Git(repository.location), blobs_of(repository)

    def read(path: str) -> bytes | None:
        try:
            return command.get_object_data(blobs[path])[3] if path in blobs else None
        except ValueError:  # a partial clone lacks the blob
            return None

    return Project(blobs, read)


def is_handwritten(project: Project, path: str) -> bool:
    return not is_test(path) and not is_generated(path, project.read(path) or b"")


def save(repositories: list[Repository], run: Path) -> None:
    record = {"format": _RUN_FORMAT, "repositories": [asdict(repository) for repository in repositories]}
    (run / "corpus.json").write_text(json.dumps(record, indent=1))


def load(run: Path, *splits: str) -> list[Repository]:
    if not (run / "corpus.json").is_file():
        raise LanceError(f"{run} has no corpus yet: run `lance train data` first")
    record = json.loads((run / "corpus.json").read_text())
    if record["format"] > _RUN_FORMAT:
        raise LanceError(f"{run} was written by a newer lance")
    return [Repository(**row) for row in record["repositories"] if row["split"] in splits]
