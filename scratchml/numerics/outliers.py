"""Find values that are accidents, such as -999 for "missing".

Under squared error one such target outweighs all the others, and a network or a Gaussian process
is flexible enough to chase it. One such input does the same through ReLU, which has no bound. But
a long tail is no accident, and neither are large targets that the features explain.
"""

import numpy as np

from scratchml.numerics.arrays import Floats, Indices, Mask, Matrix, Vector
from scratchml.numerics.distances import nearest_others
from scratchml.numerics.equal_rows import without_copies
from scratchml.numerics.scales import MOST_WILD, WILD, robust_scaling, tame_range

GAP = 3  # a gap is wide if it is this many times the range of all the values before it
GAP_IN_A_TAIL = 10  # the same after a value that is wild itself, since a long tail has long gaps
MARKERS = 10.0 ** np.arange(2, 10) - 1  # 99, 999 and so on, the usual ways to write "missing"
MOST_SUSPECTS = 50  # enough to tell whether they lie together


def usual_range(y: Vector) -> tuple[float, float]:
    """Return the least and the greatest ordinary value of y (n,), where a long tail is ordinary.

    `tame_range` gives up when over a tenth of the rows lie far out, and then admits a slip far
    beyond them too. So the rest are measured again, against the deviation that nine tenths keep to.
    """
    values = np.unique(np.clip(y, *tame_range(y)))
    deviations = np.abs(values - np.median(values))
    usual = values[deviations <= WILD * np.quantile(deviations, 1 - MOST_WILD)]
    return usual[0], usual[-1]


def isolated(y: Vector) -> Mask:
    """Tell which values of y (n,) are wild, and cut off from the rest by a wide gap."""
    low, high = usual_range(y)
    span, found = high - low, np.zeros(len(y), dtype=bool)
    for heights in y - low, high - y:  # the upper tail, then the lower, each from the far end
        tail = np.append(span, np.sort(heights[heights > span]))
        wide = np.where(tail > span, GAP_IN_A_TAIL, GAP) * tail
        after_a_gap = tail[1:][np.diff(tail) > wide[:-1]]
        found |= heights >= after_a_gap.min(initial=np.inf)
    return found


def explained(X: Matrix, y: Vector, suspects: Mask) -> bool:
    """Tell whether X (n, d) explains the suspects (n,): over a third have another as nearest."""
    rows = without_copies(np.column_stack([X, y]))
    Z, suspects = robust_scaling(X).apply(X[rows]), suspects[rows]
    nearest = nearest_others(Z, np.flatnonzero(suspects)[:MOST_SUSPECTS], 1)
    return bool(suspects[nearest].mean() > 1 / 3)


def wild_targets(X: Matrix, y: Floats) -> Mask:
    """Mark the rows (n,) with an isolated target in y (n,) or (n, outputs) that is an accident.

    It is one if X does not explain it, or if it is a marker: a broken sensor misses many in a row.
    """
    found = np.zeros(len(y), dtype=bool)
    for target in y.reshape(len(y), -1).T:
        apart = isolated(target)
        markers = apart & np.isin(np.abs(target), MARKERS)
        found |= markers
        above = target > np.median(target)
        for suspects in apart & ~markers & above, apart & ~markers & ~above:
            if suspects.any() and not explained(X, target, suspects):
                found |= suspects
    return found


def wild_targets_message(y: Floats, rows: Indices) -> str:
    """Return the warning of a model that leaves out these rows."""
    return (
        f"y[{rows[0]}] is {y[rows[0]]}, far from the rest, and looks like an accident. Such rows "
        f"({len(rows)} of {len(y)}) are left out: see ignored_rows_. If the values are real, fit "
        "their logarithm."
    )


def input_limits(Z: Matrix) -> tuple[Vector, Vector]:
    """Return the limits (d,) to clip robustly standardised inputs Z (n, d) to. Most are infinite.

    Isolated values come to lie just beyond the others, where a unit can still tell them apart.
    """
    low, high = np.full(Z.shape[1], -np.inf), np.full(Z.shape[1], np.inf)
    for j in np.flatnonzero(np.abs(Z).max(axis=0) > 2 * GAP):  # a nearer value leaves no wide gap
        column = Z[:, j]
        rest = column[~isolated(column)]
        if column.min() < rest.min():
            low[j] = rest.min() - 1
        if column.max() > rest.max():
            high[j] = rest.max() + 1
    return low, high
