"""A ray tracer's scene and its paths, from above and from the side."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from scratchml.plots.style import BLACK, BLUE, GREEN, GREY, RED, legend_below, new_figure
from scratchml.radio.streets import Link
from scratchml.radio.tracer import RayPath

BY_ORDER: tuple[dict[str, Any], ...] = (
    {"label": "direct", "color": GREEN, "linewidth": 2.0, "zorder": 4},
    {"label": "first order", "color": RED, "linewidth": 2.0, "zorder": 4},
    {"label": "higher order", "color": BLUE, "linewidth": 0.7, "alpha": 0.7, "zorder": 3},
)
MARGIN = 8.0  # metres shown round the paths


def plot_scene(link: Link, paths: Sequence[RayPath]) -> Figure:
    """Draw the blocks, the antennas and the paths. A twin hides under its path on the map."""
    shown = np.vstack([link.transmitter, link.receiver, *(path.points for path in paths)])
    low, high = shown.min(axis=0) - MARGIN, shown.max(axis=0) + MARGIN
    inches = min(8.3 * (high - low)[1] / (high - low)[0], 6.0)  # the map's height, to scale
    title = f"One place and its {len(paths)} strongest paths"
    figure, (above, side) = new_figure(
        title, rows=2, size=(9, (inches + 3) / 2), height_ratios=[inches, 1.2]
    )
    for block in link.scene.blocks:
        shade = "#555555" if block.material.name == "metal" else "#DDDDDD"
        x, y = block.outline.real, block.outline.imag
        above.fill(x, y, facecolor=shade, edgecolor=GREY, label=block.material.name)
    for path in paths:
        style = BY_ORDER[min(path.order, 2)]
        x, y, z = path.points.T
        above.plot(x, y, **style)
        side.plot(np.r_[0, np.cumsum(np.hypot(np.diff(x), np.diff(y)))], z, **style)
    for name, marker in (("transmitter", "^"), ("receiver", "o")):
        place = getattr(link, name)[:2]
        above.plot(*place, marker, color="white", mec=BLACK, markersize=8, zorder=5, label=name)

    above.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    above.set(title="from above", xlabel="x (m)", ylabel="y (m)")
    above.grid(False)
    side.set(title="unfolded, from the side", xlabel="distance travelled (m)", ylabel="height (m)")
    legend_below(figure, columns=6)
    return figure
