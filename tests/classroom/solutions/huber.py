import numpy as np

EXERCISE = "huber"


def least_squares(X, y, alpha=0.0):
    return np.linalg.solve(X.T @ X + alpha * np.eye(X.shape[1]), X.T @ y)


def huber_loss(residuals, delta):
    costs = [r * r / 2 if abs(r) <= delta else delta * abs(r) - delta**2 / 2 for r in residuals]
    return sum(costs) / len(costs)


def huber_objective(w, X, y, delta):
    r = X @ w - y
    slopes = np.sign(r) * np.minimum(abs(r), delta)
    return huber_loss(r, delta), slopes @ X / len(X)
