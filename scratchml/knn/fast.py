"""The neighbours that the plain search finds, for many queries at once.

A search has two stages. The first is quick and generous: matrix products compare the queries with
a tile of rows at a time, and keep candidates that are sure to include the k nearest. A KD-tree can
spare each query most of the tiles. The second stage, `nearest_of`, measures the candidates with the
plain `euclidean_distance` and ranks them, and so it alone decides the answer.
"""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from scratchml.knn.kdtree import SLACK, KDTree, box_distances
from scratchml.knn.neighbours import Neighbours, euclidean_distance
from scratchml.numerics.arrays import EPSILON, Indices, Matrix, Vector, blocks, row_blocks
from scratchml.numerics.distances import squared_norms
from scratchml.numerics.moments import rough_centre

QUERIES_AT_ONCE, PAIRS_AT_ONCE = 256, 2**19  # what one matrix product compares
LARGEST_LEAF = 600  # rows
GROUPS = 8  # for each neighbour: see Candidates
MOST_PAIRS = 2**19  # of a query and a cell, or a query and a group, that a search may hold


def nearest_of(X: Matrix, Q: Matrix, queries: Indices, rows: Indices, k: int) -> Neighbours:
    """Return the k nearest rows of X (n, d) to each row of Q (q, d), from some candidates.

    Row rows[i] is a candidate for query queries[i], and every query has at least k of them.
    """
    distances = np.empty(len(rows))
    for some in row_blocks(len(rows), X.shape[1]):
        distances[some] = euclidean_distance(X.take(rows[some], 0), Q.take(queries[some], 0))
    # One whole number sorts the pairs by query, then by distance, then by row.
    _, ranks = np.unique(distances, return_inverse=True)
    order = ((queries.astype(np.int64) * len(ranks) + ranks) * len(X) + rows).argsort()
    counts = np.bincount(queries)
    best = order[(counts.cumsum() - counts)[:, None] + np.arange(k)]
    return Neighbours(distances[best], rows[best])


def first_copies(X: Matrix, k: int) -> Indices:
    """Return the rows of X (n, d), less those that have k identical rows before them.

    A tie goes to the earlier row, so those can never be among the k nearest. Identical rows have
    the same projection on any direction, and sorting by that brings them together.
    """
    projections = np.einsum("ij,j->i", X, np.cos(np.arange(X.shape[1])))
    ascending = np.sort(projections)
    if np.count_nonzero(ascending[k:] == ascending[:-k]) < 64:  # too few to slow a search
        return np.arange(len(X))
    order = projections.argsort(kind="stable")
    changes = np.append(0, (X[order[1:]] != X[order[:-1]]).any(axis=1)).cumsum()
    surplus = order[k:][changes[k:] == changes[:-k]]
    return np.delete(np.arange(len(X)), surplus)


def stacked(parts: Iterable[Neighbours]) -> Neighbours:
    """Return the answers for several blocks of queries as one."""
    return Neighbours(*map(np.concatenate, zip(*parts, strict=True)))


class BruteForce:
    """Compares each query with all the `rows` of X (n, d).

    ‖a - b‖² = ‖a‖² + (‖b‖² - 2a·b), and the first term is the same for all the rows b. So the
    second is enough of a score, and it is the dot product of (-2a, 1) with (b, ‖b‖²).
    """

    def __init__(self, X: Matrix, rows: Indices) -> None:
        self.X, self.rows = X, rows
        self.centre = rough_centre(X)  # an origin among the rows keeps the terms small
        self.terms = np.empty((len(rows), X.shape[1] + 1))
        for some in row_blocks(len(rows), X.shape[1]):
            B = X.take(rows[some], axis=0) - self.centre
            self.terms[some, :-1], self.terms[some, -1] = B, squared_norms(B)

    def query(self, Q: Matrix, k: int) -> Neighbours:
        """Return the k nearest rows to each row of Q (q, d)."""
        return stacked(self._search(Q[some], k) for some in blocks(len(Q), QUERIES_AT_ONCE))

    def _search(self, Q: Matrix, k: int) -> Neighbours:
        candidates, everyone = Candidates(self, Q, k), np.arange(len(Q))
        n_tiles = 1 + len(self.rows) // max(PAIRS_AT_ONCE // len(Q), 2 * GROUPS * k)
        for tile in range(n_tiles):  # each is spread over all the rows, in case they are sorted
            candidates.compare(everyone, slice(tile, None, n_tiles), tighten=tile in (0, 3, 15, 63))
        return candidates.nearest()


