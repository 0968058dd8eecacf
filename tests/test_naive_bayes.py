from statistics import NormalDist

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from scratchml.core.errors import InputError
from scratchml.naive_bayes import GaussianNB, class_moments
from tests.support import reference

CASE = reference("naive_bayes")
X, y, QUERIES = CASE["X"], CASE["y"], CASE["queries"]


def test_agrees_with_scikit_learn():
    model = GaussianNB().fit(X, y)
    assert_allclose(model.theta_, CASE["means"])
    assert_allclose(model.var_, CASE["variances"], rtol=1e-8)
    assert_array_equal(model.predict(QUERIES), CASE["classes"])
    assert_allclose(model.predict_joint_log_proba(QUERIES), CASE["joint"], rtol=1e-8)
    assert_allclose(model.predict_proba(QUERIES), CASE["probabilities"], atol=1e-8)
    with_priors = GaussianNB(priors=[0.1, 0.1, 0.8]).fit(X, y)
    assert_allclose(with_priors.predict_proba(QUERIES), CASE["with_priors"], atol=1e-8)


def test_moments_over_many_blocks_of_classes_that_lie_far_apart():
    rng = np.random.default_rng(0)
    codes = rng.integers(3, size=30_000)
    X = rng.normal(size=(30_000, 2)) + 1e9 * codes[:, None]
    means, variances = class_moments(X, codes, 3)
    near = [X[codes == code] - 1e9 * code for code in range(3)]
    assert_allclose(means - [[0], [1e9], [2e9]], [rows.mean(axis=0) for rows in near], atol=1e-6)
    assert_allclose(variances, [rows.var(axis=0) for rows in near])


@pytest.mark.parametrize(("scale", "shift"), [([1, 1, 1e6], 0), (1e-9, 0), (1, 1e9)])
def test_the_units_of_a_feature_do_not_matter(scale, shift):
    model = GaussianNB().fit(X * scale + shift, y)
    assert_allclose(model.predict_proba(QUERIES * scale + shift), CASE["probabilities"], atol=1e-5)


def test_a_constant_feature_is_ignored():
    constant, labels = np.full((1000, 1), 14.62), np.arange(1000) < 300
    assert_allclose(GaussianNB().fit(constant, labels).predict_proba([[99]]), [[0.7, 0.3]])
    model = GaussianNB().fit(np.insert(X, 1, 14.62, axis=1), y)
    queries = np.insert(QUERIES, 1, -5, axis=1)
    assert_allclose(model.predict_proba(queries), CASE["probabilities"], atol=1e-8)
    assert not model.explain(queries[0]).log_likelihoods[1].any()


def test_a_feature_that_is_constant_within_each_class_decides():
    X, y = [[0], [0], [1]], ["a", "a", "b"]
    assert GaussianNB().fit(X, y).predict([[0.4], [0.6]]).tolist() == ["a", "b"]


def test_a_class_without_spread_gets_a_narrow_curve_and_not_a_spike():
    y = np.arange(200) % 2
    flag = np.arange(200) % 4 == 1  # up in half of class 1, and never in class 0
    X = np.column_stack([np.random.default_rng(0).normal(30 * y), flag])
    model = GaussianNB().fit(X, y)
    assert_allclose(model.var_[:, 1], [0.25 * 0.75 / 100, 0.25], rtol=1e-6)
    assert model.predict([[0, 1]]) == 0  # thirty standard deviations outweigh the flag


def test_a_thousand_features_do_not_underflow():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60, 1000)), np.arange(60) % 3
    probabilities = GaussianNB().fit(X, y).predict_proba(rng.normal(0, 5, size=(10, 1000)))
    assert_allclose(probabilities.sum(axis=1), 1)


def test_each_features_evidence_adds_up_to_the_answer():
    evidence = GaussianNB().fit(X, y).explain(QUERIES[0])
    curve = NormalDist(CASE["means"][2, 1], np.sqrt(CASE["variances"][2, 1]))
    assert evidence.log_likelihoods[1, 2] == pytest.approx(np.log(curve.pdf(QUERIES[0, 1])))
    assert_allclose(evidence.log_prior + evidence.log_likelihoods.sum(axis=0), CASE["joint"][0])
    assert evidence.prediction == CASE["classes"][0]


def test_a_prior_of_zero_rules_a_class_out():
    assert not GaussianNB(priors=[0, 0.5, 0.5]).fit(X, y).predict_proba(X)[:, 0].any()


@pytest.mark.parametrize("priors", [[0.5, 0.5], [0.5, 0.5, 0.5], [-1, 1, 1], "equal"])
def test_impossible_priors_are_refused(priors):
    with pytest.raises(InputError, match="priors"):
        GaussianNB(priors=priors).fit(X, y)
