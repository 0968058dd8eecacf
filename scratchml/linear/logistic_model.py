"""The logistic regression estimator: its parameters, its checks, and its choice of solver."""

import math
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from scratchml.core.checks import Seed, check_choice, check_count, check_number, check_seed
from scratchml.core.errors import DivergenceError, FitWarning, InputError
from scratchml.core.estimator import Classifier
from scratchml.core.weights import ClassWeight, weights_by_class
from scratchml.linear.fast import solve_with_signs
from scratchml.linear.logistic import Loss
from scratchml.linear.newton import DescentStep, gradient_descent_steps, newton_steps
from scratchml.linear.proximal_newton import proximal_newton_steps
from scratchml.numerics.arrays import Floats, Indices, Labels, Matrix, Vector
from scratchml.numerics.lbfgs import LBFGSStep, lbfgs_steps
from scratchml.numerics.moments import average
from scratchml.numerics.scales import robust_scaling
from scratchml.numerics.softmax import log_softmax

FEW_COEFFICIENTS = 40  # up to here, a Hessian costs less than the iterations that it saves
MANY_COEFFICIENTS = 1500  # and beyond here, it is too large to form at all
# scikit-learn's other solvers only take other roads to the same minimum, so they mean "auto".
OTHER_SOLVERS = ("newton-cg", "sag", "saga", "liblinear")
SOLVERS = ("auto", "newton", "lbfgs", "gd", "newton-cholesky", *OTHER_SOLVERS)


@dataclass(frozen=True)
class LogisticStep:
    """The model after one iteration, in the units of X. Iteration 0 is the start, at zero."""

    iteration: int
    coef: Matrix
    intercept: Vector
    loss: float  # for each row, with the penalty
    gradient_norm: float  # the largest entry, which is what `tol` limits
    converged: bool