class Candidates:
    """The rows that may yet be among the k nearest to each row of Q (q, d).

    The rows that a query has met are dealt into 8k groups, and each group's least score is kept.
    The k-th smallest of those is a limit that k different rows meet, and few others do.
    """

    def __init__(self, index: BruteForce, Q: Matrix, k: int) -> None:
        self.index, self.Q, self.k = index, Q, k
        A = Q - index.centre
        self.factors, self.sizes = np.column_stack([-2 * A, np.ones(len(A))]), squared_norms(A)
        self.minima, self.limits = np.full((len(Q), GROUPS * k), np.inf), np.full(len(Q), np.inf)
        self.hits: list[tuple[Indices, Indices, Vector]] = []

    def compare(self, queries: Indices, tile: slice, tighten: bool) -> None:
        """Score a tile of the index's rows for these queries, and keep those within the limits."""
        scores = self.index.terms[tile] @ self.factors.take(queries, axis=0).T  # (rows, queries)
        n_groups = min(GROUPS * self.k, len(scores))
        dealt = scores[: len(scores) - len(scores) % n_groups].reshape(-1, n_groups, len(queries))
        minima = self.minima.take(queries, axis=0)
        np.minimum(minima[:, :n_groups], dealt.min(axis=0).T, out=minima[:, :n_groups])
        self.minima[queries] = minima
        if tighten:
            self.limits[queries] = self._limits(minima, self.sizes[queries])
        places = np.flatnonzero(scores <= self.limits[queries])  # far quicker than np.nonzero
        down = places // len(queries)
        across = places - down * len(queries)
        self.hits.append((queries[across], self.index.rows[tile][down], scores.take(places)))

    def squared_radii(self) -> Vector:
        """Return the squared distance (q,) within which each query has its k nearest."""
        squared: Vector = SLACK * (self.limits + self.sizes)
        return squared

    def nearest(self) -> Neighbours:
        """Return the k nearest of the rows that each query has met."""
        queries, rows, scores = map(np.concatenate, zip(*self.hits, strict=True))
        if len(self.hits) > 1:
            near = np.flatnonzero(scores <= self._limits(self.minima, self.sizes)[queries])
            queries, rows = queries[near], rows[near]
        return nearest_of(self.index.X, self.Q, queries, rows, self.k)

    def _limits(self, minima: Matrix, sizes: Vector) -> Vector:
        """Return the k-th smallest of each query's minima, with an allowance for rounding."""
        scores = np.partition(minima, self.k - 1, axis=1)[:, self.k - 1]
        limits: Vector = scores + 16 * (self.Q.shape[1] + 4) * EPSILON * (sizes + np.abs(scores))
        return limits


