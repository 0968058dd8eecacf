"""What a fitted model has learnt, in one call. Any model with `predict` will do.

Each `plot_` function returns a new figure. Each `draw_` function adds to axes that you have, so it
can fill one panel of several or one frame of an animation.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from scratchml.core.checks import as_labels, as_matrix, as_vector, check_same_length
from scratchml.core.errors import InputError
from scratchml.numerics.arrays import Floats, Labels, Matrix, Vector
from scratchml.plots.style import BLACK, BLUE, COLOURS, MARKERS, legend_below, new_figure, plain

ONE_PANEL = (6.0, 4.2)


def plot_regression(
    model: Any,
    X: ArrayLike,
    y: ArrayLike,
    *,
    title: str | None = None,
    labels: Sequence[str] | None = None,
    span: tuple[float, float] | None = None,
) -> Figure:
    """Draw X (n, 1) against y, the model's curve, and its 2σ band if it has `return_std`.

    `labels` names the two axes, and `span` is the range of x to draw.
    """
    figure, [axes] = new_figure(plain(title or type(model).__name__), size=ONE_PANEL)
    draw_regression(axes, model, X, y, span=span)
    name_axes(axes, labels or [*getattr(X, "columns", ["x"]), getattr(y, "name", None) or "y"])
    legend_below(figure)
    return figure


def draw_regression(
    axes: Any, model: Any, X: ArrayLike, y: ArrayLike, *, span: tuple[float, float] | None = None
) -> None:
    x, y = _columns(X, 1)[:, 0], as_vector(y)
    check_same_length(X=x, y=y)
    grid = np.linspace(*(span or padded_range(x)), 400)
    queries = _like(X, grid[:, None])
    try:
        mean, std = model.predict(queries, return_std=True)
    except TypeError:  # the model has no `return_std`
        mean, std = model.predict(queries), None
    axes.scatter(x, y, s=_dot_size(len(x)), color=BLACK, linewidth=0, label="data", zorder=3)
    draw_band(axes, grid, np.ravel(mean), std)


def draw_band(
    axes: Any, x: Vector, mean: Vector, std: Vector | None, colour: str = BLUE, label: str = "model"
) -> None:
    """Draw a curve and, unless `std` is None, two standard deviations to either side of it."""
    axes.plot(x, mean, color=colour, label=label, zorder=4)
    if std is not None:
        low, high = mean - 2 * std, mean + 2 * std
        axes.fill_between(
            x, low, high, color=colour, alpha=0.2, linewidth=0, label="two standard deviations"
        )


def plot_decision_regions(
    model: Any,
    X: ArrayLike,
    y: ArrayLike,
    *,
    title: str | None = None,
    labels: Sequence[str] | None = None,
) -> Figure:
    """Draw the rows of X (n, 2) by their class y, over the class that the model predicts there."""
    figure, [axes] = new_figure(plain(title or type(model).__name__), size=ONE_PANEL)
    draw_decision_regions(axes, model, X, y)
    name_axes(axes, labels or getattr(X, "columns", ["first feature", "second feature"]))
    legend_below(figure, columns=5)
    return figure


def draw_decision_regions(
    axes: Any, model: Any, X: ArrayLike, y: ArrayLike, *, resolution: int = 200
) -> None:
    """The model is asked about a grid of `resolution` by `resolution` points."""
    points, y = _columns(X, 2), as_labels(y)
    across, up = (padded_range(column) for column in points.T)
    grid = np.meshgrid(np.linspace(*across, resolution), np.linspace(*up, resolution))
    predicted = as_labels(model.predict(_like(X, np.reshape(grid, (2, -1)).T)))

    classes = np.union1d(y, predicted)
    colours = np.array([to_rgb(COLOURS[k % len(COLOURS)]) for k in range(len(classes))])
    tints = 0.75 + 0.25 * colours
    picture = tints[np.searchsorted(classes, predicted)].reshape(resolution, resolution, 3)
    axes.imshow(picture, extent=(*across, *up), origin="lower", aspect="auto")
    draw_classes(axes, points, y, classes)
    axes.set(xlim=across, ylim=up)


def draw_classes(axes: Any, X: ArrayLike, y: ArrayLike, classes: Labels | None = None) -> None:
    """Scatter the rows of X (n, 2), with a colour and a marker for each of the sorted `classes`."""
    points, y = _columns(X, 2), as_labels(y)
    check_same_length(X=points, y=y)
    for k, name in enumerate(np.unique(y) if classes is None else classes):
        lap, place = divmod(k, len(COLOURS))  # when the colours repeat, the markers move on by one
        look = {"color": COLOURS[place], "marker": MARKERS[(place + lap) % len(MARKERS)]}
        dots = {"s": _dot_size(len(y)), "edgecolor": "white", "linewidth": 0.3, "zorder": 3}
        axes.scatter(*points[y == name].T, label=plain(str(name)), **look, **dots)


def padded_range(values: Floats, share: float = 0.06) -> tuple[float, float]:
    """Return limits for an axis that leave this share of the values' range free at each end."""
    margin = share * float(np.ptp(values)) or 1.0
    return float(np.min(values)) - margin, float(np.max(values)) + margin


def _columns(X: ArrayLike, count: int) -> Matrix:
    matrix = as_matrix(np.reshape(X, (-1, 1)) if np.ndim(X) == 1 else X)
    if matrix.shape[1] != count:
        features = "1 feature" if count == 1 else f"{count} features"
        raise InputError(
            f"This plot shows {features}, but X has {matrix.shape[1]}. Choose {count}, "
            f"such as X[:, :{count}], and fit the model on those."
        )
    return matrix


def _like(X: Any, queries: Matrix) -> Any:
    """A model that was fitted on a data frame expects its column names again."""
    return type(X)(queries, columns=X.columns) if hasattr(X, "iloc") and X.ndim == 2 else queries


def name_axes(axes: Any, labels: Sequence[Any]) -> None:
    if isinstance(labels, str) or len(labels) != 2:
        raise InputError("labels must be two names, one for each axis.")
    axes.set(xlabel=plain(str(labels[0])), ylabel=plain(str(labels[1])))


def _dot_size(n_points: int) -> float:
    return float(np.clip(4000 / n_points, 4, 26))
