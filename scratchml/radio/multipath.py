"""Paths as rows of a table: what a receiver can measure of each, and the order that it cannot."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from scratchml.numerics.arrays import Indices, Mask, Matrix, Vector
from scratchml.radio.fits import CloseInFit, fit_close_in
from scratchml.radio.streets import Link
from scratchml.radio.tracer import RayPath, total_power_dbm, trace

FREQUENCY_MHZ = 28_000
POWER_DBM = 14.6 + 2 * 10.0  # the transmitter's, and the gains of both antennas
PATHS_KEPT = 25

# Each feature's columns in `PathTable.inputs`.
FEATURES = {"power": [0], "delay": [1], "azimuth": [2, 3], "elevation": [4]}


@dataclass(frozen=True, eq=False)
class PathTable:
    """One entry for each path in every array. None of the paths is direct."""

    power: Vector  # dBm, or dB of gain
    delay: Vector  # ns
    azimuth: Vector  # degrees
    elevation: Vector  # degrees
    order: Indices
    place: Indices | None  # the same number for paths that were received together
    scenario: Indices | None = None  # the same number for places in the same surroundings
    notes: Sequence[str] = ()

    @property
    def is_first_order(self) -> Mask:
        return np.asarray(self.order == 1)

    def inputs(self, features: Collection[str] = tuple(FEATURES)) -> Matrix:
        """Return the features as columns. 359° is next to 1°, so azimuth is a cosine and a sine."""
        angle = np.radians(self.azimuth)
        X = np.column_stack([self.power, self.delay, np.cos(angle), np.sin(angle), self.elevation])
        return X[:, [column for name in features for column in FEATURES[name]]]


def strongest_paths(link: Link) -> list[RayPath]:
    """Trace a link with the paper's radios, and keep as many paths as it does."""
    return trace(*link, FREQUENCY_MHZ, power_dbm=POWER_DBM, max_paths=PATHS_KEPT)


def tabulate(paths_by_place: Sequence[Sequence[RayPath]]) -> PathTable:
    """Return the paths of all places as one table, leaving out direct ones."""
    rows = [
        (path.power_dbm, path.delay_ns, path.azimuth_deg, path.elevation_deg, path.order, place)
        for place, paths in enumerate(paths_by_place)
        for path in paths
        if path.order > 0
    ]
    power, delay, azimuth, elevation, order, places = np.reshape(rows, (-1, 6)).T
    return PathTable(
        power, delay, azimuth, elevation, order.astype(np.intp), places.astype(np.intp)
    )


@dataclass(frozen=True, eq=False)
class Coverage:
    """The path loss at some receivers, and the close-in model through it."""

    distance_m: Vector
    loss_db: Vector

    @property
    def fit(self) -> CloseInFit:
        return fit_close_in(self.distance_m, FREQUENCY_MHZ, self.loss_db)


def coverage_by_sight(links: Iterable[Link]) -> dict[str, Coverage]:
    """Trace the links, and sort those that some path reaches into "LOS" and "NLOS"."""
    readings: dict[str, list[tuple[float, float]]] = {"LOS": [], "NLOS": []}
    for link in links:
        if paths := strongest_paths(link):
            sight = "LOS" if any(path.order == 0 for path in paths) else "NLOS"
            distance = float(np.linalg.norm(np.subtract(link.receiver, link.transmitter)))
            readings[sight].append((distance, POWER_DBM - total_power_dbm(paths)))
    return {sight: Coverage(*np.transpose(pairs)) for sight, pairs in readings.items() if pairs}
