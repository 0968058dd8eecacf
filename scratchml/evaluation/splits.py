"""Ways to hold rows out. The right one mimics how the model will meet new data.

Shuffled folds suit rows that are independent. When rows come in families, or follow each other
along a road or in time, every shuffled test row has a near twin among the training rows, and the
score rewards memory. Whole groups or whole stretches must then be held out together.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from scratchml.core.checks import (
    Seed,
    as_labels,
    check_count,
    check_number,
    check_same_length,
    random_generator,
)
from scratchml.core.errors import InputError
from scratchml.numerics.arrays import Indices


class Split(NamedTuple):
    train: Indices
    test: Indices


def random_splits(
    n_rows: int, n_splits: int = 1, test_size: float = 0.2, random_state: Seed = 0
) -> list[Split]:
    """Return independent random splits, each holding out the share `test_size` of the rows."""
    check_count("n_splits", n_splits)
    check_number("test_size", test_size, above=0, below=1)
    n_test = math.ceil(round(test_size * n_rows, 6))
    if not 0 < n_test < n_rows:
        raise InputError(f"test_size={test_size} leaves one side of {n_rows} row(s) empty.")
    rng = random_generator(random_state)
    orders = (rng.permutation(n_rows) for _ in range(n_splits))
    return [Split(order[n_test:], order[:n_test]) for order in orders]


def train_test_split(*arrays: Any, test_size: float = 0.2, random_state: Seed = 0) -> list[Any]:
    """Split arrays alike: `X_train, X_test, y_train, y_test = train_test_split(X, y)`."""
    check_same_length(**{f"array {place}": array for place, array in enumerate(arrays, start=1)})
    [split] = random_splits(len(arrays[0]), 1, test_size, random_state)
    return [take_rows(array, rows) for array in arrays for rows in split]


def k_fold(n_rows: int, n_splits: int = 5, random_state: Seed = 0) -> list[Split]:
    """Shuffle the rows and deal them into folds. Each fold is the test set once."""
    _check_folds(n_splits, n_rows, "rows")
    return _leave_each_fold_out(random_generator(random_state).permutation(n_rows) % n_splits)


def stratified_k_fold(y: ArrayLike, n_splits: int = 5, random_state: Seed = 0) -> list[Split]:
    """Deal the rows one class after another, so that every fold has the classes' proportions."""
    labels = as_labels(y)
    _check_folds(n_splits, len(labels), "rows")
    shuffled = random_generator(random_state).permutation(len(labels))
    by_class = shuffled[np.argsort(labels[shuffled], kind="stable")]
    return _leave_each_fold_out(np.argsort(by_class) % n_splits)


def group_k_fold(groups: ArrayLike, n_splits: int = 5, random_state: Seed = 0) -> list[Split]:
    """Keep each group in one fold. Largest first, every group joins the emptiest fold."""
    _, group_of_row, sizes = np.unique(
        as_labels(groups, "groups"), return_inverse=True, return_counts=True
    )
    _check_folds(n_splits, len(sizes), "groups")
    shuffled = random_generator(random_state).permutation(len(sizes))
    fold_of_group, filled = np.zeros(len(sizes), dtype=int), np.zeros(n_splits)
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        fold_of_group[group] = filled.argmin()
        filled[fold_of_group[group]] += sizes[group]
    return _leave_each_fold_out(fold_of_group[group_of_row])


def blocked_k_fold(n_rows: int, n_splits: int = 5, block_size: int | None = None) -> list[Split]:
    """Deal stretches of `block_size` consecutive rows into folds; by default, one to a fold."""
    _check_folds(n_splits, n_rows, "rows")
    if block_size is None:
        return _leave_each_fold_out(np.arange(n_rows) * n_splits // n_rows)
    check_count("block_size", block_size)
    _check_folds(n_splits, math.ceil(n_rows / block_size), "blocks")
    return _leave_each_fold_out(np.arange(n_rows) // block_size % n_splits)


def take_rows(data: Any, rows: Indices) -> Any:
    """Return rows by position. A data frame stays one, and keeps its column names."""
    return data.iloc[rows] if hasattr(data, "iloc") else np.asanyarray(data)[rows]


def _leave_each_fold_out(fold_of_row: Indices) -> list[Split]:
    folds = (fold_of_row == fold for fold in range(fold_of_row.max() + 1))
    return [Split(np.flatnonzero(~in_fold), np.flatnonzero(in_fold)) for in_fold in folds]


def _check_folds(n_splits: int, available: int, things: str) -> None:
    check_count("The number of folds", n_splits, at_least=2)
    if n_splits > available:
        raise InputError(f"{n_splits} folds need as many {things}, but there are {available}.")
