"""Chooses repositories: from manifests, from exports of the SEART GitHub search, or as they are named."""

import csv
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree

from lance_cli.errors import LanceError
from lance_train import corpus
from lance_train.corpus import MANIFEST, SPLITS, Repository

# Manifests give SPDX identifiers, and the search gives full names.
_PERMISSIVE = re.compile(
    r"Apache[- ]|MIT\b|BSD[- ]|0BSD|ISC\b|ECL-|Educational Community|[Zz]lib|(?:The )?Unlicense|CC0-"
    r"|Creative Commons Zero|BSL-1|Boost Software"
)
_GITHUB_NAME = re.compile(r"\w[\w.-]*/[\w.-]+", re.ASCII)
_LOG4J_GROUPS = ("log4j", "org.apache.logging.log4j")
_LONGEST_FIELD = 1 << 24  # a project's issue labels share one

_Row = dict[str, str]


@dataclass(frozen=True, kw_only=True)
class Criteria:
    """The paper's, but for the licence. Each applies to the lists that have its column."""

    commits: int = 500
    contributors: int = 10
    stars: int = 10
    forks: bool = False
    log4j: bool | None = None  # None asks it of a search's results only
    any_licence: bool = False

    def admit(self, row: _Row) -> bool:
        least = {"commits": self.commits, "contributors": self.contributors, "stargazers": self.stars}
        licence = row.get("licence") or row.get("license", "")
        return (
            all(int(row[column] or 0) >= count for column, count in least.items() if column in row)
            and (self.forks or row.get("isfork", "").lower() != "true")
            and row.get("mainlanguage", "Java") == "Java"
            and (self.any_licence or bool(_PERMISSIVE.match(licence)))
        )


@dataclass(frozen=True)
class Shard:
    number: int = 1
    count: int = 1

    @classmethod
    def parse(cls, text: str) -> Shard:
        found = re.fullmatch(r"(\d{1,6})/(\d{1,6})", text)
        if not found or not 1 <= int(found[1]) <= int(found[2]):
            raise LanceError(f"--shard must be K/N with K from 1 to N, as in 2/8, not {text!r}")
        return cls(int(found[1]), int(found[2]))

    def of(self, repositories: list[Repository]) -> list[Repository]:
        return repositories[self.number - 1 :: self.count]


def listed_in(
    sources: Iterable[str], criteria: Criteria | None = None, hold_out: bool = False
) -> list[Repository]:
    """Sorted by name. A repository that any source holds out is held out.

    With `hold_out`, a tenth of a search's results are set aside as `valid`, and a tenth as `test`.
    """
    criteria = criteria or Criteria()
    found: dict[str, Repository] = {}
    for source in sources:
        for repository in _in_source(source, criteria, hold_out):
            rival = found.get(repository.name.lower(), repository)
            found[repository.name.lower()] = min(rival, repository, key=lambda one: SPLITS.index(one.split))
    listed = [found[name] for name in sorted(found)]
    return listed if criteria.log4j is None else [replace(one, needs_log4j=criteria.log4j) for one in listed]


def _name(location: str) -> str:
    return "+".join(re.split(r"[/:\\]+", location.rstrip("/").removesuffix(".git").rstrip("/"))[-2:])


def _in_source(source: str, criteria: Criteria, hold_out: bool) -> list[Repository]:
    path = Path(source)
    if path.is_file():
        return list(_in_list(path, criteria, hold_out))
    if path.is_dir() or re.match(r"\w+://|[\w.-]+@", source):
        location = str(path.resolve()) if path.is_dir() else source
        return [Repository(_name(location), location)]
    raise LanceError(f"{source}: not a manifest, a search's export, a folder or a URL")


def _in_list(path: Path, criteria: Criteria, hold_out: bool) -> Iterator[Repository]:
    rows = _rows(path)
    is_search = bool(rows) and "name" in rows[0] and "url" not in rows[0]
    known = {one.name.lower(): one.split for one in listed_in([str(MANIFEST)])} if is_search else {}
    for number, row in enumerate(rows, 1):
        try:
            repository = _search_result(row, known, hold_out) if is_search else _manifest_entry(row, path)
            if criteria.admit(row):
                yield repository
        except ValueError as error:
            raise LanceError(f"{path}: row {number}: {error}") from error


def _rows(path: Path) -> list[_Row]:
    try:
        raw = path.read_bytes()
        text = (gzip.decompress(raw) if path.suffix == ".gz" else raw).decode("utf-8-sig")
        if text.lstrip().startswith("{"):
            return [_plain(item) for item in json.loads(text)["items"]]
        csv.field_size_limit(_LONGEST_FIELD)
        delimiter = "\t" if "\t" in text.partition("\n")[0] else ","
        return [_plain(row) for row in csv.DictReader(io.StringIO(text, newline=""), delimiter=delimiter)]
    except (ValueError, KeyError, TypeError, AttributeError, EOFError, csv.Error, zlib.error) as error:
        raise LanceError(f"{path}: not a manifest or a search's export ({error})") from error


def _plain(row: Mapping[str, object]) -> _Row:
    """The search has spelled a column both `Is Fork` and `isFork`."""
    return {
        key.lower().replace(" ", ""): "" if value is None else str(value) for key, value in row.items() if key
    }


def _manifest_entry(row: _Row, manifest: Path) -> Repository:
    if not row.get("url") or row.get("split") not in SPLITS or not row.get("licence"):
        raise ValueError(f"a manifest needs a url, a licence, and a split out of {', '.join(SPLITS)}")
    local = manifest.parent / row["url"]
    location = str(local.resolve()) if local.is_dir() else row["url"]
    return Repository(_name(location), location, row.get("commit") or "HEAD", row["licence"], row["split"])


def _search_result(row: _Row, known_splits: dict[str, str], hold_out: bool) -> Repository:
    """The projects that lance's own manifest holds out stay held out, so that its figures stay comparable."""
    if not _GITHUB_NAME.fullmatch(row.get("name", "")):
        raise ValueError(f"{row.get('name')!r} is not a name of the form owner/project")
    location = f"https://github.com/{row['name']}"
    name = _name(location)
    drawn = SPLITS[min(zlib.crc32(name.lower().encode()) % 10, 2)] if hold_out else "train"
    split = known_splits.get(name.lower(), drawn)
    return Repository(name, location, licence=row.get("license", ""), split=split, needs_log4j=True)


def depends_on_log4j(repository: Repository) -> bool:
    """Whether the POM of any module declares it. A mention in a comment or an exclusion does not count."""
    poms = corpus.blobs_of(repository, endings=("/pom.xml",))
    read = corpus.reader_of(repository, poms)
    return any(_declares_log4j(read(path) or b"") for path in poms)


def _declares_log4j(pom: bytes) -> bool:
    try:
        groups = ElementTree.fromstring(pom).iterfind(".//{*}dependency/{*}groupId")
    except ElementTree.ParseError, ValueError, LookupError:  # the last two, for its encoding
        return False
    return any((group.text or "").strip() in _LOG4J_GROUPS for group in groups)