def cheapest_steps(loss: Loss, x: Vector, tol: float) -> Iterator[DescentStep]:
    """Let L-BFGS try first, unless a Hessian is cheap. Newton's method finishes what it leaves."""
    if len(x) <= FEW_COEFFICIENTS:
        yield from newton_steps(loss, loss.hessian, x, tol)
        return
    # Diagonal preconditioning. Wild values give a column a large mean square, and so its weight a
    # large curvature, which slows L-BFGS. In v = scale·w the curvatures are alike again.
    mean_squares = np.maximum(average(loss.X**2, loss.weights), 1)
    scale = np.tile(np.sqrt(mean_squares), len(x) // len(mean_squares))  # once for each class

    def preconditioned(v: Vector) -> tuple[float, Vector]:
        value, gradient = loss(v / scale)
        return value, gradient / scale

    for step in lbfgs_steps(preconditioned, x * scale, max_iter=100, tol=tol):
        x, gradient = step.x / scale, step.gradient * scale
        converged = bool(np.abs(gradient).max() <= tol)
        yield DescentStep(step.iteration, x, step.value, gradient, converged)
    for last in islice(newton_steps(loss, loss.hessian, x, tol), 1, None):
        yield replace(last, iteration=step.iteration + last.iteration)


@dataclass(eq=False, repr=False)
class LogisticRegression(Classifier):
    """Predict each class's probability from a linear score.

    It minimises C·(the cross-entropy, summed over the rows) + ½‖coef‖².

    Parameters:
        penalty: "l2"; "l1" for ‖coef‖₁ in its place, which makes some zero; "elasticnet"; or None.
        l1_ratio: the share of "l1" in a mix of the two.
        C: the inverse of the penalty's strength. None is 1 on standardised columns, so that
            units do not matter. A number applies to the columns as they are.
        fit_intercept: False gives every class the score 0 at the origin.
        class_weight: a weight for each label, or "balanced".
        solver: "newton", "lbfgs", or "gd" for gradient descent. "auto" takes Newton's method for
            up to 40 coefficients, and L-BFGS for more until it proves slow.
            With "l1" it is always Newton's. Only "liblinear" penalises the intercept, as it does
            in scikit-learn, and only when C is given.
        learning_rate: the step of gradient descent. None takes one that cannot overshoot.
        tol: stop when no entry of the mean loss's gradient, on standardised columns, is larger.
        max_iter: the most iterations.
        random_state: accepted, though nothing here is random.
        accelerate: False leaves "l1" to plain coordinate descent.

    Learned:
        coef_ (1, d) and intercept_ (1,), for the second of two classes_; or (k, d) and (k,) for
        k classes. n_iter_ (1,).
    """

    penalty: str | None = "l2"
    C: float | None = None
    l1_ratio: float | None = None
    fit_intercept: bool = True
    class_weight: ClassWeight = None
    solver: str = "auto"
    learning_rate: float | None = None
    tol: float = 1e-4
    max_iter: int = 1000
    random_state: Seed = None
    accelerate: bool = True

    def fit_steps(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Iterator[LogisticStep]:
        """Fit, yielding the start and each iteration of the solver."""
        self._check_parameters()
        X, codes = self._start_classification(X, y)
        weights = weights_by_class(self.class_weight, self.classes_, codes, sample_weight)
        if np.count_nonzero(np.bincount(codes, weights)) < 2:
            raise InputError("y has only 1 class that counts. Pass rows of at least two classes.")
        loss, l1, mean, scale = self._loss(X, codes, weights)
        for step in islice(self._descend(loss, l1), self.max_iter + 1):
            # The loss starts at log k. It may rise for a while, but it must not end above that.
            is_last = step.iteration == self.max_iter
            if step.value > (math.log(len(self.classes_)) + 1e-9 if is_last else 1e30):
                raise DivergenceError("Training diverged: the loss rose. Lower learning_rate.")
            W = step.x.reshape(-1, len(scale)) / scale
            if len(W) > 1 and not l1[-1]:  # adding the same to every score changes no probability
                W[:, -1] -= W[:, -1].mean()
            self.coef_, self.intercept_ = W[:, :-1], W[:, -1] - W[:, :-1] @ mean
            self.n_iter_ = np.array([step.iteration])
            norm = float(np.abs(step.gradient).max())
            yield LogisticStep(
                step.iteration, self.coef_, self.intercept_, step.value, norm, step.converged
            )
        self._check_result(step, X, codes)

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return the log-odds (n,) of the second of two classes, or every class's score (n, k)."""
        scores = self._scores(self._check_query(X))
        return scores[1] if len(scores) == 2 else scores.T

    def predict_log_proba(self, X: ArrayLike) -> Matrix:
        return log_softmax(self._scores(self._check_query(X)), axis=0).T

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Return each row's probability (n, k) of each of the `classes_`."""
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: ArrayLike) -> Labels:
        best = self._scores(self._check_query(X)).argmax(axis=0)
        return np.asarray(self.classes_[best])

    def _scores(self, X: Matrix) -> Matrix:
        """Return the scores (k, n). The first of two classes has the score 0."""
        scores: Matrix = self.coef_ @ X.T + self.intercept_[:, None]
        return np.vstack([np.zeros(len(X)), scores]) if len(scores) == 1 else scores

    def _loss(
        self, X: Matrix, codes: Indices, weights: Vector | None
    ) -> tuple[Loss, Vector, Vector, Vector]:
        """Return the smooth loss on (x - mean) / scale, the l1 penalties, that mean and scale."""
        (n, d), k = X.shape, len(self.classes_)
        Z = np.empty((n, d + 1), order="F")
        Z[:, :-1], Z[:, -1] = X, self.fit_intercept
        mean, spread, varies = robust_scaling(Z[:, :-1], weights)
        costly_intercept = self.solver == "liblinear" and self.C is not None
        if costly_intercept or not self.fit_intercept:  # then the origin matters, and constants do
            spread, varies = np.where(varies, spread, np.abs(mean)), varies | (mean != 0)
            mean = np.zeros(d)
        total = n if weights is None else weights.sum()
        strength = 0.0 if self.penalty is None else 1 / (total * (self.C or 1.0))
        unit = spread if self.C is None else 1.0  # the penalty is on coef·unit
        # A column so narrow that the penalty outweighs it is not stretched to variance 1.
        scale = np.where(varies, np.maximum(spread, math.sqrt(strength) * unit), np.inf)
        Z[:, :-1] -= mean
        Z[:, :-1] /= scale
        # The solver's weights are coef·scale, so the penalty falls on each weight times its cost.
        costs = np.tile(np.append(unit / scale, costly_intercept), 1 if k == 2 else k)
        share = 1.0 if self.penalty == "l1" else self.l1_ratio or 0.0
        Y = codes if k == 2 else codes == np.arange(k)[:, None]
        l2 = strength * (1 - share) * costs**2
        loss = Loss(Z, Y.astype(float), l2, None if weights is None else weights * n / total)
        return loss, strength * share * costs, mean, np.append(scale, 1.0)

    def _descend(self, loss: Loss, l1: Vector) -> Iterator[DescentStep | LBFGSStep]:
        start = np.zeros(len(l1))
        if l1.any():
            finish = solve_with_signs if self.accelerate else None
            return proximal_newton_steps(loss, loss.hessian_among, start, l1, self.tol, finish)
        if self.solver == "gd":
            # p(1 - p) ≤ ¼, and ½ bounds the softmax, so no curvature is greater than this.
            rows = loss.X if loss.weights is None else loss.X * np.sqrt(loss.weights)[:, None]
            spread = np.linalg.norm(rows, 2) / math.sqrt(len(rows))
            steepest = float(spread**2 * loss.Y.ndim / 4 + loss.l2.max()) or 1.0
            return gradient_descent_steps(loss, start, self.learning_rate or 1 / steepest, self.tol)
        if self.solver in ("newton", "newton-cholesky"):
            return newton_steps(loss, loss.hessian, start, self.tol)
        if self.solver == "lbfgs" or len(start) > MANY_COEFFICIENTS:
            return lbfgs_steps(loss, start, max_iter=self.max_iter, tol=self.tol)
        return cheapest_steps(loss, start, self.tol)

    def _check_result(self, step: DescentStep | LBFGSStep, X: Matrix, codes: Indices) -> None:
        unpenalised = self.penalty is None or math.inf == self.C
        if not step.converged:
            message = (
                f"The solver stopped after {step.iteration} iterations with a gradient of "
                f"{np.abs(step.gradient).max():.2g}, above tol={self.tol:g}. "
                "Raise max_iter, or use solver='newton'."
            )
        elif unpenalised and (self._scores(X).argmax(axis=0) == codes).all():
            message = (
                "The classes are separable, so without a penalty larger coefficients are always "
                "better, and only tol has stopped them. Give a penalty."
            )
        else:
            return
        warnings.warn(message, FitWarning, stacklevel=5)

    def _check_parameters(self) -> None:
        check_choice("penalty", self.penalty, ("l2", "l1", "elasticnet", None))
        check_choice("accelerate", self.accelerate, (False, True))
        check_choice("fit_intercept", self.fit_intercept, (False, True))
        check_choice("solver", self.solver, SOLVERS)
        check_number("tol", self.tol, at_least=0)
        check_count("max_iter", self.max_iter)
        check_seed(self.random_state)
        if self.C not in (None, math.inf):
            check_number("C", self.C, above=0)
        if self.l1_ratio is not None or self.penalty == "elasticnet":
            check_number("l1_ratio", self.l1_ratio, at_least=0, below=math.nextafter(1, 2))
        if self.learning_rate is not None:
            check_number("learning_rate", self.learning_rate, above=0, below=1e30)
