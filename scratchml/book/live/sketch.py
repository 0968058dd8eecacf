"""Stand in for matplotlib, which the page lacks, so that a lesson's own figures can be redrawn.

The commonest calls become marks. A figure that uses any other is not whole, and is not shown.
"""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from scratchml.book.live import marks
from scratchml.book.live.marks import Axis, Mark, Panel

MODULES = ("artist", "axes", "collections", "colors", "figure", "lines", "patches", "ticker")
COSMETIC = ("grid", "legend", "tick", "minorticks", "margins", "locator", "spines", "label_outer")
INKS = {"#000000": "ink", "black": "ink", "k": "ink", "#999999": "faint", "white": "faint"}


class Anything:
    """Takes any call, and does nothing."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *_: Any, **__: Any) -> Any:
        return self

    def __getitem__(self, key: Any) -> Any:
        return self

    def __iter__(self) -> Iterator[Any]:
        return iter((self, self))


class Axes:
    def __init__(self) -> None:
        self.panel, self.is_whole, self.colours_used = Panel("", Axis(), Axis(), []), True, 0

    def __getattr__(self, name: str) -> Any:
        """`set_xlabel(text)` is `set(xlabel=text)`, and so on."""
        if name.startswith("set_"):
            return lambda *values, **_: self._set(name[4:], *values)
        self.is_whole &= name.startswith(COSMETIC) or name.endswith("axis")
        return Anything()

    def set(self, **settings: Any) -> None:
        for name, value in settings.items():
            self._set(name, value)

    def get_xlim(self) -> Any:
        return self.panel.x.limits

    def get_ylim(self) -> Any:
        return self.panel.y.limits

    def get_legend_handles_labels(self) -> tuple[list[Any], list[str]]:
        return [], []

    def plot(self, *data: Any, **style: Any) -> list[Any]:
        form = data[-1] if isinstance(data[-1], str) else ""  # such as "o--"
        *across, up = data[: -1 if form else None]
        x, label = across[0] if across else np.arange(len(up)), style.get("label") or ""
        marker = style.get("marker", form.replace("-.", "").strip("-:"))
        stroke = style.get("linestyle", form.replace(marker, "", 1) if form else "-")
        for y in np.reshape(up, (np.size(x), -1)).T if np.size(x) else ():
            colour = self._colour(style)
            if stroke not in ("", "none"):
                self._add(marks.line(x, y, colour, label, dashed=stroke != "-"))
            if style.get("markerfacecolor") == "none":
                self._add(marks.rings(np.column_stack([x, y]), colour, label, r=6))
            elif marker:
                self._add(marks.dots(x, y, colour, label))
        return [Anything()]

    def semilogy(self, *data: Any, **style: Any) -> list[Any]:
        self.panel.y.log = True
        return self.plot(*data, **style)

    def semilogx(self, *data: Any, **style: Any) -> list[Any]:
        self.panel.x.log = True
        return self.plot(*data, **style)

    def loglog(self, *data: Any, **style: Any) -> list[Any]:
        self.panel.x.log = True
        return self.semilogy(*data, **style)

    def scatter(self, x: Any, y: Any, *_: Any, **style: Any) -> None:
        label = style.get("label") or ""
        if "none" in (str(style.get("facecolors")), str(style.get("facecolor"))):
            edge = {"color": style.get("edgecolors", style.get("edgecolor"))}
            self._add(marks.rings(np.column_stack([x, y]), self._colour(edge), label, r=6))
        else:
            self._add(marks.dots(x, y, self._colour(style), label))

    def fill_between(self, x: Any, low: Any, high: Any = 0, **style: Any) -> None:
        self._add(marks.band(x, low, high, self._colour(style), style.get("label") or ""))

    def bar(self, x: Any, height: Any, width: Any = 0.8, **style: Any) -> None:
        if np.asarray(x).dtype.kind == "U":
            self.panel.x, x = marks.named(x, self.panel.x.label), np.arange(len(x))
        self.is_whole &= "bottom" not in style
        self._add(marks.bars(x, height, self._colour(style), style.get("label") or "", width))

    def axhline(self, y: float = 0, **style: Any) -> None:
        self._add(marks.rule("y", y, self._colour(style), style.get("label") or ""))

    def axvline(self, x: float = 0, **style: Any) -> None:
        self._add(marks.rule("x", x, self._colour(style), style.get("label") or ""))

    def axvspan(self, low: float, high: float, **style: Any) -> None:
        for edge in (low, high):
            self.axvline(edge, **style)

    def axline(self, point: Any, other: Any, **style: Any) -> None:
        x, y = (point + np.outer([-1e3, 1e3], np.subtract(other, point))).T
        self._add(marks.line(x, y, self._colour(style), style.get("label") or "", endless=True))

    def imshow(self, picture: Any, *_: Any, vmin: Any = 0, vmax: Any = 1, **style: Any) -> None:
        """Numbers become shades of blue. Colours lose their white, so as to suit a dark page."""
        height, width = picture.shape[:2]
        left, right, bottom, top = style.get("extent", (0, width - 1, height - 1, 0))
        x, y = np.linspace(left, right, width), np.linspace(bottom, top, height)
        picture = picture if style.get("origin") == "lower" else picture[::-1]
        if picture.ndim == 2:
            self._add(marks.shading(x, y, marks.BLUE, (picture - vmin) / (vmax - vmin)))
            self.panel.x.ticks, self.panel.y.limits = [], (bottom, top)
            return
        opacity = 1 - picture.min(axis=2, keepdims=True)
        pure = (255 * (1 - (1 - picture) / np.maximum(opacity, 1e-9))).round().astype(int)
        colours = [f"#{r:02x}{g:02x}{b:02x}" for r, g, b in pure.reshape(-1, 3).tolist()]
        self._add(marks.shading(x, y, colours, opacity))

    def contour(self, x: Any, y: Any, z: Any, levels: Any = 10, **style: Any) -> None:
        if np.ndim(levels) == 0:
            levels = np.linspace(np.min(z), np.max(z), levels + 2)[1:-1]
        colour = self._colour({"color": style.get("colors", "#999999")})
        self._add(marks.contours(np.unique(x), np.unique(y), z, levels, colour, thin=True))

    def _set(self, name: str, *values: Any) -> None:
        axis = self.panel.x if name.startswith("x") else self.panel.y
        match name.lstrip("xy"), values:  # "xlabel" and "ylabel" are both "label"
            case "title", [text, *_]:
                self.panel.title = text
            case "label", [text, *_]:
                axis.label = text
            case "scale", [scale, *_]:
                axis.log = scale == "log"
            case ("lim", [low, high]) | ("lim", [[low, high]]) if None not in (low, high):
                axis.limits = (low, high)
            case "ticks", [places, labels]:
                axis.ticks = list(zip(places, map(str, labels), strict=True))

    def _colour(self, style: dict[str, Any]) -> Any:
        given = next((style[key] for key in ("color", "c") if style.get(key) is not None), None)
        if given is None:
            self.colours_used += 1
            return self.colours_used - 1
        self.is_whole &= np.asarray(given).dtype.kind == "U"
        return INKS.get(given, given) if isinstance(given, str) else given

    def _add(self, mark: Mark) -> None:
        self.panel.marks.append(mark)


class Sketch:
    """A figure."""

    def __init__(self, **_: Any) -> None:
        self.axes: list[Axes] = []
        self.title = ""

    def __getattr__(self, name: str) -> Any:
        return getattr(Anything(), name)

    def subplots(self, rows: int, columns: int, **_: Any) -> Any:
        self.axes = [Axes() for _ in range(rows * columns)]
        return np.fromiter(self.axes, dtype=object)

    def suptitle(self, title: str, **_: Any) -> None:
        self.title = title

    def get_suptitle(self) -> str:
        return self.title

    @property
    def is_whole(self) -> bool:
        return all(axes.is_whole for axes in self.axes)

    def panels(self) -> list[Panel]:
        return [axes.panel for axes in self.axes if axes.panel.marks]


def stand_in_for_matplotlib() -> None:
    """Answer imports of matplotlib, unless it has been imported already."""
    module: Any = Anything()
    module.Figure = Sketch
    module.to_rgb = lambda colour: [part / 255 for part in bytes.fromhex(colour[1:])]
    for name in ("matplotlib", *(f"matplotlib.{part}" for part in MODULES)):
        sys.modules.setdefault(name, module)
