"""The nearest-neighbours estimators: their parameters and checks, and calls of the algorithm."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from scratchml.core.checks import check_choice, check_count, check_threads
from scratchml.core.errors import InputError
from scratchml.core.estimator import Classifier, Estimator, Regressor
from scratchml.knn.fast import BruteForce, fast_index
from scratchml.knn.kdtree import KDTree, SearchTrace
from scratchml.knn.neighbours import (
    Neighbours,
    euclidean_distance,
    nearest_neighbours,
    neighbour_weights,
    vote,
    weighted_mean,
    winning_class,
)
from scratchml.numerics.arrays import Floats, Indices, Labels, Matrix, Vector, blocks
from scratchml.numerics.scales import standard_scaling
from scratchml.numerics.threads import Result, map_on_threads

NEIGHBOURS_A_JOB = 2**18  # queries are answered in blocks that find this many


@dataclass(frozen=True)
class Neighbourhood:
    """Why one row gets its answer: its k neighbours, nearest first."""

    rows: Indices  # their places in the training data
    distances: Vector
    targets: Labels  # their classes or values
    weights: Vector  # which add up to 1
    prediction: Any
    search: SearchTrace | None  # the cells that the KD-tree visited and pruned, if one is used


@dataclass(frozen=True)
class PlainSearch:
    """The search without an index: it keeps the rows X (n, d), and measures them all."""

    X: Matrix

    def query(self, Q: Matrix, k: int) -> Neighbours:
        return nearest_neighbours(self.X, Q, k)


@dataclass(eq=False, repr=False)
class KNeighbors(Estimator):
    """What the classifier and the regressor share: finding the neighbours.

    Parameters:
        n_neighbors: how many rows are asked. Of rows equally far away, the earlier is taken.
        weights: "uniform", or "distance" to weigh each by 1/distance.
        algorithm: "brute", "kd_tree", or "auto" to choose by the shape of the data.
        n_jobs: the threads that share very many queries, or -1 for one a core. They seldom
            pay, as NumPy already spreads a large product over the cores.
        accelerate: False searches plainly, one query at a time. "auto" is then "brute".
        metric, p: only the Euclidean distance, which is also called "minkowski" with p = 2.
    `algorithm`, `n_jobs` and `accelerate` change the time taken, and never the result.

    Learned:
        index_ (it holds the rows as `X`), targets_, n_samples_fit_, varies_ (which features
        differ between rows), and each parameter as it was at the fit: n_neighbors_ and so on.
    """

    n_neighbors: int = 5
    weights: str = "uniform"
    algorithm: str = "auto"
    n_jobs: int | None = None
    accelerate: bool = True
    metric: str = "minkowski"
    p: float = 2

    def predict(self, X: ArrayLike) -> Labels:
        raise NotImplementedError

    def kneighbors(
        self,
        X: ArrayLike | None = None,
        n_neighbors: int | None = None,
        return_distance: bool = True,
    ) -> Neighbours | Indices:
        """Return the distances (q, k) to the nearest training rows, and those rows (q, k).

        Without X, each training row is asked about, and is not counted as its own neighbour.
        """
        k = self.n_neighbors_ if n_neighbors is None else n_neighbors
        self._check_enough_rows(k, self.n_samples_fit_ - (X is None))
        Q = self.index_.X if X is None else self._check_query(X)
        parts = self._search(Q, k + (X is None), lambda found: found)
        found = Neighbours(*map(np.concatenate, zip(*parts, strict=True)))
        if X is None:
            others = found.rows != np.arange(self.n_samples_fit_)[:, None]
            others[others.all(axis=1), -1] = False  # earlier copies of a row can crowd it out
            found = Neighbours(*(part[others].reshape(-1, k) for part in found))
        return found if return_distance else found.rows

    def explain(self, x: ArrayLike) -> Neighbourhood:
        """Return one row's neighbours and their weights, and how the KD-tree finds them."""
        Q = self._check_row(x)[None]
        k, index = self.n_neighbors_, self.index_
        prediction = self.predict(Q)[0]
        [found] = self._search(Q, k, lambda found: found)  # one query makes one block
        distances, rows = found.distances, found.rows[0]
        targets = self.targets_[rows]
        return Neighbourhood(
            rows,
            distances[0],
            targets=self.classes_[targets] if isinstance(self, Classifier) else targets,
            weights=neighbour_weights(distances, self.weights_)[0],
            prediction=prediction,
            search=index.trace(Q[0], k) if isinstance(index, KDTree) else None,
        )

    def _remember(self, X: Matrix, targets: Labels) -> None:
        self.n_neighbors_, self.weights_, self.n_jobs_ = self.n_neighbors, self.weights, self.n_jobs
        self.algorithm_, self.accelerate_ = self.algorithm, self.accelerate
        self.targets_, self.n_samples_fit_ = targets.copy(), len(X)
        self.varies_ = standard_scaling(X).varies
        self.index_ = self._new_index(X.copy(), self.n_neighbors + 1)  # a row may find itself too

    def _new_index(self, X: Matrix, k: int) -> PlainSearch | KDTree | BruteForce:
        """Return what finds up to k neighbours among the rows of X."""
        if self.accelerate_:
            return fast_index(X, k, self.algorithm_)
        return KDTree(X) if self.algorithm_ == "kd_tree" else PlainSearch(X)

    def _search(self, Q: Matrix, k: int, read: Callable[[Neighbours], Result]) -> list[Result]:
        """Return what `read` makes of the neighbours of each block of queries."""
        index = self.index_ if k <= self.n_neighbors_ + 1 else self._new_index(self.index_.X, k)

        def job(some: slice) -> Result:
            if np.all(self.varies_):
                return read(index.query(Q[some], k))
            # A feature that did not vary puts a query equally far from every row. It can change no
            # rank, but in a small unit it would drown the rest in rounding, so it is added last.
            projected = np.where(self.varies_, Q[some], index.X[0])
            distances, rows = index.query(projected, k)
            offsets = euclidean_distance(Q[some], projected)[:, None]
            return read(Neighbours(np.hypot(distances, offsets), rows))

        return map_on_threads(job, blocks(len(Q), 1 + NEIGHBOURS_A_JOB // k), self.n_jobs_)

    def _consult(self, X: ArrayLike, decide: Callable[[Labels, Matrix], Labels]) -> Labels:
        """Return what `decide` makes of the neighbours' targets and weights, for each row of X."""
        Q = self._check_query(X)
        self._check_enough_rows(self.n_neighbors_, self.n_samples_fit_)

        def read(found: Neighbours) -> Labels:
            weights = neighbour_weights(found.distances, self.weights_)
            return decide(self.targets_[found.rows], weights)

        return np.concatenate(self._search(Q, self.n_neighbors_, read))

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
        check_choice("metric", self.metric, ("euclidean", "minkowski"))
        check_choice("p, as distance is Euclidean,", self.p, (2,))
        check_choice("algorithm", self.algorithm, ("auto", "brute", "kd_tree"))
        check_threads(self.n_jobs)
        check_choice("accelerate", self.accelerate, (False, True))


class KNeighborsClassifier(KNeighbors, Classifier):
    """The neighbours vote, and a tie goes to the nearest. `KNeighbors` has the parameters."""

    def fit(self, X: ArrayLike, y: Any = None) -> "KNeighborsClassifier":
        self._check_parameters()
        self._remember(*self._start_classification(X, y))
        return self

    def predict(self, X: ArrayLike) -> Labels:
        def winners(codes: Indices, weights: Matrix) -> Indices:
            return winning_class(vote(codes, weights, len(self.classes_)), codes)

        best = self._consult(X, winners)
        return self.classes_[best]

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Return each class's share (n, classes) of the vote, in the order of `classes_`.

        The winner of a tie is raised to the next float, so that the largest share names it.
        """

        def settled(codes: Indices, weights: Matrix) -> Matrix:
            shares = vote(codes, weights, len(self.classes_))
            lead = shares.max(axis=1)
            tied = np.count_nonzero(shares == lead[:, None], axis=1) > 1
            shares[tied, winning_class(shares, codes)[tied]] = np.nextafter(lead[tied], 1)
            return shares

        return self._consult(X, settled)


class KNeighborsRegressor(KNeighbors, Regressor):
    """The neighbours' targets are averaged. `KNeighbors` has the parameters."""

    several_outputs = True

    def fit(self, X: ArrayLike, y: Any = None) -> "KNeighborsRegressor":
        self._check_parameters()
        self._remember(*self._start_regression(X, y))
        return self

    def predict(self, X: ArrayLike) -> Floats:
        return self._consult(X, weighted_mean)
