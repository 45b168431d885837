"""Runs the trainer through torch_xla, as on a TPU, and checks that it learns and stops compiling.

    PJRT_DEVICE=CPU python scripts/check_xla.py

It needs torch_xla: see "Hardware" in docs/training.md.
"""

import json
import random
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from torch_xla.debug import metrics
from transformers import T5Config, T5ForConditionalGeneration

from lance_train.examples import Examples, Limits
from lance_train.presets import PRESETS
from lance_train.schedules import SlantedTriangular
from lance_train.train_settings import TrainSettings
from lance_train.trainer import LOG_FILE, Trainer

PIECES, STEPS, SETTLED = 30, 120, 30
READ = "aten::_local_scalar_dense"
LIMITS = Limits(24, 24)
BRIEF = {"batch_size": 8, "micro_batch": 4, "log_every_steps": 5, "validations": 12, "dropout": 0.05}
RECIPES = {"paper": (PRESETS["paper"].finetuning, 0.05), "writer": (PRESETS["gpu"].writer, 0.01)}


@dataclass(frozen=True)
class Watched(SlantedTriangular):
    """A rate that changes at every step. Each call notes how many programs XLA has compiled."""

    compiled: list[int] = field(default_factory=list)

    def rate(self, step: int, spent: float) -> float:
        self.compiled.append((metrics.metric_data("CompileTime") or [0])[0])
        return super().rate(step, spent)


def train(settings: TrainSettings, folder: Path) -> T5ForConditionalGeneration:
    chooser = random.Random(0)
    sources = [chooser.sample(range(3, PIECES), chooser.randint(2, 12)) for _ in range(24)]
    examples = Examples.of([([*source, 1], [*reversed(source), 1]) for source in sources])
    model = T5ForConditionalGeneration(
        T5Config(vocab_size=PIECES, d_model=32, d_kv=8, d_ff=64, num_heads=4, num_layers=1)
    )
    Trainer(model, examples, examples, LIMITS, settings, folder).train()
    return model


def passes(name: str, base: TrainSettings, peak: float, folder: Path) -> bool:
    metrics.clear_all()
    schedule = Watched(peak)
    settings = replace(base, schedule=schedule).with_options(steps=STEPS, **BRIEF)
    model = train(settings, folder)
    early, late = schedule.compiled[SETTLED], schedule.compiled[-1] - schedule.compiled[SETTLED]
    on_host, reads = set(metrics.executed_fallback_ops()) - {READ}, metrics.counter_value(READ)
    train(settings.with_options(steps=STEPS + 2), folder)
    lines = map(json.loads, (folder / LOG_FILE).read_text().splitlines())
    first, *_, last, resumed = (line["validation_loss"] for line in lines if "validation_loss" in line)

    checks = {
        f"runs on {model.device}": model.device.type == "xla",
        f"compiles {early} programs in {SETTLED} steps, and {late} in the next {STEPS - SETTLED}": not late,
        f"leaves {', '.join(on_host) or 'no operation'} to the host": not on_host,
        f"waits for a number {reads} times in {STEPS} steps": reads < STEPS / 2,
        "keeps its embeddings tied": model.lm_head.weight is model.shared.weight,
        f"lowers its loss from {first:.2f} to {last:.2f}": last < first / 2,
        f"resumes at a loss of {resumed:.2f}": abs(resumed - last) < 0.1,
    }
    for claim, holds in checks.items():
        print(f"{'ok    ' if holds else 'FAILED'} the {name}'s recipe {claim}")
    return all(checks.values())


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        results = [passes(name, *recipe, Path(temporary, name)) for name, recipe in RECIPES.items()]
    sys.exit(not all(results))
