"""The paper's four scenarios and four schedules."""

from enum import StrEnum

from lance_train.paper.datasets import Dataset
from lance_train.schedules import Constant, InverseSquareRoot, Polynomial, Schedule, SlantedTriangular


class Scenario(StrEnum):
    multi_task = "multi-task"
    log_stmt = "log-stmt"
    denoising = "denoising"
    none = "none"


class ScheduleName(StrEnum):
    constant = "constant"
    slanted = "slanted"
    inverse_sqrt = "inverse-sqrt"
    polynomial = "polynomial"


BEST_SCENARIO = Scenario.denoising
PRETRAINING_TASKS = {
    Scenario.multi_task: (Dataset.denoise, Dataset.position),
    Scenario.log_stmt: (Dataset.position,),
    Scenario.denoising: (Dataset.denoise,),
}
PRETRAINING_SCHEDULE = ScheduleName.inverse_sqrt
CHOSEN_SCHEDULES = {
    Scenario.multi_task: ScheduleName.inverse_sqrt,
    Scenario.log_stmt: ScheduleName.inverse_sqrt,
    Scenario.denoising: ScheduleName.polynomial,
    Scenario.none: ScheduleName.slanted,
}
_PUBLISHED_ROWS = {
    Scenario.multi_task: (11.84, 11.88, 12.30, 12.18),
    Scenario.log_stmt: (11.76, 11.74, 12.36, 11.70),
    Scenario.denoising: (15.01, 13.62, 14.80, 15.12),
    Scenario.none: (12.64, 13.25, 13.12, 12.65),
}
PUBLISHED_TABLE_2: dict[str, dict[str, float]] = {
    scenario: dict(zip(ScheduleName, row, strict=True)) for scenario, row in _PUBLISHED_ROWS.items()
}


def schedule(name: ScheduleName, steps: int) -> Schedule:
    """`steps` stands for the paper's 10,000 of warm-up or decay, which a short run would never get past."""
    schedules: dict[ScheduleName, Schedule] = {
        ScheduleName.constant: Constant(),
        ScheduleName.slanted: SlantedTriangular(),
        ScheduleName.inverse_sqrt: InverseSquareRoot(warmup_steps=steps),
        ScheduleName.polynomial: Polynomial(decay_steps=steps),
    }
    return schedules[name]
