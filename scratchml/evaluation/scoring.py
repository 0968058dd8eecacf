"""Scorers: functions of (fitted model, X, y) for which higher is better."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from scratchml.core.checks import check_choice
from scratchml.core.errors import InputError
from scratchml.core.metrics import accuracy, mae, r2, rmse

Scorer: TypeAlias = Callable[[Any, Any, Any], float]
Metric: TypeAlias = Callable[[Any, Any], float]

# An error is negated, so that a search can always look for the highest score.
SIGNED_METRICS: dict[str, tuple[int, Metric]] = {
    "r2": (1, r2),
    "neg_root_mean_squared_error": (-1, rmse),
    "neg_mean_absolute_error": (-1, mae),
    "accuracy": (1, accuracy),
}


def as_scorer(scoring: str | Scorer | None) -> Scorer:
    """Return the scorer for a name, a function of (model, X, y), or None: the model's `score`."""
    if scoring is None:
        return _own_score
    if not callable(scoring):
        check_choice("scoring", scoring, SIGNED_METRICS)
        return partial(_score_predictions, *SIGNED_METRICS[scoring])
    try:
        inspect.signature(scoring).bind("model", "X", "y")
    except TypeError:
        raise InputError(
            "scoring must be a function of (model, X, y) for which higher is better, "
            f"or one of {', '.join(map(repr, SIGNED_METRICS))}."
        ) from None
    return scoring


def _own_score(model: Any, X: Any, y: Any) -> float:
    return float(model.score(X, y))


def _score_predictions(sign: int, metric: Metric, model: Any, X: Any, y: Any) -> float:
    return sign * metric(y, model.predict(X))
