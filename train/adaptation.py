"""`lance train adapt`: refits the placer and its threshold to one repository, if that makes it better."""

import random
import shutil
import zlib
from pathlib import Path

from accelerate import PartialState

from lance_cli.errors import LanceError
from lance_cli.propose.habits import Habits
from lance_cli.propose.model import WRITER_FOLDER, Model
from lance_train import corpus
from lance_train.corpus import Repository
from lance_train.placer_assessment import assess, calibrate
from lance_train.placer_data import drawn_paths, examples_in
from lance_train.placer_examples import Examples
from lance_train.placer_network import weights_of
from lance_train.placer_training import Fitting, fit, save

# These limits keep the largest repository well within ten minutes on two cores.
_MOST_FILES = 1500
_MOST_LOGS_READ = 24_000
_MOST_EPOCHS = 2
_FEWEST_LOGS = 10  # in each part
_PARTS = ("fitting",) * 13 + ("tuning",) * 3 + ("scoring",) * 4


def _parts(repository: Repository) -> dict[str, Examples]:
    project, chance = corpus.open_project(repository), random.Random(0)
    habits, paths = Habits(project), drawn_paths(project, _MOST_FILES, chance)
    taken: set[str] = set()
    parts = {}
    for part in ("scoring", "tuning", "fitting"):
        own = [
            path
            for path in paths
            if _PARTS[zlib.adler32(path.encode(errors="replace")) % len(_PARTS)] == part
        ]
        columns = examples_in(project, own, habits, taken, chance)
        if (count := len(columns.get("log_slot", ()))) < _FEWEST_LOGS:
            raise LanceError(
                f"{repository.location} has too few log statements to adapt to: "
                f"the files drawn for {part} hold {count}, and {_FEWEST_LOGS} are needed"
            )
        parts[part] = Examples([columns], PartialState().device)
    return parts


def adapt(repository: Repository, start: Path, target: Path) -> tuple[dict[str, dict[str, float]], bool]:
    """The scores on held-out files before and after, and whether the new model was written to `target`."""
    model = Model(start)
    parts = _parts(repository)
    examples = parts["fitting"]
    weights = {name: weight.to(examples.device) for name, weight in weights_of(model).items()}
    before = assess(
        weights, {"slope": model.slope, "shift": model.shift, "threshold": model.threshold}, parts["scoring"]
    )
    epochs = max(1, min(_MOST_EPOCHS, _MOST_LOGS_READ // examples.logs))
    weights = fit(weights, examples, Fitting(epochs=epochs, batch=32, rate=0.0003, decay=0, word_decay=0))
    calibration = calibrate(weights, parts["tuning"])
    after = assess(weights, calibration, parts["scoring"])
    is_better = after["loss"] < before["loss"]  # on so few files, the counts of hits are mostly noise
    if is_better:
        if start.resolve() != target.resolve():
            shutil.copytree(start / WRITER_FOLDER, target / WRITER_FOLDER, dirs_exist_ok=True)
        save(weights, calibration | after, target)
    return {"before": before, "after": after}, is_better
