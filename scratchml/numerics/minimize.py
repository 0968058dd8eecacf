"""`minimize`: L-BFGS for a function in any units. Read `lbfgs.py` first.

`lbfgs_steps` stops at a small gradient, which suits the standardised problems that the models hand
it. But a gradient has units, so for a user's own function no number makes it small. Here the run
goes on as far as rounding allows, restarts when it stalls, and is then tested for a minimum.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from scratchml.numerics.arrays import EPSILON, Mask, Vector
from scratchml.numerics.lbfgs import LBFGSStep, lbfgs_steps
from scratchml.numerics.line_search import Objective, try_step

RESTART_ITERATIONS = 50  # enough for a fresh memory to learn the steep walls of a valley


def sloping(objective: Objective, step: LBFGSStep, reach: Vector) -> Mask:
    """Tell in which variables (d,) f still slopes, by a trial move of `reach` (d,) downhill.

    Whether a gradient is small depends on the units of f and x. This does not: beside a minimum, a
    short move changes the gradient by as much as its own size, and on a slope it hardly changes.
    """
    move = -np.sign(step.gradient) * (reach + 4 * EPSILON * np.abs(step.x))
    change = try_step(objective, step.x, move, 1.0).gradient - step.gradient
    settled: Mask = (np.abs(change) >= np.abs(step.gradient)) | (step.gradient == 0)
    return ~settled


def restricted(objective: Objective, free: Mask) -> Objective:
    """Return the objective with a gradient of zero, and so no move, in all but the `free` (d,)."""

    def within(x: Vector) -> tuple[float, Vector]:
        value, gradient = objective(x)
        return value, gradient * free

    return within


def by_gradients(objective: Objective, start: LBFGSStep) -> Objective:
    """Return the objective as its rise from `start`, by the trapezium rule: ½(g₀ + g)ᵀ(x - x₀).

    That is exact in a quadratic bowl, and shows a fall that the rounding of f itself would hide.
    """

    def rise(x: Vector) -> tuple[float, Vector]:
        _, gradient = objective(x)
        return float((start.gradient + gradient) @ (x - start.x)) / 2, gradient

    return rise


def restart(
    objective: Objective, step: LBFGSStep, travelled: Vector, max_iter: int
) -> LBFGSStep | None:
    """Return a point below the one at which a run has stalled, or None.

    A memory of steep directions makes the steps along gentle ones too short to count. So start
    again with no memory: first in the variables that still slope, and then in all.
    """
    slopes = sloping(objective, step, EPSILON**0.5 * travelled)
    for part in restricted(objective, slopes), objective:
        run = list(lbfgs_steps(by_gradients(part, step), step.x, max_iter=max_iter, tol=0))
        values = [objective(point.x)[0] for point in run]  # f itself has the last word
        value = min(values)
        lowest = run[values.index(value)]
        lower = step.value - value > 10 * EPSILON * abs(step.value)
        if lower and (np.abs(lowest.x - step.x) > 10 * EPSILON * travelled).any():
            return lowest
    return None


def run_with_restarts(objective: Objective, x0: Vector, max_iter: int, tol: float) -> LBFGSStep:
    """Run L-BFGS until the gradient is within `tol` and nothing slopes, or nothing is lower."""
    x, done = x0, 0
    travelled = np.zeros_like(x0)  # each variable's farthest move from x0: the only scale it has
    while True:
        for step in lbfgs_steps(objective, x, max_iter=max_iter - done, tol=0):
            move, x = np.abs(step.x - x), step.x
            travelled = np.maximum(travelled, np.abs(x - x0))
            small = np.abs(step.gradient).max() <= tol
            if small and not sloping(objective, step, tol * travelled).any():
                return replace(step, iteration=done + step.iteration, converged=True)
            if step.iteration and (move <= EPSILON * travelled).all():  # it has stalled
                break
        done += step.iteration
        if done >= max_iter:
            return replace(step, iteration=done, converged=False)

        again = restart(objective, step, travelled, min(max_iter - done, RESTART_ITERATIONS))
        if again is None:
            # Values place a minimum to half their digits at best, so allow a longer reach.
            slopes = sloping(objective, step, 1e-4 * np.maximum(travelled, 1))
            return replace(step, iteration=done, converged=not slopes.any())
        x, done = again.x, done + again.iteration


def minimize(
    value_and_gradient: Callable[[Vector], tuple[float, ArrayLike]],
    x0: ArrayLike,
    *,
    max_iter: int = 1000,
    tol: float = 0.0,
) -> LBFGSStep:
    """Run L-BFGS from x0 (d,) and return its last step, with `.x`, `.value` and `.converged`.

    f and x may have any units. The run goes as far as rounding allows, unless a `tol` on the
    gradient lets it end sooner.
    """
    start = np.array(x0, dtype=float, ndmin=1)
    if start.ndim != 1 or start.size == 0:
        raise ValueError(f"x0 must be a flat list of numbers, but its shape is {start.shape}.")
    calls = count()

    def objective(x: Vector) -> tuple[float, Vector]:
        next(calls)
        answer = value_and_gradient(x.copy())  # copies, in case the function reuses its arrays
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise ValueError("The function must return a pair: (value, gradient).")
        gradient = np.array(answer[1], dtype=float, ndmin=1)
        if gradient.shape != x.shape:
            raise ValueError(f"The gradient must have x's shape {x.shape}, not {gradient.shape}.")
        return np.asarray(answer[0], dtype=float).item(), gradient

    with np.errstate(over="ignore", invalid="ignore"):  # an overflow ends the run, unconverged
        end = run_with_restarts(objective, start, max_iter, tol)
    return replace(end, evaluations=next(calls))
