"""Blocks where someone has said "never suggest this again", in a file that a team can commit."""

import os
import re
from pathlib import Path
lazy import hashlib

from lance_cli.errors import LanceError
from lance_cli.report.terminal import visible
from lance_cli.workspace.atomic import contents_if_any, replace_file
from lance_cli.workspace.snapshots import relative_to_here
lazy from lance_cli.java.outline import Block

FORMAT_VERSION = "1"
_HEADER = f"# lance dismissals, format {FORMAT_VERSION}. Delete a line to get its suggestion back."
_VERSION = re.compile(r"^# lance dismissals, format (\w+)", re.M)
_KEY = re.compile(r"^[0-9a-f]{16}\b", re.M)
_LABEL_COLUMN = 17


class Dismissals:
    def __init__(self, root: Path) -> None:
        self._file = root / ".lance" / "dismissed"
        self._keys = set(_KEY.findall(self._text(contents_if_any(self._file))))

    def __contains__(self, block: Block) -> bool:
        return bool(self._keys) and _key(block) in self._keys

    def add(self, block: Block) -> None:
        if self._file.resolve() != self._file:
            raise LanceError(
                f"{relative_to_here(self._file)} is reached through a link, so it is not written"
            )
        before = contents_if_any(self._file)
        lines = self._text(before).splitlines() or [_HEADER]
        label = visible(f"{_method_name(block)}: {block.kind} {block.header}".strip())
        # In order, so that two people seldom add at the same place.
        later = (at for at, line in enumerate(lines) if _KEY.match(line) and line[_LABEL_COLUMN:] > label)
        lines.insert(next(later, len(lines)), f"{_key(block)} {label}")
        self._file.parent.mkdir(exist_ok=True)
        # With this, git keeps the lines of both sides of a merge instead of reporting a conflict.
        if not os.path.lexists(attributes := self._file.with_name(".gitattributes")):
            replace_file(attributes, None, f"{self._file.name} merge=union\n".encode())
        replace_file(self._file, before, "\n".join([*lines, ""]).encode())
        self._keys.add(_key(block))

    def _text(self, raw: bytes | None) -> str:
        text = (raw or b"").decode("utf-8-sig", "replace")
        if others := set(_VERSION.findall(text)) - {FORMAT_VERSION}:
            name = relative_to_here(self._file)
            raise LanceError(f"{name}: this lance reads format {FORMAT_VERSION}, not {max(others)}")
        return text


def _method_name(block: Block) -> str:
    method = block.method
    types = [declared.name for declared in method.owner.enclosing() if declared.name]
    return ".".join(filter(None, [method.unit.package, *reversed(types), method.name]))


def _key(block: Block) -> str:
    """Names a block by the way into it, so that neither lines, layout nor its own body matter."""

    way = [_method_name(block)]
    for around in block.enclosing():
        way += [around.kind, around.header]
        # One method often catches the same exception twice; what was tried tells the two apart.
        if around.step and around.step.kind == "try":
            way += [step.head for step in around.step.blocks[0].steps[:1]]
    return hashlib.sha256("".join("\0".join(way).split()).encode()).hexdigest()[:16]
