"""Repeat the rows of the rare classes, so that a model cannot do well by ignoring them.

The copies must be made after the split. Made before it, a test row has its own copies among the
training rows, and a model that only remembers scores far above chance on pure noise. As a step of
a `Pipeline` the sampler acts in `fit` alone, so it never sees or changes a test row.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from scratchml.core.checks import Seed, as_labels, check_same_length, random_generator
from scratchml.core.estimator import Estimator
from scratchml.evaluation.splits import take_rows
from scratchml.numerics.arrays import Indices, Labels


def balancing_rows(labels: Labels, rng: np.random.Generator) -> Indices:
    """Return every row once, then random repeats until each class is as large as the largest."""
    _, codes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    repeats = [
        rng.choice(np.flatnonzero(codes == code), sizes.max() - size)
        for code, size in enumerate(sizes)
    ]
    return np.concatenate([np.arange(len(labels)), *repeats])


@dataclass(eq=False, repr=False)
class RandomOverSampler(Estimator):
    """Balance the training rows: `make_pipeline(StandardScaler(), RandomOverSampler(), SVC())`.

    Learned:
        sample_indices_: the row that each returned row is a copy of.
    """

    random_state: Seed = 0

    def fit(self, X: Any, y: Any = None) -> "RandomOverSampler":
        labels = as_labels(y)
        check_same_length(X=X, y=labels)
        self.sample_indices_ = balancing_rows(labels, random_generator(self.random_state))
        return self

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """Return X and y with the repeats added. A data frame stays one."""
        rows = self.fit(X, y).sample_indices_
        return take_rows(X, rows), take_rows(y, rows)
