"""How far one feature tells two classes apart: the area that their densities share.

The overlap ∫ min(p, q) dx is 1 for equal densities and 0 for separate ones. No rule that looks at
this feature alone can have a balanced accuracy above 1 - overlap / 2. Each density is estimated by
putting a small Gaussian bump on every value. That blurs fine detail, and with few values chance
differences remain, so two samples of a few hundred from one density overlap by about 0.9.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from scratchml.core.checks import as_vector, check_number
from scratchml.numerics.arrays import Vector

STEPS = 8  # grid points to a bandwidth
REACH = 5  # bandwidths, beyond which a bump counts as 0


class Densities(NamedTuple):
    grid: Vector  # rising in steps of `step`, but skipping stretches far from any value
    first: Vector
    second: Vector
    step: float

    @property
    def overlap(self) -> float:
        return min(float(np.minimum(self.first, self.second).sum() * self.step), 1.0)


def silverman_bandwidth(values: Vector, period: float | None = None) -> float:
    """Return 0.9·min(σ, IQR / 1.34)·n^(-1/5), passing over an IQR of 0. A constant gets 0."""
    if period is not None:  # cut the circle opposite the mean direction: 359° is close to 1°
        middle = np.angle(np.exp(2j * np.pi * values / period).sum()) * period / (2 * np.pi)
        values = (values - middle + period / 2) % period
    low, high = np.percentile(values, [25, 75])
    spread = min((values - values[0]).std(), (high - low) / 1.34 or np.inf)
    return float(0.9 * spread * len(values) ** -0.2)


def shared_bandwidth(first: Vector, second: Vector, period: float | None = None) -> float:
    """Return one bandwidth for both samples: the narrower one's, which would else be smeared.

    A class whose values are all equal, or nearly so, still needs a bump of some width.
    """
    own = [silverman_bandwidth(sample, period) for sample in (first, second)]
    pooled = silverman_bandwidth(np.concatenate([first, second]), period) or 1.0
    return max(min(own), max(own) / 10) or pooled / 10


def class_densities(first: ArrayLike, second: ArrayLike, period: float | None = None) -> Densities:
    """Estimate two samples' densities on one grid. An angle in degrees has the `period` 360."""
    a, b = as_vector(first, "first"), as_vector(second, "second")
    if period is not None:
        check_number("period", period, above=0)
        a, b = a % period, b % period
    values, bandwidth = np.concatenate([a, b]), shared_bandwidth(a, b, period)
    origin, step, cells_round = float(np.median(values)), bandwidth / STEPS, None
    if period is not None:  # a whole number of steps must go round the circle
        cells_round = math.ceil(period / step)
        origin, step = 0.0, period / cells_round

    # Round the values to the grid. Each occupied cell then spreads one bump over its neighbours.
    occupied, cell_of_value = np.unique(np.rint((values - origin) / step), return_inverse=True)
    offsets = np.arange(-REACH * STEPS, REACH * STEPS + 1)
    bump = np.exp(-0.5 * (offsets * step / bandwidth) ** 2)
    reached = np.add.outer(occupied, offsets).ravel()
    cells, place = np.unique(reached % cells_round if cells_round else reached, return_inverse=True)
    densities = []
    for sample in np.split(cell_of_value, [len(a)]):
        counts = np.bincount(sample, minlength=len(occupied))
        heights = np.bincount(place, np.outer(counts, bump).ravel())
        densities.append(heights / (heights.sum() * step))
    return Densities(origin + cells * step, densities[0], densities[1], step)


def overlap(first: ArrayLike, second: ArrayLike, period: float | None = None) -> float:
    """Return the area, from 0 to 1, that lies under the densities of both samples."""
    return class_densities(first, second, period).overlap
