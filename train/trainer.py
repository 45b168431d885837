"""The one training loop, for every T5 that lance trains."""

import json
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Literal

import torch
from accelerate import Accelerator
from tqdm import tqdm
from transformers import Adafactor, T5ForConditionalGeneration

from lance_train.batches import (
    IGNORED_LABEL,
    PAD_ID,
    Batch,
    Example,
    collate,
    group_by_length,
    training_batches,
)
from lance_train.checkpoints import CHECKPOINT_FILE, Progress, restore_checkpoint, save_checkpoint
from lance_train.schedules import LinearDecay, Schedule

LOG_FILE = "log.jsonl"


@dataclass(frozen=True, kw_only=True)
class TrainSettings:
    """The budget is either `steps`, or `minutes` of training summed over all resumes."""

    steps: int | None = None
    minutes: float | None = None
    batch_size: int = 16
    optimizer: Literal["adamw", "adafactor"] = "adamw"
    schedule: Schedule = field(default_factory=LinearDecay)
    # T5's embeddings are far larger than its other weights. Adafactor allows for that; AdamW needs telling.
    adamw_embedding_boost: float = 10.0
    max_gradient_norm: float | None = 1.0
    z_loss: float = 0.0
    dropout: float = 0.0
    seed: int = 0
    log_every_steps: int = 20
    checkpoint_every_minutes: float = 5.0
    validate_every_minutes: float = 15.0
    validation_examples: int = 192

    def __post_init__(self) -> None:
        budgets = [budget for budget in (self.steps, self.minutes) if budget is not None]
        if len(budgets) != 1 or budgets[0] <= 0:
            raise ValueError("give one positive budget: either steps or minutes")
        if self.batch_size < 1:
            raise ValueError("the batch size must be positive")

    def spent(self, progress: Progress) -> float:
        """The fraction of the budget that is used up."""
        if self.minutes is not None:
            return min(1.0, progress.wall_seconds / (60 * self.minutes))
        assert self.steps is not None
        return min(1.0, progress.step / self.steps)


