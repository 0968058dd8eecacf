"""The k nearest rows to each query, exactly, by comparing it with every row.

A search has two stages. The first is quick and generous: it draws up a shortlist that is sure to
hold the k nearest. The second measures the shortlisted rows with care and ranks them. `kdtree.py`
is another first stage, and since the second is shared, both give the very same answer.
"""

from typing import NamedTuple

import numpy as np

from scratchml.numerics.arrays import EPSILON, Indices, Matrix, Vector, blocks, row_blocks
from scratchml.numerics.distances import squared_norms
from scratchml.numerics.moments import rough_centre

PAIRS_AT_ONCE = 2**19  # how many (query, row) pairs one matrix product compares


class Neighbours(NamedTuple):
    """The nearest rows to q queries, nearest first. Of rows equally far, the earlier is first."""

    distances: Matrix  # (q, k)
    rows: Indices  # (q, k)


def nearest_of(X: Matrix, Q: Matrix, queries: Indices, rows: Indices, k: int) -> Neighbours:
    """Return the k nearest rows of X (n, d) to each row of Q (q, d), from a shortlist.

    The shortlist pairs Q[queries[i]] with X[rows[i]], and names every query at least k times.
    """
    squared = np.empty(len(rows))
    for pairs in row_blocks(len(rows), X.shape[1]):
        squared[pairs] = squared_norms(X.take(rows[pairs], axis=0) - Q.take(queries[pairs], axis=0))
    # One whole number sorts the pairs by query, then by distance, then by row.
    distinct, ranks = np.unique(squared, return_inverse=True)
    keys = np.sort((queries * len(distinct) + ranks) * len(X) + rows)
    counts = np.bincount(queries)
    best = keys[(counts.cumsum() - counts)[:, None] + np.arange(k)]
    query_and_rank, best_rows = np.divmod(best, len(X))
    return Neighbours(np.sqrt(distinct[query_and_rank % len(distinct)]), best_rows)


def stacked(parts: list[Neighbours]) -> Neighbours:
    """Return the answers for several blocks of queries as one."""
    return Neighbours(*map(np.concatenate, zip(*parts, strict=True)))


def kth_smallest_bound(values: Matrix, k: int) -> Vector:
    """Return (q,) a number that at least k entries in each row of values (q, n) do not exceed.

    Deal a row's entries into groups. The k smallest of the groups' minima are k different entries,
    and with many groups they are nearly the k smallest of all. That costs far less than selecting.
    """
    q, n = values.shape
    n_groups = min(max(8 * k, 128), n)
    minima = values[:, : n - n % n_groups].reshape(q, -1, n_groups).min(axis=1)
    return np.partition(minima, k - 1, axis=1)[:, k - 1]


class BruteForce:
    """Compares each query with all the rows of X (n, d), by one matrix product.

    ‖a - b‖² = ‖a‖² + (‖b‖² - 2a·b), and the first term is the same for all the rows b. The terms
    can be far larger than their sum, so the shortlist allows for the worst that rounding can do.
    """

    def __init__(self, X: Matrix) -> None:
        self.X, self.centre = X, rough_centre(X)
        self.terms = np.empty((len(X), X.shape[1] + 1))  # each row is (b, ‖b‖²)
        self.terms[:, -1] = squared_norms(np.subtract(X, self.centre, out=self.terms[:, :-1]))

    def query(self, Q: Matrix, k: int) -> Neighbours:
        """Return the k nearest rows to each row of Q (q, d)."""
        at_once = max(PAIRS_AT_ONCE // len(self.X), 32)
        return stacked([self._search(Q[some], k) for some in blocks(len(Q), at_once)])

    def _search(self, Q: Matrix, k: int) -> Neighbours:
        A = Q - self.centre
        scores = np.column_stack([-2 * A, np.ones(len(A))]) @ self.terms.T
        bounds = kth_smallest_bound(scores, k)
        bounds += 16 * (Q.shape[1] + 4) * EPSILON * (squared_norms(A) + np.abs(bounds))
        queries, rows = np.divmod(np.flatnonzero(scores <= bounds[:, None]), len(self.X))
        return nearest_of(self.X, Q, queries, rows, k)
