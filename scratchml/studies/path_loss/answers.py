"""What a user takes away: a map, the reach of a link, and the loss at places of their own."""

from collections.abc import Mapping
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from scratchml.datasets.drives.places import Places
from scratchml.datasets.files import csv_bytes
from scratchml.numerics.arrays import Matrix, Vector
from scratchml.radio.drive_test import DriveTest
from scratchml.studies.path_loss.links import Link, Row
from scratchml.studies.path_loss.models import SafeModels


class CoverageMap(NamedTuple):
    """Kriging's predictions on a grid. Each array is (len(north), len(east))."""

    drive: DriveTest
    budget_db: float
    east: Vector  # of the mast, in metres
    north: Vector
    loss_db: Matrix
    std_db: Matrix
    chance: Matrix  # that a reading there is within the budget


def budget_for(drive: DriveTest, given_db: float | None) -> float:
    """Without a budget of the user's, take the loss that nine readings in ten stay under."""
    return round(float(np.quantile(drive.loss_db, 0.9))) if given_db is None else given_db


def reaches(fitted: Mapping[Link, SafeModels], budget_db: float | None) -> list[Row]:
    rows = []
    for link, models in fitted.items():
        budget = budget_for(models.train, budget_db)
        for reliability in 0.5, 0.9, 0.99:
            asked = {"budget_db": budget, "reliability": reliability}
            reach = models.combined.reach(budget, reliability)._asdict()
            rows.append(link.label(fitted) | asked | reach)
    return rows


def coverage_map(models: SafeModels, budget_db: float | None, across: int) -> CoverageMap:
    """Predict on a grid of about `across` squares a side, over the readings and the mast."""
    drive, budget = models.train, budget_for(models.train, budget_db)
    assert drive.position_m is not None
    assert models.kriging
    ends = np.nanquantile(drive.position_m, [0.001, 0.999], axis=0)  # past any stray fix
    low, high = np.minimum(ends[0], 0), np.maximum(ends[1], 0)
    margin = 0.08 * (high - low).max()
    step = ((high - low).max() + 2 * margin) / across
    east, north = (np.arange(a - margin, b + margin, step) for a, b in zip(low, high, strict=True))
    position = np.stack(np.meshgrid(east, north), axis=-1).reshape(-1, 2)
    distance = np.maximum(np.hypot(*position.T), step / 2)
    mean, std = models.kriging.predict(np.column_stack([distance, position]), return_std=True)
    chance = list(map(NormalDist().cdf, (budget - mean) / std))
    layers = np.reshape([mean, std, chance], (3, len(north), len(east)))
    return CoverageMap(drive, budget, east, north, *layers)


def map_csv(maps: Mapping[Link, CoverageMap], simulated: bool) -> bytes:
    """Return a line for each square of each map, in the coordinates of the log as well."""
    rows: list[dict[str, str]] = []
    for link, (drive, budget, east, north, *layers) in maps.items():
        assert drive.mast
        position = np.stack(np.meshgrid(east, north), axis=-1).reshape(-1, 2)
        names = [*drive.mast.axes, "east_of_mast_m", "north_of_mast_m"]
        names += ["loss_db", "std_db", "chance_of_coverage"]
        digits = [6 if drive.mast.in_degrees else 2] * 2 + [2, 2, 2, 2, 3]
        table = np.column_stack([drive.mast.from_map(position), position, *map(np.ravel, layers)])
        before = {key: "" if v is None else str(v) for key, v in link.label(maps).items()}
        after = {"budget_db": f"{budget:g}"} | ({"data": "simulated"} if simulated else {})
        for line in table.tolist():
            cells = {name: f"{v:.{n}f}" for name, v, n in zip(names, line, digits, strict=True)}
            rows.append(before | cells | after)
    return csv_bytes([list(rows[0]), *(list(row.values()) for row in rows)])


def predictions(
    places: Places, fitted: Mapping[Link, SafeModels], use: Mapping[Link, str]
) -> dict[str, Any]:
    """Return the columns of answers. If the rows name no site or no band, each gets a set."""
    columns: dict[str, Any] = {}
    n = places.table.n_rows
    by_site = places.sites is None and len({link.site for link in fitted}) > 1
    by_band = places.frequency_mhz is None and len({link.band for link in fitted}) > 1
    for link, models in fitted.items():
        whose = Link(link.site if by_site else None, link.band if by_band else None).name
        names = ("loss_db", "std_db", "low_db", "high_db", "by")
        loss, std, low, high, by = (
            columns.setdefault(
                f"predicted_{name}" + (whose and f" ({whose})"),
                np.full(n, "", dtype=object) if name == "by" else np.full(n, np.nan),
            )
            for name in names
        )
        X = places.seen_from(models.train)
        asked = places.asking_about(link.site or models.train.name, link.band, link.site is None)
        asked &= ~np.isnan(X[:, 0])
        kriged = asked & ~np.isnan(X[:, 1]) & (use[link] == "kriging")
        for model, rows, width in ("kriging", kriged, 3), ("combined", asked & ~kriged, 1):
            if rows.any():
                loss[rows], std[rows] = models.curves(X[rows, :width])[model]
                by[rows] = model
        low[asked], high[asked] = (loss - 2 * std)[asked], (loss + 2 * std)[asked]
        nearest, farthest = models.combined.measured_m_
        by[asked & ((X[:, 0] < nearest) | (X[:, 0] > farthest))] += " beyond the readings"
    return columns
