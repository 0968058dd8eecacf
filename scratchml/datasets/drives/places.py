"""Read the places at which a user wants to know the path loss."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from scratchml.core.errors import InputError
from scratchml.datasets.drives.roles import (
    DISTANCE,
    FREQUENCY,
    GEOGRAPHIC,
    LOCAL,
    SITE,
    coordinates,
    if_present,
    site_cells,
)
from scratchml.datasets.headers import plain_name
from scratchml.datasets.questions import read_questions
from scratchml.datasets.table import ReadOptions, Table
from scratchml.numerics.arrays import Labels, Mask, Matrix, Vector
from scratchml.radio.drive_test import DriveTest

FARTHEST_M = 500_000


@dataclass(frozen=True)
class Places:
    """An entry for each row of the file, with NaN where it gives none."""

    table: Table
    distance_m: Vector
    geographic: Matrix  # (n, 2): latitude and longitude
    local: Matrix  # (n, 2): east and north
    frequency_mhz: Vector | None
    sites: Labels | None

    def asking_about(self, site: str | None, band: float | None, is_alone: bool) -> Mask:
        """Return the rows that name this site and this band, as far as the file names any.

        If there is only one mast and no row names it, the file's sites are the names of places.
        """
        rows = np.ones(self.table.n_rows, dtype=bool)
        if site is not None and self.sites is not None:
            named = self.sites == plain_name(site)
            rows &= named | (is_alone and not named.any())
        if band is not None and self.frequency_mhz is not None:
            rows &= self.frequency_mhz == band
        return rows

    def seen_from(self, drive: DriveTest) -> Matrix:
        """Return the distance, east and north (n, 3) from this drive's mast."""
        position = np.full((self.table.n_rows, 2), np.nan)
        if drive.mast:
            position = drive.mast.to_map(self.geographic if drive.mast.in_degrees else self.local)
        by_position = np.hypot(*position.T)
        distance = np.where(np.isnan(by_position), self.distance_m, by_position)
        is_possible = (distance > 0) & (distance < FARTHEST_M)
        return np.column_stack([np.where(is_possible, distance, np.nan), position])

    def check_answerable(self, drives: list[DriveTest]) -> None:
        """Refuse, before any model is fitted, a file for which none could answer."""
        distances = np.hstack([self.seen_from(drive)[:, 0] for drive in drives])
        if np.isnan(distances).all():
            raise InputError(
                f"{self.table.path} has no place at a known distance from a mast. Give it a column "
                "of distance, or positions of the same kind as the readings have, latitude first."
            )
        nearest = min(drive.distance_m.min() for drive in drives)
        has_no_unit = "distance" in self.table and not self.table.states_unit("distance")
        if has_no_unit and np.nanmax(distances) < min(nearest, 30):
            raise InputError(
                f"{self.table.path}: the distances state no unit, and in metres all are nearer "
                "than any reading. Put it in the heading, or give --unit distance=km."
            )


def read_places(path: Path, options: ReadOptions) -> Places:
    """Read each row's distance or position, and any frequency and site."""
    layouts = [
        [DISTANCE, *if_present(*GEOGRAPHIC, *LOCAL), FREQUENCY, SITE],
        [*GEOGRAPHIC, FREQUENCY, SITE],
        [*LOCAL, FREQUENCY, SITE],
    ]
    table = read_questions(path, layouts, options)
    nowhere = np.full((table.n_rows, 2), np.nan)
    geographic, local = (
        coordinates(table, pair) if all(column.role in table for column in pair) else nowhere
        for pair in (GEOGRAPHIC, LOCAL)
    )
    distance = table.numbers("distance") if "distance" in table else nowhere[:, 0]
    frequency = table.numbers("frequency").round(6) if "frequency" in table else None
    cells = site_cells(table)
    sites = None if cells is None else np.array(list(map(plain_name, cells)), dtype=object)
    return Places(table, distance, geographic, local, frequency, sites)
