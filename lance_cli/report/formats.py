"""The output formats. Each is a module with `render(found, explain)`, imported when it is used."""

from __future__ import annotations

from enum import StrEnum
from importlib import import_module
from typing import TYPE_CHECKING

from lance_cli.report.terminal import emit

if TYPE_CHECKING:
    from lance_cli.report.findings import Findings


class Format(StrEnum):
    RICH = "rich"
    DIFF = "diff"
    CONCISE = "concise"
    JSON = "json"
    SARIF = "sarif"
    GITHUB = "github"


def show(found: list[Findings], output: Format, explain: bool) -> None:
    if found or output in (Format.JSON, Format.SARIF):
        emit(import_module(f"lance_cli.report.as_{output}").render(found, explain))
