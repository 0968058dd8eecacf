"""How a solver got there, in one call: its loss by step, and its path over a function's contours.

Both take the steps that `fit_steps` or `lbfgs_steps` yields, or plain numbers. To compare several
runs, pass a dictionary of them by name.
"""

from collections.abc import Callable, Iterable, Mapping
from itertools import cycle
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from scratchml.core.errors import InputError
from scratchml.numerics.arrays import Matrix, Vector
from scratchml.plots.models import ONE_PANEL, padded_range
from scratchml.plots.style import BLUE, COLOURS, GREY, LINE_STYLES, legend_below, new_figure, plain

Runs: TypeAlias = Iterable[Any] | Mapping[str, Iterable[Any]]
Limits: TypeAlias = tuple[tuple[float, float], tuple[float, float]]  # of x₁, and of x₂
Surface: TypeAlias = Callable[[Vector], Any]  # x (2,) -> f(x), or (f(x), ∇f(x))


def plot_loss_curve(
    steps: Runs, quantity: str | None = None, *, title: str = "The run, step by step"
) -> Figure:
    """Draw the field `quantity` of each step: by default its `loss` or `value`.

    A `validation_loss` is drawn beside the loss. The scale is logarithmic if the values are
    positive and span more than a factor of ten.
    """
    figure, [axes] = new_figure(plain(title), size=ONE_PANEL)
    draw_loss_curve(axes, steps, quantity)
    if axes.get_legend_handles_labels()[0]:
        legend_below(figure, columns=3)
    return figure


def draw_loss_curve(axes: Any, steps: Runs, quantity: str | None = None) -> None:
    curves = {}
    for name, run in _named(steps).items():
        if quantity is None and getattr(run[0], "validation_loss", None) is not None:
            curves[f"{name} training".strip()] = _series(run, "loss")
            curves[f"{name} held out".strip()] = _series(run, "validation_loss")
        else:
            curves[name] = _series(run, quantity)
    for (name, values), colour, style in zip(curves.items(), cycle(COLOURS), cycle(LINE_STYLES)):
        marker = "." if len(values) <= 40 else ""
        axes.plot(values, label=name, color=colour, linestyle=style, marker=marker)
    values = np.concatenate(list(curves.values()))
    values = values[np.isfinite(values) & (values != 0)]
    if values.size and values.min() > 0 and values.max() > 10 * values.min():
        axes.set_yscale("log")
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.set(xlabel="step", ylabel=(quantity or "loss").replace("_", " "))


def plot_path(
    function: Surface,
    steps: Runs,
    *,
    limits: Limits | None = None,
    title: str = "The optimiser's path",
) -> Figure:
    """Draw the points `step.x` (2,) on the contours of `function`, within `limits` if given."""
    paths = {name: _points(run) for name, run in _named(steps).items()}
    figure, [axes] = new_figure(plain(title), size=ONE_PANEL)
    visited = np.vstack(list(paths.values()))
    across, up = (padded_range(column[np.isfinite(column)], 0.2) for column in visited.T)
    draw_contours(axes, function, limits or (across, up))
    for (name, points), colour in zip(paths.items(), cycle(COLOURS)):
        draw_path(axes, points, colour, name)
    if any(paths):
        legend_below(figure, columns=3)
    return figure


def draw_contours(axes: Any, function: Surface, limits: Limits, resolution: int = 80) -> None:
    """The levels are quantiles of the heights, so that a narrow valley gets lines of its own."""
    across, up = (np.linspace(low, high, resolution) for low, high in limits)
    answers = [function(np.array([x1, x2])) for x2 in up for x1 in across]
    heights = np.ma.masked_invalid([a[0] if isinstance(a, tuple | list) else a for a in answers])
    if heights.count():
        levels = np.unique(np.quantile(heights.compressed(), np.linspace(0.07, 0.97, 12) ** 2))
        look = {"colors": GREY, "linewidths": 0.6, "linestyles": "solid"}
        axes.contour(across, up, heights.reshape(resolution, resolution), levels, **look)
    axes.set(xlim=limits[0], ylim=limits[1], xlabel="x₁", ylabel="x₂")
    axes.grid(False)


def draw_path(axes: Any, steps: Iterable[Any], colour: str = BLUE, label: str = "") -> None:
    """Join the points (2,) of a run, with a ring round the first and a large dot on the last."""
    points = _points(steps)
    axes.plot(*points.T, color=colour, marker=".", markersize=5, linewidth=1.1, label=label)
    axes.plot(*points[0], "o", color=colour, markerfacecolor="none", markersize=9)
    axes.plot(*points[-1], "o", color=colour)


def _named(steps: Runs) -> dict[str, list[Any]]:
    named = steps if isinstance(steps, Mapping) else {"": steps}
    runs = {plain(str(name)): list(run) for name, run in named.items()}
    if not (runs and all(runs.values())):
        raise InputError("There are no steps. If they came from a generator, it was used up.")
    return runs


def _series(run: list[Any], quantity: str | None) -> Vector:
    if isinstance(run[0], Real):
        return np.array(run, dtype=float)
    fields = [name for name in dir(run[0]) if not name.startswith("_")]
    numbers = [name for name in fields if isinstance(getattr(run[0], name), Real)]
    for name in [quantity] if quantity else ["loss", "value"]:
        if name in numbers:
            return np.array([getattr(step, name) for step in run], dtype=float)
    raise InputError(
        f"Pass a list of numbers, or name a quantity that these steps have: {', '.join(numbers)}."
    )


def _points(steps: Iterable[Any]) -> Matrix:
    points = np.array([getattr(step, "x", step) for step in steps])
    if points.ndim != 2 or points.shape[1] != 2:
        raise InputError("Contours need a function of two variables: each point must have two.")
    return points.astype(float)
