import json
import signal
import socket
import subprocess
import sys
from dataclasses import dataclass

import pytest
import torch
import toy_training
from toy_training import read_log, toy_examples, toy_model, train

from lance_cli.errors import LanceError
from lance_train.checkpoints import (
    BEST_FILE,
    CHECKPOINT_FILE,
    Progress,
    read_progress,
    read_weights,
    save_checkpoint,
)
from lance_train.devices import product_dtype
from lance_train.examples import SOURCE, TARGET
from lance_train.models import is_finished
from lance_train.schedules import Constant, LinearDecay
from lance_train.train_settings import TrainSettings

PAPER = {"optimizer": "adafactor", "packed": True, "z_loss": 1e-4, "max_gradient_norm": None}
RECIPES = {"writer": {}, "paper": PAPER}
RESUMABLE = {"steps": 8, "batch_size": 4, "dropout": 0.1, "checkpoint_every_minutes": 0, "log_every_steps": 1}
FITTING = {"steps": 120, "batch_size": 12, "schedule": LinearDecay(0.01, 5)}
ROUNDING = 0.05 if product_dtype(torch.device("cpu")) == torch.bfloat16 else 0.001
each_recipe = pytest.mark.parametrize("recipe", RECIPES.values(), ids=RECIPES)


def weights(folder):
    return read_weights(folder / CHECKPOINT_FILE)


def distance(one, other):
    return sum((one[name] - other[name]).square().sum() for name in one).sqrt().item()


def assert_same_training(folder, other):
    """But for rounding: they differ by a small part of how far they have moved."""
    moved = distance(weights(folder), dict(toy_model().named_parameters()))
    assert distance(weights(folder), weights(other)) < ROUNDING * moved
    for key in ("loss", "validation_loss"):
        assert read_log(other, key) == pytest.approx(read_log(folder, key), rel=ROUNDING / 10)


def reversed_rightly(model):
    examples = toy_examples()
    return sum(
        model.generate(torch.tensor([examples.side(index, SOURCE)]), max_new_tokens=8)[0, 1:].tolist()
        == examples.side(index, TARGET)
        for index in range(len(examples))
    )


@pytest.mark.parametrize("recipe", [{}, PAPER | {"schedule": LinearDecay(0.05, 5)}], ids=RECIPES)
def test_fits_a_small_set(tmp_path, recipe):
    model = train(tmp_path, **FITTING | recipe)
    assert read_log(tmp_path, "validation_loss")[120] < 0.05
    assert reversed_rightly(model) == 12


def test_a_student_learns_from_its_teacher_alone(tmp_path):
    teacher = train(tmp_path / "teacher", **FITTING)
    assert reversed_rightly(train(tmp_path / "taught", teacher=teacher, distillation=1.0, **FITTING)) == 12
    assert reversed_rightly(train(tmp_path / "misled", teacher=toy_model(), distillation=1.0, **FITTING)) == 0


@each_recipe
def test_micro_batches_change_nothing(tmp_path, recipe):
    for name, micro_batch in (("whole", None), ("parts", 2)):
        train(tmp_path / name, steps=5, batch_size=5, micro_batch=micro_batch, **recipe)
    assert_same_training(tmp_path / "whole", tmp_path / "parts")


@dataclass(frozen=True)
class InterruptedAt(LinearDecay):
    step: int = 0

    def rate(self, step, spent):
        if step == self.step:
            raise KeyboardInterrupt
        return super().rate(step, spent)


def assert_resumes_exactly(tmp_path, settings):
    assert read_progress(tmp_path / "broken" / CHECKPOINT_FILE).step == 5
    for name in ("broken", "unbroken"):
        train(tmp_path / name, **settings)
    torch.testing.assert_close(weights(tmp_path / "broken"), weights(tmp_path / "unbroken"), rtol=0, atol=0)
    assert read_log(tmp_path / "broken", "loss") == read_log(tmp_path / "unbroken", "loss")


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "broken", schedule=InterruptedAt(step=5), **RESUMABLE)
    assert_resumes_exactly(tmp_path, RESUMABLE)


