"""The KD-tree: finding the nearest rows without looking at most of them.

Cut the rows in half at the median of a wide feature, cut each half likewise, and go on until a cell
holds a handful. Note the box around each cell's rows. To search, first walk down to the query's own
cell. The k-th nearest row there is some distance r away, so the true k nearest are all within r.
Then go down from the root again, and prune every cell whose box is farther off than r, with all
that lies beneath it. In a few dimensions hardly any cells are left. In many, a ball of radius r
touches most boxes, and it is quicker to measure every row.

The tree is perfectly balanced, so it needs no pointers: cell 1 is the root, and cell c has the
children 2c and 2c + 1.
"""

from dataclasses import dataclass

import numpy as np

from scratchml.knn.neighbours import Neighbours, euclidean_distance, nearest_neighbours
from scratchml.numerics.arrays import Floats, Indices, Matrix, Vector
from scratchml.numerics.distances import squared_norms

LEAF_SIZE = 32  # a leaf holds at most this many rows, and more than half as many
HOME = 8  # the query's own cell holds at least this many rows for each neighbour
SLACK = 1 + 1e-10  # on a radius, so that rounding never shuts out a row on its very edge


def box_distances(points: Matrix, low: Matrix, high: Matrix) -> Vector:
    """Return the squared distance (p,) from each of p points to its own box, all (p, d).

    The nearest place in a box is the point itself with each coordinate held between the box's
    `low` and `high`, so a point inside is at distance 0.
    """
    return squared_norms(np.minimum(np.maximum(points, low), high) - points)


def widest_feature(sample: Floats) -> Indices:
    """Return the feature (cells,) to cut each cell on, from some of its rows (cells, m, d).

    It should be spread on both sides of its median. A 0/1 feature is not, and a cut there would
    leave equal values in both halves, so the whole range counts for much less.
    """
    ordered = np.sort(sample, axis=1)
    least, median, greatest = ordered[:, 0], ordered[:, sample.shape[1] // 2], ordered[:, -1]
    spread = np.minimum(median - least, greatest - median) + (greatest - least) / 4
    widest: Indices = spread.argmax(axis=1)
    return widest


@dataclass(frozen=True)
class SearchTrace:
    """Where the search for one query went. Cell c has the box from tree.low[c] to tree.high[c]."""

    home: int  # the cell that gave the radius
    radius: float
    visited: Indices  # the cells within the radius, from the root down
    pruned: Indices  # the cells that were dropped, with everything beneath them
    candidates: Indices  # the rows in the leaves that were visited


class KDTree:
    """A balanced tree over X (n, d), or over some of its `rows`.

    Cell c was cut on feature[c] at cut[c], and its rows lie between low[c] and high[c]. The leaves
    are the cells from `n_leaves` on, and leaf i holds rows[i]. So that every cell halves exactly,
    a few rows are entered twice. The spare entry of row r is n + r, and a search passes it over.
    """

    def __init__(self, X: Matrix, rows: Indices | None = None, leaf_size: int = LEAF_SIZE) -> None:
        rows = np.arange(len(X)) if rows is None else rows
        self.X = X
        self.depth = ((len(rows) - 1) // leaf_size).bit_length()  # log₂(n / leaf_size), rounded up
        self.n_leaves = 2**self.depth
        self.feature, self.cut = np.zeros(self.n_leaves, dtype=np.intp), np.zeros(self.n_leaves)

        n_spares = -len(rows) % self.n_leaves  # up to the next multiple of the leaves
        spares = len(X) + rows[:: len(rows) // self.n_leaves][:n_spares]
        self.rows = np.append(rows, spares)[None]  # (cells, entries): first the root alone
        for _ in range(self.depth):
            self.rows = self._halved(self.rows)

        points = X.take(self.rows.T, axis=0, mode="wrap")  # "wrap" reads n + r as r
        self.low, self.high = np.zeros((2, 2 * self.n_leaves, X.shape[1]))
        self.low[self.n_leaves :], self.high[self.n_leaves :] = points.min(0), points.max(0)
        for level in reversed(range(self.depth)):  # a parent's box holds its children's
            cells = np.arange(2**level, 2 ** (level + 1))
            self.low[cells] = np.minimum(self.low[2 * cells], self.low[2 * cells + 1])
            self.high[cells] = np.maximum(self.high[2 * cells], self.high[2 * cells + 1])

    def query(self, Q: Matrix, k: int) -> Neighbours:
        """Return the k nearest rows to each row of Q (q, d), by a plain search of what is left."""
        distances, rows = np.empty((len(Q), k)), np.empty((len(Q), k), dtype=np.intp)
        for i, x in enumerate(Q):
            candidates = np.sort(self.trace(x, k).candidates)
            found = nearest_neighbours(self.X[candidates], x[None], k)
            distances[i], rows[i] = found.distances[0], candidates[found.rows[0]]
        return Neighbours(distances, rows)

    def trace(self, x: Vector, k: int) -> SearchTrace:
        """Return the cells that the search for one point (d,) visits and prunes."""
        home = int(self.home_cells(x[None], k)[0])
        nearby = np.sort(euclidean_distance(self.X[self.rows_in(home)], x))
        radius = float(nearby[k - 1]) if len(nearby) >= k else np.inf

        visited, pruned, candidates = [], [], []
        cells = [1]
        for cell in cells:  # the list grows as cells are opened
            [squared] = box_distances(x[None], self.low[[cell]], self.high[[cell]])
            if np.sqrt(squared) > SLACK * radius:
                pruned.append(cell)
                continue
            visited.append(cell)
            if cell < self.n_leaves:
                cells += [2 * cell, 2 * cell + 1]
            else:
                candidates += self.rows_in(cell).tolist()
        found = (np.array(numbers, dtype=np.intp) for numbers in (visited, pruned, candidates))
        return SearchTrace(home, radius, *found)

    def home_cells(self, Q: Matrix, k: int) -> Indices:
        """Walk each query down to its own cell (q,), while that holds several times k rows."""
        cells, entries = np.ones(len(Q), dtype=np.intp), self.rows.size
        queries = np.arange(len(Q))
        while entries // 2 >= max(HOME * k, self.rows.shape[1]):
            goes_right = Q[queries, self.feature[cells]] >= self.cut[cells]
            cells, entries = 2 * cells + goes_right, entries // 2
        return cells

    def rows_in(self, cell: int) -> Indices:
        """Return the rows in one cell. Those of a level lie side by side in `rows`."""
        first = 2 ** (cell.bit_length() - 1)  # the level's first cell, and its number of cells
        entries = self.rows.reshape(first, -1)[cell - first]
        rows: Indices = entries[entries < len(self.X)]
        return rows

    def _halved(self, rows: Indices) -> Indices:
        """Cut each cell (cells, entries) of a level at its median: (2·cells, entries/2)."""
        n_cells, size = rows.shape
        d = self.X.shape[1]
        feature = widest_feature(self.X.take(rows[:, :: 1 + size // 16], axis=0, mode="wrap"))
        values = self.X.take(rows * d + feature[:, None], mode="wrap")  # X[row, feature]
        order = self._order(values)
        self.feature[n_cells : 2 * n_cells] = feature
        self.cut[n_cells : 2 * n_cells] = values[np.arange(n_cells), order[:, size // 2]]
        return np.take_along_axis(rows, order, axis=1).reshape(2 * n_cells, -1)

    def _order(self, values: Matrix) -> Indices:
        """Return an order of each row's values with the smaller half first, and then the median."""
        return values.argsort(axis=1, kind="stable")
