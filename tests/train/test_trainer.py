import json
import random
from dataclasses import dataclass, replace
from itertools import islice

import pytest
import torch

from lance_train.batches import Example, training_batches
from lance_train.checkpoints import read_weights
from lance_train.schedules import LinearDecay
from lance_train.trainer import LOG_FILE, Trainer, TrainSettings

PIECES = 20


@pytest.fixture
def examples():
    chooser = random.Random(0)
    sources = [chooser.sample(range(3, PIECES), chooser.randint(2, 5)) for _ in range(12)]
    return [Example([*source, 1], [*reversed(source), 1]) for source in sources]


def read_log(folder):
    return [json.loads(line) for line in (folder / LOG_FILE).read_text().splitlines()]


@dataclass(frozen=True)
class InterruptedAt(LinearDecay):
    step: int = 0

    def rate(self, step, spent):
        if step == self.step:
            raise KeyboardInterrupt
        return super().rate(step, spent)


def test_fits_a_small_set(tiny_t5, examples, tmp_path):
    model = tiny_t5(PIECES, dropout_rate=0.0)
    settings = TrainSettings(steps=100, batch_size=12, schedule=LinearDecay(0.01, 5))
    Trainer(model, examples, examples, settings, tmp_path).train()
    assert read_log(tmp_path)[-1]["validation_loss"] < 0.05


@pytest.mark.parametrize("optimizer", ["adamw", "adafactor"])
def test_a_resumed_run_ends_with_the_same_weights(tiny_t5, examples, tmp_path, optimizer):
    settings = TrainSettings(
        steps=8,
        batch_size=4,
        optimizer=optimizer,
        z_loss=1e-4,
        checkpoint_every_minutes=1e-9,
        log_every_steps=1,
    )

    def train(name, settings):
        Trainer(tiny_t5(PIECES, dropout_rate=0.1), examples, [], settings, tmp_path / name).train()

    train("unbroken", settings)
    with pytest.raises(KeyboardInterrupt):
        train("resumed", replace(settings, schedule=InterruptedAt(step=4)))
    train("resumed", settings)

    unbroken, resumed = read_weights(tmp_path / "unbroken"), read_weights(tmp_path / "resumed")
    torch.testing.assert_close(resumed, unbroken, rtol=0, atol=0)
    assert [line["step"] for line in read_log(tmp_path / "resumed")] == list(range(1, 9))


def test_minutes_already_spent_count_after_a_resume(tiny_t5, examples, tmp_path):
    settings = TrainSettings(minutes=0.002)
    first = Trainer(tiny_t5(PIECES), examples, [], settings, tmp_path).train()
    assert first.wall_seconds >= 0.12
    assert Trainer(tiny_t5(PIECES), examples, [], settings, tmp_path).train() == first


@pytest.mark.parametrize("budget", [{}, {"steps": 0}, {"steps": 1, "minutes": 1}])
def test_needs_exactly_one_budget(budget):
    with pytest.raises(ValueError, match="budget"):
        TrainSettings(**budget)


def test_an_epoch_holds_each_example_once(examples):
    epoch = islice(training_batches(examples, 4, seed=0), 3)
    assert sorted(example for batch in epoch for example in batch) == sorted(examples)
