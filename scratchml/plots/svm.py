"""A support vector machine in one call: its tube or its margin, and the steps of SMO.

These draw an `SVR` of one feature, or an `SVC` of two features and two classes. X and y are the
training rows, and `labels` names the two axes.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from scratchml.core.checks import as_matrix, as_vector
from scratchml.core.errors import InputError
from scratchml.core.parameters import clone
from scratchml.numerics.arrays import Floats, Matrix
from scratchml.plots.animation import Animation
from scratchml.plots.models import ONE_PANEL, draw_classes, name_axes, padded_range
from scratchml.plots.names import feature_labels
from scratchml.plots.style import BLACK, BLUE, GREEN, GREY, RED, legend_below, new_figure, plain
from scratchml.svm.model import SVC, SVR
from scratchml.svm.smo import SMOStep

RING = {"linestyle": "", "marker": "o", "markersize": 10, "markerfacecolor": "none", "zorder": 5}
EVERY_MOVE = 12  # so many moves are all shown, and later ones at ever longer intervals


class Move(NamedTuple):
    """One move of SMO."""

    before: SMOStep
    after: SMOStep


def plot_machines(
    models: SVR | SVC | Mapping[str, SVR | SVC],
    X: ArrayLike,
    y: ArrayLike,
    *,
    title: str = "The machine and its support vectors",
    labels: Sequence[str] | None = None,
) -> Figure:
    """Draw a fitted machine and ring its support vectors. Several go in a dictionary, by name."""
    named = models if isinstance(models, Mapping) else {"": models}
    size = ONE_PANEL if len(named) == 1 else (3.4, 3.2)
    figure, panels = new_figure(plain(title), columns=len(named), size=size, sharey=True)
    for axes, (name, model) in zip(panels, named.items(), strict=True):
        places = _draw_rows(axes, model, X, y, labels)
        answer = model.predict if isinstance(model, SVR) else model.decision_function
        _draw_function(axes, model, answer)
        support = model.support_vectors_
        if isinstance(model, SVR):
            support = places[model.support_]
        axes.plot(*support.T, **RING, color=BLACK, markeredgewidth=0.7, label="support vector")
        axes.set_title(plain(name))
        axes.label_outer()
    legend_below(figure, columns=3 if len(named) == 1 else 5)
    return figure


def animate_smo(
    model: SVR | SVC, X: ArrayLike, y: ArrayLike, *, labels: Sequence[str] | None = None
) -> Animation[Move]:
    """Fit a copy of the model by plain SMO. Show f, the coefficients, and each pair in its box.

    Of a long run only some steps are shown, and each frame's title says how many it has skipped.
    """
    machine = clone(model).set_params(accelerate=False)
    moves = _thinned(map(Move._make, pairwise(machine.fit_steps(X, y))))
    title, grid = "SMO moves two multipliers at a time", {"height_ratios": [3, 2]}
    figure, (curve, box, stems, hill) = new_figure(title, 2, 2, size=(4.0, 2.7), **grid)
    places = _draw_rows(curve, machine, X, y, labels)
    if not moves:
        raise InputError("SMO had no pair to move. Lower epsilon or tol.")

    dual = moves[0].after.dual
    largest = max(np.abs(move.after.beta).max() for move in moves)
    low, high = np.clip([dual.lower.min(), dual.upper.max()], -2 * largest, 2 * largest)
    reach = 1.25 * low, 1.25 * high
    along = places[:, 0] if isinstance(machine, SVR) else np.arange(len(places), dtype=float)
    stems.set(xlim=padded_range(along), ylim=reach, ylabel="β")
    stems.set_xlabel(curve.get_xlabel() if isinstance(machine, SVR) else "row")
    for limit in dual.lower.min(), dual.upper.max():
        stems.axhline(limit, color=BLACK, linewidth=0.8)
    box.set(xlim=reach, ylim=reach, xlabel="βᵢ, which rises", ylabel="βⱼ, which falls")
    box.grid(False)
    hill.set(xlabel="step t", ylabel="gain")
    shown = [move.after.iteration for move in moves]
    skipped = {now: now - before - 1 for before, now in pairwise([0, *shown])}

    def draw(move: Move) -> None:
        step, pair = move.after, list(move.after.pair or ())
        _draw_function(curve, machine, lambda queries: machine.predict_at(step, queries))
        stems.vlines(along, 0, step.beta, color=GREY, linewidth=2.5)
        for row, colour, marker, name in zip(
            pair, (GREEN, RED), "^v", ("rises", "falls"), strict=True
        ):
            curve.plot(*places[row], **RING, color=colour, markeredgewidth=2)
            stems.plot(along[row], step.beta[row], marker, color=colour, label=name)
        skip = f" ({skipped[step.iteration]} skipped)" if skipped[step.iteration] else ""
        curve.set_title(f"step {step.iteration} of {shown[-1]}{skip}: gap {step.gap:.2g}")
        points = dual.points[pair]
        _draw_move(box, hill, move, machine.kernel_(points, points))

    animation = Animation(figure, draw, moves, still=min(5, len(moves) - 1))
    legend_below(animation.frame(0), columns=6)
    return animation


def objective_gains(move: Move, K: Matrix, changes: Floats) -> Floats:
    """Return the objective's gain (...) if the pair, whose kernel is K, changes by (..., 2)."""
    before, pair = move.before, list(move.after.pair or ())
    beta = before.beta[pair]
    penalty = before.dual.epsilon * (np.abs(beta + changes) - np.abs(beta))
    gains: Floats = np.sum(changes * (before.residual[pair] - changes @ K / 2) - penalty, axis=-1)
    return gains


