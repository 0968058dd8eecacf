import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratchml import LinearRegression
from scratchml.core.errors import InputError
from scratchml.radio.combined import CombinedPathLoss


def true_law(distance):
    return 40 + 30 * np.log10(distance), np.interp(distance, [100, 1000], [2, 8])


def readings(n):
    rng = np.random.default_rng(0)
    distance = rng.uniform(100, 1000, n)
    return distance[:, None], rng.normal(*true_law(distance))


@pytest.fixture(scope="module")
def model():
    return CombinedPathLoss(n_inducing=20).fit(*readings(4000))


def test_recovers_the_mean_and_a_band_that_widens(model):
    distance = np.array([150.0, 500, 900])
    mean, std = model.predict(distance[:, None], return_std=True)
    assert_allclose(mean, true_law(distance)[0], atol=0.8)
    assert_allclose(std, true_law(distance)[1], rtol=0.1)


def test_reach_is_where_the_true_law_crosses_the_budget(model):
    mean, std = true_law(500)
    assert_allclose(model.reach(mean, 0.5), 500, rtol=0.06)
    assert_allclose(model.reach(mean + 1.6449 * std, 0.95), 500, rtol=0.06)


def test_reach_does_not_extrapolate(model):
    assert model.reach(200) == (pytest.approx(1000, abs=2), math.inf)
    assert model.reach(50) == (0, pytest.approx(100, abs=2))


def test_a_mean_that_learns_few_rows_by_heart_does_not_narrow_the_band():
    distance, loss = readings(40)
    X = np.column_stack([distance, np.random.default_rng(1).normal(size=(40, 25))])
    _, std = CombinedPathLoss(LinearRegression()).fit(X, loss).predict(X, return_std=True)
    assert std.mean() > true_law(distance)[1].mean()


def test_bad_questions_are_refused(model):
    with pytest.raises(InputError, match="below 1"):
        model.reach(120, reliability=95)
    with pytest.raises(InputError, match="above 0"):
        model.predict([[0.0]])
