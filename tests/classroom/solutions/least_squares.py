import numpy as np

EXERCISE = "least_squares"


def mean_and_variance(X):
    mean = sum(X) / len(X)
    return mean, sum((row - mean) ** 2 for row in X) / len(X)


def least_squares(X, y, alpha=0.0):
    return np.linalg.solve(X.T @ X + alpha * np.eye(X.shape[1]), X.T @ y)
