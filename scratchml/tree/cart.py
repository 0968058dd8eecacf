"""CART: a decision tree, grown by the greedy choice of one split after another.

Try every cut of every feature, make the best, and do the same on both sides, until a node is pure
or may not be split. No split is ever reconsidered. `impurity.py` says what a cut gains.

Python limits the depth of a recursion, so `growth.py` asks `grow` for fifty levels at a time.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from scratchml.numerics.arrays import Floats, Indices, Mask, Matrix, Vector
from scratchml.tree.impurity import Array, Criterion, Gains

TIE = 1e-11  # gains that are this close differ only by rounding


class Split(NamedTuple):
    """A cut that sends a row x to the left if x[feature] ≤ threshold."""

    feature: int
    threshold: float
    gain: float


class Leaf(NamedTuple):
    """A node that answers."""

    value: Vector  # each class's share of its rows, or (1,) their mean


class Branch(NamedTuple):
    """A node that asks whether x[feature] ≤ threshold. If so, the row goes to the left."""

    feature: int
    threshold: float
    left: "Leaf | Branch"
    right: "Leaf | Branch"


def best_split(X: Matrix, statistics: Matrix, gains: Gains, min_leaf: int) -> Split | None:
    """Return the best cut of the rows X (n, d), or None if there is no cut to make.

    A cut lies halfway between two neighbouring values of a feature that differ, and leaves at
    least `min_leaf` rows on each side. Of equal cuts, the first feature's lowest is taken.
    """
    offers = []  # each feature's best cut
    rows_left = np.arange(1, len(X))
    allowed = (rows_left >= min_leaf) & (len(X) - rows_left >= min_leaf)
    for feature, column in enumerate(X.T):
        order = column.argsort()
        values, sums = column[order], statistics[:, order].cumsum(axis=1)
        cuts = np.flatnonzero(allowed & (values[:-1] < values[1:]))  # cut i follows row i
        if len(cuts):
            gain = gains(sums[:, cuts], sums[:, -1:])
            cut = cuts[first_best(gain)]
            threshold = float(midpoints(values[cut], values[cut + 1]))
            offers.append(Split(feature, threshold, gain.max()))
    return offers[first_best([offer.gain for offer in offers])] if offers else None


def grow(
    X: Matrix,
    y: Array,
    criterion: Criterion,
    find_split: Callable[[Matrix, Matrix], Split | None],
    max_depth: int,
    *,
    weights: Vector | None = None,
) -> Leaf | Branch:
    """Return the tree for the rows X (n, d) and y (n,), which asks at most `max_depth` questions.

    A node is a leaf if its impurity is 0, if no question is left, or if no split is found.
    `find_split(X, statistics)` is `best_split` with its other arguments filled in.
    """
    value, impurity, statistics = criterion.summarise(y, weights)
    if impurity <= 0 or max_depth == 0:
        return Leaf(value)
    if (split := find_split(X, statistics)) is None:
        return Leaf(value)

    def subtree(rows: Array) -> Leaf | Branch:
        theirs = None if weights is None else weights[rows]
        return grow(X[rows], y[rows], criterion, find_split, max_depth - 1, weights=theirs)

    left = X[:, split.feature] <= split.threshold
    return Branch(split.feature, split.threshold, subtree(left), subtree(~left))


def predict(node: Leaf | Branch, x: Vector) -> Vector:
    """Return the value of the leaf that the row x (d,) reaches from this node."""
    while isinstance(node, Branch):
        node = node.left if x[node.feature] <= node.threshold else node.right
    return node.value


def first_best(gains: Floats | list[float]) -> Indices:
    """Return the place along axis 0 of the highest gain, or of the first that ties with it."""
    gains = np.asarray(gains)
    place: Indices = ties_with(gains, gains.max(axis=0)).argmax(axis=0)
    return place


def ties_with(gains: Floats, highest: Floats) -> Mask:
    """Tell which gains are as good as the highest, but for rounding."""
    return gains >= highest - TIE


def midpoints(below: Floats, above: Floats) -> Floats:
    """Return thresholds t halfway between the values, such that below ≤ t < above.

    Between two adjacent floats the midpoint can round up to `above`, and `below` then serves.
    """
    middle = (below + above) / 2
    return np.where(middle < above, middle, below)


Tree: TypeAlias = Leaf | Branch
