"""`--interactive`: asks about each suggestion. Every answer is saved at once, so stopping loses nothing."""

import re
import sys
from collections import deque
from dataclasses import replace

from lance_cli.commands.revising import Reviser, slot_of
from lance_cli.commands.writing import in_work_tree
from lance_cli.report import as_rich
from lance_cli.report.findings import Advice, Findings
from lance_cli.report.tally import Tally
from lance_cli.report.terminal import emit, note, visible
from lance_cli.statement import LEVELS, Statement
from lance_cli.workspace.atomic import replace_file
from lance_cli.workspace.dismissals import Dismissals

_ANSWERS = {
    "y": "add this statement",
    "n": "skip it",
    "w": "see another wording",
    "l": "change the level",
    "e": "edit the message",
    "d": "dismiss it: never suggest a log in this block again",
    "q": "quit, keeping what was added",
    "?": "show this help",
}
_HOLE = re.compile(r"\{([^{}]+)\}")


class Review:
    def __init__(self, tally: Tally, explain: bool) -> None:
        self._tally, self._explain = tally, explain
        self._asked = 0
        self._written: dict[int, Findings] = {}

    def run(self, found: list[Findings]) -> list[Findings]:
        """Returns what was written."""
        for findings in found:
            with self._tally.attempt(findings.target.shown):
                try:
                    self._review_file(in_work_tree(findings))
                except EOFError:  # the answer q, or the end of the input
                    break
        return list(self._written.values())

    def _review_file(self, findings: Findings) -> None:
        on_disk, accepted = findings.source.raw, findings.only()
        for suggestion in findings.suggestions:
            self._asked += 1
            if chosen := self._decide(findings, suggestion):
                accepted = findings.only(*accepted.suggestions, chosen)
                replace_file(findings.target.file, on_disk, accepted.edited)
                on_disk = accepted.edited
                self._written[id(findings.target)] = accepted
                self._tally.written += 1

    def _decide(self, findings: Findings, suggestion: Advice) -> Advice | None:
        wordings = deque([suggestion.statement, *suggestion.alternatives])
        self._show(findings, suggestion)
        while True:
            position = f"({self._asked}/{self._tally.suggested})"
            answer = _ask(f"{position} Add this statement [{','.join(_ANSWERS)}]? ").lower()[:1]
            match answer:
                case "y":
                    return suggestion
                case "n":
                    return None
                case "d":
                    Dismissals(findings.target.snapshot.root).add(slot_of(suggestion, findings.unit).block)
                    return None
                case "q":
                    raise EOFError
                case "w" | "l" | "e":
                    if statement := _revised(answer, suggestion.statement, wordings):
                        suggestion = self._reworded(findings, suggestion, statement)
                case _:
                    for key, meaning in _ANSWERS.items():
                        note(f"{key} - {meaning}")

    def _reworded(self, findings: Findings, suggestion: Advice, statement: Statement) -> Advice:
        reworded = Reviser(findings).reworded(suggestion, statement)
        if reworded is None:
            note(
                "Refused: a message must be short plain ASCII, with only values that are safe to read there."
            )
            return suggestion
        self._show(findings, reworded)
        return reworded

    def _show(self, findings: Findings, suggestion: Advice) -> None:
        emit("\n" + as_rich.render([findings.only(suggestion)], self._explain, sys.stderr), sys.stderr)


def _revised(answer: str, statement: Statement, wordings: deque[Statement]) -> Statement | None:
    if answer == "e":
        return _edited(statement)
    if answer == "l":
        typed = _ask(f"Level [{', '.join(LEVELS)}]? ").lower()
        if level := next((level for level in LEVELS if typed and level.startswith(typed)), None):
            return replace(statement, level=level)
        note("The level stays as it is.")
    elif len(wordings) > 1:
        wordings.rotate(-1)
        return replace(wordings[0], level=statement.level)
    else:
        note("There is no other wording; e lets you write one.")
    return None


def _edited(statement: Statement) -> Statement | None:
    holes = [f"{{{value}}}" for value in statement.values]
    message = visible("".join(text + hole for text, hole in zip(statement.texts, [*holes, ""], strict=True)))
    note("Write the message with its values in braces, as in: Could not send to {host}")
    pieces = _HOLE.split(_read_line_starting_as(message))
    if pieces == [""]:
        return None
    return replace(statement, texts=tuple(pieces[::2]), values=tuple(map(str.strip, pieces[1::2])))


def _ask(question: str) -> str:
    emit(question, sys.stderr)
    if answer := sys.stdin.readline():
        return answer.strip()
    note("")
    raise EOFError


def _read_line_starting_as(text: str) -> str:
    try:
        import readline
    except ImportError:  # as on Windows
        return _ask("> ")
    readline.set_startup_hook(lambda: readline.insert_text(text))
    return input("> " if sys.stdout.isatty() else "").strip()
