"""What to call a model's features on a figure's axes."""

from collections.abc import Sequence
from typing import Any

from scratchml.core.errors import InputError
from scratchml.plots.style import plain


def feature_labels(model: Any, labels: Sequence[str] | None = None) -> list[str]:
    """Return the labels given, or else the fitted data frame's columns, or else x[0], x[1], ..."""
    d = model.n_features_in_
    names = getattr(model, "feature_names_in_", None) if labels is None else labels
    if names is None:
        return [f"x[{feature}]" for feature in range(d)]
    if isinstance(names, str) or len(names) != d:
        raise InputError(f"labels must be names, one for each feature. The model has {d}.")
    return [plain(str(name)) for name in names]


def plane_labels(model: Any, labels: Sequence[str] | None = None) -> dict[str, str]:
    """Return `xlabel` and `ylabel` for a plot that can show only a model of two features."""
    if model.n_features_in_ != 2:
        raise InputError(
            f"This plot shows 2 features, but the model has {model.n_features_in_}. Choose 2, "
            "such as X[:, :2], and fit the model on those."
        )
    return dict(zip(("xlabel", "ylabel"), feature_labels(model, labels), strict=True))
