"""Join a drive test's files, sort the readings by mast, and check each mast's against physics."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from scratchml.core.errors import InputError
from scratchml.datasets.drives.features import fair_features
from scratchml.datasets.drives.logs import Log
from scratchml.datasets.drives.roles import Setup
from scratchml.datasets.headers import plain_name
from scratchml.datasets.table import ReadOptions
from scratchml.datasets.table.cells import is_missing
from scratchml.numerics.arrays import Indices, Matrix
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
    groups = _rows_by_site([name for log in logs for name in log.sites or ()], notes)
    if setup.mast and groups:
        raise InputError(
            f"{files} names {len(groups)} sites, but --mast is one place. Keep the rows of one "
            "site. If they are all sectors of that mast, add --column site=none."
        )
    sites: dict[str | None, DriveTest] = {name: whole.take(rows) for name, rows in groups.items()}
    for name, drive in (sites := sites or {None: whole}).items():
        where = files if name is None else f"{files}, site {name!r}"
        if "distance" not in options.units:
            _check_loss_is_physical(drive, where, by_position=setup.mast is not None)
        sites[name], remark = _about_its_mast(drive, setup.mast, in_degrees, where)
        notes += [remark if name is None else f"Site {name}: {remark}"] if remark else []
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
    shared = [heading for heading in logs[0].others if all(heading in log.others for log in logs)]
    others = {name: np.concatenate([log.others[name] for log in logs]) for name in shared}
    features = fair_features(others, d, loss)
    if unfair := [repr(heading) for heading in others if heading not in features]:
        notes.append(
            f"Not features, as they repeat a reading or only label it: {', '.join(unfair[:10])}"
            + (", and more." if unfair[10:] else ".")
        )
    places = np.vstack([log.places for log in logs])
    return DriveTest(d, f, loss, features, setup.heights_m, position_m=places), systems.pop()


def _rows_by_site(cells: Sequence[str], notes: list[str]) -> dict[str, Indices]:
    """Return each site's rows under its first spelling, or nothing if there is only one site."""
    if 2 * cells.count("") > len(cells):  # a name stands only on the first of its rows
        above = ""
        cells = [above := cell or above for cell in cells]
    keys = {cell: plain_name(cell) for cell in dict.fromkeys(cells) if not is_missing(cell)}
    spelling = {key: cell for cell, key in reversed(keys.items())}
    counts = Counter(keys[cell] for cell in cells if cell in keys)
    if len(counts) < 2:
        return {}
    if 2 * sum(count for count in counts.values() if count >= MIN_READINGS) < counts.total():
        notes.append(
            f"The column of sites has {len(counts):,} names, most with under {MIN_READINGS} "
            "readings. They are taken for the names of places, all served by one mast."
        )
        return {}
    if unnamed := len(cells) - counts.total():
        notes.append(f"Left out the rows with no site ({unnamed:,}).")
    numbers = {key: number for number, key in enumerate(counts)}
    site = np.array([numbers[keys[cell]] if cell in keys else -1 for cell in cells])
    return {spelling[key]: np.flatnonzero(site == number) for key, number in numbers.items()}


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
