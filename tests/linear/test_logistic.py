import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratchml import LogisticRegression
from scratchml.core.errors import DivergenceError, FitWarning, InputError
from scratchml.linear import logistic
from tests.support import central_differences, files_entered, reference
from tests.tables import CLASSIFICATION, halves_of_t, table

FROZEN = reference("linear")["logistic"]
X, SPECIES = table("iris")
TWO = SPECIES[-1] == SPECIES


@pytest.mark.parametrize("case", FROZEN.values(), ids=FROZEN)
def test_agrees_with_frozen_values(case):
    y = SPECIES if case["k"] == 3 else TWO
    model = LogisticRegression(**case["params"], tol=1e-10)
    model.fit(X[20:], y[20:], np.arange(20, 150) % 4)
    assert_allclose(model.predict_proba(X[::15]), case["proba"], atol=1e-4)
    assert_allclose(model.coef_, case["coef"], atol=1e-3)
    assert np.array_equal(model.coef_ == 0, case["coef"] == 0)


@pytest.mark.parametrize("name", CLASSIFICATION)
def test_agrees_with_scikit_learn_on_raw_real_tables(name):
    theirs = pytest.importorskip("sklearn.linear_model").LogisticRegression
    rows, y = table(name)
    rows, y = rows[:: 1 + len(y) // 300, :32], y[:: 1 + len(y) // 300]
    expected = theirs(solver="newton-cholesky", tol=1e-10).fit(rows, y).predict_proba(rows)
    ours = LogisticRegression(C=1.0, tol=1e-9).fit(rows, y)
    assert_allclose(ours.predict_proba(rows), expected, atol=1e-3)


@pytest.mark.parametrize("k", [1, 3])
def test_derivatives_agree_with_central_differences(k):
    rng = np.random.default_rng(k)
    Y = rng.integers(2, size=20) if k == 1 else np.eye(k)[:, rng.integers(k, size=20)]
    loss = logistic.Loss(rng.normal(size=(20, 4)), Y, rng.random(4 * k), rng.random(20))
    w = rng.normal(size=4 * k)
    assert_allclose(loss(w)[1], central_differences(lambda v: loss(v)[0], w), atol=1e-7)
    assert_allclose(loss.hessian(w), central_differences(lambda v: loss(v)[1], w), atol=1e-7)


@pytest.mark.parametrize("y", [TWO, SPECIES])
@pytest.mark.parametrize("solver", ["gd", "newton", "lbfgs"])
def test_every_solver_descends_to_the_same_minimum(solver, y):
    model = LogisticRegression(solver=solver, max_iter=5000)
    losses = [step.loss for step in model.fit_steps(X, y)]
    assert losses[0] == pytest.approx(np.log(len(set(y))))
    assert losses == sorted(losses, reverse=True)
    best = LogisticRegression(tol=1e-10).fit(X, y)
    assert_allclose(model.predict_proba(X), best.predict_proba(X), atol=0.01)


@pytest.mark.parametrize("name", ["iris", "anes96", "modechoice"])
def test_plain_coordinate_descent_gives_the_same_sparse_model(name):
    rows, labels = table(name)
    labels = labels == labels[-1]
    plain = LogisticRegression("l1", accelerate=False, tol=1e-7)
    assert "linear/fast.py" not in files_entered(lambda: plain.fit(rows, labels).predict(rows))
    fast = LogisticRegression("l1", tol=1e-7).fit(rows, labels)
    assert_allclose(fast.predict_proba(rows), plain.predict_proba(rows), atol=1e-4)


@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_units_and_idle_columns_change_nothing(penalty):
    shares = np.random.default_rng(0).dirichlet([1] * 5, 150).sum(axis=1)
    converted = X * [1e-100, 1, 1e8, 1] + [0, 1e9, 0, 0]
    model = LogisticRegression(penalty).fit(np.c_[converted, shares, np.full(150, 0.9)], TWO)
    later = np.c_[converted, np.full((150, 2), 1.8)]
    expected = LogisticRegression(penalty).fit(X, TWO).predict_proba(X)
    assert_allclose(model.predict_proba(later), expected, atol=1e-5)


@pytest.mark.parametrize("width", [0, 40])
@pytest.mark.parametrize("wild", [-999, -1e9])
def test_a_wild_value_on_its_own_side_costs_nothing(wild, width):
    rows, new, y, y_new = halves_of_t()
    noise = np.random.default_rng(1).normal(size=(200, width))
    rows, new = np.c_[rows, noise], np.c_[new, noise]
    clean = LogisticRegression().fit(rows, y > 0).score(new, y_new > 0)
    rows[y.argmin(), 0] = wild
    assert LogisticRegression().fit(rows, y > 0).score(new, y_new > 0) > clean - 0.02


def test_without_an_intercept_the_default_still_follows_the_spread():
    assert (
        LogisticRegression(fit_intercept=False).fit(X + 1e3, SPECIES).score(X + 1e3, SPECIES) > 0.9
    )


def test_l1_finds_one_feature_among_thousands():
    rows = np.random.default_rng(0).normal(size=(60, 20_000))
    model = LogisticRegression("l1", C=0.2).fit(rows, rows[:, 7] > 0)
    assert np.abs(model.coef_).argmax() == 7
    assert np.count_nonzero(model.coef_) < 20


def test_weights_are_repeated_rows():
    counts = np.arange(150) % 3
    model = LogisticRegression(class_weight={SPECIES[0]: 2})
    weighted = model.fit(X, SPECIES, counts).predict_proba(X)
    counts[:50] *= 2
    repeated = LogisticRegression().fit(X.repeat(counts, axis=0), SPECIES.repeat(counts))
    assert_allclose(weighted, repeated.predict_proba(X), atol=1e-9)


def test_huge_scores_give_finite_probabilities():
    model = LogisticRegression().fit(X, SPECIES)
    assert_allclose(model.predict_proba(X * 1e6).sum(axis=1), 1)
    assert np.isfinite(model.predict_log_proba(X * 1e6)).all()
    assert logistic.cross_entropy(np.ones(1), np.array([[-1e4]]), np.ones(1))[0] == 1e4


def test_trouble_is_explained():
    with pytest.warns(FitWarning, match="separable"):
        LogisticRegression(None).fit(X, SPECIES[0] == SPECIES)
    with pytest.warns(FitWarning, match="Raise max_iter"):
        LogisticRegression(max_iter=1).fit(X, TWO)
    with pytest.raises(DivergenceError, match="Lower learning_rate"):
        LogisticRegression(solver="gd", learning_rate=1e4).fit(X, TWO)
    with pytest.raises(InputError, match="only 1 class"):
        LogisticRegression().fit(X[:50], SPECIES[:50])


def test_columns_with_markers_take_few_more_iterations_and_reach_newtons_answer():
    rng = np.random.default_rng(0)
    clean = rng.normal(size=(600, 50))
    y = clean.sum(axis=1) + 4 * rng.normal(size=600) > 0
    markers = np.where(np.arange(50) < 10, np.geomspace(30, 1e7, 50), 0)
    marked = clean + markers * (rng.random(clean.shape) < 0.03)
    model, newton = (LogisticRegression(solver=s).fit(marked, y) for s in ("auto", "newton"))
    assert model.n_iter_[0] <= 2 * LogisticRegression().fit(clean, y).n_iter_[0]
    assert_allclose(model.predict_proba(marked), newton.predict_proba(marked), atol=5e-3)
