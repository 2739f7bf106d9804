import numpy as np
import pytest
from numpy.testing import assert_allclose

from greyflow.methods import forecast

SERIES = np.cumprod(np.random.default_rng(0).uniform(1.01, 1.2, (20, 8)), axis=1)
STEPS = np.arange(11)


def solve(columns, target):
    return np.linalg.lstsq(np.column_stack(columns), target)[0]


def textbook(x, model):
    total, ones = np.cumsum(x), np.ones(len(x) - 1)
    if model == "linear":
        return np.polyval(np.polyfit(STEPS[: len(x)], x, 1), STEPS)
    if model == "verhulst":
        z = (x[1:] + x[:-1]) / 2
        a, b = solve([-z, z**2], np.diff(x))
        below = b * x[0] + (a - b * x[0]) * np.exp(a * STEPS)
        return a * x[0] / below if (below * a > 0).all() else np.full(len(STEPS), np.nan)
    if model == "gm11":
        a, b = solve([-(total[1:] + total[:-1]) / 2, ones], x[1:])
        return np.diff((x[0] - b / a) * np.exp(-a * STEPS) + b / a, prepend=0)
    a, b = solve([total[:-1], ones], total[1:])
    return np.diff(a**STEPS * (x[0] - b / (1 - a)) + b / (1 - a), prepend=0)


@pytest.mark.parametrize("model", forecast.MODELS)
def test_the_batch_equals_the_textbook_form_one_series_at_a_time(model):
    assert_allclose(forecast.fit(SERIES, model).path, [textbook(x, model) for x in SERIES])


@pytest.mark.parametrize("model", forecast.MODELS)
def test_a_flat_series_stays_flat(model):
    assert_allclose(forecast.fit([[5] * 5], model).path, 5)
