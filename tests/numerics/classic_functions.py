"""The classic tests of an optimiser, each with its customary starting point."""

import numpy as np


def with_gradient(function):
    """Differentiate by a complex step, which is exact to rounding: f'(x) = Im f(x + ih) / h."""

    def value_and_gradient(x):
        nudged = np.asarray(x)[:, None] + 1e-30j * np.eye(len(x))
        values = function(nudged)
        return values[0].real, values.imag / 1e-30

    return value_and_gradient


def rosenbrock(x):
    return (100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2).sum(axis=0)


def beale(x):
    return sum((c - x[0] * (1 - x[1] ** k)) ** 2 for k, c in enumerate((1.5, 2.25, 2.625), 1))


def booth(x):
    return (x[0] + 2 * x[1] - 7) ** 2 + (2 * x[0] + x[1] - 5) ** 2


def himmelblau(x):
    return (x[0] ** 2 + x[1] - 11) ** 2 + (x[0] + x[1] ** 2 - 7) ** 2


def powell(x):
    a, b, c, d = x
    return (a + 10 * b) ** 2 + 5 * (c - d) ** 2 + (b - 2 * c) ** 4 + 10 * (a - d) ** 4


def wood(x):
    a, b, c, d = x
    valleys = 100 * (b - a**2) ** 2 + (1 - a) ** 2 + 90 * (d - c**2) ** 2 + (1 - c) ** 2
    return valleys + 10 * (b + d - 2) ** 2 + 0.1 * (b - d) ** 2


def brown_badly_scaled(x):
    return (x[0] - 1e6) ** 2 + (x[1] - 2e-6) ** 2 + (x[0] * x[1] - 2) ** 2


def narrow_bowl(x):
    return np.logspace(0, 3, len(x)) @ x**2 / 2


CLASSIC_FUNCTIONS = {
    "rosenbrock_2": (with_gradient(rosenbrock), [-1.2, 1.0]),
    "rosenbrock_10": (with_gradient(rosenbrock), [-1.2, 1.0] * 5),
    "rosenbrock_50": (with_gradient(rosenbrock), [-1.2, 1.0] * 25),
    "beale": (with_gradient(beale), [1.0, 1.0]),
    "booth": (with_gradient(booth), [0.0, 0.0]),
    "himmelblau": (with_gradient(himmelblau), [0.0, 0.0]),
    "powell": (with_gradient(powell), [3.0, -1.0, 0.0, 1.0]),
    "wood": (with_gradient(wood), [-3.0, -1.0, -3.0, -1.0]),
    "brown_badly_scaled": (with_gradient(brown_badly_scaled), [1.0, 1.0]),
    "narrow_bowl": (with_gradient(narrow_bowl), [1.0] * 50),
}
