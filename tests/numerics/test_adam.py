import numpy as np
from numpy.testing import assert_allclose

from scratchml.numerics.adam import adam_start, adam_update
from tests.support import reference


def test_agrees_with_scikit_learn():
    case = reference("numerics")["adam"]
    state = adam_start(np.zeros(3))
    for gradient in case["gradients"]:
        state = adam_update(state, gradient, 0.1)
    assert_allclose(state.x, case["x"], atol=1e-5)  # it adds its 1e-8 before the bias correction


def test_the_first_step_is_the_learning_rate_whatever_the_gradient():
    state = adam_update(adam_start(np.zeros(2)), np.array([1e6, -1e-2]), 0.1)
    assert_allclose(state.x, [-0.1, 0.1], rtol=1e-5)
