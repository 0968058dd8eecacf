"""The same axes sooner. Nobody needs to read this.

A long table is centred a block at a time, in the cache and without a copy. And a table with
one-hot columns has axes along which nothing varies, which need no second PCA to find them.
"""

import numpy as np

from scratchml.numerics.arrays import Matrix, Vector
from scratchml.numerics.moments import centred, mean_and_variance
from scratchml.numerics.scales import ROUNDING
from scratchml.pca.axes import covariance

BLOCK = 6000  # rows


def pooled_covariance(X: Matrix) -> tuple[Vector, Matrix]:
    """As `covariance`: the scatter within blocks of rows, plus that between their means."""
    if len(X) < 2 * BLOCK:
        return covariance(X)
    means, counts, scatter = [], [], np.zeros((X.shape[1], X.shape[1]))
    for block in np.array_split(X, len(X) // BLOCK):
        mean, C = covariance(block)
        scatter += (len(block) - 1) * C
        means.append(mean)
        counts.append(len(block))
    mean, gaps = centred(np.array(means), np.array(counts, dtype=float))
    return mean, (scatter + (gaps.T * counts) @ gaps) / (len(X) - 1)


def are_flat(X: Matrix, C: Matrix, axes: Matrix) -> bool:
    """Tell whether X, whose covariance is C, varies along these axes (k, d) by mere rounding.

    The limit is the least that `rounding_variance` allows a column that varies.
    """
    limit = ROUNDING**2 * len(C) * C.diagonal()[C.diagonal() > 0].min()
    tables = X[:50], X  # where they do vary, a few rows usually show it
    return all(mean_and_variance((axes @ rows.T).T)[1].max() <= limit for rows in tables)
