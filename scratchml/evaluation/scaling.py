"""Put features on one scale, so that none outweighs the others by its unit alone."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from scratchml.core.checks import check_choice
from scratchml.core.estimator import Transformer
from scratchml.core.weights import as_weights
from scratchml.numerics.arrays import Labels, Matrix
from scratchml.numerics.scales import Scaling, standard_scaling

if TYPE_CHECKING:
    from typing_extensions import Self


@dataclass(eq=False, repr=False)
class StandardScaler(Transformer):
    """Give each feature mean 0 and variance 1. One that was constant in `fit` then stays at 0.

    Learned:
        mean_, var_ and scale_ (d,), which is the standard deviation, or 1 for a constant.
    """

    with_mean: bool = True
    with_std: bool = True

    def fit(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        check_choice("with_mean", self.with_mean, (False, True))
        check_choice("with_std", self.with_std, (False, True))
        X = self._start_fit(X)
        self.mean_, self.scale_, varies = standard_scaling(X, as_weights(sample_weight, len(X)))
        self.var_ = self.scale_**2 * varies
        self.scaling_ = Scaling(
            self.mean_ if self.with_mean else np.zeros_like(self.mean_),
            self.scale_ if self.with_std else np.ones_like(self.scale_),
            varies if self.with_mean and self.with_std else True,
        )
        return self

    def transform(self, X: ArrayLike) -> Matrix:
        X = self._check_query(X)
        return self.scaling_.apply(X)

    def inverse_transform(self, X: ArrayLike) -> Matrix:
        X = self._check_query(X)
        return self.scaling_.undo(X)

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> Labels:
        """Return the columns' names, which scaling does not change."""
        return self._names_in(input_features)
