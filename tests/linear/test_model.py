import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratchml import LinearRegression, Ridge
from tests.support import files_entered, reference
from tests.tables import table

DATA = reference("regression")
X, y = DATA["X"], DATA["y"]


@pytest.mark.parametrize(
    ("name", "params"),
    [("plain", {}), ("ridge", {"alpha": 2}), ("origin", {"alpha": 2, "fit_intercept": False})],
)
def test_agrees_with_scikit_learn(name, params):
    model = LinearRegression(**params).fit(X, np.column_stack([y, DATA["guess"]]))
    assert_allclose(model.coef_, DATA["linear"][name]["coef"])
    assert_allclose(model.intercept_, DATA["linear"][name]["intercept"])


def test_wide_ridge_solves_the_normal_equations():
    wide = np.random.default_rng(0).normal(size=(30, 80))
    expected = np.linalg.solve(wide.T @ wide + 2 * np.eye(80), wide.T @ y)
    assert_allclose(LinearRegression(2, fit_intercept=False).fit(wide, y).coef_, expected)


def test_features_in_wildly_different_units_all_count():
    rescaled = X * [1e-12, 1e12]
    expected = LinearRegression().fit(X, y).predict(X)
    assert_allclose(LinearRegression().fit(rescaled, y).predict(rescaled), expected)


def test_a_repeated_feature_shares_its_weight_and_a_constant_gets_none():
    x = np.arange(1000.0)
    model = LinearRegression().fit(np.column_stack([x, x, np.full(1000, 14.62)]), 2 * x + 1)
    assert_allclose(model.coef_, [1, 1, 0], atol=1e-12)


def test_the_explained_terms_add_up_to_the_prediction():
    model = LinearRegression().fit(X, y)
    assert model.explain(X[3]).sum() + model.intercept_ == pytest.approx(model.predict(X)[3])


def test_the_rounding_of_a_sum_far_from_the_origin_is_no_feature():
    rng = np.random.default_rng(0)
    start, duration = 1.7e9 + rng.uniform(0, 1e5, 200), rng.uniform(1, 100, 200)
    times, target = np.column_stack([start, duration, start + duration]), rng.normal(duration)
    model = LinearRegression().fit(times, target)
    assert np.abs(model.coef_).max() < 10
    without_the_sum = LinearRegression().fit(times[:, :2], target).predict(times[:, :2])
    assert_allclose(model.predict(times), without_the_sum, atol=1e-4)


def test_the_default_ridge_is_a_penalty_of_one_on_standardised_features():
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    expected = Z @ np.linalg.solve(Z.T @ Z + np.eye(2), Z.T @ y) + y.mean()
    assert_allclose(Ridge().fit(X * [1e-6, 1e3], y).predict(X * [1e-6, 1e3]), expected)


@pytest.mark.parametrize("alpha", [0, None, 30.0])
@pytest.mark.parametrize("name", ["digits", "anes96", "fair"])
def test_the_plain_path_gives_the_same_model(name, alpha):
    rows, target = table(name)
    rows = rows * np.geomspace(1e-3, 1e3, rows.shape[1])
    targets, weights = np.c_[target, rows[:, 1]].astype(float), np.arange(len(rows)) % 3
    plain = LinearRegression(alpha, accelerate=False)
    assert "linear/fast.py" not in files_entered(lambda: plain.fit(rows, targets, weights))
    fast = LinearRegression(alpha).fit(rows, targets, weights)
    spread = rows.std(axis=0)
    assert_allclose(fast.coef_ * spread, plain.coef_ * spread, atol=1e-9)


def test_a_long_table_of_nearly_equal_columns_keeps_its_digits():
    a, b = np.random.default_rng(0).normal(size=(2, 5000))
    assert_allclose(LinearRegression().fit(np.c_[a, a + 1e-8 * b], b).coef_, [-1e8, 1e8], 1e-6)


@pytest.mark.parametrize("alpha", [1e-6, 1e-2, 1.0])
def test_a_ridge_on_nearly_equal_columns_keeps_its_digits(alpha):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(1000, 4)), rng.normal(size=1000)
    X = np.column_stack([X, X[:, :2].astype(np.float32)])
    fast, plain = (LinearRegression(alpha, accelerate=way).fit(X, y) for way in (True, False))
    assert_allclose(fast.coef_, plain.coef_, atol=1e-9 * np.abs(plain.coef_).max())
