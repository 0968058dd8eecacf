"""Cross-validation: fit a fresh copy of a model on each training set, and judge it on the rest.

Whatever learns from data belongs inside the model, as a step of a `Pipeline`. A scaler or a
sampler that was run on all rows beforehand has already shown the test rows to the model.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from scratchml.core.checks import check_same_length
from scratchml.core.errors import InputError
from scratchml.core.estimator import clone
from scratchml.evaluation.scoring import Scorer, as_scorer
from scratchml.evaluation.splits import Split, k_fold, stratified_k_fold, take_rows
from scratchml.numerics.arrays import Indices, Labels, Vector

if TYPE_CHECKING:
    from concurrent.futures import Executor

Folds: TypeAlias = int | Iterable[tuple[Indices, Indices]]


def cross_val_score(
    model: Any,
    X: Any,
    y: Any,
    *,
    cv: Folds = 5,
    scoring: str | Scorer | None = None,
    executor: Executor | None = None,
) -> Vector:
    """Return the score on each test set.

    `cv` is a list of splits, or a number of shuffled folds, stratified for a classifier. An
    `executor` from `concurrent.futures` fits the folds side by side, with the same result.
    """
    splits = as_splits(cv, model, X, y)
    return np.array(judge_on_splits([model], X, y, splits, as_scorer(scoring), executor))


def cross_val_predict(
    model: Any,
    X: Any,
    y: Any,
    *,
    cv: Folds = 5,
    executor: Executor | None = None,
) -> Labels:
    """Return for each row the prediction of the copy that did not train on it."""
    splits = as_splits(cv, model, X, y)
    tested = np.concatenate([split.test for split in splits])
    if not np.array_equal(np.sort(tested), np.arange(len(X))):
        raise InputError("cross_val_predict needs splits that test every row exactly once.")
    predictions = np.concatenate(judge_on_splits([model], X, y, splits, _predictions, executor))
    return predictions[np.argsort(tested)]


def as_splits(cv: Folds, model: Any, X: Any, y: Any) -> list[Split]:
    if y is None:
        raise InputError("Cross-validation requires y to be passed, but the target y is None.")
    check_same_length(X=X, y=y)
    if not isinstance(cv, Iterable):
        is_classifier = getattr(model, "kind", None) == "classifier"
        return stratified_k_fold(y, cv) if is_classifier else k_fold(len(X), cv)
    splits = [Split(np.asarray(train), np.asarray(test)) for train, test in cv]
    if not splits:
        raise InputError("cv holds no splits. If it is a generator, it was used up: pass a list.")
    return splits


def judge_on_splits(
    models: Sequence[Any],
    X: Any,
    y: Any,
    splits: Sequence[Split],
    judge: Callable[[Any, Any, Any], Any],
    executor: Executor | None,
) -> list[Any]:
    """Return judge(fitted model, test X, test y) for each model and, within it, each split."""
    jobs = list(product(models, splits))
    run = map if executor is None else executor.map
    return list(run(partial(_fit_and_judge, X, y, judge), jobs))


def _fit_and_judge(X: Any, y: Any, judge: Scorer, job: tuple[Any, Split]) -> Any:
    template, (train, test) = job
    model = clone(template).fit(take_rows(X, train), take_rows(y, train))
    return judge(model, take_rows(X, test), take_rows(y, test))


def _predictions(model: Any, X: Any, y: Any) -> Any:
    return model.predict(X)
