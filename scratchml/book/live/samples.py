"""The points that a playground starts with: simulated shapes, and two measured tables."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from scratchml.book.live.playground import Kind
from scratchml.core.errors import InputError
from scratchml.datasets.bundled import IRIS_FEATURES, load_co2, load_iris
from scratchml.numerics.arrays import Matrix, Vector
from scratchml.numerics.scales import standard_scaling

MAX_ROWS, MAX_CLASSES = 1000, 6


@dataclass
class Points:
    rows: list[list[float]]  # across, up, and the class; in standard units
    columns: Sequence[str]
    classes: Sequence[str]
    limits: list[list[float]]
    origin: Sequence[float] = (0.0, 0.0)  # a column's own value is origin + unit × the standard
    unit: Sequence[float] = (1.0, 1.0)


def sample(name: str, kind: Kind) -> Points:
    if name == "irises":
        X, species = load_iris()
        return standardised(X[::2, [2, 1]], IRIS_FEATURES[2:0:-1], species[::2].tolist(), kind)
    if name == "carbon dioxide":
        years, ppm = load_co2()
        weeks = np.column_stack([years, ppm])[(years[:, 0] >= 1990) & (years[:, 0] < 1993)]
        return standardised(weeks[::4], ("year", "CO₂ (ppm)"), [], kind)
    rows = SIMULATED[name](np.random.default_rng(0))
    if kind == "curve":
        return Points(_rows(rows, 0), ("x", "y"), [], [[-3, 3], [-3, 3]])
    classes, codes = (["A", "B", "C"], rows[:, 2]) if kind == "classes" else ([], 0)
    return Points(_rows(rows, codes), ("x₁", "x₂"), classes, [[-3, 3]] * 2)


def standardised(values: Matrix, names: Sequence[str], labels: list[Any], kind: Kind) -> Points:
    """Scale two columns so that the same settings suit any table. The axes keep its units."""
    classes, codes = np.unique(labels if kind == "classes" else [], return_inverse=True)
    if len(classes) > MAX_CLASSES:
        raise InputError(f"The last column has {len(classes)} classes. The most is {MAX_CLASSES}.")
    origin, unit, _ = standard_scaling(values)
    standard = (values - origin) / unit
    reach = max(3.0, math.ceil(11 * np.abs(standard).max()) / 10)  # a tenth to spare
    rows, limits = _rows(standard, codes if len(classes) else 0), [[-reach, reach]] * 2
    return Points(rows, names, classes.tolist(), limits, origin.tolist(), unit.tolist())


def _rows(points: Matrix, codes: Any) -> list[list[float]]:
    table = np.column_stack([points[:, :2].round(5), np.broadcast_to(codes, len(points))])
    return list(table.tolist())


def _curve(f: Callable[[Vector], Any], n: int, noise: float) -> Callable[[Any], Matrix]:
    def draw(rng: np.random.Generator) -> Matrix:
        x = np.linspace(-2.5, 2.5, n) + rng.uniform(-2, 2, n) / n
        return np.column_stack([x, f(x) + rng.normal(0, noise, n)]).round(2)

    return draw


def _groups(*shapes: Callable[[Vector], Any], noise: float, n: int = 60) -> Callable[[Any], Matrix]:
    """Scatter each class about a path, which is a complex function of t from 0 to 1."""

    def draw(rng: np.random.Generator) -> Matrix:
        t = np.linspace(0, 1, n // len(shapes))
        z = np.concatenate([shape(t) for shape in shapes])
        points = np.column_stack([z.real, z.imag]) + rng.normal(0, noise, (len(z), 2))
        return np.column_stack([points, np.repeat(range(len(shapes)), len(t))]).round(2)

    return draw


def _arc(centre: complex, radius: float, turns: float) -> Callable[[Vector], Any]:
    return lambda t: centre + radius * np.exp(2j * np.pi * turns * t)


def _stroke(start: complex, end: complex) -> Callable[[Vector], Any]:
    return lambda t: start + (end - start) * t


SIMULATED = {
    "wave": _curve(lambda x: 1.4 * np.sin(1.7 * x), 16, 0.3),
    "line": _curve(lambda x: 0.7 * x + 0.3, 16, 0.4),
    "step": _curve(lambda x: 1.5 * np.tanh(2 * x), 20, 0.2),
    "noisy wave": _curve(lambda x: 1.3 * np.sin(1.7 * x), 40, 0.5),
    "two groups": _groups(_stroke(-1.6 + 0.4j, -0.2 - 1.1j), _stroke(1.2j, 1.5), noise=0.6, n=40),
    "moons": _groups(_arc(-0.7 - 0.4j, 1.5, 0.5), _arc(0.7 + 0.4j, -1.5, 0.5), noise=0.25),
    "rings": _groups(_arc(0, 0.7, 0.97), _arc(0, 2.1, 0.97), noise=0.22),
    "three groups": _groups(
        _stroke(-2 - 1j, -1 - 1j), _stroke(1 - 1.6j, 1.9 - 0.2j), _stroke(1.4j, 1.5j), noise=0.45
    ),
    "stripes": _groups(_stroke(-2.3 - 0.6j, 1 + 2j), _stroke(-1 - 2j, 2.3 + 0.6j), noise=0.2),
    "slant": _groups(_stroke(-2 - 1.1j, 2 + 1.4j), noise=0.4, n=40),
    "arch": _groups(_arc(-1j, 2.1, 0.5), noise=0.12),
}
