import numpy as np

from scratchml.numerics.line_search import DECREASE, FLATTENING

EXERCISE = "line_search"


def decreases_enough(start, trial):
    return start.value - trial.value >= -DECREASE * trial.step * start.slope


def flattens_enough(start, trial):
    return FLATTENING * start.slope <= trial.slope <= -FLATTENING * start.slope


def cubic_minimum(a, b):
    u = b.step - a.step
    gaps = [b.value - a.value - a.slope * u, b.slope - a.slope]
    B, C = np.linalg.solve([[u**2, u**3], [2 * u, 3 * u**2]], gaps)
    return a.step - a.slope / (B + np.sqrt(B * B - 3 * C * a.slope))
