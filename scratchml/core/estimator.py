"""What every model has in common, so that an algorithm's module holds only the algorithm.

A model is a dataclass whose fields are its parameters. `fit` checks them and stores what it learns
in attributes that end with an underscore. These are scikit-learn's conventions, so the models work
in its pipelines and searches without inheriting from it.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, cast

import numpy as np
from numpy.typing import ArrayLike

from scratchml.core.checks import (
    as_labels,
    as_matrix,
    as_numbers,
    as_vector,
    check_not_tiny,
    check_same_length,
)
from scratchml.core.errors import InputError, NotFittedError
from scratchml.core.fitting import draining, safe_fit, safe_steps
from scratchml.core.parameters import Parameters
from scratchml.core.scores import accuracy, r2
from scratchml.numerics.arrays import Floats, Indices, Labels, Matrix, Vector

if TYPE_CHECKING:
    from typing_extensions import Self


@dataclass(eq=False, repr=False)
class Estimator(Parameters):
    """Fitting, and the checks on X before and after."""

    kind: ClassVar[str | None] = None  # as in scikit-learn: "regressor", "classifier", ...
    several_outputs: ClassVar[bool] = False  # whether y may have several columns
    squares_features: ClassVar[bool] = True  # a tree only compares them, so any size will do

    def __init_subclass__(cls) -> None:
        """Make a model's own ways of fitting safe, and give it `fit` if it has only steps."""
        own = dict(vars(cls))
        if "fit_steps" in own:
            own.setdefault("fit", draining(own["fit_steps"]))
        for name, safe in ("fit", safe_fit), ("partial_fit", safe_fit), ("fit_steps", safe_steps):
            if name in own:
                setattr(cls, name, safe(own[name]))

    def fit(self, *data: Any, **options: Any) -> Self:
        """Learn from X (n, d) and y. A model writes either this or `fit_steps`."""
        raise NotImplementedError

    def _start_fit(self, X: ArrayLike, y: Labels | None = None) -> Matrix:
        """Check X, and only then forget the last fit and note this one's columns."""
        matrix = as_matrix(X)
        if y is not None:
            check_same_length(X=matrix, y=y)
        if self.squares_features:
            check_not_tiny(matrix, "X")
        for learned in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, learned)
        self.n_features_in_ = matrix.shape[1]
        if (names := _column_names(X)) is not None:
            self.feature_names_in_ = np.array(names, dtype=object)
        return matrix

    def _check_query(self, X: ArrayLike) -> Matrix:
        """Check that the model is fitted and that X has the columns that it was fitted on."""
        expected = self.n_features_in_
        names, fitted_names = _column_names(X), vars(self).get("feature_names_in_")
        if names is not None and fitted_names is not None and names != list(fitted_names):
            raise InputError(
                f"X has the columns {names}, but the model was fitted on {list(fitted_names)}. "
                "Pass the same columns in the same order: X[model.feature_names_in_]."
            )
        matrix = as_matrix(X)
        if matrix.shape[1] != expected:
            raise InputError(
                f"X has {matrix.shape[1]} features, but {type(self).__name__} is expecting "
                f"{expected} features as input. Pass the columns that it was fitted on."
            )
        return matrix

    def _check_row(self, x: ArrayLike) -> Vector:
        """Check the one row that `explain` is asked about, given flat or as a table."""
        if hasattr(x, "to_frame"):  # a row of a data frame: its index holds the column names
            x = x.to_frame().T
        matrix = self._check_query(np.reshape(x, (1, -1)) if np.ndim(x) < 2 else x)
        if len(matrix) != 1:
            raise InputError(f"Pass one row at a time, not {len(matrix)}.")
        return matrix.ravel()

    if not TYPE_CHECKING:  # hidden from the type checker, which would then accept any name

        def __getattr__(self, name: str) -> Any:
            """Explain a missing attribute: usually `fit` has not yet made it."""
            model = type(self).__name__
            if isinstance(found := getattr(type(self), name, None), property):
                return found.fget(self)  # it raised an AttributeError, and says best why
            if name.endswith("_") and not name.startswith("_"):
                if learned := ", ".join(key for key in vars(self) if key.endswith("_")):
                    advice = " If you left fit_steps early, run it to its end."
                    raise AttributeError(
                        f"This fit of {model} has no {name}. It has: {learned}."
                        + (advice if hasattr(self, "fit_steps") else "")
                    )
                raise NotFittedError(
                    f"This {model} has not learned {name}. Call fit first. A pipeline or a search "
                    "fits copies, which are in its named_steps or best_estimator_."
                )
            raise AttributeError(f"{model} has no attribute {name!r}.")

    def __sklearn_tags__(self) -> Any:
        """Describe the model to scikit-learn. Only scikit-learn calls this."""
        from sklearn.utils import ClassifierTags, RegressorTags, Tags, TargetTags, TransformerTags

        supervised = self.kind in ("regressor", "classifier")
        return Tags(
            estimator_type=self.kind,
            target_tags=TargetTags(supervised, multi_output=self.several_outputs),
            classifier_tags=ClassifierTags() if self.kind == "classifier" else None,
            regressor_tags=RegressorTags() if self.kind == "regressor" else None,
            transformer_tags=TransformerTags() if hasattr(self, "transform") else None,
        )


