import numpy as np

from scratchml.numerics.arrays import EPSILON
from scratchml.numerics.lbfgs import CurvaturePair, LBFGSStep
from scratchml.numerics.line_search import Trial, line_search

EXERCISE = "lbfgs"


def two_loop_recursion(gradient, memory):
    gamma = memory[-1].s @ memory[-1].y / (memory[-1].y @ memory[-1].y) if memory else 1

    def times_H(q, pairs):
        if not pairs:
            return gamma * q
        s, y = pairs[-1]
        alpha = s @ q / (s @ y)
        r = times_H(q - alpha * y, pairs[:-1])
        return r + (alpha - y @ r / (s @ y)) * s

    return -times_H(gradient, list(memory))


def lbfgs_steps(objective, x0, *, max_iter=1000, tol=1e-5, history=10):
    value, gradient = objective(x0)
    x, last, trials, calls, pairs, stuck = x0, 0 * x0, [], 1, [], False
    for iteration in range(max_iter + 1):
        direction = two_loop_recursion(gradient, pairs)
        slope = direction @ gradient
        done = max(abs(gradient)) <= tol or (pairs and abs(slope) <= 10 * EPSILON * abs(value))
        yield LBFGSStep(iteration, x, value, gradient, last, trials, calls, bool(done))
        if done or stuck:
            break
        first = 1 if pairs else 1 / np.sqrt(direction @ direction)
        start = Trial(0, value, slope, x, gradient)
        trials = [start, *line_search(objective, start, direction, first)]
        calls += len(trials) - 1
        best = trials[np.argmin([trial.value for trial in trials])]
        stuck = best is start
        if (best.x - x) @ (best.gradient - gradient) > 0:
            pairs.append(CurvaturePair(best.x - x, best.gradient - gradient))
        del pairs[: max(len(pairs) - history, 0)]
        x, value, gradient, last = best.x, best.value, best.gradient, direction
