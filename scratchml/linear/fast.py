"""The same weights sooner. Nobody needs to read this.

A tall table is swapped for a small one with the same products of columns, or a ridge is solved
from those products. A sweep of the lasso visits only the weights that may leave zero. And once it
has chosen their signs, the objective is a plain parabola, so one solve goes where hundreds of
sweeps would creep.
"""

import numpy as np

from scratchml.linear.lasso import sweep
from scratchml.linear.least_squares import least_squares
from scratchml.numerics.arrays import EPSILON, Floats, Matrix, Vector

RESOLVED = 1e-6  # an eigenvalue of this share of the largest still has about ten digits


def spectrum(products: Matrix) -> tuple[Vector, Vector, Matrix]:
    """Return the columns' lengths, and the eigenvalues and vectors of their cosines."""
    lengths = np.sqrt(products.diagonal())
    safe = np.where(lengths > 0, lengths, 1.0)
    values, vectors = np.linalg.eigh(products / safe / safe[:, None])
    return lengths, values, vectors


def short_least_squares(X: Matrix, y: Floats, alpha: float) -> Floats:
    """Return what `least_squares` would from XᵀX and Xᵀy alone, unless that would lose digits."""
    n, d = X.shape
    if n < 2 * d or X.size < 4000:
        return least_squares(X, y, alpha)
    products = X.T @ X
    if alpha > RESOLVED * np.linalg.norm(products):  # the penalty makes the normal equations safe
        return np.linalg.solve(products + alpha * np.eye(d), X.T @ y).astype(float, copy=False)
    lengths, values, vectors = spectrum(products)
    values, vectors = values[::-1], vectors[:, ::-1]
    directions = vectors.T / np.where(lengths > 0, lengths, np.inf)
    flat = values <= RESOLVED * values[0]
    # One-hot columns leave directions that are quite flat. Only X can tell them from the nearly so.
    if flat.all() or np.linalg.norm(directions[flat] @ X.T) > n * EPSILON:
        return least_squares(X, y, alpha)
    roots, directions = np.sqrt(values[~flat]), directions[~flat]
    targets = directions / roots[:, None] @ (X.T @ y)
    # On columns of one length the penalty is the same along any axes, so these may be kept.
    if alpha == 0 or lengths[lengths > 0].min() > (1 - 1e-12) * lengths.max():
        along_axes = least_squares(np.diag(roots), targets, alpha / lengths.max() ** 2)
        return np.asarray(directions.T @ along_axes)
    rows, padded = np.zeros((d, d)), np.zeros((d, *y.shape[1:]))
    rows[~flat], padded[~flat] = roots[:, None] * vectors.T[~flat] * lengths, targets
    return least_squares(rows, padded, alpha)


def compressed(X: Matrix, y: Vector) -> tuple[Matrix, Vector]:
    """Return at most d + 1 rows that give every w the same objective and gap as X and y do."""
    n, d = X.shape
    if n < 1000 or n < 4 * d:
        return X, y
    products = np.empty((d + 1, d + 1))
    products[:d, :d], products[d, d] = X.T @ X, y @ y
    products[d, :d] = products[:d, d] = y @ X
    lengths, values, vectors = spectrum(products)
    values[values < len(values) * EPSILON * values[-1]] = 0
    rows = (vectors * np.sqrt(values * (d + 1) / n)).T * lengths
    return np.asfortranarray(rows[:, :d]), rows[:, d].copy()


def sweep_and_solve(X: Matrix, y: Vector, w: Vector, alpha: float) -> Vector:
    """Sweep the most promising of the weights that are zero, then solve for all those in use."""
    w, residuals = w.copy(), y - X @ w
    threshold = len(X) * alpha * (1 + 1e-8)  # so that the twin of a column in use stays out
    promise = np.where(w == 0, np.abs(residuals @ X) - threshold, 0.0)
    leading = np.argsort(-promise, kind="stable")[: 20 + np.count_nonzero(w) // 2]
    if len(entering := np.sort(leading[promise[leading] > 0])):
        w[entering] = sweep(X[:, entering], residuals, w[entering], alpha)
    if len(used := np.flatnonzero(w)):
        X = X[:, used]
        downhill = (y - X @ w[used]) @ X - len(X) * alpha * np.sign(w[used])
        w[used] = solve_with_signs(X.T @ X, downhill, w[used])
    return w


def solve_with_signs(H: Matrix, downhill: Vector, w: Vector) -> Vector:
    """Move w to the bottom of a parabola. A weight that reaches zero on the way stays there.

    H is its Hessian, and `downhill` minus its gradient at w. H and w are overwritten.
    """
    H.flat[:: len(H) + 1] *= 1 + 1e-11  # one-hot columns make it singular
    free = np.arange(len(w))
    while len(free):
        step = np.linalg.solve(H, downhill)
        pace = -step / w[free]  # a weight reaches zero after 1/pace of the step
        first = pace.argmax()
        if pace[first] <= 1:
            w[free] += step
            break
        w[free] += step / pace[first]
        w[free[first]] = 0.0
        others = (np.arange(len(free)) != first) & (w[free] != 0)
        free, H, downhill = free[others], H[others][:, others], downhill[others]
        downhill *= 1 - 1 / pace[first]
    return w