class Regressor(Estimator):
    """A model that predicts numbers."""

    kind = "regressor"

    def predict(self, X: ArrayLike) -> Floats:
        raise NotImplementedError

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return R²: 1 is perfect, and 0 is no better than always answering the mean."""
        return r2(y, self.predict(X), sample_weight=sample_weight)

    def _start_regression(self, X: ArrayLike, y: ArrayLike) -> tuple[Matrix, Floats]:
        """Return X (n, d) and y (n,), or y (n, outputs) where the model allows that."""
        targets = as_numbers(y, "y")
        if not (self.several_outputs and targets.ndim == 2 and targets.size):
            targets = as_vector(targets)
        check_not_tiny(targets, "y")
        return self._start_fit(X, targets), targets


class Classifier(Estimator):
    """A model that predicts class names. Inside, the classes are numbered 0, 1, ..."""

    kind = "classifier"

    def predict(self, X: ArrayLike) -> Labels:
        raise NotImplementedError

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return the share of rows that are classified correctly."""
        return accuracy(y, self.predict(X), sample_weight=sample_weight)

    def _start_classification(self, X: ArrayLike, y: ArrayLike) -> tuple[Matrix, Indices]:
        """Return X (n, d) and each row's position (n,) in the sorted `classes_`."""
        labels = as_labels(y)
        matrix = self._start_fit(X, labels)
        self.classes_: Labels = np.unique(labels, return_counts=True)[0]  # sorting beats hashing
        return matrix, np.searchsorted(self.classes_, labels)


class Transformer(Estimator):
    """A model that turns rows into other rows."""

    def transform(self, X: ArrayLike) -> Matrix:
        raise NotImplementedError

    def fit_transform(self, X: ArrayLike, y: Any = None, **options: Any) -> Matrix:
        return self.fit(X, y, **options).transform(X)

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> Labels:
        """Return a name for each column that `transform` makes: pca0, pca1, ..."""
        width = self.transform(np.zeros((1, len(self._names_in(input_features))))).shape[1]
        return np.array([f"{type(self).__name__.lower()}{j}" for j in range(width)], dtype=object)

    def _names_in(self, input_features: ArrayLike | None) -> Labels:
        """Return the names given, or those seen in `fit`, or else x0, x1, ..."""
        d, seen = self.n_features_in_, vars(self).get("feature_names_in_")
        names = seen if input_features is None else input_features
        names = np.array([f"x{j}" for j in range(d)] if names is None else names, dtype=object)
        if names.shape != (d,):
            raise InputError(f"input_features should have length equal to the {d} features.")
        if seen is not None and not np.array_equal(names, seen):
            raise InputError(f"input_features is not equal to feature_names_in_, {list(seen)}.")
        return names


def kind_of(model: Any) -> str | None:
    """Return "classifier" or "regressor", if that is what a model is, be it ours or another's."""
    if isinstance(model, type):
        raise InputError(f"{model.__name__} is a class. Pass a model: {model.__name__}().")
    if isinstance(model, Estimator):
        return model.kind
    if hasattr(model, "__sklearn_tags__"):
        return cast(str | None, model.__sklearn_tags__().estimator_type)
    return getattr(model, "_estimator_type", None)


def _column_names(X: object) -> list[Any] | None:
    """Return a data frame's column names, if it has any in words."""
    names = list(getattr(X, "columns", ()))
    return names if any(isinstance(name, str) for name in names) else None
