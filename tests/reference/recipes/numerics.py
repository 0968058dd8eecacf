import numpy as np
from scipy import linalg, optimize
from sklearn.gaussian_process.kernels import RBF, Matern
from sklearn.metrics.pairwise import linear_kernel, polynomial_kernel, sigmoid_kernel
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer

from tests.numerics.classic_functions import CLASSIC_FUNCTIONS


def make():
    rng = np.random.default_rng(0)
    A, B, lengths = rng.normal(size=(4, 3)).round(2), rng.normal(size=(5, 3)).round(2), [0.5, 1, 2]
    kernels = {
        "A": A,
        "B": B,
        "rbf": RBF(0.7)(A, B),
        "rbf_per_feature": RBF(lengths)(A, B),
        "matern32": Matern(lengths, nu=1.5)(A, B),
        "matern52": Matern(lengths, nu=2.5)(A, B),
        "linear": linear_kernel(A, B),
        "polynomial": polynomial_kernel(A, B, degree=3, gamma=0.25, coef0=1.5),
        "sigmoid": sigmoid_kernel(A, B, gamma=0.25, coef0=0.5),
    }

    matrix = B @ B.T + np.eye(5)
    factors = {
        "A": matrix,
        "L": linalg.cholesky(matrix, lower=True),
        "eigenvalues": linalg.eigvalsh(matrix),
    }

    x, gradients = np.zeros(3), rng.normal(size=(6, 3)).round(2)
    adam = AdamOptimizer([x], learning_rate_init=0.1)
    for gradient in gradients:
        adam.update_params([x], [gradient])

    # With ftol=0 both solvers stop on the same test, the gradient's largest entry. SciPy's default
    # also stops on a small decrease, which on Wood's function leaves it on a plateau at 7.88.
    runs = {}
    for name, (function, start) in CLASSIC_FUNCTIONS.items():
        run = optimize.minimize(function, start, jac=True, method="L-BFGS-B", options={"ftol": 0})
        runs[name] = {"evaluations": run.nfev, "value": run.fun}
    return {
        "kernels": kernels,
        "factors": factors,
        "adam": {"gradients": gradients, "x": x},
        "lbfgs": runs,
    }
