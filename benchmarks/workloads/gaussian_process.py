import numpy as np
from sklearn import gaussian_process
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

from benchmarks.workload import Contest, Workload
from scratchml import GaussianProcessRegressor


def fit():
    rng = np.random.default_rng(0)
    X = rng.uniform(size=(2000, 2))
    X /= X.std(axis=0)  # so that one shared length scale means the same on both sides
    y = np.sin(3 * X[:, 0]) * np.cos(2 * X[:, 1]) + rng.normal(0, 0.2, len(X))
    y -= y.mean()
    kernel = ConstantKernel() * RBF() + WhiteKernel()
    return Contest(
        ours=lambda: GaussianProcessRegressor().fit(X, y),
        theirs=lambda: gaussian_process.GaussianProcessRegressor(kernel).fit(X, y),
        quality=lambda model: model.log_marginal_likelihood_value_,
    )


WORKLOADS = [
    Workload("GP fit with hyperparameters, n = 2,000", fit, "log likelihood", 0.01, target=4)
]
