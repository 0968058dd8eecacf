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
def test_with_its_tolerance_needs_about_as_many_evaluations_as_scipy(name):
    function, start = CLASSIC_FUNCTIONS[name]
    calls = []
    result = minimize(lambda x: calls.append(x) or function(x), start, tol=1e-5)
    assert result.converged
    assert result.value <= SCIPY[name]["value"] + 1e-7
    assert result.evaluations == len(calls) <= 1.25 * SCIPY[name]["evaluations"]


@pytest.mark.parametrize("name", CLASSIC_FUNCTIONS)
@pytest.mark.parametrize("unit", [1e-12, 1, 1e12])
def test_the_unit_of_the_function_does_not_matter(name, unit):
    function, start = CLASSIC_FUNCTIONS[name]
    result = minimize(lambda x: [unit * np.asarray(part) for part in function(x)], start)
    assert result.converged
    assert result.value / unit <= SCIPY[name]["value"] + 1e-12


def bowl(curvatures, bottom, axes=None, offset=0):
    axes = np.eye(len(bottom)) if axes is None else axes

    def function(x):
        along = axes @ (x - bottom)
        return offset + along**2 @ curvatures, 2 * axes.T @ (along * curvatures)

    return function


@pytest.mark.parametrize("tol", [0, 1e-5])
@pytest.mark.parametrize(
    ("curvatures", "bottom"),
    [
        ([1e16, 1], [1, 500]),
        ([1e-6], [3]),
        ([1, 1e-12], [1, 500]),
        ([1e30, 1, 1e-30], [2**0.5, 500, 7]),
        ([1e-18], [3e9]),
        ([1e18, 1e19], [3e-9, 1e-9]),
    ],
)
def test_finds_the_bottom_whatever_the_scales(curvatures, bottom, tol):
    result = minimize(bowl(curvatures, bottom), np.zeros(len(bottom)), tol=tol)
    assert result.converged
    assert_allclose(result.x, bottom, rtol=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_follows_a_gentle_valley_that_lies_along_no_axis(seed):
    rng = np.random.default_rng(seed)
    axes, bottom = np.linalg.qr(rng.normal(size=(3, 3)))[0], rng.normal(size=3)
    curvatures = np.array([1, 1e-6, 1e-12]) * 10 ** rng.uniform(-9, 9)
    result = minimize(bowl(curvatures, bottom, axes), np.zeros(3))
    assert result.converged
    assert_allclose(result.x, bottom, atol=1e-6)


@pytest.mark.parametrize("seed", range(10))
def test_follows_a_valley_whose_fall_is_lost_in_the_rounding_of_the_value(seed):
    rng = np.random.default_rng(seed)
    axes, bottom = np.linalg.qr(rng.normal(size=(3, 3)))[0], 3 * rng.normal(size=3)
    A = axes * [1, 1e5, 1e10] @ axes.T
    b = A @ bottom
    result = minimize(lambda x: (x @ A @ x / 2 - b @ x, A @ x - b), np.zeros(3))
    assert_allclose(result.x, bottom, atol=0.05)


@pytest.mark.parametrize(("unit", "offset"), [(1e-200, 0), (1e200, 0), (1, 1e20)])
def test_past_the_range_of_floats_it_is_right_or_says_that_it_is_not(unit, offset):
    result = minimize(bowl([unit, 3 * unit], [3.3, 1], offset=offset), [0, 0])
    assert not result.converged or result.x == pytest.approx([3.3, 1], rel=1e-3)


def test_a_start_at_the_minimum_has_converged():
    assert minimize(bowl([1, 2], [3, 0], offset=1), [3 + 1e-10, 1e-10]).converged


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
    [
        (ROSENBROCK, 3),
        (lambda x: (x @ x, -2 * x), 100),
        (lambda x: (1e-9 * x.sum(), np.full(2, 1e-9)), 20),
        (lambda x: (np.exp(-x).sum(), -np.exp(-x)), 100),
    ],
    ids=["out of iterations", "wrong gradient", "no minimum", "ever flatter"],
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
