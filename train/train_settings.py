"""How one model is trained."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from lance_cli.errors import LanceError
from lance_train.schedules import LinearDecay, Schedule


@dataclass(frozen=True, kw_only=True)
class TrainSettings:
    """The budget is either `steps`, or `minutes` of training summed over all resumes."""

    steps: int | None = None
    minutes: float | None = None
    batch_size: int = 16  # rows in one update, over all processes
    micro_batch: int | None = None  # the most rows that one process holds at once
    packed: bool = False  # several examples to a row, in place of batches grouped by length
    optimizer: Literal["adamw", "adafactor"] = "adamw"
    schedule: Schedule = field(default_factory=LinearDecay)
    # T5's embeddings are far larger than its other weights. Adafactor allows for that; AdamW needs telling.
    adamw_embedding_boost: float = 10.0
    max_gradient_norm: float | None = 1.0
    z_loss: float = 0.0
    dropout: float = 0.0
    distillation: float = 0.5  # the share of the loss that follows a teacher, where there is one
    compile: bool = False
    seed: int = 0
    log_every_steps: int = 20
    checkpoint_every_minutes: float = 5.0
    validations: int = 10  # spread evenly over the budget
    validation_examples: int = 192
    patience: int | None = None  # stop after this many validations without a new best, and keep the best

    def __post_init__(self) -> None:
        budgets = [budget for budget in (self.steps, self.minutes) if budget is not None]
        if len(budgets) != 1 or budgets[0] <= 0:
            raise LanceError("give one positive budget: either --steps or --minutes")

    def with_options(self, learning_rate: float | None = None, **options: Any) -> TrainSettings:
        """Options that are None change nothing. A budget of either kind replaces the present one."""
        given = {name: value for name, value in options.items() if value is not None}
        if given.keys() & {"steps", "minutes"}:
            given = {"steps": None, "minutes": None} | given
        settings = replace(self, **given)
        if learning_rate is None:
            return settings
        return replace(settings, schedule=replace(settings.schedule, peak=learning_rate))

    def spent(self, step: int, seconds: float) -> float:
        """The fraction of the budget that is used up."""
        if self.minutes is not None:
            return min(1.0, seconds / (60 * self.minutes))
        assert self.steps is not None
        return min(1.0, step / self.steps)
