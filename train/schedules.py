"""Learning-rate schedules: the paper's four, and linear decay.

Each maps the steps taken and the fraction of the budget spent to a rate, so that the budget may be
counted in steps or in minutes.
"""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Constant:
    peak: float = 0.001

    def rate(self, step: int, spent: float) -> float:
        return self.peak


@dataclass(frozen=True)
class SlantedTriangular:
    """Rises from a tenth of `peak` over the first `cut` of the budget, then falls to `peak / ratio`."""

    peak: float = 0.01
    ratio: float = 32
    cut: float = 0.1

    def rate(self, step: int, spent: float) -> float:
        if spent < self.cut:
            return _between(self.peak / 10, self.peak, spent / self.cut)
        return _between(self.peak, self.peak / self.ratio, (spent - self.cut) / (1 - self.cut))


@dataclass(frozen=True)
class InverseSquareRoot:
    """Holds `peak` through the warm-up, as T5 does, and then decays."""

    peak: float = 0.01
    warmup_steps: int = 10_000

    def rate(self, step: int, spent: float) -> float:
        return self.peak * math.sqrt(self.warmup_steps / max(step, self.warmup_steps))


@dataclass(frozen=True)
class Polynomial:
    """Falls from `peak` to a tenth of it, and stays there."""

    peak: float = 0.01
    decay_steps: int = 10_000
    power: float = 0.5

    def rate(self, step: int, spent: float) -> float:
        remaining = max(0.0, 1 - step / self.decay_steps)
        return _between(self.peak / 10, self.peak, math.pow(remaining, self.power))


@dataclass(frozen=True)
class LinearDecay:
    peak: float = 0.001
    warmup_steps: int = 50

    def rate(self, step: int, spent: float) -> float:
        return self.peak * min(1.0, (step + 1) / max(1, self.warmup_steps)) * (1 - spent)


Schedule = Constant | SlantedTriangular | InverseSquareRoot | Polynomial | LinearDecay


def _between(start: float, end: float, fraction: float) -> float:
    return start + (end - start) * fraction
