import numpy as np

from scratchml.numerics.cholesky import cholesky_with_jitter, log_determinant, solve_lower

EXERCISE = "gaussian_process"


def reading_covariance(prior, X):
    return prior.covariance(X, X) + prior.noise_std**2 * np.eye(len(X))


def likelihood_terms(L, y):
    z = solve_lower(L, y)
    return -sum(z**2) / 2, -log_determinant(L) / 2 - len(y) * np.log(2 * np.pi) / 2


def posterior_mean(cross, weights):
    return cross.T @ weights


def posterior_variance(prior_variance, explained):
    return [max(v - k @ k, 0) for v, k in zip(prior_variance, explained.T, strict=True)]


def sample_normal(mean, covariance, noise):
    L, _ = cholesky_with_jitter(covariance)
    return (mean + noise.T @ L.T).T
