"""The two estimators, which read the last layer as numbers or as classes. See `base.py` too."""

import warnings
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from scratchml.core.errors import FitWarning
from scratchml.core.estimator import Classifier, Regressor
from scratchml.mlp.backpropagation import Layer, cross_entropy, squared_error
from scratchml.mlp.base import MLP
from scratchml.mlp.training import TrainingStep
from scratchml.numerics.arrays import Floats, Indices, Labels, Matrix
from scratchml.numerics.outliers import wild_targets, wild_targets_message
from scratchml.numerics.scales import standard_scaling
from scratchml.numerics.softmax import log_softmax


class MLPRegressor(MLP, Regressor):
    """A network trained on squared error, for one output or several. `MLP` has the parameters.

    Rows whose targets are accidents, such as -999, are left out with a warning: `ignored_rows_`.
    """

    several_outputs = True

    def fit_steps(self, X: ArrayLike, y: ArrayLike) -> Iterator[TrainingStep]:
        self._check_parameters()
        X, y = self._start_regression(X, y)
        wild = wild_targets(X, y)
        self.ignored_rows_ = np.flatnonzero(wild)
        if wild.any():
            warnings.warn(wild_targets_message(y, self.ignored_rows_), FitWarning, stacklevel=2)
            X, y = X[~wild], y[~wild]
        self.y_scaling_ = standard_scaling(y)
        yield from self._train(X, self.y_scaling_.apply(y).reshape(len(y), -1), squared_error)

    def predict(self, X: ArrayLike) -> Floats:
        scaled = self._output(X).reshape(-1, *self.y_scaling_.mean.shape)
        return self.y_scaling_.undo(scaled)

    def _unscaled_output(self, layer: Layer) -> Layer:
        scale = np.reshape(self.y_scaling_.scale * self.y_scaling_.varies, (-1, 1))
        return Layer(layer.weights * scale, self.y_scaling_.undo(layer.biases))


class MLPClassifier(MLP, Classifier):
    """A network with one score per class, trained on cross-entropy. `MLP` has the parameters."""

    def fit_steps(self, X: ArrayLike, y: ArrayLike) -> Iterator[TrainingStep]:
        self._check_parameters()
        X, codes = self._start_classification(X, y)
        one_hot = np.equal.outer(codes, np.arange(len(self.classes_))).astype(float)
        yield from self._train(X, one_hot, cross_entropy)

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Return each class's probability (n, classes), in the order of `classes_`."""
        return np.exp(self.predict_log_proba(X))

    def predict_log_proba(self, X: ArrayLike) -> Matrix:
        return log_softmax(self._output(X), axis=1)

    def predict(self, X: ArrayLike) -> Labels:
        best: Indices = self._output(X).argmax(axis=1)
        return self.classes_[best]

    def _unscaled_output(self, layer: Layer) -> Layer:
        """Two scores become one, as in scikit-learn: softmax(a)₁ = sigmoid(a₁ - a₀)."""
        W, b = layer
        return Layer(np.diff(W, axis=0), np.diff(b)) if len(b) == 2 else layer
