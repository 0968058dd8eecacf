import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratchml import minimize
from scratchml.numerics.lbfgs import CurvaturePair, lbfgs_steps, two_loop_recursion
from scratchml.numerics.line_search import Trial, cubic_minimum
from tests.numerics.classic_functions import CLASSIC_FUNCTIONS
from tests.support import reference

SCIPY = reference("numerics")["lbfgs"]
ROSENBROCK, START = CLASSIC_FUNCTIONS["rosenbrock_2"]


@pytest.mark.parametrize("name", CLASSIC_FUNCTIONS)
def test_needs_at_most_a_quarter_more_evaluations_than_scipy(name):
    function, start = CLASSIC_FUNCTIONS[name]
    calls = []
    result = minimize(lambda x: calls.append(x) or function(x), start)
    assert result.converged
    assert result.value <= SCIPY[name]["value"] + 1e-7
    assert result.evaluations == len(calls) <= 1.25 * SCIPY[name]["evaluations"]


def test_two_loop_recursion_equals_the_dense_bfgs_update():
    rng = np.random.default_rng(0)
    root = rng.normal(size=(5, 5))
    memory = [CurvaturePair(s, root @ root.T @ s) for s in rng.normal(size=(3, 5))]
    H = np.eye(5) * (memory[-1].s @ memory[-1].y) / (memory[-1].y @ memory[-1].y)
    for s, y in memory:
        V = np.eye(5) - np.outer(y, s) / (s @ y)
        H = V.T @ H @ V + np.outer(s, s) / (s @ y)
    gradient = rng.normal(size=5)
    assert_allclose(two_loop_recursion(gradient, memory), -H @ gradient)


def test_every_step_meets_the_strong_wolfe_conditions():
    steps = list(lbfgs_steps(ROSENBROCK, np.array(START)))
    assert len(steps) > 20
    for before, after in itertools.pairwise(steps):
        move = after.x - before.x
        assert after.value <= before.value + 1e-4 * before.gradient @ move
        assert abs(after.gradient @ move) <= 0.9 * abs(before.gradient @ move)


@pytest.mark.parametrize("ends", [(0.0, 3.0), (3.0, 0.0)])
def test_cubic_interpolation_is_exact_on_a_cubic(ends):
    a, b = (Trial(t, t**3 - 3 * t, 3 * t**2 - 3, None, None) for t in ends)
    assert cubic_minimum(a, b) == pytest.approx(1.0)


def test_backs_away_from_where_the_function_is_undefined():
    result = minimize(lambda x: (10 * x[0] - np.log(x[0]), 10 - 1 / x), [0.9])
    assert result.converged
    assert result.x == pytest.approx([0.1])


def test_a_large_offset_does_not_hide_the_minimum():
    result = minimize(lambda x: (ROSENBROCK(x)[0] + 1e6, ROSENBROCK(x)[1]), START)
    assert result.converged
    assert_allclose(result.x, 1, atol=1e-3)


def test_a_function_may_reuse_its_gradient_array():
    shared = np.empty(2)

    def reusing(x):
        value, shared[:] = ROSENBROCK(x)
        return value, shared

    assert_allclose(minimize(reusing, START).x, 1, atol=1e-4)


@pytest.mark.parametrize(
    ("function", "max_iter"),
    [(ROSENBROCK, 3), (lambda x: (x @ x, -2 * x), 100), (lambda x: (x.sum(), np.ones(2)), 20)],
    ids=["out of iterations", "wrong gradient", "no minimum"],
)
def test_failure_is_not_called_convergence(function, max_iter):
    assert not minimize(function, START, max_iter=max_iter).converged


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: x @ x, "pair"),
        (lambda x: (x @ x, [1.0]), "shape"),
        (lambda x: (np.nan, x), "not finite"),
    ],
)
def test_a_faulty_function_is_explained(function, message):
    with pytest.raises(ValueError, match=message):
        minimize(function, START)
