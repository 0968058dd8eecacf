"""More than two classes: a machine for each pair of them, and a vote.

The machines run (0, 1), (0, 2), ..., (1, 2), ..., and a positive score is for the earlier class.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from scratchml.numerics.arrays import Floats, Indices, Mask, Matrix, Vector
from scratchml.svm.dual import Dual, classification_dual


class Machine(NamedTuple):
    """The classifier of one pair of classes."""

    earlier: int
    later: int
    rows: Indices  # those of either class
    positive: Mask  # which of them have y = +1

    def dual(self, points: Matrix, C: Vector) -> Dual:
        """Return its problem, given the points (n, d) and the C (n,) of all classes' rows."""
        return classification_dual(points[self.rows], self.positive, C[self.rows])


def all_machines(codes: Indices, n_classes: int) -> Iterator[Machine]:
    """Yield a machine for each pair of classes, given the rows' classes (n,).

    With just two classes the later is positive, as it is in logistic regression.
    """
    members = [codes == code for code in range(n_classes)]
    for earlier, later in combinations(range(n_classes), 2):
        [rows] = (members[earlier] | members[later]).nonzero()
        yield Machine(earlier, later, rows, members[later if n_classes == 2 else earlier][rows])


def contest_table(scores: Floats, n_classes: int) -> Floats:
    """Spread scores (..., machines) into tables (..., classes, classes) of a against b."""
    table = np.zeros((*scores.shape[:-1], n_classes, n_classes))
    table[..., ~np.tri(n_classes, dtype=bool)] = scores  # above the diagonal, where a < b
    return table - table.swapaxes(-1, -2)


def tally(contests: Floats) -> Matrix:
    """Return one score (m, classes) for each class, from its contests (m, classes, classes).

    A class gets its wins, plus its summed scores squeezed into (-⅓, ⅓) to break ties.
    """
    wins, margins = (contests > 0).sum(axis=2), contests.sum(axis=2)
    totals: Matrix = wins + margins / (3 * (np.abs(margins) + 1))
    return totals
