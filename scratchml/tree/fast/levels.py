"""All the nodes on one level of a tree, laid end to end so that NumPy treats them at once.

The m samples of a level's k nodes share one array, node after node:

    rows  2 7 9 | 0 4 | 1 3 5 8        sizes  3 2 4        starts  0 3 5

"For each node, add up" is then one operation on that array. Nothing here needs the nodes to belong
to the same tree, which is how a forest grows many trees together.
"""

import numpy as np

from scratchml.numerics.arrays import Indices, Mask, Vector
from scratchml.tree.cart import ties_with
from scratchml.tree.impurity import Array


class Level:
    """The samples of k nodes. A sample is a row of X, which counts as many times as its weight."""

    targets: Array  # (m,) what is tallied of each sample. `Tallies.summarise` sets both.
    statistics: Array  # (width, k) the nodes' own sums

    def __init__(
        self,
        rows: Indices,
        sizes: Indices,
        weights: Array | None = None,
        trees: Indices | None = None,
    ) -> None:
        self.rows, self.sizes, self.weights = rows, sizes, weights
        self.trees = np.zeros(len(sizes), np.intp) if trees is None else trees  # each node's own
        self.starts: Indices = np.add.accumulate(sizes) - sizes
        self.totals: Array = sizes if weights is None else self.sums(weights)  # the nodes' weights

    def sums(self, values: Array) -> Array:
        """Add up one value a sample (m,) into one a node (k,)."""
        return np.add.reduceat(values, self.starts)

    def means(self, values: Array) -> Vector:
        """Return each node's weighted mean (k,) of the values (m,)."""
        return self.sums(self.weigh(values)) / self.totals

    def spread(self, values: Array) -> Array:
        """Give each sample its node's value: (..., k) becomes (..., m), and (..., 1) stays so."""
        return values if values.shape[-1] == 1 else values.repeat(self.sizes, axis=-1)

    def look_up(self, table: Array, features: Indices) -> Array:
        """Return each sample's entry (f, m) in a table (d, n), for its node's features (f, k)."""
        if features.shape[1] == 1:  # all the nodes have the same
            return table.take(features[:, 0], axis=0).take(self.rows, axis=1)
        places = self.spread(features * table.shape[1])
        places += self.rows
        return table.take(places)

    def weigh(self, values: Array) -> Array:
        """Return the values (m,) times the samples' weights."""
        return values if self.weights is None else values * self.weights

    def only(self, nodes: Indices) -> "Level":
        """Return the level that has just these nodes, which are in ascending order."""
        if len(nodes) == len(self.sizes):
            return self
        chosen = np.zeros(len(self.sizes), dtype=bool)
        chosen[nodes] = True
        samples = chosen.repeat(self.sizes).nonzero()[0]
        level = self._regrouped(samples, self.sizes[nodes], self.trees[nodes])
        level.targets, level.statistics = self.targets[samples], self.statistics.take(nodes, axis=1)
        return level

    def divided(self, goes_right: Mask) -> "Level":
        """Return the next level: the k left children, and then the k right ones."""
        samples = np.concatenate([(~goes_right).nonzero()[0], goes_right.nonzero()[0]])
        right_sizes = np.add.reduceat(goes_right, self.starts, dtype=np.intp)
        sizes = np.concatenate([self.sizes - right_sizes, right_sizes])
        return self._regrouped(samples, sizes, np.concatenate([self.trees, self.trees]))

    def _regrouped(self, samples: Indices, sizes: Indices, trees: Indices) -> "Level":
        weights = None if self.weights is None else self.weights.take(samples)
        return Level(self.rows.take(samples), sizes, weights, trees)


def best_in_groups(gains: Vector, groups: Indices, n_groups: int) -> tuple[Vector, Indices]:
    """Return each group's highest gain, or -∞, and the places of all that tie with their group's.

    The places run from the last to the first. So where each is written down for its group, the
    first stays, as in `first_best`.
    """
    best = np.empty(n_groups)
    best.fill(-np.inf)
    np.maximum.at(best, groups, gains)
    return best, ties_with(gains, best[groups]).nonzero()[0][::-1]
