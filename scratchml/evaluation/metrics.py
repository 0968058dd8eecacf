"""How good a predicted number is. Every metric takes the true values first."""

import numpy as np
from numpy.typing import ArrayLike

from scratchml.core.arguments import explains_arguments
from scratchml.core.checks import as_vector, check_number, check_same_length
from scratchml.core.errors import InputError
from scratchml.core.scores import paired_numbers
from scratchml.core.weights import as_weights
from scratchml.numerics.arrays import Vector
from scratchml.numerics.moments import average


@explains_arguments
def mse(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """Return the mean squared error."""
    return float(_mean_errors(y_true, y_pred, sample_weight, power=2).mean())


@explains_arguments
def rmse(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """Return the root of the mean squared error, in the unit of y, averaged over the outputs."""
    return float(np.sqrt(_mean_errors(y_true, y_pred, sample_weight, power=2)).mean())


@explains_arguments
def mae(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """Return the mean absolute error, in the unit of y."""
    return float(_mean_errors(y_true, y_pred, sample_weight, power=1).mean())


@explains_arguments
def mape(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """Return the mean of |error / true value|, in percent."""
    true, predicted = paired_numbers(y_true, y_pred)
    if not true.all():
        raise InputError("MAPE divides by y_true, which holds a zero. Use mae or rmse.")
    return 100 * float(np.mean(np.abs((predicted - true) / true)))


@explains_arguments
def msle(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """Return the mean squared error of ln(1 + y)."""
    true, predicted = paired_numbers(y_true, y_pred)
    if min(true.min(), predicted.min()) <= -1:
        raise InputError("MSLE takes ln(1 + y), so all values must be above -1. Use rmse.")
    return float(np.mean((np.log1p(predicted) - np.log1p(true)) ** 2))


def interval_coverage(y_true: ArrayLike, mean: ArrayLike, std: ArrayLike, r: float = 2) -> float:
    """Return the share of values within mean ± r·std: 0.683, 0.954, 0.997 for an honest normal."""
    check_number("r", r, above=0)
    errors, spread = _errors_and_spread(y_true, mean, std)
    return float(np.mean(np.abs(errors) <= r * spread))


def nlpd(y_true: ArrayLike, mean: ArrayLike, std: ArrayLike) -> float:
    """Return the negative log predictive density, the mean of -ln N(y | mean, std²), in nats.

    Lower is better. A band that is too narrow pays in the first term and one that is too wide in
    the second, so unlike coverage this cannot be bought with width.
    """
    errors, spread = _errors_and_spread(y_true, mean, std)
    if not spread.all():
        raise InputError("NLPD needs a positive std for every row, but one is zero.")
    return float(np.mean(0.5 * (errors / spread) ** 2 + np.log(spread * np.sqrt(2 * np.pi))))


def _mean_errors(
    y_true: ArrayLike, y_pred: ArrayLike, sample_weight: ArrayLike | None, power: int
) -> Vector:
    true, predicted = paired_numbers(y_true, y_pred)
    return average(np.abs(predicted - true) ** power, as_weights(sample_weight, len(true)))


def _errors_and_spread(y_true: ArrayLike, mean: ArrayLike, std: ArrayLike) -> tuple[Vector, Vector]:
    true, centre = as_vector(y_true, "y_true"), as_vector(mean, "mean")
    spread = as_vector(np.full(len(true), std) if np.ndim(std) == 0 else std, "std")
    check_same_length(y_true=true, mean=centre, std=spread)
    if (spread < 0).any():
        raise InputError("std cannot be negative.")
    return true - centre, spread
