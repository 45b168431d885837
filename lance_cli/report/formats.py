"""The output formats. Each is a module with `render(found, explain)`, imported when it is used."""

from importlib import import_module

from lance_cli.report.terminal import emit
lazy from lance_cli.report.findings import Findings

FORMATS = ("rich", "diff", "concise", "json", "sarif", "github")


def show(found: list[Findings], output: str, explain: bool) -> None:
    if found or output in ("json", "sarif"):
        emit(import_module(f"lance_cli.report.as_{output}").render(found, explain))
