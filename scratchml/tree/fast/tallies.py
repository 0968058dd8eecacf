"""The criteria of `impurity.py` for a whole level: its nodes' summaries, and sums in bins.

The sums are whole numbers, of a unit too small to matter. NumPy's running sums of those are ten
times faster than of floats. They are also exact, so one running sum can pass through many nodes.
It may overflow on the way, but the difference between two of its entries is right all the same.
"""

from collections.abc import Callable

import numpy as np

from scratchml.numerics.arrays import Floats, Indices, Matrix, Vector
from scratchml.tree.fast.levels import Level
from scratchml.tree.impurity import Array, ClassImpurity, Criterion, Gains, Variance


class Tallies:
    """A criterion, together with the targets of all the rows."""

    width: int  # the number of statistics
    units: Matrix  # what 1 stands for in a sum of them: (1, 1), or (width, 1) if they differ

    def __init__(self, criterion: Criterion) -> None:
        self.gains: Gains = criterion.gains
        self.weight = criterion.weight

    def summarise(self, level: Level) -> tuple[Matrix, Vector]:
        """Return the nodes' values (k, outputs) and impurities (k,), and prepare the level."""
        raise NotImplementedError

    def add(self, table: Array, level: Level, samples: Indices | slice, bins: Indices) -> None:
        """Add the statistics of these samples to these bins of the table (width, n_bins)."""
        raise NotImplementedError

    def tally(self, level: Level, samples: Indices | slice, bins: Indices, n_bins: int) -> Array:
        """Return a new table (width, n_bins) with these samples in these bins."""
        table = np.zeros((self.width, n_bins), dtype=np.int64)
        self.add(table, level, samples, bins)
        return table

    def each(self, level: Level) -> Array:
        """Return the statistics (width, m) of each sample."""
        raise NotImplementedError

    def gains_after(self, level: Level, order: Array, cuts: Indices, nodes: Indices) -> Vector:
        """Return the gains (c,) of cuts in these nodes, after these places in the flattened order.

        Each row of `order` (f, m) sorts the samples within their nodes.
        """
        sums = np.add.accumulate(self.each(level).take(order, axis=1), axis=2)
        earlier = np.add.accumulate(level.statistics, axis=1) - level.statistics
        left = sums.reshape(self.width, -1).take(cuts, axis=1)
        left -= earlier.take(nodes, axis=1)
        return self.gains(left * self.units, (level.statistics * self.units).take(nodes, axis=1))

    def sweep(self, level: Level) -> Callable[[Indices], Floats]:
        """Return what scores a cut after every sample (f, m), for the exercise on `best_splits`."""
        self.summarise(level)

        @np.errstate(divide="ignore", invalid="ignore")  # a cut with nothing to its right
        def all_gains(order: Indices) -> Floats:
            nodes = np.tile(np.arange(len(level.sizes)).repeat(level.sizes), len(order))
            return self.gains_after(level, order, np.arange(order.size), nodes).reshape(order.shape)

        return all_gains


class ClassTallies(Tallies):
    """For the classes (n,), numbered from 0. A level's weights count in this `unit`."""

    def __init__(self, codes: Indices, criterion: ClassImpurity, unit: float = 1.0) -> None:
        super().__init__(criterion)
        self.codes, self.impurity = codes, criterion.impurity
        self.width, self.units = criterion.n_classes, np.array([[unit]])

    def summarise(self, level: Level) -> tuple[Matrix, Vector]:
        k, level.targets = len(level.sizes), self.codes.take(level.rows)
        level.statistics = self.tally(level, np.s_[:], np.arange(k).repeat(level.sizes), k)
        shares = level.statistics / level.totals
        return shares.T.copy(), self.impurity(shares)

    def each(self, level: Level) -> Array:
        return level.weigh((level.targets == np.arange(self.width)[:, None]).astype(np.int64))

    def add(self, table: Array, level: Level, samples: Indices | slice, bins: Indices) -> None:
        cells = level.targets[samples] * table.shape[1]  # each class has a row of bins
        cells += bins
        np.add.at(table.ravel(), cells, 1 if level.weights is None else level.weights[samples])


class NumberTallies(Tallies):
    """For the numbers (n,), or (trees, n) if each tree has its own, in roots of weight `total`."""

    width = 2

    def __init__(self, y: Floats, criterion: Variance, unit: float, total: int) -> None:
        super().__init__(criterion)
        self.y, self.scale = y.reshape(-1, y.shape[-1]), 2.0**62 / total  # as |Σwz| ≤ Σw
        self.units = np.array([[unit], [unit / self.scale]])

    def summarise(self, level: Level) -> tuple[Matrix, Vector]:
        own = len(self.y) > 1
        y = level.look_up(self.y, level.trees[None])[0] if own else self.y.take(level.rows)
        origins = y.take(level.starts)  # as in `centred`, which keeps the digits of large targets
        y -= level.spread(origins)
        offsets = level.means(y)
        y -= level.spread(offsets)
        variances = level.means(y * y)
        y *= level.spread(self.scale / np.sqrt(variances + (variances == 0)))
        level.targets = level.weigh(y).astype(np.int64)
        level.statistics = np.array([level.totals, level.sums(level.targets)])
        return (origins + offsets)[:, None], variances

    def each(self, level: Level) -> Array:
        statistics = np.empty((2, len(level.rows)), dtype=np.int64)
        statistics[0], statistics[1] = 1 if level.weights is None else level.weights, level.targets
        return statistics

    def add(self, table: Array, level: Level, samples: Indices | slice, bins: Indices) -> None:
        np.add.at(table[0], bins, 1 if level.weights is None else level.weights[samples])
        np.add.at(table[1], bins, level.targets[samples])
