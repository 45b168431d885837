"""The one training loop, for every T5 that lance trains."""

import json
import math
import time
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

import torch
from accelerate.utils import set_seed
from tqdm import tqdm
from transformers import T5ForConditionalGeneration

from lance_cli.errors import LanceError
from lance_train import devices
from lance_train.adafactor import Adafactor
from lance_train.batches import Batch, Plan, collate, grouped_plans, one_pass, packed_plans
from lance_train.checkpoints import BEST_FILE, CHECKPOINT_FILE, Progress, restore_checkpoint, save_checkpoint
from lance_train.examples import TARGET, Examples, Limits
from lance_train.network import Network
from lance_train.storage import save_bytes
from lance_train.train_settings import TrainSettings

LOG_FILE = "log.jsonl"


class Trainer:
    """Trains a model in place, keeping its checkpoint and log in a folder, and resuming from there."""

    def __init__(
        self,
        model: T5ForConditionalGeneration,
        examples: Examples,
        validation: Examples,
        limits: Limits,
        settings: TrainSettings,
        folder: Path,
        teacher: T5ForConditionalGeneration | None = None,
    ) -> None:
        if not examples:
            raise ValueError("there are no examples to train on")
        self._examples = examples
        self._validation = validation.sample(settings.validation_examples)
        self._limits = limits
        self._settings = settings
        self._folder = folder
        self._mean_target_length = float(examples.lengths[:, TARGET].mean())

        self._accelerator = devices.new_accelerator()
        self._device = device = self._accelerator.device
        self._model = devices.move(model, device)
        optimizer = _build_optimizer(model, settings)
        folder.mkdir(parents=True, exist_ok=True)
        checkpoint = folder / CHECKPOINT_FILE
        self._progress = (
            restore_checkpoint(checkpoint, model, optimizer) if checkpoint.exists() else Progress()
        )

        dtype = devices.product_dtype(device)
        self._network, self._optimizer = self._accelerator.prepare(
            Network(model, dtype, settings.dropout, settings.compile), optimizer
        )
        self._judge = Network(model, dtype)
        self._teacher = None
        if teacher is not None and settings.distillation:
            frozen = devices.move(teacher, device).requires_grad_(False)
            self._teacher = Network(frozen, dtype, compiled=settings.compile)
        # These stay on the device between two lines of the log, so that no step has to wait for it.
        self._recent_loss, self._recent_tokens = self._zero(), 0
        self._drop_log_after_checkpoint()
        devices.run_pending(device)
        self._clocks = time.monotonic(), time.process_time()

    def train(self) -> Progress:
        """Validating and saving take nothing from a budget in minutes."""
        settings, progress = self._settings, self._progress
        if not settings.patience:
            progress.best_loss, progress.validations_since_best = None, 0
        plans, saved_at = self._plans(), progress.wall_seconds
        with self._progress_bar() as bar:
            while not self._finished():
                before, progress.finished = self._spent(), False
                rate = settings.schedule.rate(progress.step, before)
                self._timed_step(plans, rate)

                validate = int(self._spent() * settings.validations) > int(before * settings.validations)
                if validate or progress.step % settings.log_every_steps == 0:
                    loss = self._log_recent_loss(rate)
                    bar.set_postfix_str(f"step {progress.step}, loss {loss:.3f}", refresh=False)
                if validate and self._validation:
                    self._validate()
                    self._lap()
                if progress.wall_seconds - saved_at >= 60 * settings.checkpoint_every_minutes:
                    self._save()
                    saved_at = progress.wall_seconds
                    self._lap()
                bar.update(self._spent() - bar.n)
        if not progress.finished:
            progress.finished = True
            self._save()
        self._accelerator.wait_for_everyone()
        return progress

    def _spent(self) -> float:
        return self._settings.spent(self._progress.step, self._progress.wall_seconds)

    def _finished(self) -> bool:
        patience = self._settings.patience or math.inf
        return self._spent() >= 1 or self._progress.validations_since_best >= patience

    def _plans(self) -> Iterator[Plan]:
        settings, seen = self._settings, self._progress.examples
        if settings.packed:
            return packed_plans(self._examples, settings.batch_size, self._limits, settings.seed, seen)
        return grouped_plans(self._examples, settings.batch_size, settings.seed, seen)

    def _timed_step(self, plans: Iterator[Plan], rate: float) -> None:
        progress, processes = self._progress, self._accelerator.num_processes
        plan = next(plans)
        self._step(plan, rate)
        seconds, cpu_seconds = self._lap()
        if processes > 1 and self._settings.minutes:
            # All processes must share one clock, or they would stop at different steps.
            seconds = self._total(torch.tensor(seconds).to(self._device)) / processes
        progress.step += 1
        progress.examples += len(plan.indices)
        progress.wall_seconds += seconds
        progress.cpu_seconds += cpu_seconds * processes

    def _lap(self) -> tuple[float, float]:
        """Seconds on the clock and of the processor since the last call."""
        before, self._clocks = self._clocks, (time.monotonic(), time.process_time())
        return self._clocks[0] - before[0], self._clocks[1] - before[1]

    def _step(self, plan: Plan, rate: float) -> None:
        accelerator, settings = self._accelerator, self._settings
        # Seeding dropout from the step leaves no generator state to checkpoint.
        set_seed(hash((settings.seed, self._progress.step, accelerator.process_index)) % 2**32)
        # Batches are grouped by length: dividing by their own token count would favour short targets.
        usual_tokens = self._mean_target_length * len(plan.indices) / accelerator.num_processes
        weight = self._number(1 / usual_tokens)
        batches = self._own_batches(self._examples, plan)
        for batch in batches:
            with nullcontext() if batch is batches[-1] else accelerator.no_sync(self._network):
                accelerator.backward(self._loss(batch) * weight)
            devices.run_pending(self._device)
        self._recent_tokens += int(self._examples.lengths[plan.indices, TARGET].sum())

        if settings.max_gradient_norm is not None:
            accelerator.clip_grad_norm_(self._model.parameters(), settings.max_gradient_norm)
        for group in self._optimizer.param_groups:
            group["lr"] = self._number(rate * group["boost"])
        self._optimizer.step()
        self._optimizer.zero_grad()
        devices.run_pending(self._device)

    def _loss(self, batch: Batch) -> torch.Tensor:
        settings, counted = self._settings, batch.target_segments != 0
        logits = self._network(batch)
        predicted = logits.log_softmax(-1)
        loss = _cross_entropy(predicted, batch)
        self._recent_loss += loss.detach()
        if self._teacher is not None:
            with torch.no_grad():
                taught = self._teacher(batch).log_softmax(-1)
            divergence = ((taught.exp() * (taught - predicted)).sum(-1) * counted).sum()
            loss = (1 - settings.distillation) * loss + settings.distillation * divergence
        if settings.z_loss:
            log_partition = logits[..., 0] - predicted[..., 0]
            loss = loss + settings.z_loss * (log_partition.square() * counted).sum()
        return loss

    def _own_batches(self, examples: Examples, plan: Plan) -> list[Batch]:
        """This process's rows of the plan, as micro-batches."""
        share = plan.split(self._accelerator.num_processes)[self._accelerator.process_index]
        parts = share.split(math.ceil(share.height / (self._settings.micro_batch or share.height)))
        widths = self._limits if devices.needs_fixed_shapes(self._device) else None
        return [collate(examples, part, self._device, widths) for part in parts]

    def _number(self, value: float) -> float | torch.Tensor:
        return torch.tensor(value).to(self._device) if devices.needs_fixed_shapes(self._device) else value

    def _zero(self) -> torch.Tensor:
        return torch.tensor(0.0).to(self._device)

    def _total(self, own: torch.Tensor) -> float:
        """Summed over all processes."""
        return float(self._accelerator.reduce(own, "sum").item())

    def _log_recent_loss(self, rate: float) -> float:
        loss = self._total(self._recent_loss) / self._recent_tokens
        self._check(loss)
        self._recent_loss, self._recent_tokens = self._zero(), 0
        self._log(loss=loss, learning_rate=rate)
        return loss

    def _check(self, loss: float) -> None:
        """Keeps weights that have diverged from replacing a good checkpoint."""
        if not math.isfinite(loss):
            step = self._progress.step
            raise LanceError(f"{self._folder}: the loss is {loss} at step {step}: lower the learning rate")

    def _validate(self) -> None:
        total, progress = self._zero(), self._progress
        with torch.no_grad():
            for plan in one_pass(self._validation, self._settings.batch_size):
                for batch in self._own_batches(self._validation, plan):
                    total += _cross_entropy(self._judge(batch).log_softmax(-1), batch)
                    devices.run_pending(self._device)
        loss = self._total(total) / int(self._validation.lengths[:, TARGET].sum())
        self._check(loss)
        self._log(validation_loss=loss)
        if not self._settings.patience:
            return
        progress.validations_since_best += 1
        if progress.best_loss is None or loss < progress.best_loss:
            progress.best_loss, progress.validations_since_best = loss, 0
            if self._accelerator.is_main_process:
                save_checkpoint(self._folder / BEST_FILE, self._model, progress)

    def _save(self) -> None:
        if self._accelerator.is_main_process:
            self._check(self._recent_loss.item())
            save_checkpoint(self._folder / CHECKPOINT_FILE, self._model, self._progress, self._optimizer)

    def _log(self, **measures: float) -> None:
        if self._accelerator.is_main_process:
            counts = ("step", "examples", "wall_seconds", "cpu_seconds")
            line = {name: getattr(self._progress, name) for name in counts} | measures
            with (self._folder / LOG_FILE).open("a", encoding="utf-8") as log:
                print(json.dumps(line), file=log)

    def _drop_log_after_checkpoint(self) -> None:
        path = self._folder / LOG_FILE
        if self._accelerator.is_main_process and path.exists():
            whole_lines = path.read_text(encoding="utf-8").split("\n")[:-1]
            kept = [line for line in whole_lines if json.loads(line)["step"] <= self._progress.step]
            save_bytes(path, "".join(f"{line}\n" for line in kept).encode())

    def _progress_bar(self) -> tqdm:
        return tqdm(
            desc=f"{self._folder.parent.name}/{self._folder.name}",
            total=1.0,
            initial=self._spent(),
            bar_format="{desc} {percentage:3.0f}%|{bar}| {remaining} left{postfix}",
            mininterval=1.0,
            smoothing=0.05,
            disable=not self._accelerator.is_main_process or self._finished(),
        )


def _cross_entropy(log_probabilities: torch.Tensor, batch: Batch) -> torch.Tensor:
    """Summed over the target tokens."""
    of_targets = log_probabilities.gather(-1, batch.target.unsqueeze(-1)).squeeze(-1)
    return -(of_targets * (batch.target_segments != 0)).sum()


def _build_optimizer(model: T5ForConditionalGeneration, settings: TrainSettings) -> torch.optim.Optimizer:
    if settings.optimizer == "adafactor":
        return Adafactor([{"params": list(model.parameters()), "boost": 1.0}])
    embeddings = model.shared.weight
    groups = [
        {"params": [embeddings], "boost": settings.adamw_embedding_boost},
        {"params": [weight for weight in model.parameters() if weight is not embeddings], "boost": 1.0},
    ]
    traced = devices.needs_fixed_shapes(embeddings.device)
    return torch.optim.AdamW(groups, lr=0.0, weight_decay=0.0, fused=not traced, capturable=traced)
