"""The exact and the sparse process as estimators. `base.py` has what they share."""

import math
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from scratchml.core.checks import check_count, check_number
from scratchml.core.errors import FitWarning, InputError
from scratchml.gaussian_process import fast, sparse
from scratchml.gaussian_process.base import GaussianProcess
from scratchml.gaussian_process.exact import (
    NUGGET,
    exact_evidence,
    likelihood_terms,
    reading_covariance,
)
from scratchml.gaussian_process.hyperparameters import GPStep, Prior, Search, Steps
from scratchml.numerics.arrays import Matrix, Vector
from scratchml.numerics.cholesky import cholesky_solve, cholesky_with_jitter, solve_lower
from scratchml.numerics.covariance import Covariance

INDUCING_COUNTS = (200, 400, 800, 1600)


@dataclass(eq=False, repr=False)
class GaussianProcessRegressor(GaussianProcess):
    """The exact process: n³ in time and n² in memory. `GaussianProcess` has the parameters.

    Rows that would need more than `max_memory_gb` are refused before any work is done.
    """

    max_memory_gb: float = 2.0

    def _check_size(self, n: int) -> None:
        check_number("max_memory_gb", self.max_memory_gb, above=0)
        needed_gb = 3 * 8 * n**2 / 1e9  # L, L⁻¹ and K⁻¹, at 8 bytes a number
        if needed_gb > self.max_memory_gb:
            raise InputError(
                f"An exact Gaussian process on {n:,} rows needs {needed_gb:,.1f} GB. "
                "Use SparseGaussianProcessRegressor, or raise max_memory_gb."
            )

    def _learn(
        self, kernel: Covariance, X: Matrix, y: Vector, rng: np.random.Generator
    ) -> Iterator[GPStep]:
        yield from self._search(exact_evidence, kernel, X, y, rng)
        self.L_, jitter = cholesky_with_jitter(reading_covariance(self.prior_, X))
        jitter += NUGGET * self.prior_.signal_std**2
        self._keep(X, cholesky_solve(self.L_, y), jitter, sum(likelihood_terms(self.L_, y)))

    def _fast_steps(self, search: Search, start: Prior, rng: np.random.Generator) -> Steps:
        return fast.exact_steps(search, start, rng)

    def _explained(self, cross: Matrix) -> Matrix:
        return solve_lower(self.L_, cross)


@dataclass(eq=False, repr=False)
class SparseGaussianProcessRegressor(GaussianProcess):
    """The process with inducing points. `GaussianProcess` has the other parameters.

    `n_inducing` limits the detail that it can follow: it needs about one point per length scale.
    None begins with 200, and doubles them up to 1,600 while the residuals still hold detail.
    `log_marginal_likelihood_value_` is the lower bound, and `inducing_points_` holds Z.
    """

    n_inducing: int | None = None

    def _check_size(self, n: int) -> None:
        if self.n_inducing is not None:
            check_count("n_inducing", self.n_inducing)

    def _learn(
        self, kernel: Covariance, X: Matrix, y: Vector, rng: np.random.Generator
    ) -> Iterator[GPStep]:
        before = math.inf
        for count in INDUCING_COUNTS if self.n_inducing is None else [self.n_inducing]:
            Z = sparse.spread_points(X, count, rng)
            yield from self._search(partial(sparse.sparse_evidence, Z), kernel, X, y, rng)
            self._condition(Z, X, y)
            if self.n_inducing is not None or len(Z) < count:
                return
            residuals = (y + self.y_mean_ - self.predict(X + self.x_mean_)) / (y.std() or 1.0)
            detail = sparse.missed_detail(X, residuals, rng)
            doubling_helped = detail <= 0.7 * before
            much_is_detail = detail >= 0.3 * residuals.var()
            if detail < 0.01 or not (doubling_helped or much_is_detail):
                return
            before = detail
        warnings.warn(
            f"{count:,} inducing points miss detail that is {detail:.0%} of the variance "
            "of y. Raise n_inducing, or fit GaussianProcessRegressor to a region at a time.",
            FitWarning,
            stacklevel=2,
        )

    def _condition(self, Z: Matrix, X: Matrix, y: Vector) -> None:
        summary = sparse.summarise(self.prior_, Z, X, y)
        weights = summary.weights @ summary.to_features  # mean = wᵀφ = wᵀL⁻¹k
        self._keep(Z, weights, summary.jitter, sum(sparse.bound_terms(summary, len(y))))
        self.inducing_points_ = Z + self.x_mean_
        self.explaining_ = sparse.explaining_matrix(summary)

    def _fast_steps(self, search: Search, start: Prior, rng: np.random.Generator) -> Steps:
        return fast.sparse_steps(search, start, rng)

    def _explained(self, cross: Matrix) -> Matrix:
        return self.explaining_ @ cross
