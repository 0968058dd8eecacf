"""Machine learning from first principles in pure NumPy. One algorithm, one module."""

from scratchml.gaussian_process import GaussianProcessRegressor
from scratchml.linear import LinearRegression
from scratchml.mlp import MLPClassifier, MLPRegressor
from scratchml.numerics.lbfgs import minimize
from scratchml.pca import PCA
from scratchml.sparse_gaussian_process import SparseGaussianProcessRegressor

__version__ = "0.1.0"

__all__ = [
    "PCA",
    "GaussianProcessRegressor",
    "LinearRegression",
    "MLPClassifier",
    "MLPRegressor",
    "SparseGaussianProcessRegressor",
    "minimize",
]
