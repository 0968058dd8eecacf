"""Cross-validation: fit a fresh copy of a model on each training set, and judge it on the rest.

Whatever learns from data belongs inside the model, as a step of a `Pipeline`. A scaler or a
sampler that was run on all rows beforehand has already shown the test rows to the model.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from scratchml.core.arguments import explains_arguments
from scratchml.core.checks import check_choice, check_same_length, check_threads
from scratchml.core.errors import InputError
from scratchml.core.estimator import kind_of
from scratchml.core.parameters import clone
from scratchml.evaluation.scoring import MetricScorer, Scorer, as_scorer
from scratchml.evaluation.splits import Split, group_k_fold, k_fold, stratified_k_fold, take_rows
from scratchml.evaluation.splitters import Splitter
from scratchml.numerics.arrays import Indices, Labels, Matrix, Vector
from scratchml.numerics.threads import map_on_threads

if TYPE_CHECKING:
    from concurrent.futures import Executor

Folds: TypeAlias = int | Splitter | Iterable[tuple[Indices, Indices]]
Scoring: TypeAlias = str | Scorer | None
Judge: TypeAlias = Callable[[Any, Any, Any], Any]  # of the fitted model, and an X and its y


@explains_arguments
def cross_val_score(
    model: Any,
    X: Any,
    y: Any = None,
    *,
    groups: Any = None,
    cv: Folds = 5,
    scoring: Scoring = None,
    params: Mapping[str, Any] | None = None,
    n_jobs: int | None = None,
    executor: Executor | None = None,
) -> Vector:
    """Return the score on each test set.

    `cv` is a splitter, a list of splits, or a number of shuffled folds: stratified for a
    classifier, or of whole `groups`. `params` go to `fit`, as in {"sample_weight": w}. `n_jobs`
    threads, or an `executor` from `concurrent.futures`, fit side by side, with the same result.

    One row has no R², and a fold without positives no recall. If any fold is like that, the
    answers of all the folds are scored together, and each fold reports that score.
    """
    trial = Trial(X, y, as_splits(cv, model, X, y, groups), params or {}, n_jobs, executor)
    scores: Vector = trial.scores([model], {"score": scoring})["test_score"][0]
    return scores


@explains_arguments
def cross_validate(
    model: Any,
    X: Any,
    y: Any = None,
    *,
    groups: Any = None,
    cv: Folds = 5,
    scoring: Scoring | Sequence[str] | Mapping[str, Scoring] = None,
    return_train_score: bool = False,
    params: Mapping[str, Any] | None = None,
    n_jobs: int | None = None,
    executor: Executor | None = None,
) -> dict[str, Vector]:
    """Return several scores of the same fits, each as `cross_val_score` would.

    The keys are "test_score" and "train_score" or, for a list or a dict of scorers, "test_NAME"
    and "train_NAME".
    """
    named: Any = {name: name for name in scoring} if isinstance(scoring, list | tuple) else scoring
    trial = Trial(X, y, as_splits(cv, model, X, y, groups), params or {}, n_jobs, executor)
    scorings = named if isinstance(named, Mapping) else {"score": named}
    return {key: own for key, [own] in trial.scores([model], scorings, return_train_score).items()}


@explains_arguments
def cross_val_predict(
    model: Any,
    X: Any,
    y: Any = None,
    *,
    groups: Any = None,
    cv: Folds = 5,
    method: str = "predict",
    params: Mapping[str, Any] | None = None,
    n_jobs: int | None = None,
    executor: Executor | None = None,
) -> Labels:
    """Return for each row what `method` says, of the copy that did not train on that row."""
    check_choice("method", method, ("predict", "predict_proba", "decision_function"))
    trial = Trial(X, y, as_splits(cv, model, X, y, groups), params or {}, n_jobs, executor)
    if not np.array_equal(np.sort(trial.tested), np.arange(len(X))):
        raise InputError("cross_val_predict needs splits that test every row exactly once.")
    classes = None if method == "predict" or y is None else np.unique(y)
    [answers] = trial.judge([model], {"test": partial(_ask, method, classes)})["test"]
    return np.concatenate(answers)[np.argsort(trial.tested)]


def as_splits(cv: Folds, model: Any, X: Any, y: Any, groups: Any) -> list[Split]:
    if y is None and kind_of(model) in ("classifier", "regressor"):
        raise InputError("Cross-validation requires y to be passed, but the target y is None.")
    given = {"X": X, "y": y, "groups": groups}
    check_same_length(**{name: rows for name, rows in given.items() if rows is not None})
    if isinstance(cv, type):
        raise InputError(f"{cv.__name__} is a class. Pass a splitter: cv={cv.__name__}().")
    if hasattr(cv, "get_n_splits"):
        cv = cv.split(X, y, groups)  # type: ignore[union-attr]
    elif isinstance(cv, str) or not isinstance(cv, Iterable):
        count: Any = 5 if cv is None else cv
        if groups is not None:
            return group_k_fold(groups, count)
        is_classifier = kind_of(model) == "classifier"
        return stratified_k_fold(y, count) if is_classifier else k_fold(len(X), count)
    splits = [Split(np.asarray(train), np.asarray(test)) for train, test in cv]
    if not splits:
        raise InputError("cv holds no splits. If it is a generator, it was used up: pass a list.")
    return splits


@dataclass(frozen=True)
class Trial:
    """The rows and the splits on which models are tried, and who does the fitting."""

    X: Any
    y: Any
    splits: Sequence[Split]
    params: Mapping[str, Any]
    n_jobs: int | None
    executor: Executor | None

    @property
    def tested(self) -> Indices:
        return np.concatenate([np.arange(len(self.X))[split.test] for split in self.splits])

    def judge(self, models: Sequence[Any], judges: Mapping[str, Judge]) -> dict[str, Any]:
        """Return what each judge says for each model and, within it, each split.

        A judge whose name starts with "train" is shown the training rows, and any other the rest.
        """
        check_threads(self.n_jobs)
        work = partial(_fit_and_judge, self.X, self.y, self.params, judges)
        jobs, k = list(product(models, self.splits)), len(self.splits)
        if self.executor is None:
            results = map_on_threads(work, jobs, self.n_jobs)
        else:
            results = list(self.executor.map(work, jobs))
        by_model = [results[start : start + k] for start in range(0, len(results), k)]
        return {name: [[said[name] for said in own] for own in by_model] for name in judges}

    def scores(
        self, models: Sequence[Any], scorings: Mapping[str, Scoring], train_too: bool = False
    ) -> dict[str, Matrix]:
        """Return the scores (models, splits) under the keys "test_NAME" and "train_NAME"."""
        judges: dict[str, Judge] = {}
        pooled = {}
        for name, scoring in scorings.items():
            judges[key := f"test_{name}"] = as_scorer(scoring)
            if train_too:
                judges[f"train_{name}"] = judges[key]
            if scorer := self._to_pool(models[0], scoring):
                pooled[key], judges[key] = scorer, partial(_answer, scorer)
        said = self.judge(models, judges)
        for key, scorer in pooled.items():
            y = np.asarray(self.y)[self.tested]
            said[key] = [[scorer.of(y, np.concatenate(own))] * len(own) for own in said[key]]
        scores = {key: np.array(values, dtype=float) for key, values in said.items()}
        if any(np.isnan(table).any(axis=1).all() for table in scores.values()):
            raise InputError("The score is undefined (NaN) on some fold. Use fewer, larger folds.")
        return scores

    def _to_pool(self, model: Any, scoring: Scoring) -> MetricScorer | None:
        """Return the scorer if some test set has no score of its own, so that all must share."""
        scorer = as_scorer("r2" if scoring is None and kind_of(model) == "regressor" else scoring)
        if not isinstance(scorer, MetricScorer):
            return None
        y = np.asarray(self.y)
        if all(scorer.defined_on(y[split.test], y) for split in self.splits):
            return None
        if not scorer.defined_on(y[self.tested], y):
            raise InputError(
                "The test rows of cv lack a class, or never vary, so this score is "
                "undefined. Test on more rows, or choose another scoring."
            )
        return scorer


def _fit_and_judge(
    X: Any, y: Any, params: Mapping[str, Any], judges: Mapping[str, Judge], job: tuple[Any, Split]
) -> dict[str, Any]:
    def part(rows: Indices) -> tuple[Any, Any]:
        return take_rows(X, rows), None if y is None else take_rows(y, rows)

    template, (train, test) = job
    options = {
        name: take_rows(value, train) if np.shape(value)[:1] == (len(X),) else value
        for name, value in params.items()
    }
    model = clone(template)
    model.fit(*part(train), **options)
    return {
        name: judge(model, *part(train if name.startswith("train") else test))
        for name, judge in judges.items()
    }


def _answer(scorer: MetricScorer, model: Any, X: Any, y: Any) -> Any:
    return scorer.answers(model, X)


def _ask(method: str, classes: Labels | None, model: Any, X: Any, y: Any) -> Any:
    answers = getattr(model, method)(X)
    if classes is None or len(model.classes_) == len(classes):
        return answers
    if method != "predict_proba":
        raise InputError("A training set lacks a class, so it has no decision_function for it.")
    return answers @ (model.classes_[:, None] == classes)  # a class that it never saw gets 0
