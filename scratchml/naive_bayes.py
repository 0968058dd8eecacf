"""Gaussian naive Bayes: each feature gives its own evidence for each class, and they are added.

By Bayes' rule, P(class | x) is proportional to P(class)·p(x | class). The naive step is to treat
the features as independent within a class, so that p(x | class) is a product of bell curves, one
for each feature. Fitting is then just a mean and a variance for each class and feature.

A product of a thousand small densities is zero to a computer, so everything is done in logarithms,
where the product is a sum. Features that repeat one another are counted twice, which makes the
probabilities too sure of themselves, though the likeliest class is often still right.

References:
    John and Langley, "Estimating continuous distributions in Bayesian classifiers" (1995).
    Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, section 6.6.3.
    Bishop, Pattern Recognition and Machine Learning, sections 4.2 and 8.2.2.

Symbols:
    here                           Hastie                  Bishop
    P(class)                       πⱼ                      p(Cₖ)
    p(x | class)                   fⱼ(X)                   p(x | Cₖ)
    μ and σ², or theta_ and var_   the parameters of fⱼₖ
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from scratchml.core.checks import as_vector, check_number
from scratchml.core.errors import InputError
from scratchml.core.estimator import Classifier
from scratchml.core.weights import ClassWeight, weights_by_class
from scratchml.numerics.arrays import Indices, Labels, Matrix, Vector, row_blocks
from scratchml.numerics.moments import mean_and_variance
from scratchml.numerics.scales import ROUNDING, varying
from scratchml.numerics.softmax import log_softmax

if TYPE_CHECKING:
    from typing_extensions import Self


def class_moments(
    X: Matrix, codes: Indices, n_classes: int, *, weights: Vector | None = None
) -> tuple[Matrix, Matrix]:
    """Return the means and the variances (classes, d) of the rows of X (n, d) in each class.

    `codes` (n,) numbers each row's class from 0, and a variance is divided by the class's count.
    """
    means, variances = np.zeros((2, n_classes, X.shape[1]))
    for code in np.flatnonzero(np.bincount(codes, weights)):
        rows = np.flatnonzero(codes == code)
        own = None if weights is None else weights[rows]
        means[code], variances[code] = mean_and_variance(X.take(rows, axis=0), weights=own)
    return means, variances


def total_variance(means: Matrix, variances: Matrix, shares: Vector) -> Vector:
    """Return each feature's variance (d,) over all rows: that within classes plus that between.

    `means` and `variances` are (classes, d), and `shares` (classes,) adds up to 1.
    """
    _, between = mean_and_variance(means, weights=shares)
    return shares @ variances + between


def smoothed(means: Matrix, variances: Matrix, counts: Vector, share: float) -> Matrix:
    """Return the variances (classes, d), each raised by a share of its feature's total variance.

    A class in which a feature never varies would get a spike that drowns all other evidence, which
    is more than its n rows (`counts`) can prove. It starts from 1/n of the total variance instead,
    as if one of its rows had varied as the feature usually does.
    """
    total = total_variance(means, variances, counts / counts.sum())
    has_spread = np.sqrt(variances) > ROUNDING * np.abs(means)
    return np.where(has_spread, variances, total / np.maximum(counts, 1)[:, None]) + share * total


def gaussian_log_likelihood(X: Matrix, means: Matrix, variances: Matrix) -> Matrix:
    """Return log p(x | class) (n, classes) for X (n, d), with means and variances (classes, d).

    It is the sum over the features of -½·log(2πσ²) - (x - μ)²/(2σ²).
    """
    columns = X.T.copy()  # one feature a row, so that NumPy's inner loops are long
    scores = np.empty((len(means), len(X)))
    for score, mean, variance in zip(scores, means, variances, strict=True):
        gaps = columns - mean[:, None]
        gaps *= gaps
        score[:] = (-0.5 / variance) @ gaps
    scores -= 0.5 * np.log(2 * np.pi * variances).sum(axis=1, keepdims=True)
    return scores.T


@dataclass(frozen=True)
class Evidence:
    """Why one row gets its probabilities. Only differences between classes matter."""

    classes: Labels
    log_prior: Vector  # (classes,) what was believed before the row was seen
    log_likelihoods: Matrix  # (d, classes) what each feature adds
    probabilities: Vector  # (classes,) the softmax of the prior plus all the features' terms
    prediction: Any


@dataclass(eq=False, repr=False)
class GaussianNB(Classifier):
    """Classify by one bell curve for each class and feature.

    Parameters:
        priors: each class's probability, in sorted order. None takes their shares of the rows.
        var_smoothing: the share of a feature's own total variance that is added to its variance
            in every class. More makes the curves wider, and the model less sure.
        class_weight: {label: weight}, or "balanced". It multiplies the rows' own weights.

    Learned:
        theta_ (classes, d), the means; var_ (classes, d); class_prior_ and class_count_ (classes,).
        A feature that never varies at all is ignored.
    """

    priors: ArrayLike | None = None
    var_smoothing: float = 1e-9
    class_weight: ClassWeight = None

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        check_number("var_smoothing", self.var_smoothing, at_least=0)
        X, codes = self._start_classification(X, y)
        weights = weights_by_class(self.class_weight, self.classes_, codes, sample_weight)
        self.class_count_ = counts = np.bincount(codes, weights).astype(float)
        shares = counts / counts.sum()
        self.class_prior_ = shares if self.priors is None else self._checked_priors()
        self.theta_, variances = class_moments(X, codes, len(counts), weights=weights)
        varies = varying(X, shares @ self.theta_, total_variance(self.theta_, variances, shares))
        self.var_ = smoothed(self.theta_, variances, counts, self.var_smoothing) * varies
        return self

    def predict_joint_log_proba(self, X: ArrayLike) -> Matrix:
        """Return log P(class) + log p(x | class) (n, classes), in the order of `classes_`."""
        return self._from_scores(X, lambda scores: scores)

    def predict_log_proba(self, X: ArrayLike) -> Matrix:
        """Return the logarithm of each class's probability (n, classes)."""
        return self._from_scores(X, lambda scores: log_softmax(scores, axis=1))

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Return each class's probability (n, classes), in the order of `classes_`."""
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: ArrayLike) -> Labels:
        return self._from_scores(X, lambda scores: self.classes_.take(scores.argmax(axis=1)))

    def explain(self, x: ArrayLike) -> Evidence:
        """Return what the prior and each feature of one row say for each class."""
        row = self._check_row(x)[None]
        terms = np.zeros(self.theta_.shape[::-1])
        for j in np.flatnonzero(self.var_.all(axis=0)):
            terms[j] = gaussian_log_likelihood(row[:, [j]], self.theta_[:, [j]], self.var_[:, [j]])
        probabilities, prediction = self.predict_proba(row)[0], self.predict(row)[0]
        return Evidence(self.classes_, self._log_prior(), terms, probabilities, prediction)

    def _from_scores(self, X: ArrayLike, read: Callable[[Matrix], Labels]) -> Labels:
        """Return what `read` makes of the joint log probabilities, a block of rows at a time."""
        X = self._check_query(X)
        varies = slice(None) if self.var_.all() else self.var_.all(axis=0)
        curves, log_prior = (self.theta_[:, varies], self.var_[:, varies]), self._log_prior()
        answers = [
            read(gaussian_log_likelihood(X[rows, varies], *curves) + log_prior)
            for rows in row_blocks(len(X), X.shape[1] // 2, min_rows=64)
        ]
        return np.concatenate(answers)

    def _log_prior(self) -> Vector:
        with np.errstate(divide="ignore"):  # a prior of 0, or no rows, rules a class out
            return np.log(self.class_prior_ * (self.class_count_ > 0))

    def _checked_priors(self) -> Vector:
        priors = as_vector(np.asarray(self.priors), "priors")
        if len(priors) != len(self.classes_) or priors.min() < 0 or abs(priors.sum() - 1) > 1e-5:
            raise InputError(
                f"priors must give each of the {len(self.classes_)} classes a probability, and "
                f"add up to 1, but they are {priors.tolist()}."
            )
        return priors.copy()
