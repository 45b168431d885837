"""Targets from the paths on the command line."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lance_cli.errors import LanceError
from lance_cli.report.tally import Tally
from lance_cli.selection.target import Target, is_java, is_plain_file
from lance_cli.workspace.snapshots import Folder, folder_prefix, project_around

STDIN = "-"


class Place(NamedTuple):
    name: str
    line: int | None = None

    @classmethod
    def parse(cls, argument: str) -> Place:
        found = re.fullmatch(r"(.+):([0-9]{1,9})", argument, re.S)
        return cls(found[1], int(found[2])) if found and not os.path.lexists(argument) else cls(argument)


def named_targets(places: Sequence[Place], stdin_name: str, tally: Tally) -> list[Target]:
    collection = _Collection()
    for place in places:
        with tally.attempt(place.name):
            if place.name == STDIN:
                target = collection.add_file(real_path(stdin_name), place.line)
                if target.piped is None:
                    target.piped = sys.stdin.buffer.read()
            elif (path := real_path(place.name, strict=True)).is_dir():
                if place.line is not None:
                    raise LanceError("a folder has no lines")
                collection.add_folder(path)
            elif is_java(place.name):
                collection.add_file(path, place.line)
            else:
                raise LanceError("not a .java file")
    return list(collection.targets.values())


def real_path(name: str, strict: bool = False) -> Path:
    return Path(os.path.realpath(name, strict=strict))


class _Collection:
    """Each file once, however many arguments reach it."""

    def __init__(self) -> None:
        self.targets: dict[Path, Target] = {}
        self._projects: dict[Path, Folder] = {}

    def _project(self, folder: Path) -> Folder:
        project = project_around(folder)
        return self._projects.setdefault(project.root, project)

    def _target(self, project: Folder, path: str) -> Target:
        return self.targets.setdefault(project.root / path, Target(project, path, is_whole=False))

    def add_file(self, file: Path, line: int | None) -> Target:
        project = self._project(file.parent)
        target = self._target(project, file.relative_to(project.root).as_posix())
        target.is_named = True
        if line is None:
            target.is_whole = True
        elif line not in target.lines:
            target.lines.append(line)
        return target

    def add_folder(self, folder: Path) -> None:
        os.scandir(folder).close()  # Listings pass over an unreadable folder in silence.
        project = self._project(folder)
        for path in sorted(filter(is_java, project.paths_under(folder))):
            if is_plain_file(project.root / path):
                target = self._target(project, path)
                target.is_whole = True
                target.named_folder = folder_prefix(folder, project.root)
