from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratchml import MLPClassifier, MLPRegressor
from scratchml.core.errors import DivergenceError, FitWarning, NotFittedError
from scratchml.datasets.bundled import load_iris
from scratchml.evaluation import cross_val_score
from tests.tables import halves_of_t, table

X = np.linspace(0, 1, 30)[:, None]
SINE = np.sin(6 * X[:, 0])


def test_the_unit_of_the_target_does_not_matter():
    targets = (SINE, 1e6 + 1e5 * SINE, 1e-4 * SINE)
    scores = [MLPRegressor().fit(X, y).score(X, y) for y in targets]
    assert min(scores) > 0.99
    assert np.ptp(scores) < 1e-4


@pytest.mark.parametrize("solver", ["lbfgs", "adam"])
@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu"])
def test_learns_several_outputs_in_different_units(activation, solver):
    rows = np.random.default_rng(0).uniform(-1, 1, (400, 2))
    Y = np.column_stack([1e3 * rows[:, 0] * rows[:, 1], 1e-3 * rows[:, 0] ** 2])
    model = MLPRegressor((12, 12), activation, solver, alpha=1e-3, max_iter=200, batch_size=64)
    assert model.fit(rows[:300], Y[:300]).score(rows[300:], Y[300:]) > 0.95


def test_the_default_penalty_keeps_a_noisy_table_from_being_learnt_by_heart():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(1200, 8))
    y = rows[:, 0] + rng.normal(size=1200)  # at best, R² = 0.5
    assert MLPRegressor().fit(rows[:200], y[:200]).score(rows[200:], y[200:]) > 0.35


@pytest.mark.parametrize("solver", ["lbfgs", "adam"])
def test_classifies_iris(solver):
    model = MLPClassifier(8, solver=solver, max_iter=150)
    assert cross_val_score(model, *load_iris(), cv=3).mean() > 0.92


def test_learns_exclusive_or():
    corners, labels = [[0, 0], [0, 1], [1, 0], [1, 1]], [False, True, True, False]
    model = MLPClassifier().fit(corners, labels)
    assert model.predict(corners).tolist() == labels
    assert_allclose(model.predict_proba(corners).sum(axis=1), 1)


@pytest.mark.parametrize("solver", ["lbfgs", "adam", "sgd"])
def test_early_stopping_keeps_the_best_step(solver):
    rng = np.random.default_rng(0)
    model = MLPRegressor(solver=solver, early_stopping=True, n_iter_no_change=7, tol=0)
    steps = list(model.fit_steps(rng.normal(size=(100, 10)), rng.normal(size=100)))
    best = min(steps, key=lambda step: step.validation_loss)
    assert model.converged_
    assert model.n_iter_ == best.iteration + 7
    assert_allclose(model.layers_[0].weights, best.layers[0].weights)
    assert model.best_validation_score_ == model.validation_scores_[best.iteration]


@pytest.mark.parametrize("rate", [1e3, 1e200])
@pytest.mark.parametrize("activation", ["tanh", "relu"])
@pytest.mark.parametrize("solver", ["adam", "sgd"])
@pytest.mark.parametrize("early", [False, True])
def test_a_huge_step_is_an_error_that_names_the_cure(activation, rate, solver, early):
    model = MLPRegressor(8, activation, solver, 0.01, learning_rate_init=rate, early_stopping=early)
    with pytest.raises(DivergenceError, match=r"diverged.*learning_rate_init"):
        model.fit(X, SINE)
    with pytest.raises(NotFittedError):
        model.predict(X)


T, T_TEST, Y, Y_TEST = halves_of_t()


@pytest.mark.parametrize("activation", ["tanh", "relu"])
@pytest.mark.parametrize(("count", "value"), [(1, 1e9), (10, -999)])
def test_wild_inputs_do_not_spoil_the_other_rows(activation, count, value):
    rows = T.copy()
    rows[:count, 1] = value
    model = MLPRegressor(activation=activation, max_iter=100).fit(rows, Y)
    assert model.score(T_TEST, Y_TEST) > 0.9
    assert np.abs(model.predict(rows)).max() < 2 * np.abs(Y).max()


