"""The paper's search: each scenario fine-tuned under each schedule, and scored on the validation set."""

import json
from collections.abc import Mapping, Sequence
from itertools import islice, product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from lance_cli.errors import LanceError
from lance_cli.propose.rewriter import Rewriter
from lance_train import devices
from lance_train.checkpoints import CHECKPOINT_FILE, read_progress
from lance_train.models import is_finished
from lance_train.package import export_rewriter
from lance_train.paper import datasets, recipe
from lance_train.paper.datasets import Dataset, Instance
from lance_train.paper.recipe import Scenario, ScheduleName
from lance_train.paper.training import Study, pretraining_folder
from lance_train.scoring import Trial, read_output
from lance_train.storage import save_bytes
from lance_train.trainer import LOG_FILE

_SCORE_FILE = "score.json"


class Score(NamedTuple):
    correct: float  # percent of the instances, with level, position and message all right
    validation_loss: float
    instances: int
    step: int


def sweep(
    study: Study, scenarios: Sequence[Scenario], schedules: Sequence[ScheduleName], options: Mapping[str, Any]
) -> dict[tuple[Scenario, ScheduleName], Score]:
    """Pre-trains first where that is still to do. Only the main process gets the scores."""
    instances = list(islice(datasets.instances(study.run, Dataset.valid), study.preset.search_instances))
    if not instances:
        raise LanceError(f"{study.run} has no validation set: give `lance train data` more code that logs")
    accelerator, scores = devices.new_accelerator(), {}
    for scenario, schedule in product(scenarios, schedules):
        if scenario is not Scenario.none and not is_finished(pretraining_folder(study.run, scenario)):
            study.pretrain(scenario, {name: options.get(name) for name in ("micro_batch", "compile")})
        folder = _folder(study.run, scenario, schedule)
        study.finetune(folder, scenario, schedule, study.preset.search, options)
        if accelerator.is_main_process:
            scores[scenario, schedule] = _score(folder, instances)
        accelerator.wait_for_everyone()
    return scores


def best_schedule(run: Path, scenario: Scenario) -> ScheduleName:
    """By the run's own sweep if that has tried all four, and otherwise by the paper's."""
    ranks = {}
    for schedule in ScheduleName:
        if not (score := _stored(_folder(run, scenario, schedule))):
            return recipe.CHOSEN_SCHEDULES[scenario]
        ranks[schedule] = -score.correct, score.validation_loss
    return min(ranks, key=ranks.__getitem__)


def percent_correct(instances: Sequence[Instance], outputs: Sequence[str | None]) -> float:
    correct = 0
    for found, output in zip(instances, outputs, strict=True):
        expected, predicted = (read_output(found.source, text)[0] for text in (found.target, output))
        if expected is not None:
            correct += all(Trial(found.project, found.path, found.line, expected, predicted).as_in_paper())
    return 100 * correct / len(instances)


def _folder(run: Path, scenario: Scenario, schedule: ScheduleName) -> Path:
    return run / "sweep" / f"{scenario}.{schedule}"


def _stored(folder: Path) -> Score | None:
    file = folder / _SCORE_FILE
    return Score(**json.loads(file.read_bytes())) if file.exists() else None


def _score(folder: Path, instances: Sequence[Instance]) -> Score:
    step = read_progress(folder / CHECKPOINT_FILE).step
    if (score := _stored(folder)) and score.step == step:
        return score
    with TemporaryDirectory(dir=folder) as exported:
        export_rewriter(folder, Path(exported))
        outputs = Rewriter(Path(exported)).rewrite([found.source for found in instances])
    last_line = json.loads((folder / LOG_FILE).read_bytes().splitlines()[-1])
    loss = last_line.get("validation_loss", float("inf"))
    score = Score(percent_correct(instances, outputs), loss, len(instances), step)
    save_bytes(folder / _SCORE_FILE, json.dumps(score._asdict()).encode())
    return score
