"""Squared Euclidean distances between all pairs of rows, as one matrix product."""

import numpy as np

from scratchml.numerics.arrays import Matrix, Vector
from scratchml.numerics.moments import rough_centre


def squared_norms(A: Matrix) -> Vector:
    """Return ‖a‖² (n,) for each row of A (n, d)."""
    norms: Vector = np.einsum("ij,ij->i", A, A)
    return norms


def squared_distances(A: Matrix, B: Matrix) -> Matrix:
    """Return ‖a - b‖² (n, m) for the rows of A (n, d) and B (m, d).

    ‖a - b‖² = -2a·b + ‖a‖² + ‖b‖² is the dot product of (-2a, ‖a‖², 1) with (b, 1, ‖b‖²). Far from
    the origin those terms are huge and cancel, so the origin is first moved into B.
    """
    centre = rough_centre(B)
    A, B = A - centre, B - centre
    left = np.column_stack([-2 * A, squared_norms(A), np.ones(len(A))])
    right = np.column_stack([B, np.ones(len(B)), squared_norms(B)])
    squared: Matrix = left @ right.T
    return np.abs(squared, out=squared)  # rounding can leave a zero just below zero
