import pytest

from lance_train.schedules import Constant, InverseSquareRoot, LinearDecay, Polynomial, SlantedTriangular

BUDGET = 100_000


@pytest.mark.parametrize(
    ("schedule", "step", "expected"),
    [
        (Constant(), 0, 0.001),
        (Constant(), 99_999, 0.001),
        (SlantedTriangular(), 0, 0.001),
        (SlantedTriangular(), 5_000, 0.0055),
        (SlantedTriangular(), 10_000, 0.01),
        (SlantedTriangular(), 100_000, 0.01 / 32),
        (InverseSquareRoot(), 0, 0.01),
        (InverseSquareRoot(), 10_000, 0.01),
        (InverseSquareRoot(), 40_000, 0.005),
        (Polynomial(), 0, 0.01),
        (Polynomial(), 7_500, 0.0055),
        (Polynomial(), 10_000, 0.001),
        (Polynomial(), 50_000, 0.001),
        (LinearDecay(), 0, 0.00002),
        (LinearDecay(warmup_steps=0), 0, 0.001),
        (LinearDecay(), 50_000, 0.0005),
        (LinearDecay(), 100_000, 0.0),
    ],
)
def test_rate_at_known_steps(schedule, step, expected):
    assert schedule.rate(step, step / BUDGET) == pytest.approx(expected)
