"""What the page can draw. A mark is a dictionary of plain values, and a panel is a list of marks.

A colour is a place in the page's palette, where class k has colour k, or else "ink" or "faint".
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from scratchml.numerics.arrays import Matrix, Vector

Mark: TypeAlias = dict[str, Any]
Colour: TypeAlias = ArrayLike  # one for the mark, or one for each of its elements
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = range(6)


@dataclass
class Axis:
    label: str = ""
    limits: Sequence[float] | None = None  # by default, those of the marks
    log: bool = False
    ticks: Sequence[tuple[float, str]] | None = None


@dataclass
class Panel:
    title: str
    x: Axis
    y: Axis
    marks: list[Mark]


@dataclass
class View:
    """One step: marks to lie under the points, its numbers, further panels, and a sentence."""

    marks: list[Mark]
    numbers: Mapping[str, Any]
    panels: list[Panel] = field(default_factory=list)
    note: str = ""


def line(x: ArrayLike, y: ArrayLike, colour: Colour = "ink", label: str = "", **style: Any) -> Mark:
    """The styles are `dashed`, `thin`, and `endless`, which sets no limits. A NaN makes a gap."""
    return _mark("line", colour, label, x=x, y=y) | style


def dots(x: ArrayLike, y: ArrayLike, colour: Colour = "ink", label: str = "", r: int = 3) -> Mark:
    return _mark("dots", colour, label, x=x, y=y) | {"r": r}


def rings(points: Matrix, colour: Colour = "ink", label: str = "", r: int = 9) -> Mark:
    return _mark("rings", colour, label, x=points[:, 0], y=points[:, 1]) | {"r": r}


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: Colour, label: str = "") -> Mark:
    return _mark("band", colour, label, x=x, y=low, y2=high)


def links(start: ArrayLike, end: ArrayLike, colour: Colour = "faint", label: str = "") -> Mark:
    """Straight lines, from each row of `start` to that row of `end`."""
    return _between("links", start, end, colour, label)


def arrows(start: ArrayLike, end: ArrayLike, colour: Colour = "ink", label: str = "") -> Mark:
    return _between("arrows", start, end, colour, label)


def boxes(corner: ArrayLike, opposite: ArrayLike, colour: Colour, label: str = "") -> Mark:
    return _between("boxes", corner, opposite, colour, label)


def bars(
    x: ArrayLike, height: ArrayLike, colour: Colour, label: str = "", width: Any = 0.8
) -> Mark:
    x = np.asarray(x)
    return _mark("bars", colour, label, x=x - width / 2, x2=x + width / 2, y=0, y2=height)


def rule(axis: str, at: float, colour: Colour = "faint", label: str = "") -> Mark:
    """A line right across the panel, where the axis "x" or "y" has this value."""
    return _mark(f"rule-{axis}", colour, label, **{axis: at})


def ellipse(centre: Vector, covariance: Matrix, colour: Colour, label: str = "") -> Mark:
    """The points that lie two standard deviations from a Gaussian's centre."""
    variances, axes = np.linalg.eigh(covariance)
    angle = np.linspace(0, 2 * np.pi, 61)
    circle = 2 * np.array([np.cos(angle), np.sin(angle)])
    x, y = centre[:, None] + axes * np.sqrt(np.abs(variances)) @ circle
    return line(x, y, colour, label)


def shading(x: Vector, y: Vector, colour: Colour, strength: ArrayLike) -> Mark:
    """Tint an even grid, a row for each `y`. `strength` is from 0 to 1."""
    opacity = np.broadcast_to(np.ravel(strength), len(x) * len(y)).round(2)
    return _mark("shading", colour, "", values=opacity) | _grid(x, y)


def contours(
    x: Vector, y: Vector, z: ArrayLike, levels: ArrayLike, colour: Colour = "ink", **style: Any
) -> Mark:
    shape = _grid(x, y) | {"levels": np.ravel(levels).astype(float)}
    return _mark("contours", colour, "", values=z) | shape | style


def history(title: str, label: str, runs: Mapping[str, ArrayLike], log: bool = False) -> Panel:
    """A panel of quantities against the count of steps, with a dot on the latest."""
    marks, longest = [], 1
    for colour, (name, run) in enumerate(runs.items()):
        values = np.asarray(run, dtype=float)
        values = np.where(values > 0, values, np.nan) if log else values
        steps, longest = np.arange(len(values)), max(longest, len(values) - 1)
        marks += [line(steps, values, colour, name), dots(steps[-1:], values[-1:], colour)]
    return Panel(title, Axis(label, (0, max(longest, 5))), Axis(log=log), marks)


def named(names: Sequence[str], label: str = "") -> Axis:
    """An axis for bars that stand at 0, 1, 2 and so on."""
    return Axis(label, (-0.6, len(names) - 0.4), ticks=list(enumerate(names)))


def _between(kind: str, start: ArrayLike, end: ArrayLike, colour: Colour, label: str) -> Mark:
    (x, y), (x2, y2) = (np.reshape(points, (-1, 2)).T for points in (start, end))
    return _mark(kind, colour, label, x=x, y=y, x2=x2, y2=y2)


def _grid(x: Vector, y: Vector) -> Mark:
    half_x, half_y = (x[1] - x[0]) / 2, (y[1] - y[0]) / 2  # the values belong to the cells' centres
    edges = {"x1": x[0] - half_x, "x2": x[-1] + half_x, "y1": y[0] - half_y, "y2": y[-1] + half_y}
    return {"grid": edges | {"width": len(x), "height": len(y)}}


def _mark(kind: str, colour: Colour, label: str, **columns: ArrayLike) -> Mark:
    arrays = np.broadcast_arrays(*(np.ravel(column).astype(float) for column in columns.values()))
    colour = np.ravel(colour) if np.ndim(colour) else colour
    look = {"kind": kind, "colour": colour, "label": label if len(arrays[0]) else ""}
    return look | dict(zip(columns, arrays, strict=True))
