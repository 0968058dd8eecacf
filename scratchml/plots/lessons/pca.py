"""The figures of the lesson on principal components."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from scratchml.numerics.arrays import Labels, Matrix, Vector
from scratchml.pca.jacobi import JacobiStep
from scratchml.plots.animation import Animation
from scratchml.plots.models import draw_classes
from scratchml.plots.style import BLACK, BLUE, GREY, RED, legend_below, new_figure


def plot_directions(X: Matrix, labels: Sequence[str]) -> Figure:
    """Draw the rows of X (n, 2), and their variance along every direction in the plane."""
    figure, (cloud, curve) = new_figure("Which direction keeps the most variance?", columns=2)
    angles = np.arange(181)
    directions = np.array([np.cos(np.radians(angles)), np.sin(np.radians(angles))])
    variances = np.var(X @ directions, axis=0, ddof=1)
    cloud.scatter(*X.T, s=12, color=GREY)
    curve.plot(angles, variances, color=BLACK)
    for name, at, colour in (
        ("most", variances.argmax(), BLUE),
        ("least", variances.argmin(), RED),
    ):
        ends = X.mean(axis=0) + np.outer([-2, 2], np.sqrt(variances[at]) * directions[:, at])
        cloud.plot(*ends.T, color=colour, linewidth=2.5, label=f"{name} variance")
        curve.plot(angles[at], variances[at], "o", color=colour)
    cloud.set(xlabel=labels[0], ylabel=labels[1])
    cloud.set_aspect("equal", adjustable="datalim")
    curve.set(xlabel="direction (degrees)", ylabel="variance (cm²)", xticks=angles[::45])
    legend_below(figure)
    return figure


def animate_jacobi(
    steps: Sequence[JacobiStep], centred: Matrix, y: Labels
) -> Animation[JacobiStep]:
    """Show each step's matrix, and the rows along the two of its axes that end up the widest."""
    figure, (grid, cloud) = new_figure("Jacobi's rotations empty the off-diagonal", columns=2)
    d = centred.shape[1]
    widest = np.argsort(-np.diag(steps[-1].matrix))[:2]
    reach = 1.05 * np.linalg.norm(centred, axis=1).max()
    grid.set(xticks=range(d), yticks=range(d), xlabel="axis", ylabel="axis")
    grid.grid(False)
    cloud.set(xlim=(-reach, reach), ylim=(-reach / 2, reach / 2))
    cloud.set(xlabel=f"along axis {widest[0]} (cm)", ylabel=f"along axis {widest[1]} (cm)")
    shades = LogNorm(1e-5, 1e3, clip=True)

    def draw(step: JacobiStep) -> None:
        grid.imshow(np.abs(step.matrix) + 1e-300, cmap="Blues", norm=shades, aspect="auto")
        zeroed = {*zip(step.p, step.q, strict=True), *zip(step.q, step.p, strict=True)}
        for (row, column), value in np.ndenumerate(step.matrix):
            text = f"{value:.3f}" if abs(value) >= 1e-3 else f"{value:.0e}" if value else "0"
            colour = RED if (row, column) in zeroed else BLACK
            grid.text(column, row, text, ha="center", va="center", color=colour)
        grid.set_title(f"sweep {step.sweep}: off-diagonal {step.off_diagonal:.2g}")
        draw_classes(cloud, centred @ step.vectors[:, widest], y)
        cloud.set_title(
            f"{np.diag(step.matrix)[widest].sum() / step.matrix.trace():.1%} of variance"
        )

    animation = Animation(figure, draw, steps, still=min(3, len(steps) - 1))
    legend_below(animation.frame(0))
    return animation


def plot_first_axes(X: Matrix, lines: Mapping[str, tuple[Vector, Vector]]) -> Figure:
    """Draw the rows of X (n, 2) and two named lines, each given as a point and a direction."""
    figure, [axes] = new_figure("The first axis, with and without centring", size=(6.0, 3.6))
    axes.scatter(*X.T, s=12, color=GREY)
    for (name, (point, direction)), style in zip(lines.items(), ("-", "--"), strict=True):
        colour = BLUE if style == "-" else RED
        axes.axline(point, point + direction, color=colour, linestyle=style, label=name)
    axes.set(xlabel="petal length (cm)", ylabel="sepal width (cm)", xlim=(0, 8), ylim=(0, 5))
    axes.set_aspect("equal")
    legend_below(figure)
    return figure
