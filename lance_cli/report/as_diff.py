"""A patch for `git apply` or `patch -p1`, in the files' own bytes."""

import io
import os
import re
import sys
from collections.abc import Iterator

from lance_cli.report import as_concise
from lance_cli.report.findings import Findings
from lance_cli.report.hunks import hunks
from lance_cli.report.terminal import visible


def render(found: list[Findings], explain: bool) -> bytes | str:
    # Git refuses paths that lead upwards.
    is_all_below = not any(findings.target.shown.startswith("../") for findings in found)
    lines = [as_concise.render(found, explain).encode()] if explain else []
    for findings in found:
        path = findings.target.shown if is_all_below else findings.target.path
        lines += _file_patch(path, findings)
    patch = b"".join(lines)
    if sys.stdout.isatty():
        return "".join(visible(line.decode(errors="replace")) + "\n" for line in patch.splitlines())
    return patch


def _file_patch(path: str, findings: Findings) -> Iterator[bytes]:
    yield b"--- %s\n+++ %s\n" % (_header_name(f"a/{path}"), _header_name(f"b/{path}"))
    shift = 0
    # To git, only a line feed ends a line.
    for rows in hunks(findings, lambda raw: io.BytesIO(raw).readlines()):
        start = rows[0].number
        old_count, new_count = (sum(row.sign != other for row in rows) for other in "+-")
        yield b"@@ -%d,%d +%d,%d @@\n" % (start, old_count, start + shift, new_count)
        shift += new_count - old_count
        for row in rows:
            ending = b"" if row.text.endswith(b"\n") else b"\n\\ No newline at end of file\n"
            yield row.sign.encode() + row.text + ending


def _header_name(path: str) -> bytes:
    name = os.fsencode(path)
    escaped = re.sub(rb'[\0-\x1f\x7f"\\]', lambda found: b"\\%03o" % ord(found[0]), name)
    if escaped != name:
        return b'"%s"' % escaped
    return name + b"\t" if b" " in name else name
