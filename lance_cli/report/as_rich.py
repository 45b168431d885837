"""A syntax-coloured diff, for people."""

import sys
import textwrap
from collections.abc import Iterator
from typing import TextIO

from rich.console import Console
from rich.syntax import Syntax
from rich.text import Text

from lance_cli.report.findings import Advice, Findings
from lance_cli.report.hunks import Row, hunks
from lance_cli.report.terminal import visible

_LEVEL_STYLES = {"info": "blue", "warn": "yellow", "error": "red", "fatal": "red"}
_SIGN_STYLES = {"+": "bold green", "-": "bold red", " ": "dim"}
_WIDEST_CONTEXT = 200


def render(found: list[Findings], explain: bool, stream: TextIO | None = None) -> str:
    console = Console(file=stream or sys.stdout, soft_wrap=True)
    with console.capture() as captured:
        for findings in found:
            console.print(Text("\n").join(_file_view(findings, explain)))
    return captured.get()


def _file_view(findings: Findings, explain: bool) -> Iterator[Text]:
    source = findings.source
    pending = sorted(findings.suggestions, key=lambda suggestion: suggestion.insertion.line)
    for rows in hunks(findings, lambda raw: raw.splitlines(keepends=True)):
        shown = [suggestion for suggestion in pending if suggestion.insertion.line <= rows[-1].number]
        del pending[: len(shown)]
        for suggestion in shown:
            yield _heading(findings, suggestion)
            for line in findings.explanation(suggestion) if explain else ():
                yield Text(f"  {visible(line)}", "italic")
        if not shown:
            line_number = next(row.number for row in rows if row.sign != " ")
            place = visible(f"{findings.target.shown}:{line_number}")
            yield Text.assemble((place, "bold"), ("  set-up for logging", "dim"))
        yield from _code(rows, source.encoding)
        yield Text()


def _heading(findings: Findings, suggestion: Advice) -> Text:
    level = suggestion.statement.level
    return Text.assemble(
        (visible(findings.place(suggestion)), "bold"),
        visible(f"  {suggestion.method}()  "),
        (level, _LEVEL_STYLES.get(level, "cyan")),
        (f"  {suggestion.confidence:.0%} confidence", "dim"),
    )


def _code(rows: list[Row], encoding: str) -> Iterator[Text]:
    texts = (row.text.decode(encoding, "replace").lstrip("\ufeff").rstrip("\r\n") for row in rows)
    lines = (visible(text).expandtabs(4) for text in texts)
    code = textwrap.dedent("\n".join(lines))
    coloured = Syntax(code, "java", theme="ansi_dark").highlight(code).split(allow_blank=True)
    width = max(len(str(rows[-1].number)), 4)
    for row, line in zip(rows, coloured, strict=False):
        if row.sign == "+":
            line.stylize("bold")
        else:
            line.stylize("dim")
            line.truncate(_WIDEST_CONTEXT, overflow="ellipsis")
        number = "" if row.sign == "+" else row.number
        view = Text.assemble((f"{number:>{width}} {row.sign} ", _SIGN_STYLES[row.sign]), line)
        view.rstrip()
        yield view
