from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratchml.numerics.kernels import RBF, Linear, Matern32, Matern52, Polynomial, Sigmoid
from tests.support import central_differences, reference

CASE = reference("numerics")["kernels"]
A, B, LENGTHS = CASE["A"], CASE["B"], np.array([0.5, 1, 2])
KERNELS = {
    "rbf": RBF(0.7),
    "rbf_per_feature": RBF(LENGTHS),
    "matern32": Matern32(LENGTHS),
    "matern52": Matern52(LENGTHS),
    "linear": Linear(),
    "polynomial": Polynomial(2.0, degree=3, coef0=1.5),
    "sigmoid": Sigmoid(2.0, coef0=0.5),
}


@pytest.mark.parametrize("name", KERNELS)
def test_agrees_with_scikit_learn(name):
    assert_allclose(KERNELS[name](A, B), CASE[name], atol=1e-12)
    assert_allclose(KERNELS[name].diagonal(A), np.diag(KERNELS[name](A, A)))


@pytest.mark.parametrize("name", KERNELS)
def test_gradients_agree_with_central_differences(name):
    weights, logs = np.random.default_rng(0).normal(size=(len(A), len(B))), np.log(LENGTHS)

    def at(logs):
        return replace(KERNELS[name], length_scale=np.exp(logs))

    whole = central_differences(lambda logs: (weights * at(logs)(A, B)).sum(), logs)
    diagonal = central_differences(lambda logs: at(logs).diagonal(A).sum(), logs)
    assert_allclose(at(logs).gradient(A, B, weights), whole, rtol=1e-6, atol=1e-7)
    assert_allclose(at(logs).diagonal_gradient(A), diagonal, rtol=1e-6, atol=1e-7)


@pytest.mark.parametrize("kind", [RBF, Matern32, Matern52])
def test_far_from_the_origin(kind):
    X = np.array([[0.0], [1.0], [2.0]])
    assert_allclose(kind(0.7)(X + 1e9, X + 1e9), kind(0.7)(X, X), rtol=1e-12)
