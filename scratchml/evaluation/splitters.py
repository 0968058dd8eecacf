"""The splits as objects for `cv=`, under scikit-learn's names and with its meanings.

An object needs no row count, so it also serves a search inside a cross-validation.
"""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from scratchml.core.checks import Seed, as_labels, check_count
from scratchml.core.errors import FitWarning, InputError
from scratchml.core.parameters import Parameters
from scratchml.evaluation.splits import (
    Split,
    check_folds,
    group_k_fold,
    k_fold,
    leave_each_fold_out,
    random_splits,
    stratified_k_fold,
)


@dataclass(eq=False, repr=False)
class Splitter(Parameters):
    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[Split]:
        """Yield the positions of the training rows and of the test rows, for each split."""
        if groups is not None and not isinstance(self, GroupKFold):
            message = f"{type(self).__name__} ignores groups. To keep them whole, use GroupKFold."
            warnings.warn(message, FitWarning, stacklevel=2)
        return iter(self._splits(len(X), y, groups))

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return int(vars(self).get("n_splits") or len(X))

    def _splits(self, n_rows: int, y: Any, groups: Any) -> list[Split]:
        raise NotImplementedError


@dataclass(eq=False, repr=False)
class KFold(Splitter):
    """Folds of consecutive rows or, with `shuffle`, of random ones."""

    n_splits: int = 5
    shuffle: bool = False
    random_state: Seed = 0

    def __post_init__(self) -> None:
        if self.random_state and not self.shuffle:
            raise InputError("random_state does nothing unless you pass shuffle=True as well.")

    def _splits(self, n_rows: int, y: Any, groups: Any) -> list[Split]:
        if self.shuffle:
            return k_fold(n_rows, self.n_splits, self.random_state)
        check_folds(self.n_splits, n_rows, "rows")
        return leave_each_fold_out(np.sort(np.arange(n_rows) % self.n_splits))


@dataclass(eq=False, repr=False)
class StratifiedKFold(KFold):
    """Folds with the classes' proportions. Unless shuffled, each takes a run of every class."""

    def _splits(self, n_rows: int, y: Any, groups: Any) -> list[Split]:
        if self.shuffle:
            return stratified_k_fold(y, self.n_splits, self.random_state)
        check_folds(self.n_splits, n_rows, "rows")
        _, first, codes = np.unique(as_labels(y), return_index=True, return_inverse=True)
        by_class = np.argsort(first[codes], kind="stable")  # in the order in which they appear
        dealt = np.arange(n_rows) % self.n_splits
        in_runs = dealt[np.lexsort((dealt, first[codes[by_class]]))]
        return leave_each_fold_out(in_runs[np.argsort(by_class)])


@dataclass(eq=False, repr=False)
class GroupKFold(Splitter):
    """Folds that keep each of the `groups` whole."""

    n_splits: int = 5

    def _splits(self, n_rows: int, y: Any, groups: Any) -> list[Split]:
        if groups is None:
            raise InputError("GroupKFold needs each row's group. Pass groups=.")
        return group_k_fold(groups, self.n_splits)


@dataclass(eq=False, repr=False)
class LeaveOneOut(Splitter):
    """Test each row alone."""

    def _splits(self, n_rows: int, y: Any, groups: Any) -> list[Split]:
        return leave_each_fold_out(np.arange(n_rows))


@dataclass(eq=False, repr=False)
class ShuffleSplit(Splitter):
    """Independent random splits, whose test sets may overlap."""

    n_splits: int = 10
    test_size: float = 0.1
    random_state: Seed = 0

    def _splits(self, n_rows: int, y: Any, groups: Any) -> list[Split]:
        return random_splits(n_rows, self.n_splits, self.test_size, self.random_state)


@dataclass(eq=False, repr=False)
class TimeSeriesSplit(Splitter):
    """Test each of the last stretches on what came before it, but for the `gap` rows between."""

    n_splits: int = 5
    gap: int = 0

    def _splits(self, n_rows: int, y: Any, groups: Any) -> list[Split]:
        check_folds(self.n_splits, n_rows - 1, "rows after the first")
        check_count("gap", self.gap, at_least=0)
        rows, size = np.arange(n_rows), n_rows // (self.n_splits + 1)
        starts = rows[-self.n_splits * size :: size]
        if self.gap >= starts[0]:
            raise InputError(f"A gap of {self.gap} leaves the first split nothing to train on.")
        return [Split(rows[: start - self.gap], rows[start : start + size]) for start in starts]
