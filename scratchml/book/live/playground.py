"""How a playground is defined. Each lesson has one, in `chapters/playgrounds`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from scratchml.book.live.marks import Colour, Mark, View, contours, shading
from scratchml.numerics.arrays import Labels, Matrix, Vector

Kind = Literal["curve", "classes", "cloud"]  # y against x; two features and a class; two features
GRID = 48  # cells along each side of a map


@dataclass(frozen=True)
class Control:
    """A slider over numbers, or a menu of words."""

    label: str
    options: Sequence[Any]
    default: Any


def slider(label: str, low: int, high: int, default: int) -> Control:
    return Control(label, list(range(low, high + 1)), default)


def log_slider(label: str, low: float, high: float, default: float) -> Control:
    """Go from `low` to `high` by round numbers, six to each factor of ten."""
    ladder = (float(f"{m}e{power}") for power in range(-12, 9) for m in (1, 1.5, 2, 3, 5, 7))
    return Control(label, [value for value in ladder if low <= value <= high], default)


def menu(label: str, *options: str) -> Control:
    return Control(label, options, options[0])


@dataclass(frozen=True)
class Scene:
    """The reader's points and settings, and the stretch of the plane that is on show."""

    X: Matrix  # one column for a curve, otherwise two
    y: Labels  # numbers for a curve, and classes counted from 0
    query: Vector  # where the cross is, if the playground has one
    settings: Mapping[str, Any]
    limits: Matrix  # a row for each axis
    classes: Sequence[str]

    @property
    def points(self) -> Matrix:
        """The points as they are drawn."""
        return self.X if self.X.shape[1] == 2 else np.column_stack([self.X, self.y])

    @property
    def across(self) -> Matrix:
        """The inputs (n, 1) at which to draw a curve."""
        return np.linspace(self.limits[0, 0], self.limits[0, 1], 160)[:, None]

    @property
    def grid(self) -> Matrix:
        """The inputs (n, 2) at which to draw a map."""
        return np.column_stack([axis.ravel() for axis in np.meshgrid(*self._centres)])

    def regions(self, probabilities: Matrix) -> Mark:
        """Tint the grid by the likeliest class, more strongly where it is surer."""
        chance = 1 / max(probabilities.shape[1], 2)
        sureness = (probabilities.max(axis=1) - chance) / (1 - chance)
        return self.tint(np.unique(self.y)[probabilities.argmax(axis=1)], sureness)

    def borders(self, probabilities: Matrix) -> list[Mark]:
        """Draw a line wherever a class is just as likely as its nearest rival."""
        if probabilities.shape[1] < 2:
            return []
        *_, second, best = np.sort(probabilities.T, axis=0)
        leads = [np.where(p == best, p - second, p - best) for p in probabilities.T[1:]]
        return [self.contours(lead, [0], thin=True) for lead in leads]

    def tint(self, colour: Colour, strength: ArrayLike = 0.6) -> Mark:
        x, y = self._centres
        return shading(x, y, colour, 0.08 + 0.32 * np.clip(strength, 0, 1))

    def contours(self, values: Vector, levels: ArrayLike, **style: Any) -> Mark:
        x, y = self._centres
        return contours(x, y, values, levels, **style)

    @property
    def _centres(self) -> list[Vector]:
        return [np.linspace(low, high, GRID) for low, high in self.limits]


@dataclass(frozen=True)
class Playground:
    """`fit` yields the steps of a run, and `draw(scene, steps)` shows the last of those so far.

    A `fit` that returns a list is shown at its end, and not while it runs.
    `fit` takes, by name, whichever it needs of `X`, `y`, `query` and the controls. It stands above
    `draw` in its file, since all that is above `draw` is what a reader copies out.
    `exercises` gives the settings under which an exercise's functions are called, if it needs any.
    """

    fit: Callable[..., Iterable[Any]]
    draw: Callable[[Scene, Sequence[Any]], View]
    kind: Kind
    samples: Sequence[str]
    controls: Mapping[str, Control]
    exercises: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
