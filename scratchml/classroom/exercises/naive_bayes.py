"""The exercise on Gaussian naive Bayes."""

import numpy as np

from scratchml.classroom.declarations import Arguments, Assignment, Draw, Task
from scratchml.naive_bayes import class_moments, gaussian_log_likelihood, total_variance
from scratchml.numerics.arrays import Indices, Matrix


def labelled_rows(draw: Draw) -> Arguments:
    n = draw.n + 2 * draw.k
    return draw.normal(n, draw.d), draw.rng.permutation(n) % draw.k, draw.k


def classes(draw: Draw) -> Arguments:
    counts = draw.positive(draw.k)
    return draw.normal(draw.k, draw.d), draw.positive(draw.k, draw.d), counts / counts.sum()


def rows_and_classes(draw: Draw) -> Arguments:
    X = draw.normal(draw.n, draw.d)
    X[0] += draw.pick(0, 0, 100)  # so unlikely that its density is zero to a computer
    return X, draw.normal(draw.k, draw.d), draw.positive(draw.k, draw.d)


def with_deviations(X: Matrix, codes: Indices, n_classes: int) -> tuple[Matrix, Matrix]:
    means, variances = class_moments(X, codes, n_classes)
    return means, np.sqrt(variances)


def with_one_less(X: Matrix, codes: Indices, n_classes: int) -> tuple[Matrix, Matrix]:
    (means, variances), counts = class_moments(X, codes, n_classes), np.bincount(codes)[:, None]
    return means, variances * counts / (counts - 1)


ASSIGNMENT = Assignment(
    "naive_bayes",
    "Gaussian naive Bayes",
    [
        Task(
            class_moments,
            labelled_rows,
            points=3,
            hints=["X[codes == c] holds the rows of class c. Take its moments down the columns."],
            mistakes={
                "Those are standard deviations. Variances are their squares.": with_deviations,
                "The variances are divided by the count less one, not by the count.": with_one_less,
            },
        ),
        Task(
            total_variance,
            classes,
            points=2,
            hints=[
                "The overall mean is the mean of the classes' means, weighted by their shares.",
                "Each class adds share·(variance + (its mean - the overall mean)²).",
            ],
            mistakes={
                "That is only the variance within classes. Their means differ too.": (
                    lambda means, variances, shares: shares @ variances
                ),
                "The classes count alike. Weight them by their shares.": (
                    lambda means, variances, shares: variances.mean(axis=0) + means.var(axis=0)
                ),
            },
        ),
        Task(
            gaussian_log_likelihood,
            rows_and_classes,
            points=4,
            hints=[
                "Do one class at a time: it gives one column. Stay in logarithms throughout.",
                "Or all at once: X[:, None, :] - means is (n, classes, d). Sum over the last axis.",
            ],
            mistakes={
                "The term -½·log(2πσ²) is missing, so a wide class would always win.": (
                    lambda X, means, v: -((X[:, None] - means) ** 2 / v).sum(axis=2) / 2
                ),
                "The variances are squared again. They are σ² already.": (
                    lambda X, means, v: gaussian_log_likelihood(X, means, v**2)
                ),
                "The densities are formed first and underflow to 0. Add their logarithms.": (
                    lambda X, means, v: np.log(np.exp(gaussian_log_likelihood(X, means, v)))
                ),
            },
        ),
    ],
)
