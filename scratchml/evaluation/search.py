"""Choose parameters by cross-validation on the training rows alone."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from scratchml.core.errors import InputError
from scratchml.core.estimator import clone
from scratchml.evaluation.cross_validation import Folds, as_splits, judge_on_splits
from scratchml.evaluation.scoring import Scorer, as_scorer
from scratchml.evaluation.wrapper import Wrapper

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from typing_extensions import Self


def parameter_grid(choices: Mapping[str, Iterable[Any]]) -> list[dict[str, Any]]:
    """Return every combination of the values listed for each name."""
    for name, values in choices.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise InputError(
                f"param_grid[{name!r}] must be a list of values, such as [{values!r}]."
            )
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


@dataclass(eq=False, repr=False)
class GridSearchCV(Wrapper):
    """Cross-validate every combination in `param_grid`, then refit the best on all the rows.

    `best_score_` flatters, because the best of many was picked by it. For an honest score, hold
    out rows from the whole search, or cross-validate the search itself.

    Learned:
        best_params_, best_score_, best_estimator_, and cv_results_ with the keys "params",
        "mean_test_score" and "std_test_score".
    """

    estimator: Any
    param_grid: Mapping[str, Iterable[Any]] | Sequence[Mapping[str, Iterable[Any]]]
    cv: Folds = 5
    scoring: str | Scorer | None = None

    def fit(self, X: Any, y: Any = None, *, executor: Executor | None = None) -> Self:
        """Search and refit. An `executor` runs the fits side by side, with the same result."""
        grids = [self.param_grid] if isinstance(self.param_grid, Mapping) else self.param_grid
        candidates = [params for grid in grids for params in parameter_grid(grid)]
        if not candidates:
            raise InputError("param_grid must list at least one value for each parameter.")
        models = [clone(self.estimator).set_params(**params) for params in candidates]
        splits = as_splits(self.cv, self.estimator, X, y)
        scores = judge_on_splits(models, X, y, splits, as_scorer(self.scoring), executor)
        table = np.reshape(scores, (len(models), len(splits)))
        means = table.mean(axis=1)
        best = int(np.nanargmax(means))  # of equals, the first listed

        self.best_estimator_ = clone(models[best]).fit(X, y)
        self.best_params_, self.best_score_ = candidates[best], float(means[best])
        self.cv_results_: dict[str, Any] = {
            "params": candidates,
            "mean_test_score": means,
            "std_test_score": table.std(axis=1),
        }
        return self

    def score(self, X: Any, y: Any) -> float:
        """Score the best model in the way that the search did."""
        return as_scorer(self.scoring)(self.best_estimator_, X, y)

    def _template(self) -> Any:
        return self.estimator

    def _fitted(self) -> Any:
        return self.best_estimator_
