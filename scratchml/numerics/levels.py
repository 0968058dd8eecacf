"""All the nodes on one level of a tree, laid end to end so that NumPy treats them at once.

A tree has thousands of nodes, most of them tiny, and a Python loop over them would cost far more
than the arithmetic. So the m samples of a level's k nodes share one array, node after node:

    rows   7 2 9 | 4 0 | 5 1 8 3        sizes   3 2 4
    owner  0 0 0 | 1 1 | 2 2 2 2        starts  0 3 5

"For each node, add up, sort, or find the best" is then one operation on that array. Nothing here
needs the nodes to belong to the same tree, which is how a forest grows many trees together.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from scratchml.numerics.arrays import Indices, Mask, Matrix, row_blocks

Array: TypeAlias = NDArray[Any]  # of whole numbers or of floats

TIE = 1e-12  # scores between 0 and 1 that are this close differ only by rounding
KEY_BITS = 63  # what a signed integer holds


class Level:
    """The samples of k nodes. A sample is a row of X with a weight: how many times it counts."""

    def __init__(self, rows: Indices, weights: Indices, sizes: Indices) -> None:
        self.rows, self.weights, self.sizes = rows, weights, sizes
        self.starts: Indices = sizes.cumsum() - sizes
        self.owner: Indices = np.arange(len(sizes)).repeat(sizes)
        self.totals: Indices = self.sums(weights)  # each node's weight
        self.weighted = bool(self.totals.sum() > len(rows))

    def sums(self, values: Array) -> Array:
        """Add up one value a sample (m,) into one a node (k,)."""
        return np.add.reduceat(values, self.starts)

    def spread(self, values: Array) -> Array:
        """Give each sample its node's value: (..., k) becomes (..., m), or stays if k is 1."""
        return values if values.shape[-1] == 1 else values.take(self.owner, axis=-1)

    def running_sums(self, values: Array, totals: Array) -> Array:
        """Return cumulative sums of values (..., m) that start afresh in each node.

        Each node's first sample takes back the total (k,) of the node before. This overwrites
        `values`.
        """
        values[..., self.starts[1:]] -= totals[:-1]
        return values.cumsum(axis=-1, out=values)

    def weights_in(self, order: Indices) -> Indices:
        """Return the weights in each of f orders (f, m). If all are 1, one row (m,) serves all."""
        return self.weights.take(order) if self.weighted else self.weights

    def sides(self, weights: Indices) -> tuple[Indices, Indices]:
        """Return the weight to the left and to the right (..., m) of a cut after each sample."""
        left = self.running_sums(weights.copy(), self.totals)
        return left, self.spread(self.totals) - left

    def first_best(self, scores: Matrix) -> tuple[Matrix, Indices]:
        """Return each node's highest score (f, k) in each row of scores (f, m), and where it is.

        A place counts along the flattened scores, and the first of equal scores is taken.
        """
        best = np.maximum.reduceat(scores, self.starts, axis=1)
        places = (scores >= self.spread(best - TIE)).ravel().nonzero()[0]
        starts = self.starts + np.arange(0, scores.size, len(self.rows))[:, None]
        return best, places[places.searchsorted(starts)]

    def only(self, chosen: Mask) -> "Level":
        """Return the level that has just the chosen nodes (k,)."""
        if chosen.all():
            return self
        kept = chosen.take(self.owner).nonzero()[0]
        return Level(self.rows.take(kept), self.weights.take(kept), self.sizes[chosen])

    def divided(self, goes_right: Mask) -> "Level":
        """Return the next level: the k left children, and then the k right ones."""
        left, right = (~goes_right).nonzero()[0], goes_right.nonzero()[0]
        order = np.concatenate([left, right])
        right_sizes = np.add.reduceat(goes_right, self.starts, dtype=np.intp)
        sizes = np.concatenate([self.sizes - right_sizes, right_sizes])
        return Level(self.rows.take(order), self.weights.take(order), sizes)


def dense_ranks(X: Matrix) -> Array:
    """Return (d, n): for each entry of X (n, d), how many distinct values its column has below it.

    Only the order of a feature's values matters to a tree, and small integers sort fastest.
    """
    ranks = np.zeros(X.shape[::-1], dtype=np.min_scalar_type(len(X)))
    for columns in row_blocks(X.shape[1], len(X)):
        values = X[:, columns].T.copy()
        order = values.argsort(axis=1) + np.arange(0, values.size, len(X))[:, None]
        ascending = values.take(order)
        ranks[columns].ravel()[order[:, 1:]] = (ascending[:, 1:] > ascending[:, :-1]).cumsum(axis=1)
    return ranks


def node_sorter(level: Level, n_ranks: int) -> Callable[[Array], tuple[Indices, Mask]]:
    """Return a function that sorts the samples of every node by their ranks (f, m).

    It gives their order (f, m), and whether each but the last ties with the next (f, m - 1).

    Sorting integers is several times faster than `argsort`. So the node, the rank and the sample's
    place are packed into one integer, like the digits of a number, and the order is read from the
    last digit afterwards. With millions of rows the place no longer fits, and `argsort` is used.
    """
    m = len(level.rows)
    place_bits = m.bit_length()
    key_bits = (len(level.sizes) * n_ranks).bit_length() + place_bits
    node_and_place = (level.owner * n_ranks << place_bits) + np.arange(m)

    def packed_sort(ranks: Array) -> tuple[Indices, Mask]:
        keys = ranks.astype(np.intp)
        keys <<= place_bits
        keys += node_and_place
        keys.sort(axis=1)
        order = keys & ((1 << place_bits) - 1)
        keys >>= place_bits
        return order, keys[:, :-1] == keys[:, 1:]

    def plain_sort(ranks: Array) -> tuple[Indices, Mask]:
        keys = level.owner * n_ranks + ranks
        order = keys.argsort(axis=1)
        return order, np.diff(np.take_along_axis(keys, order, axis=1)) == 0

    return packed_sort if key_bits <= KEY_BITS else plain_sort
