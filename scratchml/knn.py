"""k nearest neighbours: answer as the most similar training rows did.

There is nothing to learn but the rows themselves. To predict, find the k rows nearest the query,
and let them vote on its class or average their targets. With k = 1 every noisy row rules its own
patch, and a larger k smooths that away, along with real detail. Distance adds up the features at
face value, so standardise first if their units differ.

All the cost is in the search: `numerics/neighbours.py` compares a query with every row, and
`numerics/kdtree.py` avoids most of them. Both find exactly the same neighbours.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from scratchml.core.checks import check_choice, check_count
from scratchml.core.errors import InputError
from scratchml.core.estimator import Classifier, Estimator, Regressor
from scratchml.numerics.arrays import Floats, Indices, Labels, Matrix, Vector, blocks
from scratchml.numerics.kdtree import KDTree, SearchTrace
from scratchml.numerics.neighbours import BruteForce, Neighbours, stacked
from scratchml.numerics.threads import Result, map_on_threads

QUERIES_AT_ONCE = 2048


def neighbour_weights(distances: Matrix, weights: str) -> Matrix:
    """Return each neighbour's say (q, k), from distances (q, k) that rise along each row.

    Each row adds up to 1. With "uniform" the says are equal, and with "distance" they go as
    1/distance. If any neighbours are at distance 0, those share all the say.
    """
    if weights == "uniform":
        return np.full(distances.shape, 1 / distances.shape[1])
    says = np.divide(distances[:, :1], distances, out=np.ones_like(distances), where=distances > 0)
    shares: Matrix = says / says.sum(axis=1, keepdims=True)
    return shares


def vote(codes: Indices, says: Matrix, n_classes: int) -> Matrix:
    """Return each class's total say (q, classes), from the neighbours' classes and says (q, k)."""
    cells = codes + n_classes * np.arange(len(codes))[:, None]
    totals = np.bincount(cells.ravel(), says.ravel(), minlength=len(codes) * n_classes)
    return totals.reshape(-1, n_classes)


def winners(votes: Matrix, codes: Indices) -> Indices:
    """Return the class (q,) with the most votes (q, classes).

    Of classes that tie, the one with the nearest neighbour wins, so their names play no part.
    `codes` (q, k) has the neighbours' classes, nearest first.
    """
    queries = np.arange(len(codes))
    support = votes[queries[:, None], codes]  # the votes for each neighbour's class
    winning: Indices = codes[queries, support.argmax(axis=1)]
    return winning


def weighted_mean(targets: Floats, says: Matrix) -> Floats:
    """Return Σ say·target (q,) or (q, outputs), for targets (q, k) or (q, k, outputs).

    Measuring from the nearest neighbour's target returns equal targets exactly.
    """
    mean: Floats = targets[:, 0] + np.einsum("qk,qk...->q...", says, targets - targets[:, :1])
    return mean


def suits_a_tree(n: int, d: int) -> bool:
    """Return whether a KD-tree beats brute force, which takes more rows with every feature."""
    return n >= 250 * 2**d


@dataclass(frozen=True)
class Neighbourhood:
    """Why one row gets its answer: its k neighbours, nearest first."""

    rows: Indices  # their places in the training data
    distances: Vector
    targets: Labels  # their classes or values
    weights: Vector  # their says, which add up to 1
    prediction: Any
    search: SearchTrace | None  # the cells that the KD-tree visited and pruned, if one is used


@dataclass(eq=False, repr=False)
class KNeighbors(Estimator):
    """What the classifier and the regressor share: finding the neighbours.

    Parameters:
        n_neighbors: how many rows have a say. Of rows equally far away, the earlier is taken.
        weights: "uniform", or "distance" to give each a say of 1/distance.
        algorithm: "brute", "kd_tree", or "auto" to choose by the shape of the data.
        n_jobs: the KD-tree's number of threads, or -1 for one a core.
    The last two change the time taken, and never the result.

    Learned:
        index_ (a `BruteForce` or a `KDTree`), targets_, n_samples_fit_.
    """

    n_neighbors: int = 5
    weights: str = "uniform"
    algorithm: str = "auto"
    n_jobs: int | None = -1

    def kneighbors(
        self,
        X: ArrayLike | None = None,
        n_neighbors: int | None = None,
        return_distance: bool = True,
    ) -> Neighbours | Indices:
        """Return the distances (q, k) to the nearest training rows, and those rows (q, k).

        Without X, each training row is asked about, and is not counted as its own neighbour.
        """
        k = self.n_neighbors if n_neighbors is None else n_neighbors
        self._check_enough_rows(k, self.n_samples_fit_ - (X is None))
        if X is not None:
            found = stacked(self._search(self._check_query(X), k, lambda found: found))
        else:
            found = stacked(self._search(self.index_.X, k + 1, lambda found: found))
            others = found.rows != np.arange(self.n_samples_fit_)[:, None]
            others[others.all(axis=1), -1] = False  # earlier copies of a row can crowd it out
            found = Neighbours(*(part[others].reshape(-1, k) for part in found))
        return found if return_distance else found.rows

    def explain(self, x: ArrayLike) -> Neighbourhood:
        """Return one row's neighbours and their says, and how the KD-tree found them."""
        row, index, k = self._check_row(x), self.index_, self.n_neighbors
        prediction = self.predict(row[None])[0]
        distances, rows = index.query(row[None], k)
        targets = self.targets_[rows[0]]
        return Neighbourhood(
            rows[0],
            distances[0],
            targets=self.classes_[targets] if self.kind == "classifier" else targets,
            weights=neighbour_weights(distances, self.weights)[0],
            prediction=prediction,
            search=index.trace(row, k) if isinstance(index, KDTree) else None,
        )

    def _remember(self, X: Matrix, targets: Labels) -> None:
        use_tree = suits_a_tree(*X.shape) if self.algorithm == "auto" else self.algorithm != "brute"
        self.index_ = KDTree(X.copy()) if use_tree else BruteForce(X.copy())
        self.targets_, self.n_samples_fit_ = targets.copy(), len(X)

    def _search(self, Q: Matrix, k: int, read: Callable[[Neighbours], Result]) -> list[Result]:
        """Return what `read` makes of the neighbours of each block of queries."""
        # Brute force is a matrix product, which NumPy already spreads over the cores.
        n_jobs = self.n_jobs if isinstance(self.index_, KDTree) else 1
        jobs = blocks(len(Q), QUERIES_AT_ONCE)
        return map_on_threads(lambda some: read(self.index_.query(Q[some], k)), jobs, n_jobs)

    def _consult(self, X: ArrayLike, decide: Callable[[Labels, Matrix], Labels]) -> Labels:
        """Return what `decide` makes of the neighbours' targets and says, for each row of X."""
        Q = self._check_query(X)
        self._check_parameters()
        self._check_enough_rows(self.n_neighbors, self.n_samples_fit_)

        def read(found: Neighbours) -> Labels:
            says = neighbour_weights(found.distances, self.weights)
            return decide(self.targets_[found.rows], says)

        return np.concatenate(self._search(Q, self.n_neighbors, read))

    def _check_enough_rows(self, k: int, available: int) -> None:
        check_count("n_neighbors", k)
        if k > available:
            raise InputError(
                f"n_neighbors is {k}, but there are only {available} rows to choose from. "
                "Lower it, or fit on more rows."
            )

    def _check_parameters(self) -> None:
        check_count("n_neighbors", self.n_neighbors)
        check_choice("weights", self.weights, ("uniform", "distance"))
        check_choice("algorithm", self.algorithm, ("auto", "brute", "kd_tree"))
        if self.n_jobs not in (None, -1):
            check_count("n_jobs, unless -1,", self.n_jobs)


class KNeighborsClassifier(KNeighbors, Classifier):
    """The neighbours vote, and a tie goes to the nearest. `KNeighbors` has the parameters."""

    def fit(self, X: ArrayLike, y: Any = None) -> "KNeighborsClassifier":
        self._check_parameters()
        self._remember(*self._start_classification(X, y))
        return self

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Return each class's share (n, classes) of the vote, in the order of `classes_`."""
        return self._consult(X, lambda codes, says: vote(codes, says, len(self.classes_)))

    def predict(self, X: ArrayLike) -> Labels:
        def elect(codes: Indices, says: Matrix) -> Labels:
            return self.classes_[winners(vote(codes, says, len(self.classes_)), codes)]

        return self._consult(X, elect)


class KNeighborsRegressor(KNeighbors, Regressor):
    """The neighbours' targets are averaged. `KNeighbors` has the parameters."""

    several_outputs = True

    def fit(self, X: ArrayLike, y: Any = None) -> "KNeighborsRegressor":
        self._check_parameters()
        self._remember(*self._start_regression(X, y))
        return self

    def predict(self, X: ArrayLike) -> Floats:
        return self._consult(X, weighted_mean)
