"""Join a drive test's files, sort the readings by mast, and check each mast's against physics."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scratchml.core.errors import InputError
from scratchml.datasets.drives.features import fair_features
from scratchml.datasets.drives.logs import Log
from scratchml.datasets.drives.pooling import check_one_line
from scratchml.datasets.drives.roles import Setup
from scratchml.datasets.headers import plain_name
from scratchml.datasets.table import ReadOptions
from scratchml.datasets.table.cells import is_missing
from scratchml.numerics.arrays import Indices, Matrix, Vector
from scratchml.radio.drive_test import DriveTest
from scratchml.radio.positions import Origin, locate_mast
from scratchml.radio.propagation import free_space, lg

MIN_READINGS = 10


class Survey(NamedTuple):
    sites: Mapping[str | None, DriveTest]  # a lone mast needs no name
    notes: Sequence[str] = ()  # the data's credit, and what was assumed or left out


def sort_into_sites(logs: Sequence[Log], options: ReadOptions, setup: Setup) -> Survey:
    """Return the readings of each mast, with their positions about it where those are known."""
    files = ", ".join(str(log.path) for log in logs)
    notes = [f"{log.path}: {n}" if logs[1:] else n for log in logs for n in log.notes]
    whole, in_degrees = _joined(logs, setup, notes)
    cells = [name for log in logs for name in log.sites or ()]
    groups = _rows_by_site(cells, whole.distance_m, notes)
    if setup.mast and len(groups) > 1:
        raise InputError(
            f"{files} names {len(groups)} sites, but --mast is one place. Keep the rows of one "
            "site. If they are all sectors of that mast, add --column site=none."
        )
    labels = _shared([log.labels for log in logs])
    sites: dict[str | None, DriveTest] = {}
    for given, rows in groups.items():
        name = given if len(groups) > 1 else None
        drive = replace(whole if name is None else whole.take(rows), name=given)
        where = files if name is None else f"{files}, site {name!r}"
        if "distance" not in options.units:
            _check_loss_is_physical(drive, where, by_position=setup.mast is not None)
        sites[name], remark = _about_its_mast(drive, setup.mast, in_degrees, where)
        is_one_mast = name or "site" in options.columns or (sites[name].mast and not setup.mast)
        remarks = remark, check_one_line(whole, rows, labels, where, may_stop=not is_one_mast)
        notes += [r if name is None else f"Site {name}: {r}" for r in remarks if r]
    return Survey(sites, notes)


def _joined(logs: Sequence[Log], setup: Setup, notes: list[str]) -> tuple[DriveTest, bool]:
    """Return all rows as one drive, with positions as logged, and whether those are degrees."""
    kinds = {
        "a frequency": [not np.isnan(log.frequency_mhz[0]) for log in logs],
        "a site": [log.sites is not None for log in logs],
    }
    for what, has in kinds.items():
        if any(has) and not all(has):
            one, other = logs[has.index(True)].path, logs[has.index(False)].path
            raise InputError(f"{one} gives {what}, but {other} does not. Add that column to it.")
    systems = {log.in_degrees for log in logs if not np.isnan(log.places).all()} or {True}
    if len(systems) > 1:
        raise InputError("Some files give latitude and longitude, and others east and north.")

    d, f, loss = np.hstack([[log.distance_m, log.frequency_mhz, log.loss_db] for log in logs])
    others = _shared([log.others for log in logs])
    features = fair_features(others, d, loss)
    if unfair := [repr(heading) for heading in others if heading not in features]:
        notes.append(
            f"Not features, as they repeat a reading or only label it: {', '.join(unfair[:10])}"
            + (", and more." if unfair[10:] else ".")
        )
    places = np.vstack([log.places for log in logs])
    return DriveTest(d, f, loss, features, setup.heights_m, position_m=places), systems.pop()


def _shared(files: Sequence[Mapping[str, NDArray[Any]]]) -> dict[str, NDArray[Any]]:
    """Join the columns that every file has."""
    shared = [heading for heading in files[0] if all(heading in file for file in files)]
    return {heading: np.concatenate([file[heading] for file in files]) for heading in shared}


def _rows_by_site(
    cells: Sequence[str], distance_m: Vector, notes: list[str]
) -> dict[str | None, Indices]:
    """Return each site's rows under its first spelling, or under None if it has no name."""
    if 2 * cells.count("") > len(cells):  # a name stands only on the first of its rows
        above = ""
        cells = [above := cell or above for cell in cells]
    keys = {cell: plain_name(cell) for cell in dict.fromkeys(cells) if not is_missing(cell)}
    spelling = {key: cell for cell, key in reversed(keys.items())}
    if len(spelling) < 2:
        return {next(iter(spelling.values()), None): np.arange(len(distance_m))}
    sites: dict[str, list[int]] = {}
    for row, cell in enumerate(cells):
        if cell in keys:
            sites.setdefault(spelling[keys[cell]], []).append(row)

    def is_driven(rows: list[int]) -> bool:
        return len(rows) >= MIN_READINGS and distance_m[rows].max() > 1.1 * distance_m[rows].min()

    named = sum(map(len, sites.values()))
    if 2 * sum(map(len, filter(is_driven, sites.values()))) < named:
        notes.append(
            f"The column of sites has {len(sites):,} names, most at one distance or with under "
            f"{MIN_READINGS} readings. They are taken for the names of places, all served by "
            "one mast."
        )
        return {None: np.arange(len(distance_m))}
    if named < len(cells):
        notes.append(f"Left out the rows with no site ({len(cells) - named:,}).")
    return {name: np.array(rows) for name, rows in sites.items()}


