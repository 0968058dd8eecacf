"""One look for every figure: readable without a display, and by colour-blind readers."""

from copy import deepcopy
from typing import Any, cast

from matplotlib.figure import Figure

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, BLACK, GREY = "#CC79A7", "#56B4E9", "#000000", "#999999"
COLOURS = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, BLACK)
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
LINE_STYLES = ("-", "--", "-.", ":")
HEAT_MAP = "viridis"


def new_figure(
    title: str, rows: int = 1, columns: int = 1, size: tuple[float, float] = (4.2, 3.4), **grid: Any
) -> tuple[Figure, list[Any]]:
    """Return a titled figure and its axes, row by row. `size` is one panel's, in inches.

    The figure does not belong to pyplot, so it needs no display and leaves no state behind.
    """
    width, height = max(size[0] * columns, 6.0), size[1] * rows + 0.4
    figure = Figure(figsize=(width, height), dpi=110, layout="constrained")
    figure.suptitle(title, wrap=True)
    panels = list(figure.subplots(rows, columns, squeeze=False, **grid).flat)
    for axes in panels:
        axes.set_prop_cycle(color=COLOURS)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
        axes.set_axisbelow(True)
    return figure, panels


def legend_below(figure: Figure, columns: int = 4) -> None:
    """Put one legend for all panels under them, where it can cover no data."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    place: Any = "outside lower center"  # matplotlib's annotations do not list this one
    figure.legend(entries.values(), entries, loc=place, ncols=columns, frameon=False)


def stacked(figure: Any) -> Figure | None:
    """Return a narrow copy for a phone, with its panels one above another.

    A gallery, a broad diagram or a figure of several colour bars would be spoilt, and gives None.
    """
    layout = figure.axes[0].get_gridspec()
    (rows, columns), (width, height) = layout.get_geometry(), figure.get_size_inches()
    colour_bars = sum(axes.get_subplotspec() is None for axes in figure.axes)
    if columns > 4 or width / columns > 7.5 or colour_bars > 1:
        return None
    narrow = deepcopy(figure)
    panels = [axes for axes in narrow.axes if axes.get_subplotspec()]
    by_column = not all(axes.get_title() for axes in panels)  # one title may head a whole column
    grid = narrow.add_gridspec(rows * columns, 1)
    for axes in panels:
        row, column = divmod(axes.get_subplotspec().num1, columns)
        axes.set_subplotspec(grid[column * rows + row if by_column else row * columns + column])
        axes.set_anchor("C")  # a colour bar draws its panel to the right
        axes.tick_params(labelleft=True, labelbottom=True)
    narrow.set_size_inches(5.0, 0.9 * (height - 0.4) * columns + 0.9)
    if narrow.legends:
        narrow.legends.clear()
        legend_below(narrow, columns=2)
    return cast(Figure, narrow)


def plain(text: str) -> str:
    """Return a user's words so that matplotlib does not take them for mathematics."""
    return text.replace("$", r"\$")
