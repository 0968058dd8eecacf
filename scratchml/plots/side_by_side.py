"""Several fitted models on the same rows, a panel each, to show what a parameter changes."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from scratchml.plots.models import draw_decision_regions
from scratchml.plots.names import plane_labels
from scratchml.plots.style import legend_below, new_figure, plain


def plot_regions_side_by_side(
    models: Mapping[str, Any],
    X: ArrayLike,
    y: ArrayLike,
    *,
    title: str = "What each model predicts",
    labels: Sequence[str] | None = None,
) -> Figure:
    """Draw the rows of X (n, 2) over the predictions of each named classifier, of any kind."""
    figure, panels = new_figure(plain(title), columns=len(models), size=(3.3, 3.4), sharey=True)
    for axes, (name, model) in zip(panels, models.items(), strict=True):
        draw_decision_regions(axes, model, X, y, resolution=120)
        axes.set(**plane_labels(model, labels), title=plain(name))
        axes.label_outer()
    legend_below(figure, columns=5)
    return figure