@pytest.mark.parametrize("count", [1, 15])
@pytest.mark.parametrize("whole_rows", [False, True])
def test_wild_targets_are_left_out_and_named(count, whole_rows):
    rows, y = T.copy(), Y.copy()
    y[:count] = -999
    rows[: count * whole_rows] = -999
    with pytest.warns(FitWarning, match=r"y\[0\] is -999"):
        model = MLPRegressor(max_iter=100).fit(rows, y)
    assert model.ignored_rows_.tolist() == list(range(count))
    assert model.score(T_TEST, Y_TEST) > 0.95


@pytest.mark.parametrize(
    "y", [np.exp(2 * T[:, 0]), Y + 1000 * (T[:, 0] > 1.5)], ids=["tail", "step"]
)
def test_large_targets_that_are_real_are_kept(y):
    assert MLPRegressor(alpha=0.01, max_iter=100).fit(T, y).score(T, y) > 0.95


@pytest.mark.parametrize("column", [np.full(30, 0.9), 1 + 2e-16 * (np.arange(30) % 3)])
def test_a_column_that_does_not_vary_is_as_good_as_absent(column):
    make = partial(MLPRegressor, max_iter=20)
    padded = make().fit(np.column_stack([X, column]), SINE)
    later = np.column_stack([X, np.full(30, 1800.0)])
    assert_allclose(padded.predict(later), make().fit(X, SINE).predict(X), atol=1e-6)


@pytest.mark.parametrize("solver", ["lbfgs", "adam"])
def test_repeated_rows_do_not_leak_into_the_held_out_ones(solver):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(1200, 8))
    y = rows[:, 0] + rng.normal(size=1200)  # at best, R² = 0.5
    model = MLPRegressor(solver=solver).fit(np.tile(rows[:200], (4, 1)), np.tile(y[:200], 4))
    assert model.score(rows[200:], y[200:]) > 0.25


@pytest.mark.parametrize("solver", ["lbfgs", "adam"])
def test_a_small_noisy_table_is_not_learnt_by_heart(solver):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(1000, 2))
    y = rows[:, 0] + 0.5 * rng.normal(size=1000)  # at best, R² = 0.8
    assert MLPRegressor(solver=solver).fit(rows[:16], y[:16]).score(rows[16:], y[16:]) > 0.55


def test_set_params_does_not_change_a_fitted_model():
    model = MLPRegressor(max_iter=5).fit(X, SINE)
    before = model.predict(X)
    model.set_params(activation="relu", hidden_layer_sizes=(3, 3), solver="adam")
    assert_allclose(model.predict(X), before)


@pytest.mark.parametrize("hidden", [(), (5, 4)])
@pytest.mark.parametrize("name", ["diabetes", "breast_cancer", "wine"])
def test_coefs_and_intercepts_mean_what_they_do_in_scikit_learn(name, hidden):
    networks = pytest.importorskip("sklearn.neural_network")
    rows, y = table(name)
    kind = MLPRegressor if name == "diabetes" else MLPClassifier
    ours = kind(hidden, "tanh", alpha=1.0, max_iter=10).fit(rows, y)
    theirs = getattr(networks, kind.__name__)(hidden_layer_sizes=hidden, activation="tanh")
    theirs.partial_fit(rows, y, **({} if name == "diabetes" else {"classes": np.unique(y)}))
    assert [W.shape for W in ours.coefs_] == [W.shape for W in theirs.coefs_]
    assert ours.n_layers_ == theirs.n_layers_
    theirs.coefs_, theirs.intercepts_ = ours.coefs_, ours.intercepts_
    method = "predict" if name == "diabetes" else "predict_proba"
    assert_allclose(getattr(theirs, method)(rows), getattr(ours, method)(rows), atol=1e-9)


def test_early_stopping_on_too_few_rows_to_score_still_fits():
    model = MLPRegressor(early_stopping=True, alpha=0.01, max_iter=50).fit(X[::2], SINE[::2])
    assert model.score(X, SINE) > 0.9
