"""Robust regression: an assignment with private references. Keep this file from your students."""

import numpy as np

from scratchml.classroom import Assignment, Draw, Task, library_task
from scratchml.numerics.arrays import Matrix, Vector


def huber_loss(residuals: Vector, delta: float) -> float:
    """Return the mean Huber loss of the residuals (n,).

    A residual r costs ½r² while |r| ≤ δ. Beyond that the cost goes on as a straight line with no
    jump and no kink, so that an outlier pulls no harder than a residual of size δ.
    """
    size = np.abs(residuals)
    return float(np.where(size <= delta, size**2 / 2, delta * (size - delta / 2)).mean())


def huber_objective(w: Vector, X: Matrix, y: Vector, delta: float) -> tuple[float, Vector]:
    """Return the Huber loss of the residuals Xw - y, and its gradient (d,) by w, for X (n, d)."""
    residuals = X @ w - y
    return huber_loss(residuals, delta), X.T @ np.clip(residuals, -delta, delta) / len(y)


def regression(draw: Draw) -> tuple[Vector, Matrix, Vector, float]:
    w, X, y = draw.normal(draw.d), draw.normal(draw.n, draw.d), draw.normal(draw.n)
    return w, X, y, draw.pick(0.5, 1.5)


ASSIGNMENT = Assignment(
    "huber",
    "Robust regression",
    seed=1,  # private: it makes the inputs that students never see
    introduction="One wild reading can tilt a least-squares line. The Huber loss limits its pull.",
    tasks=[
        library_task("least_squares", "least_squares", points=2),
        Task(
            huber_loss,
            inputs=lambda draw: (2 * draw.normal(draw.n), draw.pick(0.5, 1.5)),
            points=3,
            hints=[
                "At |r| = δ the parabola has the height ½δ² and the slope δ.",
                "The line is δ·(|r| - ½δ). np.where chooses between the two.",
            ],
            mistakes={
                "The line δ·|r| does not meet the parabola. Lower it by ½δ².": (
                    lambda r, delta: np.where(abs(r) <= delta, r**2 / 2, delta * abs(r)).mean()
                ),
                "Large negative residuals stay on the parabola. Compare |r| with δ, not r.": (
                    lambda r, delta: np.where(r <= delta, r**2 / 2, delta * (r - delta / 2)).mean()
                ),
            },
        ),
        Task(
            huber_objective,
            inputs=regression,
            points=5,
            hints=["The loss's slope is r, held between -δ and δ. The chain rule brings in Xᵀ."],
            mistakes={
                "That is the gradient of the squared error: the slope is not held within ±δ.": (
                    lambda w, X, y, delta: (huber_loss(X @ w - y, delta), (X @ w - y) @ X / len(y))
                ),
            },
        ),
    ],
)