class BatchedKDTree(KDTree):
    """A KD-tree whose cells are tiles, each compared at once with all the queries that reach it.

    A tile costs a few NumPy calls however small it is, so the leaves are larger than usual.
    """

    def __init__(self, X: Matrix, rows: Indices) -> None:
        super().__init__(X, rows, leaf_size=min(6 * math.isqrt(len(rows)), LARGEST_LEAF))
        is_real = self.rows < len(X)
        self.in_order = BruteForce(X, self.rows[is_real])
        self.starts = np.append(0, is_real.sum(axis=1).cumsum())  # of each leaf, in that order

    def query(self, Q: Matrix, k: int) -> Neighbours:
        """Return the k nearest rows to each row of Q (q, d)."""
        at_once = 1 + MOST_PAIRS // (GROUPS * k)
        if len(Q) <= at_once:
            return self._search(Q, k)
        order = self.home_cells(Q, k).argsort()  # a block of close queries opens few tiles
        found = stacked(self._search(Q[order[some]], k) for some in blocks(len(Q), at_once))
        back = order.argsort()
        return Neighbours(found.distances[back], found.rows[back])

    def share_searched(self, k: int) -> float:
        """Return the share of the leaves that a search must open, judged on a few of the rows."""
        Q = self.X[:: 1 + len(self.X) // 16]
        radii = self._search_homes(Q, k)[0].squared_radii()
        queries, leaves = np.indices((len(Q), self.n_leaves)).reshape(2, -1)
        return float(np.mean(self._gaps(Q, queries, self.n_leaves + leaves) <= radii[queries]))

    def _order(self, values: Matrix) -> Indices:
        """Neither half need be sorted. How they come out depends on the processor."""
        return values.argpartition(values.shape[1] // 2, axis=1)

    def _search_homes(self, Q: Matrix, k: int) -> tuple[Candidates, Indices, int]:
        """Return the candidates in each query's own cell, those cells (q,), and their depth."""
        candidates, homes = Candidates(self.in_order, Q, k), self.home_cells(Q, k)
        depth = int(homes[0]).bit_length() - 1
        for queries, tile in self._tiles(np.arange(len(Q)), homes, depth):
            candidates.compare(queries, tile, tighten=True)
        return candidates, homes, depth

    def _search(self, Q: Matrix, k: int) -> Neighbours:
        """Search the homes. Then all go down the tree together, as (query, cell) pairs."""
        candidates, homes, depth = self._search_homes(Q, k)
        squared_radii = candidates.squared_radii()
        queries, cells = np.arange(len(Q)), np.ones(len(Q), dtype=np.intp)
        for _ in range(depth):
            if len(cells) > MOST_PAIRS // 2 and len(Q) > 1:
                return stacked(self._search(half, k) for half in np.array_split(Q, 2))
            queries, cells = np.tile(queries, 2), np.concatenate([2 * cells, 2 * cells + 1])
            near = np.flatnonzero(self._gaps(Q, queries, cells) <= squared_radii[queries])
            queries, cells = queries[near], cells[near]
        away = cells != homes[queries]
        for visitors, tile in self._tiles(queries[away], cells[away], depth):
            candidates.compare(visitors, tile, tighten=False)
        return candidates.nearest()

    def _gaps(self, Q: Matrix, queries: Indices, cells: Indices) -> Vector:
        """Return the squared distance from each of these queries to the box of its cell."""
        gaps = np.empty(len(cells))
        for some in row_blocks(len(cells), Q.shape[1]):
            box = self.low.take(cells[some], axis=0), self.high.take(cells[some], axis=0)
            gaps[some] = box_distances(Q.take(queries[some], axis=0), *box)
        return gaps

    def _tiles(
        self, queries: Indices, cells: Indices, depth: int
    ) -> Iterator[tuple[Indices, slice]]:
        """Sort (query, cell) pairs at one depth. Yield each cell's queries, and its tile."""
        starts = self.starts[:: 2 ** (self.depth - depth)].tolist()
        counts = np.bincount(cells - 2**depth, minlength=2**depth)
        for i, visitors in enumerate(np.split(queries[cells.argsort()], counts.cumsum()[:-1])):
            if size := starts[i + 1] - starts[i]:
                for some in blocks(len(visitors), 1 + PAIRS_AT_ONCE // size):
                    yield visitors[some], slice(starts[i], starts[i + 1])


def fast_index(X: Matrix, k: int, algorithm: str) -> BruteForce | BatchedKDTree:
    """Return what finds up to k neighbours among the rows of X (n, d).

    Few rows or many features settle the choice for "auto". In between, it depends on how many
    dimensions the rows really fill, so a tree is built and tried.
    """
    rows, d = first_copies(X, k), X.shape[1]
    fewest = 1500 if d <= 4 else 2500  # rows for which a tree can pay
    if algorithm == "brute" or (algorithm == "auto" and (len(rows) < fewest or d > 32)):
        return BruteForce(X, rows)
    tree = BatchedKDTree(X, rows)
    return tree if algorithm == "kd_tree" or tree.share_searched(k) < 0.3 else tree.in_order
