"""Notice that readings which pass for one mast's lie on several lines.

The suspects are the values of any other column, and the parts between jumps of the distance, which
is how a handover looks. Each group gets its own intercept and all share one exponent: an analysis
of covariance.

The readings cannot prove a second mast, for real roads of one mast lie up to 6σ apart. So lines
that lie apart are reported. The run stops only if they lie further apart than that, and the line
through them all is much flatter than their own. That is Simpson's paradox, and it comes of a weak
mast heard nearby and a strong one far away.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from scratchml.core.errors import InputError
from scratchml.numerics.arrays import Indices, Vector
from scratchml.radio.drive_test import DriveTest
from scratchml.radio.propagation import lg

FEWEST_READINGS, MOST_READINGS, MOST_BANDS = 20, 50_000, 12
NARROWEST_DB = 0.8  # the deviation of 10 lg d within groups: a factor of about two in distance


class Lines(NamedTuple):
    """Parallel lines in lg d, one for each group."""

    exponent: float
    shadowing_db: float
    apart_db: float  # twice the deviation of their intercepts: the gap between two equal groups


class Mixture(NamedTuple):
    heading: str | None  # the column that tells the groups apart; None for jumps of the distance
    pooled: Lines
    own: Lines

    @property
    def is_misleading(self) -> bool:
        is_flatter = self.pooled.exponent < self.own.exponent - 1.25
        return is_flatter and self.own.apart_db > 7 * self.own.shadowing_db

    def __str__(self) -> str:
        if self.heading is None:
            groups, cure = "Between jumps of the distance", "add a column site that names them"
        else:
            groups, cure = f"By {self.heading!r}", f'add --column "site={self.heading}"'
        return (
            f"{groups}, the readings lie on separate lines, about {self.own.apart_db:.0f} dB "
            f"apart. Their exponent is {self.own.exponent:.1f}, and one line through all has "
            f"{self.pooled.exponent:.1f}. If they are of different masts, bands or powers, {cure}."
        )


def parallel_lines(distance_m: Vector, loss_db: Vector, labels: Indices) -> Lines | None:
    """Fit by least squares, or return None if the groups are too small or narrow for a slope."""
    _, group, counts = np.unique(labels, return_inverse=True, return_counts=True)
    x, y = 10 * lg(distance_m), loss_db
    mean_x, mean_y = ((np.bincount(group, values) / counts)[group] for values in (x, y))
    dx, dy = x - mean_x, y - mean_y
    if len(y) < max(FEWEST_READINGS, 5 * len(counts)) or dx.std() < NARROWEST_DB:
        return None
    exponent = float(dx @ dy / (dx @ dx))
    variance = np.sum((dy - exponent * dx) ** 2) / (len(y) - len(counts) - 1)
    return Lines(exponent, np.sqrt(variance), 2 * np.std(mean_y - exponent * mean_x))


def between_jumps(distance_m: Vector) -> Indices:
    """Number the parts of a drive. A new one begins where no vehicle could have driven."""
    steps = np.abs(np.diff(lg(distance_m), prepend=lg(distance_m[0])))
    return np.cumsum(steps > max(0.1, 5 * np.quantile(steps, 0.75)))


def find_mixture(
    distance_m: Vector, loss_db: Vector, labels: Mapping[str, Indices]
) -> Mixture | None:
    """Return the grouping that leaves least unexplained, if its lines lie clearly apart."""
    pooled = parallel_lines(distance_m, loss_db, np.zeros(len(loss_db), dtype=np.intp))
    found = [
        Mixture(heading, pooled, own)
        for heading, groups in [*labels.items(), (None, between_jumps(distance_m))]
        if pooled
        and (own := parallel_lines(distance_m, loss_db, groups))
        and own.apart_db > max(10, 2 * own.shadowing_db)
        and pooled.shadowing_db > 1.2 * own.shadowing_db
        and own.exponent > 0.75 * pooled.exponent  # else the column only repeats the signal
    ]
    return min(found, key=lambda m: (m.heading is None, m.own.shadowing_db), default=None)


def check_one_line(
    drive: DriveTest, rows: Indices, labels: Mapping[str, Indices], where: str, may_stop: bool
) -> str:
    """Refuse rows that one line would misrepresent, and return a remark on any other mixture."""
    rows = np.sort(np.random.default_rng(0).permutation(rows)[:MOST_READINGS])
    frequency = np.nan_to_num(drive.frequency_mhz[rows])
    bands, counts = np.unique(frequency, return_counts=True)
    remark = ""
    for band in bands[counts.argsort()[-MOST_BANDS:]]:
        at = rows[frequency == band]
        in_band = {heading: codes[at] for heading, codes in labels.items()}
        if mixture := find_mixture(drive.distance_m[at], drive.loss_db[at], in_band):
            if may_stop and mixture.is_misleading:
                raise InputError(f"{where}: {mixture} To fit one line, add --column site=none.")
            remark = str(mixture)
    return remark