class Trainer:
    """Trains a model in place, keeping its checkpoint and log in a folder, and resuming from there."""

    def __init__(
        self,
        model: T5ForConditionalGeneration,
        examples: Sequence[Example],
        validation: Sequence[Example],
        settings: TrainSettings,
        folder: Path,
    ) -> None:
        if not examples:
            raise ValueError("there are no examples to train on")
        self._examples = examples
        self._settings = settings
        self._folder = folder
        stride = max(1, len(validation) // max(1, settings.validation_examples))
        self._validation = validation[::stride][: settings.validation_examples]
        self._mean_target_length = fmean(len(example.target) for example in examples)

        self._accelerator = Accelerator(mixed_precision="bf16" if _has_fast_bf16() else "no")
        self._model = model.to(self._accelerator.device)
        optimizer = _build_optimizer(model, settings)
        folder.mkdir(parents=True, exist_ok=True)
        resuming = (folder / CHECKPOINT_FILE).exists()
        self._progress = restore_checkpoint(folder, model, optimizer) if resuming else Progress()
        self._prepared_model, self._optimizer = self._accelerator.prepare(model, optimizer)
        self._drop_log_after_checkpoint()

    def train(self) -> Progress:
        settings, progress = self._settings, self._progress
        batches = training_batches(self._examples, settings.batch_size, settings.seed, skip=progress.step)
        recent_losses: list[float] = []
        recent_tokens = 0
        with self._progress_bar() as bar:
            while settings.spent(progress) < 1:
                seconds_before = progress.wall_seconds
                rate = settings.schedule.rate(progress.step, settings.spent(progress))
                batch = next(batches)
                recent_losses.append(self._step(batch, rate))
                recent_tokens += sum(len(example.target) for example in batch)

                finished = settings.spent(progress) >= 1
                if finished or progress.step % settings.log_every_steps == 0:
                    loss = sum(recent_losses) / recent_tokens
                    recent_losses, recent_tokens = [], 0
                    self._log(loss=loss, learning_rate=rate)
                    bar.set_postfix_str(f"step {progress.step}, loss {loss:.3f}", refresh=False)
                if self._validation and self._is_due(settings.validate_every_minutes, seconds_before):
                    self._log(validation_loss=self._validation_loss())
                if self._is_due(settings.checkpoint_every_minutes, seconds_before):
                    self._save()
                bar.update(settings.spent(progress) - bar.n)
        self._accelerator.wait_for_everyone()
        return progress

    def _step(self, batch: list[Example], rate: float) -> float:
        """Makes one update, and returns the batch's summed cross-entropy."""
        accelerator, settings, progress = self._accelerator, self._settings, self._progress
        wall_start, cpu_start = time.monotonic(), time.process_time()
        rank, processes = accelerator.process_index, accelerator.num_processes
        # Seeding dropout from the step leaves no generator state to checkpoint.
        torch.manual_seed(hash((settings.seed, progress.step, rank)))

        self._prepared_model.train()
        share = collate(batch[rank::processes], accelerator.device)
        cross_entropy, z_term = _summed_losses(self._prepared_model, share)
        # Batches are grouped by length: dividing by their own token count would favour short targets.
        usual_tokens = self._mean_target_length * len(batch) / processes
        accelerator.backward((cross_entropy + settings.z_loss * z_term) / usual_tokens)
        if settings.max_gradient_norm is not None:
            accelerator.clip_grad_norm_(self._model.parameters(), settings.max_gradient_norm)
        for group in self._optimizer.param_groups:
            group["lr"] = rate * group["boost"]
        self._optimizer.step()
        self._optimizer.zero_grad()

        # All processes must share one clock, or they would stop at different steps.
        measured = [cross_entropy.item(), time.monotonic() - wall_start, time.process_time() - cpu_start]
        loss, wall, cpu = accelerator.reduce(
            torch.tensor(measured, device=accelerator.device), "sum"
        ).tolist()
        progress.step += 1
        progress.examples += len(batch)
        progress.wall_seconds += wall / processes
        progress.cpu_seconds += cpu
        return float(loss)

    def _is_due(self, every_minutes: float, seconds_before: float) -> bool:
        if self._settings.spent(self._progress) >= 1:
            return True
        period = 60 * every_minutes
        return self._progress.wall_seconds // period > seconds_before // period

    def _validation_loss(self) -> float:
        self._model.eval()
        with torch.no_grad():
            total = sum(
                _summed_losses(self._model, collate(batch, self._accelerator.device))[0].item()
                for batch in group_by_length(self._validation, self._settings.batch_size)
            )
        return total / sum(len(example.target) for example in self._validation)

    def _save(self) -> None:
        if self._accelerator.is_main_process:
            save_checkpoint(self._folder, self._model, self._optimizer, self._progress)

    def _log(self, **measures: float) -> None:
        if self._accelerator.is_main_process:
            with (self._folder / LOG_FILE).open("a", encoding="utf-8") as log:
                print(json.dumps(asdict(self._progress) | measures), file=log)

    def _drop_log_after_checkpoint(self) -> None:
        path = self._folder / LOG_FILE
        if self._accelerator.is_main_process and path.exists():
            whole_lines = path.read_text(encoding="utf-8").split("\n")[:-1]
            kept = [line for line in whole_lines if json.loads(line)["step"] <= self._progress.step]
            path.write_text("".join(f"{line}\n" for line in kept), encoding="utf-8")

    def _progress_bar(self) -> tqdm:
        return tqdm(
            total=1.0,
            initial=self._settings.spent(self._progress),
            bar_format="Training {percentage:3.0f}%|{bar}| {remaining} left{postfix}",
            mininterval=1.0,
            smoothing=0.05,
            disable=not self._accelerator.is_main_process,
        )


def _summed_losses(model: torch.nn.Module, batch: Batch) -> tuple[torch.Tensor, torch.Tensor]:
    """Cross-entropy and the squared log-partition (for z-loss), each summed over target tokens."""
    counted = batch.labels != IGNORED_LABEL
    targets = batch.labels.masked_fill(~counted, PAD_ID)
    logits = model(
        input_ids=batch.source,
        attention_mask=batch.source != PAD_ID,
        decoder_input_ids=torch.nn.functional.pad(targets[:, :-1], (1, 0), value=PAD_ID),
        use_cache=False,
    ).logits.float()
    log_partition = logits.logsumexp(-1)
    cross_entropy = log_partition - logits.gather(-1, targets.unsqueeze(-1)).squeeze(-1)
    return (cross_entropy * counted).sum(), (log_partition.square() * counted).sum()


def _build_optimizer(model: T5ForConditionalGeneration, settings: TrainSettings) -> torch.optim.Optimizer:
    if settings.optimizer == "adafactor":
        everything = [{"params": list(model.parameters()), "boost": 1.0}]
        return Adafactor(  # type: ignore[no-untyped-call]
            everything, lr=0.0, relative_step=False, scale_parameter=True, clip_threshold=1.0
        )
    embeddings = model.shared.weight
    groups = [
        {"params": [embeddings], "boost": settings.adamw_embedding_boost},
        {"params": [weight for weight in model.parameters() if weight is not embeddings], "boost": 1.0},
    ]
    return torch.optim.AdamW(groups, lr=0.0, weight_decay=0.0, fused=True)


def _has_fast_bf16() -> bool:
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    cpu_info = Path("/proc/cpuinfo")
    return cpu_info.exists() and "avx512_bf16" in cpu_info.read_text()
