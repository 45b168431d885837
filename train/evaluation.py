"""`lance train eval`: removes one statement, asks `suggest` for one back, and scores the answer."""

import json
import random
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from lance_cli.errors import LanceError
from lance_cli.java.outline import Block, outline
from lance_cli.java.syntax import text
from lance_cli.project import Project
from lance_cli.propose.habits import may_log
from lance_cli.settings import Settings
from lance_cli.suggest import Request, Suggester, Suggestion
from lance_train import corpus
from lance_train.corpus import Repository
from lance_train.data import fingerprint, mined
from lance_train.parallel import on_all_cores
from lance_train.removal import without_logs
from lance_train.scoring import Answer, Trial, score

_CHUNK = 256


class Drawn(NamedTuple):
    path: str
    method: int  # its number in the file
    log: int  # and the statement's in the method


def statements_in(project: Project) -> list[Drawn]:
    """Every log statement in handwritten methods, copies of a method aside. No gate has a say."""
    found, seen = [], set()
    for path in project.java_paths:
        if corpus.is_handwritten(project, path) and may_log(project.read(path) or b""):
            try:
                methods = outline(project.unit(path))
            except LanceError:
                continue
            for number, method in enumerate(methods):
                if method.logs and (mark := fingerprint(method)) not in seen:
                    seen.add(mark)
                    found += [Drawn(path, number, log) for log in range(len(method.logs))]
    return found


def _position(block: Block, gap: int, logs_before: int) -> tuple[int, int, int]:
    """Exact: the order among neighbouring logs counts too."""
    return block.method.blocks.index(block), gap, logs_before


def _answer(suggestion: Suggestion) -> Answer:
    slot = suggestion.slot
    logs_before = sum(gap == slot.gap for gap, _ in slot.block.logs)
    return Answer(
        _position(slot.block, slot.gap, logs_before), suggestion.statement, suggestion.insertion.code
    )


def run_trials(name: str, project: Project, drawn: Sequence[Drawn], suggester: Suggester) -> list[Trial]:
    """One suggester serves them all: it takes a file's own habits from the request, never the project."""
    requests, expected = [], []
    for path, number, log in drawn:
        unit = project.unit(path)
        block, gap, call = outline(unit)[number].logs[log]
        logs_before = [other for other_gap, other in block.logs if other_gap == gap].index(call)
        answer = Answer(_position(block, gap, logs_before), call.statement, text(call.node))
        expected.append((f"{path}:{call.node.start_point.row + 1}", answer))
        stripped = project.replacing({path: without_logs(unit, [call])})
        requests.append(Request(outline(stripped.unit(path))[number], always=True))
    answers = {suggestion.slot.method: _answer(suggestion) for suggestion in suggester.suggest(requests)}
    return [
        Trial(name, *case, answers.get(request.method))
        for request, case in zip(requests, expected, strict=True)
    ]


def _evaluate_repository(repository: Repository, share: float, model: Path | None) -> list[Trial]:
    project = corpus.open_project(repository)
    listed = statements_in(project)
    drawn = sorted(
        random.Random(repository.name).sample(listed, min(len(listed), round(share * len(listed))))
    )
    suggester = Suggester(project, Settings(), model)
    chunks = (drawn[start : start + _CHUNK] for start in range(0, len(drawn), _CHUNK))
    return [trial for chunk in chunks for trial in run_trials(repository.name, project, chunk, suggester)]


def evaluate(run: Path, split: str, model: Path | None, statements: int) -> dict[str, Any]:
    """Draws about that many statements, at one rate for all projects. Writes the report and each trial."""
    sizes = {repository: mined(repository, run)["statements"] for repository in corpus.load(run, split)}
    work = partial(_evaluate_repository, share=statements / max(1, sum(sizes.values())), model=model)
    largest_first = sorted(sizes, key=lambda repository: -sizes[repository])
    by_project = [trials for trials in on_all_cores(work, largest_first, "Evaluating") if trials]
    if not by_project:
        raise LanceError(f"the corpus of {run} has no log statement in its {split} split")
    everything = [trial for trials in by_project for trial in trials]
    report = {
        "split": split,
        "overall": score(everything),
        "projects": {trials[0].project: score(trials) for trials in by_project},
    }
    (run / "report.json").write_text(json.dumps(report, indent=1) + "\n")
    (run / "trials.jsonl").write_text(
        "".join(json.dumps(asdict(trial) | trial.verdicts()) + "\n" for trial in everything)
    )
    return report
