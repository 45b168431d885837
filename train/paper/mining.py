"""Reads one repository's methods and Javadoc into a file, which is all that the datasets are made from."""

import gc
import gzip
import hashlib
import html
import json
import random
import re
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from lance_cli.errors import LanceError
from lance_cli.java import syntax
from lance_cli.java.declarations import Unit
from lance_cli.java.outline import Method, outline
from lance_cli.project import Project, is_generated, is_test
from lance_cli.propose.method_text import joined, tokens
from lance_train import corpus
from lance_train.corpus import Repository
from lance_train.paper.datasets import FORMAT, Instance
from lance_train.removal import log_cuts
from lance_train.storage import writing

_TOKENS = range(10, 512)
_FILES_IN_MEMORY = 100
_SENTENCE_WORDS = range(4, 80)
_JAVADOC = re.compile(r"/\*\*(.*?)\*/", re.S)
_MARKUP = re.compile(r"<pre>.*?</pre>|</?\w[^<>]*>|^\s*\*+|\{@\w+|\}", re.S | re.M)


class Kind(StrEnum):
    logged = "logged"
    plain = "plain"
    english = "english"


class Mined(NamedTuple):
    kind: Kind
    mark: str  # the same for copies, and as good as random
    rows: list[str]  # the lines that it adds to a dataset


@dataclass(frozen=True)
class Sample:
    files: int | None = None  # the most from one repository
    tests: bool = False

    def of(self, repository: Repository) -> Sample:
        """A held-out project is read whole, so that no copy of its methods stays in the training data."""
        return self if repository.split == "train" else Sample(None, self.tests)


def mined_file(run: Path, repository: Repository, sample: Sample) -> Path:
    sample = sample.of(repository)
    extent = f"{sample.files or 'all'}{'+tests' * sample.tests}"
    return run / "methods" / f"{repository.key}.{extent}.v{FORMAT}.jsonl.gz"


def read_mined(file: Path) -> Iterator[Mined]:
    try:
        with gzip.open(file) as lines:
            yield from (Mined(*json.loads(line)) for line in lines)
    except (EOFError, ValueError, zlib.error, gzip.BadGzipFile) as error:
        raise LanceError(f"{file} is damaged: copy it again, or delete it and rerun `data`") from error


def mine(repository: Repository, run: Path, sample: Sample) -> None:
    target = mined_file(run, repository, sample)
    if target.exists():
        return
    with writing(target) as file, gzip.open(file, "wt", compresslevel=1, encoding="ascii") as lines:
        for unit, methods in _files(repository, sample.of(repository)):
            for found in (*_methods(methods, repository.name), *_sentences(unit)):
                lines.write(json.dumps(found) + "\n")


def _files(repository: Repository, sample: Sample) -> Iterator[tuple[Unit, list[Method]]]:
    blobs = corpus.blobs_of(repository)
    read = corpus.reader_of(repository, blobs)
    paths = [path for path in blobs if path.endswith(".java") and (sample.tests or not is_test(path))]
    if sample.files and len(paths) > sample.files:
        paths = sorted(random.Random(repository.name).sample(paths, sample.files))
    for first in range(0, len(paths), _FILES_IN_MEMORY):
        project = Project(blobs, read)  # it keeps every file that it parses
        gc.collect()
        for path in paths[first : first + _FILES_IN_MEMORY]:
            try:
                unit = project.unit(path)
                if not is_generated(path, unit.source.raw):
                    yield unit, outline(unit)
            except LanceError, RecursionError:
                continue


def _mark(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=10).hexdigest()


def _methods(methods: list[Method], project: str) -> Iterator[Mined]:
    """One that holds a logging method of a local class is left out: it would give that one's answers away."""
    logging = [method.node for method in methods if method.logs and method.node != method.root]
    for number, method in enumerate(methods):
        start, end = method.node.byte_range
        if method.node.type not in syntax.METHODS or any(start < inner.start_byte < end for inner in logging):
            continue
        parts = tokens(syntax.text(method.node))
        if len(parts) not in _TOKENS:
            continue
        text = joined(parts)
        if rows := [json.dumps(asdict(found)) for found in _instances(method, number, project)]:
            yield Mined(Kind.logged, _mark(text), rows)
        else:
            yield Mined(Kind.plain, _mark(text), [json.dumps({"text": text})])


def _instances(method: Method, number: int, project: str) -> Iterator[Instance]:
    unit = method.unit
    for log, (_, _, call) in enumerate(method.logs):
        ((start, end, braces),) = log_cuts(unit, [call], [method])
        before = unit.code[method.node.start_byte : start] + braces[:1]
        after = braces[1:] + unit.code[end : method.node.end_byte]
        texts = (joined(tokens(code)) for code in (before.decode(), syntax.text(call.node), after.decode()))
        yield Instance(
            project, unit.path, call.node.start_point.row + 1, number, log, call.statement.level, *texts
        )


def _sentences(unit: Unit) -> Iterator[Mined]:
    """From inside the types and just before them, since the top of a file holds its licence."""
    header = (node for node in unit.root.named_children if node.type == "package_declaration")
    code = unit.code[next((node.end_byte for node in header), 0) :].decode()
    for comment in _JAVADOC.findall(code):
        description = re.split(r"^[ \t*]*@", comment, maxsplit=1, flags=re.M)[0]
        prose = " ".join(html.unescape(_MARKUP.sub(" ", description)).split())
        for sentence in re.split(r"(?<=[.!?]) (?=[A-Z])", prose):
            if sentence.isascii() and sentence.count(" ") + 1 in _SENTENCE_WORDS:
                yield Mined(Kind.english, _mark(sentence), [sentence])
