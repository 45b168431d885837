"""LogBench-O: bare methods, each with the line of a missing statement given."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from lance_cli.errors import LanceError
from lance_cli.java import syntax
from lance_cli.java.outline import Method, outline
from lance_cli.project import Project
from lance_cli.settings import Settings
from lance_cli.suggest import Request, Suggester
from lance_train.evaluation.one_removed import scores
from lance_train.scoring import Answer, Trial

_ANSWER_ENDING = "_config.txt"
_ANSWER = re.compile(r"Removed lines: (\d+)\s+Removed content:\s+(.*?)\s*", re.S)
_RECEIVER = re.compile(r"(?i)\b(log(?:ger)?)\.[a-z]+\(")
_PATH = "Example.java"  # the benchmark does not show the class, so its name must tell nothing
_EMPTY_PROJECT = Project((), lambda path: None)


class _Case(NamedTuple):
    request: Request
    trial: Trial
    is_guarded: bool


def _methods(lines: Sequence[str], loggers: Sequence[str]) -> list[Method]:
    """The class opens on the method's first line, which keeps the lines' numbers."""
    fields = "".join(
        f"private static final Logger {name} = LoggerFactory.getLogger(Example.class); " for name in loggers
    )
    head = f"import org.slf4j.Logger; import org.slf4j.LoggerFactory; class Example {{ {fields}"
    return outline(_EMPTY_PROJECT.replacing({_PATH: (head + "\n".join([*lines, "}"])).encode()}).unit(_PATH))


def _read_case(answer_file: Path) -> _Case | None:
    """None where the line is no log statement of its own: a comment, a lambda, or another call."""
    method_file = answer_file.with_name(answer_file.name.removesuffix(_ANSWER_ENDING) + ".java")
    answer = _ANSWER.fullmatch(answer_file.read_text("utf-8", "replace"))
    if answer is None or not method_file.is_file():
        return None
    lines, row = method_file.read_text("utf-8", "replace").split("\n"), int(answer[1]) - 1
    above, below = lines[:row], lines[row + 1 :]
    whole = [*above, answer[2], *below]
    loggers = sorted(set(_RECEIVER.findall("\n".join(whole))))
    for number, method in enumerate(_methods(whole, loggers)):
        for block, _, call in method.logs:
            if call.node.start_point.row == row:
                is_body = call.node.parent is not None and call.node.parent.type.endswith("statement")
                stripped = _methods([*above, *(["{", "}"] if is_body else []), *below], loggers)
                expected = Answer((), 0, call.statement, syntax.text(call.node))
                trial = Trial(method_file.name.partition("_")[0], method_file.name, row + 1, expected, None)
                is_guarded = bool(call.guard) or any("Enabled(" in out.header for out in block.enclosing())
                if number < len(stripped):
                    return _Case(Request(stripped[number], here=row + 1 + is_body), trial, is_guarded)
    return None


def answer_files(folder: Path) -> list[Path]:
    found = sorted(folder.rglob(f"[!.]*{_ANSWER_ENDING}"))
    if not found:
        raise LanceError(f"{folder} has no *{_ANSWER_ENDING} file: unpack LogBench-O_prefix_1point.zip there")
    return found


def evaluate(listed: Sequence[Path], model: Path, statements: int) -> tuple[dict[str, Any], list[Trial]]:
    drawn = sorted(random.Random(0).sample(listed, min(statements, len(listed))))
    cases = list(filter(None, map(_read_case, drawn)))
    suggester = Suggester(_EMPTY_PROJECT, Settings(), model)
    answers = {
        found.slot.method: Answer((), 0, found.statement, found.insertion.code)
        for found in suggester.suggest([case.request for case in cases])
        if found.is_rewritten == suggester.rewrites
    }
    trials = [replace(case.trial, predicted=answers.get(case.request.method)) for case in cases]
    unguarded = [trial for trial, case in zip(trials, cases, strict=True) if not case.is_guarded]
    summary = {"left_out": len(drawn) - len(cases), "overall": scores(trials), "unguarded": scores(unguarded)}
    return summary, trials