def _draw_move(box: Any, hill: Any, move: Move, K: Matrix) -> None:
    """Draw the objective over the pair's box, and along the line that keeps their sum."""
    pair, dual = list(move.after.pair or ()), move.after.dual
    old, new = move.before.beta[pair], move.after.beta[pair]
    low, high = dual.lower[pair], dual.upper[pair]
    grid = _grid(box, 41)
    heights = objective_gains(move, K, np.stack(grid, axis=-1) - old)
    box.contour(*grid, heights, 10, colors=GREY, linewidths=0.5, linestyles="solid")
    box.add_patch(Rectangle(tuple(low), *(high - low), fill=False, color=BLACK))
    box.axline(old, slope=-1, color=BLACK, linewidth=0.8, linestyle=":", label="Σβ = 0")
    box.plot(*np.transpose([old, new]), color=RED, linewidth=2)
    box.plot(*old, "o", color=RED, markerfacecolor="white")
    box.plot(*new, "o", color=RED)

    t, room = new[0] - old[0], min(high[0] - old[0], old[1] - low[1])
    sizes = np.linspace(0, 2 * t, 41)  # the move that was made lies in the middle
    gains = objective_gains(move, K, np.outer(sizes, [1, -1]))
    hill.plot(sizes, gains, color=BLACK)
    hill.plot(t, gains[20], "o", color=RED, zorder=4)
    hill.axvspan(min(room, 2 * t), 2 * t, color=GREY, alpha=0.3, lw=0, label="outside the box")
    hill.set(xlim=(0, 2 * t), ylim=(0, 1.2 * gains.max()))
    hill.locator_params(nbins=4)
    hill.ticklabel_format(scilimits=(-2, 3))
    at_bound, at_zero = np.any((new == low) | (new == high)), np.any(new == 0)
    box.set_title(
        "stopped " + ("by a bound" if at_bound else "at zero" if at_zero else "at the top")
    )


def _draw_rows(
    axes: Any, model: SVR | SVC, X: ArrayLike, y: ArrayLike, labels: Sequence[str] | None
) -> Matrix:
    """Draw the training rows, fix the axes, and return where each row lies (n, 2)."""
    is_curve = isinstance(model, SVR) and model.n_features_in_ == 1
    if not (
        is_curve or (isinstance(model, SVC) and model.n_features_in_ == len(model.classes_) == 2)
    ):
        raise InputError(
            "This plot shows an SVR of one feature, or an SVC of two features and two classes. "
            "Choose those columns and rows, and fit the model on them."
        )
    if is_curve:
        places = np.column_stack([as_matrix(X), as_vector(y)])
        axes.scatter(*places.T, s=14, color=BLACK, linewidth=0, zorder=3)
    else:
        places = as_matrix(X)
        draw_classes(axes, places, y)
    if labels is None:
        names = [*feature_labels(model), "y"]
        axes.set(xlabel=names[0], ylabel=names[1])
    else:
        name_axes(axes, labels)
    axes.set(xlim=padded_range(places[:, 0]), ylim=padded_range(places[:, 1], 0.15))
    return places


def _draw_function(axes: Any, model: SVR | SVC, f: Callable[[Matrix], Floats]) -> None:
    """Draw f and its tube, or where f is -1, 0 and 1."""
    if isinstance(model, SVR):
        x = _grid(axes, 300)[0][0]
        middle, epsilon = f(x[:, None]), model.epsilon_
        axes.plot(x, middle, color=BLUE, label="f")
        band = {"color": BLUE, "alpha": 0.2, "linewidth": 0, "label": "tube"}
        axes.fill_between(x, middle - epsilon, middle + epsilon, **band)
        return
    grid = _grid(axes, 90)
    heights = f(np.reshape(grid, (2, -1)).T).reshape(90, 90)
    axes.contourf(*grid, heights, [-1, 1], colors=[GREY], alpha=0.25)
    axes.contour(*grid, heights, [0], colors=BLACK, linewidths=1.2)
    axes.plot([], [], color=BLACK, linewidth=1.2, label="f = 0")
    axes.fill([], [], color=GREY, alpha=0.25, linewidth=0, label="margin")


def _grid(axes: Any, count: int) -> Sequence[Matrix]:
    """Return both coordinates (count, count) of points that cover the axes."""
    across, up = (np.linspace(low, high, count) for low, high in (axes.get_xlim(), axes.get_ylim()))
    return np.meshgrid(across, up)


def _thinned(moves: Iterable[Move]) -> list[Move]:
    """Keep the first moves, ever fewer of the later ones, and the last."""
    kept: list[Move] = []
    due, last = 0.0, None
    for last in moves:
        if (iteration := last.after.iteration) >= due:
            kept.append(last)
            due = 0.0 if iteration < EVERY_MOVE else 1.4 * iteration
    return kept if last is None or last is kept[-1] else [*kept, last]
