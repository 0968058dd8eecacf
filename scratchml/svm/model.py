"""The two estimators. `base.py` has the parameters that they share."""

from collections.abc import Callable, Generator, Iterator
from copy import copy
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from scratchml.core.checks import Seed, check_choice, check_number, check_seed, random_generator
from scratchml.core.errors import InputError
from scratchml.core.estimator import Classifier, Regressor
from scratchml.core.weights import ClassWeight, as_weights, weights_by_class
from scratchml.numerics.arrays import Floats, Indices, Labels, Matrix, Vector, blocks
from scratchml.numerics.scales import robust_scaling
from scratchml.numerics.softmax import sigmoid
from scratchml.svm.base import SVM, Outcome, warn
from scratchml.svm.dual import regression_dual
from scratchml.svm.fast.lockstep import head_starts
from scratchml.svm.one_vs_one import all_machines, contest_table, tally
from scratchml.svm.platt import couple, deal_folds, fit_sigmoid
from scratchml.svm.smo import SMOStep, first_step

CONTESTS_AT_ONCE = 2**19  # of one class against another, over a block of queries


@dataclass(eq=False, repr=False, kw_only=True)
class SVR(SVM, Regressor):
    """Regression that ignores errors of up to `epsilon`. `SVM` has the other parameters.

    None is a tenth of y's standard deviation, and `epsilon_` holds the value that was used.
    """

    epsilon: float | None = None

    def fit_steps(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Iterator[SMOStep]:
        """Fit, yielding the start and then each move."""
        self._check_parameters()
        if self.epsilon is not None:
            check_number("epsilon", self.epsilon, at_least=0)
        X, y = self._start_regression(X, y)
        weights = as_weights(sample_weight, len(y))
        y_mean, y_scale, y_varies = map(float, robust_scaling(y, weights))
        points = self._prepare(X, weights, y_scale)
        self.epsilon_ = 0.1 * y_scale if self.epsilon is None else float(self.epsilon)
        C = self.C_ * (np.ones(len(y)) if weights is None else weights)
        dual = regression_dual(points, y, C, self.epsilon_, offset=y_mean)
        end = yield from self._solve(first_step(dual), len(X))
        self._keep(X, points, end.beta[None], [Outcome.of(end)])
        if y_varies and not len(self.support_):
            name, value = ("tol", self.tol_) if end.gap > 0 else ("epsilon", self.epsilon_)
            warn(
                f"With {name}={value:g} the targets' midpoint is near enough to them all, so there "
                f"are no support vectors and the prediction is that constant. Lower {name}."
            )

    def predict(self, X: ArrayLike) -> Vector:
        queries = self._points(self._check_query(X))
        f: Vector = self._kernel_sum(queries, self.support_points_, self.dual_coef_[0]) + self.bias_
        return f


@dataclass(eq=False, repr=False, kw_only=True)
class SVC(SVM, Classifier):
    """One machine for each pair of classes, and a vote. `SVM` has the other parameters.

    Parameters:
        class_weight: multiplies each class's C. It maps labels to weights, or is "balanced", which
            gives every class the same total. A class whose rows all weigh 0 is left out.
        probability: True also fits `predict_proba`, by Platt scaling, which takes five more fits.
        random_state: deals the rows into the folds of those fits. Nothing else is random.

    Learned:
        class_weight_, n_support_ (classes,), and support_codes_, each support vector's place in
        `classes_`. dual_coef_ (classes - 1, support vectors) has its β against each other class
        in turn. With three or more classes, a machine's f is positive for its earlier class.
    """

    class_weight: ClassWeight = None
    probability: bool = False
    random_state: Seed = 0

    def fit_steps(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Iterator[SMOStep]:
        """Fit one pair of classes after another. Each counts its own iterations."""
        self._check_parameters()
        check_choice("probability", self.probability, (False, True))
        check_seed(self.random_state)
        X, codes = self._start_classification(X, y)
        weights = as_weights(sample_weight, len(X))
        copies = np.ones(len(X)) if weights is None else weights
        costs = weights_by_class(self.class_weight, self.classes_, codes, copies)
        assert costs is not None
        totals = np.bincount(codes, costs)
        if np.count_nonzero(totals) < 2:
            which = "y holds" if len(totals) < 2 else "The weights leave"
            raise InputError(f"{which} only one class. An SVC needs rows of at least two.")
        self.classes_ = self.classes_[totals > 0]
        self.class_weight_ = totals[totals > 0] / np.bincount(codes, copies)[totals > 0]
        codes = np.where(costs > 0, (totals > 0).cumsum()[codes] - 1, -1)  # -1 is in no machine

        points = self._prepare(X, weights, y_scale=1.0)
        yield from self._fit_machines(X, points, codes, self.C_ * costs)
        self.n_support_ = np.bincount(self.support_codes_, minlength=len(self.classes_))
        self.sigmoids_ = None
        if self.probability:
            rows, rng = codes >= 0, random_generator(self.random_state)
            C = self.C_ * costs[rows]
            self.sigmoids_ = self._fit_sigmoids(points[rows], codes[rows], C, copies[rows], rng)

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return f (m,), positive for the second of two classes; for more, their `tally`."""
        queries = self._points(self._check_query(X))
        if len(self.classes_) == 2:
            f: Vector = self._kernel_sum(queries, self.support_points_, self.dual_coef_[0])
            return np.asarray(f + self.bias_)
        return np.vstack([tally(contests) for contests in self._contests(queries)])

    def predict(self, X: ArrayLike) -> Labels:
        scores = self.decision_function(X)
        winners: Indices = scores.argmax(axis=1) if scores.ndim == 2 else (scores > 0).astype(int)
        return self.classes_[winners]

    @property
    def predict_proba(self) -> Callable[[ArrayLike], Matrix]:
        """predict_proba(X) returns each class's probability (m, classes), if `probability` is set.

        A curve's midpoint need not lie at f = 0, so close to the boundary the likeliest class may
        not be that of `predict`.
        """
        is_fitted = "sigmoids_" in vars(self)
        if not (self.sigmoids_ is not None if is_fitted else self.probability):
            raise AttributeError(
                "An SVC gives scores, by decision_function. For predict_proba, fit it with "
                "probability=True."
            )
        return self._probabilities

    def _probabilities(self, X: ArrayLike) -> Matrix:
        queries = self._points(self._check_query(X))
        assert self.sigmoids_ is not None
        a, b = contest_table(self.sigmoids_.T, len(self.classes_))
        a = np.abs(a)  # seen from the other class, f and b change sign, and the slope does not
        return np.vstack([couple(sigmoid(a * f + b)) for f in self._contests(queries)])

    def _fit_machines(
        self, X: Matrix, points: Matrix, codes: Indices, C: Vector
    ) -> Generator[SMOStep, None, None]:
        n_classes = len(self.classes_)
        machines = list(all_machines(codes, n_classes))
        if self.accelerate and n_classes > 4:
            limits = self.tol_, self._most_pairs(0)
            starts = head_starts(machines, codes, points, C, self.kernel_, *limits)
        else:
            starts = ((machine, first_step(machine.dual(points, C))) for machine in machines)
        beta, ends = np.zeros((n_classes - 1, len(X))), {}
        for (a, b, rows, _), start in starts:
            end = yield from self._solve(start, len(X))
            # A row has one β against each other class. As a < b, b is the (b - 1)th of a's others.
            beta[np.where(codes[rows] == a, b - 1, a), rows] = end.beta
            ends[a, b] = Outcome.of(end)
        self._keep(X, points, beta, [ends[pair] for pair in sorted(ends)])
        self.support_codes_ = codes[self.support_]

    def _against_rivals(self, weighted_sum: Callable[[Matrix, Matrix], Matrix]) -> Floats:
        """Return each machine's Σβ·(something) as tables (m, classes, classes) of a against b.

        `weighted_sum` takes one class's support vectors (n, d) and their α (n, classes - 1).
        """
        n_classes = len(self.classes_)
        points, alpha = self.support_points_, np.abs(self.dual_coef_.T)
        members = self.support_codes_ == np.arange(n_classes)[:, None]
        sums = np.hstack([weighted_sum(points[own], alpha[own]) for own in members])
        table = np.zeros((len(sums), n_classes, n_classes))
        table[:, ~np.eye(n_classes, dtype=bool)] = sums
        return table - table.transpose(0, 2, 1)  # Σα·k of a's own rows, less that of b's

    def _contests(self, queries: Matrix) -> Iterator[Floats]:
        """Yield every machine's f (m, classes, classes), for a block of the queries at a time."""
        n_classes = len(self.classes_)
        biases = contest_table(self.bias_ if n_classes > 2 else -self.bias_, n_classes)
        for some in blocks(len(queries), 1 + CONTESTS_AT_ONCE // n_classes**2):
            yield self._against_rivals(partial(self._kernel_sum, queries[some])) + biases

    def _planes(self) -> Matrix:
        if len(self.classes_) == 2:
            return super()._planes()
        a, b = np.triu_indices(len(self.classes_), 1)
        return self._against_rivals(lambda points, alpha: points.T @ alpha)[:, a, b].T

    def _fit_sigmoids(
        self, points: Matrix, codes: Indices, C: Vector, weights: Vector, rng: np.random.Generator
    ) -> Matrix:
        """Return Platt's curve (machines, 2) for the earlier class of each pair."""
        folds = deal_folds(codes, rng)
        scores = np.empty((len(codes), len(self.classes_)))  # of a row's class against each other
        for fold in np.unique(folds):
            model, held_out = copy(self), np.flatnonzero(folds == fold)
            if fold >= 0:
                for _ in model._fit_machines(points, points, np.where(folds == fold, -1, codes), C):
                    pass
            for contests in model._contests(points[held_out]):
                rows, held_out = np.split(held_out, [len(contests)])
                scores[rows] = contests[np.arange(len(rows)), codes[rows]]
        sigmoids = []
        for a, b, rows, _ in all_machines(codes, len(self.classes_)):
            f = np.where(codes[rows] == a, scores[rows, b], -scores[rows, a])
            sigmoids.append(fit_sigmoid(f, codes[rows] == a, weights[rows]))
        return np.array(sigmoids)
