"""The figures of the lesson on k-means and mixtures."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from scratchml.clustering import GaussianMixture
from scratchml.clustering.k_means import KMeansStep
from scratchml.clustering.mixture import EMStep
from scratchml.numerics.arrays import Floats, Indices, Matrix
from scratchml.plots.animation import Animation
from scratchml.plots.models import ONE_PANEL
from scratchml.plots.style import BLACK, BLUE, COLOURS, GREY, MARKERS, new_figure

RGB = np.array([to_rgb(colour) for colour in COLOURS])


def plot_petals(X: Matrix) -> Figure:
    figure, [axes] = new_figure("How many kinds of iris?", size=(6.0, 3.2))
    axes.scatter(*X.T, s=16, color=BLACK, alpha=0.6)
    _name_petals(axes)
    return figure


def animate_lloyd(X: Matrix, steps: Sequence[KMeansStep]) -> Animation[KMeansStep]:
    figure, plane, curve = _run_beside("Lloyd's algorithm", [s.inertia for s in steps], "inertia")

    def draw(step: KMeansStep) -> None:
        _draw_clusters(plane, X, step.labels, step.centres)
        trails = np.array([earlier.centres for earlier in steps[: step.iteration + 1]])
        plane.plot(trails[..., 0], trails[..., 1], ".-", color=BLACK, linewidth=0.8)
        plane.set_title(f"iteration {step.iteration}")
        curve.axvline(step.iteration, color=GREY)
        curve.set_title(f"{step.inertia:.1f}")

    return Animation(figure, draw, steps)


def animate_em(X: Matrix, steps: Sequence[EMStep]) -> Animation[EMStep]:
    heights = [step.log_likelihood for step in steps]
    figure, plane, curve = _run_beside("Expectation maximisation", heights, "log-likelihood")

    def draw(step: EMStep) -> None:
        blends = step.responsibilities.T @ RGB[: len(step.means)]
        plane.scatter(*X.T, s=16, c=blends.clip(0, 1))
        _draw_ellipses(plane, step.means, step.covariances)
        plane.set_title(f"iteration {step.iteration}")
        curve.axvline(step.iteration, color=GREY)
        curve.set_title(f"{step.log_likelihood:.3f} for each flower")

    return Animation(figure, draw, steps)


def plot_starts(X: Matrix, ends: Mapping[str, tuple[Indices, Matrix]]) -> Figure:
    figure, panels = new_figure("Where a typical run ends", columns=2, size=(3.4, 3.4))
    for axes, (name, (labels, centres)) in zip(panels, ends.items(), strict=True):
        _draw_clusters(axes, X, labels, centres)
        axes.set(title=f"from a {name} start", aspect="equal")
    return figure


def plot_mixture(X: Matrix, model: GaussianMixture) -> Figure:
    figure, [axes] = new_figure("The small petals, with the last floor", size=ONE_PANEL)
    axes.scatter(*X.T, s=16, color=BLACK, alpha=0.4)
    _draw_ellipses(axes, model.means_, model.covariances_)
    _name_petals(axes)
    axes.set(xlim=(0.8, 2.2), ylim=(-0.05, 0.7))
    return figure


def _run_beside(title: str, values: Sequence[float], name: str) -> tuple[Figure, Any, Any]:
    figure, (plane, curve) = new_figure(title, columns=2, width_ratios=[3, 2])
    _name_petals(plane)
    plane.set(xlim=(0.5, 7.3), ylim=(-0.4, 3.0), aspect="equal")
    curve.plot(values, color=BLUE)
    curve.set(xlabel="iteration", ylabel=name)
    curve.locator_params(axis="x", integer=True)
    return figure, plane, curve


def _draw_clusters(axes: Any, X: Matrix, labels: Indices, centres: Matrix) -> None:
    for j in range(len(centres)):
        colour = COLOURS[j % 6]  # not the seventh, black, which is for the centres
        axes.scatter(*X[labels == j].T, s=14, color=colour, marker=MARKERS[j % len(MARKERS)])
    axes.scatter(*centres.T, s=90, marker="X", color=BLACK, edgecolor="white", zorder=4)


def _draw_ellipses(axes: Any, means: Matrix, covariances: Floats) -> None:
    angles = np.linspace(0, 2 * np.pi, 80)
    for mean, covariance, colour in zip(means, covariances, COLOURS, strict=False):
        variances, directions = np.linalg.eigh(covariance)
        rim = directions * 2 * np.sqrt(variances.clip(0)) @ [np.cos(angles), np.sin(angles)]
        axes.plot(*(mean[:, None] + rim), color=colour, linewidth=2)


def _name_petals(axes: Any) -> None:
    axes.set(xlabel="petal length (cm)", ylabel="petal width (cm)")
