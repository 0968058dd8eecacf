"""Machine learning from first principles in pure NumPy. One algorithm, one module."""

from scratchml.forest import RandomForestClassifier, RandomForestRegressor
from scratchml.gaussian_process import GaussianProcessRegressor
from scratchml.knn import KNeighborsClassifier, KNeighborsRegressor
from scratchml.linear import LinearRegression
from scratchml.mlp import MLPClassifier, MLPRegressor
from scratchml.naive_bayes import GaussianNB
from scratchml.numerics.lbfgs import minimize
from scratchml.pca import PCA
from scratchml.sparse_gaussian_process import SparseGaussianProcessRegressor
from scratchml.svm import SVC, SVR
from scratchml.tree import DecisionTreeClassifier, DecisionTreeRegressor

__version__ = "0.1.0"

__all__ = [
    "PCA",
    "SVC",
    "SVR",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "GaussianNB",
    "GaussianProcessRegressor",
    "KNeighborsClassifier",
    "KNeighborsRegressor",
    "LinearRegression",
    "MLPClassifier",
    "MLPRegressor",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "SparseGaussianProcessRegressor",
    "minimize",
]
