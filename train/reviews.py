"""Model-labelled reviews of places: whether a log is worth having there, and how it should read."""

import csv
import re
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lance_cli.java.outline import outline
from lance_cli.java.slots import Slot, slots_of
from lance_cli.project import Project
from lance_cli.statement import Statement
from lance_train.corpus import Repository
from lance_train.data import fingerprint

REVIEWS = Path(__file__).with_name("reviews.tsv")


class Place(NamedTuple):
    path: str
    method: str  # its fingerprint, so that a review lapses when the method changes
    block: int
    gap: int


class Review(NamedTuple):
    place: Place
    worth: int
    statement: Statement


@cache
def _by_repository(file: Path) -> dict[str, list[Review]]:
    found: dict[str, list[Review]] = {}
    with file.open(encoding="utf-8") as lines:
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            place = Place(row["path"], row["method"], int(row["block"]), int(row["gap"]))
            pieces = re.split(r"\{([^{}]*)\}", row["message"])
            statement = Statement(row["level"], tuple(pieces[::2]), tuple(pieces[1::2]))
            found.setdefault(row["repository"], []).append(Review(place, int(row["worth"]), statement))
    return found


def reviews_of(repository: Repository) -> list[Review]:
    return _by_repository(REVIEWS).get(repository.name, [])


def stamp_of(repository: Repository) -> str:
    """Changes with its reviews, so that what is mined from them is mined afresh."""
    return f"{zlib.crc32(repr(reviews_of(repository)).encode()):08x}"


def reviewed_slots(project: Project, reviews: list[Review], taken: set[str]) -> Iterator[tuple[Slot, Review]]:
    """`taken` are the fingerprints of methods to leave out."""
    for review in reviews:
        place = review.place
        if place.method in taken or project.read(place.path) is None:
            continue
        methods = (
            method for method in outline(project.unit(place.path)) if fingerprint(method) == place.method
        )
        if method := next(methods, None):
            for slot in slots_of(method):
                if (method.blocks.index(slot.block), slot.gap) == (place.block, place.gap):
                    yield slot, review
