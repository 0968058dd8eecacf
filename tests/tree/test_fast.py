"""The fast layer grows the trees of the recursion, by the same formulas."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import scratchml
from scratchml.datasets.bundled import load_diabetes, load_digits, load_iris
from scratchml.tree import cart, impurity
from scratchml.tree.fast import indicators, ranks, splits, sweeps
from scratchml.tree.nodes import below
from tests.support import files_entered, replaced
from tests.tables import CLASSIFICATION, table


@pytest.fixture(params=["bins", "sweeps"])
def either_schedule(request, monkeypatch):
    monkeypatch.setattr(splits, "worth_sweeping", lambda *_: request.param == "sweeps")
    monkeypatch.setattr(indicators, "CALLS", 30)  # so that small tables list their ones too
    monkeypatch.setattr(sweeps, "FEW_CUTS", 30)  # and prune their cuts


FAMILIES = {
    "DecisionTree": {},
    "RandomForest": {"n_estimators": 2},
    "GradientBoosting": {"n_estimators": 3},
}
LIMITS = [
    {"min_samples_leaf": 3, "min_samples_split": 9},
    {"max_features": 2, "max_depth": 6, "min_weight_fraction_leaf": 0.05},
    {"max_leaf_nodes": 9, "min_impurity_decrease": 1e-4, "ccp_alpha": 1e-3},
]


def model(family, classes, **params):
    kind = getattr(scratchml, family + ("Classifier" if classes else "Regressor"))
    return kind(**FAMILIES[family] | params)


def assert_same_both_ways(family, classes, X, y, weights=None, **params):
    fast, plain = (
        model(family, classes, accelerate=way, **params).fit(X, y, weights) for way in (True, False)
    )
    ours, theirs = (
        below(nodes, nodes.roots)
        for nodes in (getattr(m, "tree_" if "Tree" in family else "trees_") for m in (fast, plain))
    )
    for part in "feature", "threshold", "children", "weight":
        assert_array_equal(getattr(ours, part), getattr(theirs, part))
    assert_allclose(ours.impurity, theirs.impurity, atol=1e-12)
    answers = [(m.predict_proba if classes else m.predict)(X + 0.3) for m in (fast, plain)]
    assert_allclose(*answers, atol=1e-12)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("name", ["iris", "anes96", "fair", "penguin_mass", "randhie", "grunfeld"])
@pytest.mark.usefixtures("either_schedule")
def test_both_ways_give_the_same_model_on_real_tables(name, family):
    X, y = (part[:: 1 + len(part) // 120] for part in table(name))
    assert_same_both_ways(family, name in CLASSIFICATION, X, y)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("classes", [True, False])
@pytest.mark.parametrize("limits", LIMITS)
@pytest.mark.usefixtures("either_schedule")
def test_and_with_limits_and_weights(limits, classes, family):
    X, y = (part[:80] for part in load_diabetes())
    X = np.column_stack([X[:, :4], np.eye(9)[X[:, 7].astype(int) - 1], X[:, 0] > 30])
    weights = np.arange(80) % 4 / 3
    assert_same_both_ways(family, classes, X, y // 120 if classes else y, weights, **limits)


@pytest.mark.usefixtures("either_schedule")
def test_and_with_entropy_and_nodes_that_must_draw_again():
    X, y = (part[:150] for part in load_digits())
    assert_same_both_ways("RandomForest", True, X, y, criterion="entropy", max_features=1)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("classes", [True, False])
def test_the_plain_way_enters_no_fast_file(family, classes):
    X, y = load_iris()[0][::5], np.arange(30) // 10
    for accelerate in True, False:
        fitted = model(family, classes, accelerate=accelerate, max_depth=2)
        files = files_entered(lambda fitted=fitted: fitted.fit(X, y).predict(X))
        assert any("fast" in name for name in files) == accelerate


WRONG = [
    (impurity.gains, lambda left, node, cost: 1 - cost(left) / cost(node), False),
    (impurity.squared_error, lambda sums: sums[0] - abs(sums[1]), False),
    (cart.midpoints, lambda below, above: below, True),
    (cart.ties_with, lambda gains, highest: gains > -np.inf, False),
]


@pytest.mark.parametrize("family", ["DecisionTree", "RandomForest"])
@pytest.mark.parametrize(("function", "wrong", "classes"), WRONG)
@pytest.mark.usefixtures("either_schedule")
def test_the_fast_layer_calls_the_other_plain_formulas_too(function, wrong, classes, family):
    X, y = load_diabetes()
    X, X_new, y = X[:80], X[80:], y[:80] > 140 if classes else y[:80]
    right = model(family, classes).fit(X, y).predict(X_new)
    with replaced(function, wrong):
        assert not np.array_equal(model(family, classes).fit(X, y).predict(X_new), right)


def test_a_sweep_with_long_keys_finds_the_cuts_that_bins_do(monkeypatch):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(6000, 2)).round(3), rng.normal(size=6000)
    trees = []
    for way in True, False:
        monkeypatch.setattr(splits, "worth_sweeping", lambda *_, way=way: way)
        trees.append(model("DecisionTree", False).fit(X, X[:, 0] + y / 9).tree_)
    assert_array_equal(trees[0].threshold, trees[1].threshold)


@pytest.mark.parametrize(("spacing", "key_bits"), [(1, 63), (2**40, 63), (2**40, 4)])
def test_unique_keys_are_numpys_however_many_bits_they_need(spacing, key_bits, monkeypatch):
    monkeypatch.setattr(ranks, "KEY_BITS", key_bits)
    keys = np.random.default_rng(0).integers(270, size=300) * spacing
    distinct, places = ranks.unique_keys(keys.copy(), 270 * spacing)
    assert_array_equal(distinct, np.unique(keys))
    assert_array_equal(distinct[places], keys)
