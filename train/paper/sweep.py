"""The paper's search: each scenario fine-tuned under each schedule, and scored on the validation set."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from sentencepiece import SentencePieceProcessor

from lance_cli.errors import LanceError
from lance_cli.propose.rewriter import Rewriter
from lance_train import devices
from lance_train.checkpoints import CHECKPOINT_FILE, read_progress
from lance_train.evaluation import paper_results
from lance_train.models import TOKENIZER_FILE, is_finished
from lance_train.package import export_rewriter
from lance_train.paper import datasets, recipe
from lance_train.paper.datasets import Dataset, Instance
from lance_train.paper.recipe import Scenario, ScheduleName
from lance_train.paper.training import Study, pretraining_folder
from lance_train.scoring import raw_trials
from lance_train.storage import save_bytes
from lance_train.trainer import LOG_FILE

_SCORE_FILE = "score.json"


class Score(NamedTuple):
    table_3: dict[str, float]
    validation_loss: float
    instances: int
    step: int

    @property
    def correct(self) -> float:
        """The percentage with level, position and message all right."""
        return self.table_3["+++"]


def sweep(
    study: Study, scenarios: Sequence[Scenario], schedules: Sequence[ScheduleName], options: Mapping[str, Any]
) -> dict[tuple[Scenario, ScheduleName], Score]:
    """Pre-trains first where that is still to do. Only the main process gets the scores."""
    if not datasets.size(study.run, Dataset.valid):
        raise LanceError(f"{study.run} has no validation set: give `lance train data` more code that logs")
    accelerator, scores = devices.new_accelerator(), {}
    for scenario, schedule in product(scenarios, schedules):
        if scenario is not Scenario.none and not is_finished(pretraining_folder(study.run, scenario)):
            study.pretrain(scenario, {name: options.get(name) for name in ("micro_batch", "compile")})
        folder = _folder(study.run, scenario, schedule)
        study.finetune(folder, scenario, schedule, study.preset.search, options)
        if accelerator.is_main_process:
            scores[scenario, schedule] = _score(study, folder)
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


def _folder(run: Path, scenario: Scenario, schedule: ScheduleName) -> Path:
    return run / "sweep" / f"{scenario}.{schedule}"


def _stored(folder: Path) -> Score | None:
    file = folder / _SCORE_FILE
    return Score(**json.loads(file.read_bytes())) if file.exists() else None


def _score(study: Study, folder: Path) -> Score:
    step = read_progress(folder / CHECKPOINT_FILE).step
    if (score := _stored(folder)) and score.step == step:
        return score
    instances = list(islice(_fitting_instances(study, folder), study.preset.search_instances))
    if not instances:
        raise LanceError(f"no method in the validation set of {study.run} is short enough for this preset")
    with TemporaryDirectory(dir=folder) as exported:
        export_rewriter(folder, Path(exported))
        outputs = Rewriter(Path(exported)).rewrite([found.source for found in instances])
    trials = raw_trials(instances, outputs)
    lines = map(json.loads, reversed((folder / LOG_FILE).read_bytes().splitlines()))
    loss = next((line["validation_loss"] for line in lines if "validation_loss" in line), math.inf)
    score = Score(paper_results.summary(trials)["table_3"], loss, len(trials), step)
    save_bytes(folder / _SCORE_FILE, json.dumps(score._asdict()).encode())
    return score


def _fitting_instances(study: Study, folder: Path) -> Iterator[Instance]:
    """Those whose answer the model has room to write."""
    tokenizer = SentencePieceProcessor(model_file=str(folder / TOKENIZER_FILE))
    for found in datasets.instances(study.run, Dataset.valid):
        if len(tokenizer.encode(found.target)) < study.preset.max_tokens:
            yield found