def test_a_smaller_budget_finishes_an_interrupted_run(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path, schedule=InterruptedAt(step=5), **RESUMABLE)
    assert not is_finished(tmp_path)
    train(tmp_path, **RESUMABLE | {"steps": 3})
    assert is_finished(tmp_path)


def test_a_killed_run_resumes_to_the_same_weights(tmp_path):
    runs = {"broken": RESUMABLE | PAPER | {"killed_at": 5}}
    killed = subprocess.run([sys.executable, toy_training.__file__, tmp_path, json.dumps(runs)])
    assert killed.returncode == -signal.SIGKILL
    (tmp_path / "broken" / "checkpoint.partial").write_bytes(b"as if killed while saving")
    assert_resumes_exactly(tmp_path, RESUMABLE | PAPER)


def test_two_processes_match_one_at_the_same_global_batch(tmp_path, monkeypatch):
    runs = {
        name: recipe | {"steps": 6, "batch_size": 5, "micro_batch": 2} for name, recipe in RECIPES.items()
    }
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    monkeypatch.setenv("ACCELERATE_USE_CPU", "true")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    # `--multi_gpu` is the launcher's only way to start several processes without MPI.
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes=2"]
    launch += ["--main_process_ip=127.0.0.1", f"--main_process_port={port}"]
    subprocess.run(
        [*launch, toy_training.__file__, tmp_path / "two", json.dumps(runs)], check=True, timeout=300
    )
    monkeypatch.delenv("ACCELERATE_USE_CPU")
    for name, settings in runs.items():
        train(tmp_path / "one" / name, **settings)
        assert_same_training(tmp_path / "one" / name, tmp_path / "two" / name)


def test_stops_early_and_keeps_the_best_weights(tmp_path):
    settings = FITTING | {"steps": 400, "validations": 80, "patience": 3}
    train(tmp_path, validation=toy_examples(seed=1), **settings)
    losses = read_log(tmp_path, "validation_loss")
    best = min(losses, key=losses.get)
    assert read_progress(tmp_path / BEST_FILE).step == best
    assert max(losses) == best + 3 * 5 < 400
    train(tmp_path, validation=toy_examples(seed=1), **settings)
    assert read_log(tmp_path, "validation_loss") == losses


def test_a_run_that_diverges_stops_and_keeps_its_checkpoint(tmp_path):
    train(tmp_path, steps=2)
    with pytest.raises(LanceError, match="learning rate"):
        train(tmp_path, steps=30, schedule=Constant(1e30), max_gradient_norm=None, validations=1)
    assert all(weight.isfinite().all() for weight in weights(tmp_path).values())


def test_minutes_already_spent_count_after_a_resume(tmp_path):
    train(tmp_path, minutes=0.002)
    first = read_progress(tmp_path / CHECKPOINT_FILE)
    assert first.wall_seconds >= 0.12
    train(tmp_path, minutes=0.002)
    assert read_progress(tmp_path / CHECKPOINT_FILE) == first


def test_a_checkpoint_that_finds_no_room_leaves_the_last_one(tmp_path):
    resource = pytest.importorskip("resource")
    train(tmp_path, steps=1)
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    model = toy_model()
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, usual[1]))
    try:
        with pytest.raises(LanceError, match="cannot be written"):
            save_checkpoint(tmp_path / CHECKPOINT_FILE, model, Progress(step=2))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert read_progress(tmp_path / CHECKPOINT_FILE).step == 1
    assert sorted(file.name for file in tmp_path.iterdir()) == [CHECKPOINT_FILE, "log.jsonl"]


def test_a_damaged_checkpoint_is_named(tmp_path):
    (tmp_path / CHECKPOINT_FILE).write_bytes(b"junk")
    with pytest.raises(LanceError, match="is damaged"):
        train(tmp_path, steps=1)


@pytest.mark.parametrize("budget", [{}, {"steps": 0}, {"steps": 1, "minutes": 1}])
def test_needs_exactly_one_budget(budget):
    with pytest.raises(LanceError, match="budget"):
        TrainSettings(**budget)


def test_options_replace_the_budget_and_the_peak():
    settings = TrainSettings(minutes=5, dropout=0.1).with_options(steps=7, learning_rate=0.5, dropout=None)
    assert settings == TrainSettings(steps=7, dropout=0.1, schedule=LinearDecay(0.5))