def _check_loss_is_physical(drive: DriveTest, where: str, by_position: bool) -> None:
    """Refuse losses that no place on Earth has, since the distances must be in another unit.

    The least is 25 dB under free space, for gains that were left in. The most is the exponent 6
    from the first metre on, behind 40 dB of walls.
    """
    d, f, loss = drive.distance_m, drive.frequency_mhz, drive.loss_db
    least = free_space(d, np.nan_to_num(f, nan=400)) - 25
    most = free_space(1, np.nan_to_num(f, nan=6000)) + 60 * lg(np.maximum(d, 1)) + 40
    too_low, too_high = np.median(loss - least) < 0, np.median(loss - most) > 0
    if too_low or too_high:
        unit = f"Give the unit of distance, such as --unit distance={'cm' if too_low else 'km'}"
        raise InputError(
            f"{where}: a typical loss of {np.median(loss):.0f} dB at {np.median(d):.5g} m is far "
            f"{'below' if too_low else 'above'} any physical one. "
            f"{'Check --mast' if by_position else unit}, and check the frequency and --tx-power. "
            "A received power must be in dBm, not a step such as RxLev or ASU. "
            "With --unit distance=UNIT, the readings are taken as they are."
        )


def _about_its_mast(
    drive: DriveTest, given: tuple[float, float] | None, in_degrees: bool, where: str
) -> tuple[DriveTest, str]:
    """Turn logged positions into metres from the mast, finding that if need be. Say how."""
    assert drive.position_m is not None
    places, known = drive.position_m, ~np.isnan(drive.position_m[:, 0])
    if given:
        mast = Origin((given[0], given[1]))
        return replace(drive, position_m=mast.to_map(places), mast=mast), ""
    if known.mean() < 0.5 or len(np.unique(places[known], axis=0)) < MIN_READINGS:
        remark = "There are too few positions for a map." if known.any() else ""
        return replace(drive, position_m=None), remark

    d = drive.distance_m[known]
    frame = _origin_at(places[known][np.argsort(d)[len(d) // 2]][None], in_degrees)
    found, is_certain = locate_mast(frame.to_map(places[known]), d)
    mast = _origin_at(frame.from_map(found[None]), in_degrees)
    position = mast.to_map(places)
    miss = np.abs(np.hypot(*position.T) - drive.distance_m)
    astray = miss > 0.2 * np.maximum(drive.distance_m, np.median(d))
    if astray[known].mean() > 0.2:
        raise InputError(
            f"{where}: no one mast lies at these distances from these positions. If there are "
            "several, name their column with --column site=HEADING. Otherwise check --unit "
            f"distance, or give --mast LAT LON, or do without: --column {mast.axes[0]}=none."
        )
    position[astray] = np.nan
    remark = (
        f"The distances put the mast at {mast.place[0]:.{5 if in_degrees else 1}f}, "
        f"{mast.place[1]:.{5 if in_degrees else 1}f}, give or take {np.median(miss[known]):.1f} m."
    )
    if not is_certain:
        remark += " From one straight road its mirror image fits as well: give --mast LAT LON."
    return replace(drive, position_m=position, mast=mast), remark


def _origin_at(place: Matrix, in_degrees: bool) -> Origin:
    return Origin((float(place[0, 0]), float(place[0, 1])), in_degrees)
