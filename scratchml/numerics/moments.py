"""Means, variances and standardising that stay exact far from the origin.

The shortcut Var x = E[x²] - E[x]² subtracts two huge, nearly equal numbers when the data sit far
from zero, and no correct digit is left. The same identity is safe for d = x - c, with c any point
among the data, and it still takes only one pass.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from scratchml.numerics.arrays import Floats, Matrix, Vector, row_blocks


def rough_centre(X: Matrix) -> Vector:
    """Return a point (d,) among the rows of X (n, d): the mean of about a hundred of them.

    It is measured from the first row, so that a constant column gives exactly its constant.
    """
    sample = X[:: 1 + len(X) // 100]
    centre: Vector = X[0] + column_sums(sample - X[0]) / len(sample)
    return centre


def column_sums(X: Matrix) -> Vector:
    """Return X.sum(axis=0) as the product 1ᵀX, which is several times faster on few columns."""
    return np.ones(len(X)) @ X


def shifted_blocks(X: Matrix, centre: Vector) -> Iterator[Matrix]:
    """Yield X - centre, a block of rows at a time."""
    slices = list(row_blocks(len(X), X.shape[1] // 2, min_rows=1024))
    centres = np.tile(centre, (slices[0].stop, 1))  # equal shapes subtract in one flat loop
    for rows in slices:
        yield X[rows] - centres[: rows.stop - rows.start]


def mean_and_variance(X: Matrix) -> tuple[Vector, Vector]:
    """Return the mean (d,) and the variance (d,), divided by n, of each column of X (n, d)."""
    centre = rough_centre(X)
    sums, squares = np.zeros((2, X.shape[1]))
    for shifted in shifted_blocks(X, centre):
        sums += column_sums(shifted)
        squares += column_sums(shifted * shifted)
    offset = sums / len(X)
    return centre + offset, np.maximum(squares / len(X) - offset**2, 0.0)  # E[d²] - E[d]²


class Scaling(NamedTuple):
    """The map z = (x - mean) / scale, column by column."""

    mean: Floats
    scale: Floats

    def apply(self, values: Floats) -> Floats:
        return (values - self.mean) / self.scale

    def undo(self, scaled: Floats) -> Floats:
        return scaled * self.scale + self.mean


def standard_scaling(values: Floats) -> Scaling:
    """Return the scaling that gives values (n,) or (n, d) mean 0 and variance 1 in each column.

    A constant column keeps the scale 1, so it becomes all zeros.
    """
    mean, variance = mean_and_variance(values.reshape(len(values), -1))
    scale = np.where(variance > 0, np.sqrt(variance), 1.0)
    return Scaling(mean.reshape(values.shape[1:]), scale.reshape(values.shape[1:]))
