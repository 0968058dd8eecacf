"""The exercise on Adam."""

from functools import partial
from typing import NamedTuple

import numpy as np

from scratchml.classroom.declarations import Arguments, Assignment, Draw, Function, Task
from scratchml.numerics.adam import MEAN_DECAY, SQUARE_DECAY, AdamState, adam_epoch, adam_update
from scratchml.numerics.arrays import Indices, Matrix, Vector


class MeanDistance(NamedTuple):
    """The batch objective: the mean of ½‖x - point‖² over a batch of the points."""

    points: Matrix

    def __call__(self, x: Vector, batch: Indices) -> tuple[float, Vector]:
        gaps = x - self.points[batch]
        return float(np.vdot(gaps, gaps)) / (2 * len(batch)), gaps.mean(axis=0)


def some_state(draw: Draw) -> AdamState:
    return AdamState(draw.normal(draw.d), draw.normal(draw.d), draw.positive(draw.d), draw.k)


def epoch(draw: Draw) -> Arguments:
    objective = MeanDistance(draw.normal(draw.n, draw.d))
    return objective, some_state(draw), draw.rng.permutation(draw.n), 3, 0.1


def corrected_for(age: float, state: AdamState, gradient: Vector, rate: float) -> AdamState:
    """Return the update with the bias correction of `age` updates more than the state has had."""
    t = state.updates + age
    _, mean, square, updates = adam_update(state, gradient, rate)
    step = mean / (1 - MEAN_DECAY**t) / (np.sqrt(square / (1 - SQUARE_DECAY**t)) + 1e-8)
    return AdamState(state.x - rate * step, mean, square, updates)


def storing_corrected_means(state: AdamState, gradient: Vector, rate: float) -> AdamState:
    x, mean, square, t = adam_update(state, gradient, rate)
    return AdamState(x, mean / (1 - MEAN_DECAY**t), square / (1 - SQUARE_DECAY**t), t)


def batches_weighted_alike(
    objective: Function, state: AdamState, rows: Indices, size: int, rate: float
) -> tuple[AdamState, float]:
    losses = []
    for start in range(0, len(rows), size):
        state, loss = adam_epoch(objective, state, rows[start : start + size], size, rate)
        losses.append(loss)
    return state, float(np.mean(losses))


ASSIGNMENT = Assignment(
    "adam",
    "Adam",
    [
        Task(
            adam_update,
            lambda draw: (some_state(draw), draw.normal(draw.d), draw.pick(0.1, 0.5, 0.02)),
            points=3,
            notes="""
                m ← β₁m + (1 - β₁)g and v ← β₂v + (1 - β₂)g², where β₁ is MEAN_DECAY and β₂ is
                SQUARE_DECAY.""",
            hints=[
                "Count this update first, then renew both running means, then move x.",
                "m̂ = m / (1 - β₁ᵗ) and v̂ = v / (1 - β₂ᵗ) serve this step only. Store m and v.",
            ],
            mistakes={
                "The bias correction is missing: divide each mean by 1 - βᵗ.": (
                    partial(corrected_for, np.inf)
                ),
                "The correction uses the old count. This update counts: t = updates + 1.": (
                    partial(corrected_for, 0)
                ),
                "The corrected means are stored, so they would be corrected again.": (
                    storing_corrected_means
                ),
                "It steps uphill. Subtract the step from x.": (
                    lambda state, gradient, rate: adam_update(state, gradient, -rate)
                ),
            },
        ),
        Task(
            adam_epoch,
            epoch,
            points=2,
            notes="The loss of a batch is a mean over its rows. The last batch may be short.",
            hints=[
                "Cut `rows` into slices. Each gives one gradient, at the newest x, and one update.",
                "For the mean over all rows, weight each batch's loss by its length.",
            ],
            mistakes={
                "The rows of the last, short batch are dropped.": (
                    lambda f, state, rows, size, rate: adam_epoch(
                        f, state, rows[: len(rows) // size * size], size, rate
                    )
                ),
                "The short batch counts as much as a full one in the mean loss.": (
                    batches_weighted_alike
                ),
                "It uses positions in place of the entries of `rows`, so nothing is shuffled.": (
                    lambda f, state, rows, size, rate: adam_epoch(
                        f, state, np.arange(len(rows)), size, rate
                    )
                ),
            },
        ),
    ],
)
