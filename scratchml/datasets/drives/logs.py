"""Read the usable rows of one file of a drive test."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from scratchml.core.errors import InputError
from scratchml.datasets.drives.roles import (
    BY_POSITION,
    DISTANCE,
    FREQUENCY,
    GEOGRAPHIC,
    LOCAL,
    SITE,
    Setup,
    coordinates,
    if_present,
    site_cells,
)
from scratchml.datasets.levels import level_column, read_loss
from scratchml.datasets.table import ReadOptions, Table, read_table
from scratchml.numerics.arrays import Indices, Mask, Matrix, Vector
from scratchml.radio.positions import Origin
from scratchml.radio.propagation import free_space

MAX_DISTANCE_M = 4e7  # round the Earth
BY_POWER = "Path loss is positive: for received power, use --tx-power DBM --column power=HEADING."
IN_DECIMALS = "Latitude and longitude must be decimal degrees, such as 52.2053 and -1.1218."


@dataclass(frozen=True)
class Log:
    """An entry for each usable row, whichever mast it belongs to."""

    path: Path
    distance_m: Vector
    frequency_mhz: Vector  # NaN throughout if it is not known
    loss_db: Vector
    places: Matrix  # (n, 2), NaN where there is no fix
    in_degrees: bool  # whether those are latitude and longitude, or east and north
    sites: list[str] | None
    others: dict[str, Vector]  # the further columns of numbers, by heading
    labels: dict[str, Indices]  # the further columns with few values, which may tell masts apart
    notes: list[str]


def read_log(path: Path, options: ReadOptions, setup: Setup) -> Log:
    """Read distance and path loss, and any frequency, position, site and further numbers."""
    level = level_column(setup.tx_power_dbm)
    if setup.mast:
        columns = [*GEOGRAPHIC, level, FREQUENCY, SITE, *if_present(DISTANCE)]
    else:
        columns = [DISTANCE, level, FREQUENCY, SITE, *if_present(*GEOGRAPHIC, *LOCAL)]
    table = read_table(path, columns, options)
    places, in_degrees = _places(table, needed=setup.mast is not None)
    d = _distance_from(setup.mast, places, path) if setup.mast else table.numbers("distance")
    loss, impossible = read_loss(table, setup.tx_power_dbm)
    frequency = _frequencies(table, setup.frequency_mhz)
    kept = table.keep(
        {
            "no position": np.isnan(d) & (setup.mast is not None),
            "a missing reading": np.isnan(d + loss + (frequency if "frequency" in table else 0)),
            "an impossible distance": (d <= 0) | (d > MAX_DISTANCE_M),
            "an impossible frequency": frequency <= 0,
            "an impossible path loss": impossible,
        }
    )
    if not kept.any():
        no_distance = IN_DECIMALS if setup.mast else f"No row has a distance. {BY_POSITION}"
        cure = BY_POWER if (d > 0).any() else no_distance
        raise InputError(f"{path} has no usable row. {' '.join(table.notes)} {cure}")
    _check_no_far_marker(table, d, loss, kept)
    kept &= table.keep(_glitches(d, frequency, loss, kept))
    cells = site_cells(table)
    sites = None if cells is None else np.array(cells, dtype=object)[kept].tolist()
    labels = {heading: codes[kept] for heading, codes in table.other_labels().items()}
    others = {heading: values[kept] for heading, values in table.other_numbers().items()}
    readings = d[kept], frequency[kept], loss[kept], places[kept]
    return Log(path, *readings, in_degrees, sites, others, labels, table.notes)


def _places(table: Table, needed: bool) -> tuple[Matrix, bool]:
    for pair in GEOGRAPHIC, LOCAL:
        if all(column.role in table for column in pair):
            try:
                return coordinates(table, pair), pair == GEOGRAPHIC
            except InputError as problem:
                if needed:
                    raise
                table.notes.append(f"The positions are not used. {problem}")
    return np.full((table.n_rows, 2), np.nan), True


def _distance_from(mast: tuple[float, float], places: Matrix, path: Path) -> Vector:
    distance: Vector = np.hypot(*Origin((mast[0], mast[1])).to_map(places).T)
    if (distance > 0).any() and (nearest := distance[distance > 0].min()) > 500_000:
        raise InputError(
            f"{path}: the nearest reading is {nearest / 1000:,.0f} km from the mast. "
            "Check --mast: latitude first, and negative for south or west."
        )
    return distance.round(3)  # a reading at the mast itself is then at 0


def _check_no_far_marker(table: Table, distance_m: Vector, loss_db: Vector, kept: Mask) -> None:
    """Refuse a distance such as 99999, which stands far beyond the rest but has their losses."""
    far = kept & (distance_m == distance_m[kept].max())
    rest = kept & ~far
    if far.sum() < 2 or len(np.unique(distance_m[rest])) < 10 or table.options.keeps_piles:
        return
    is_nearer = loss_db[far].mean() < np.quantile(loss_db[rest], 0.75)
    if is_nearer and distance_m[far][0] > 3 * distance_m[rest].max():
        raise table.error(
            int(far.argmax()),
            f"{far.sum():,} distances are exactly {distance_m[far][0]:g} m, far beyond the rest "
            "but with no more loss. If that means no distance, give it to --missing as the file "
            "writes it. If they are real, add --missing none.",
        )


def _glitches(d: Vector, frequency: Vector, loss: Vector, kept: Mask) -> dict[str, Mask]:
    """Return the few rows that cannot be true beside the rest: a stray fix, or a line cut short.

    A wrong unit or an unknown gain moves all readings alike, so that marks none of them.
    """
    d, frequency, loss = d[kept], np.nan_to_num(frequency[kept], nan=400), loss[kept]
    excess = loss - free_space(d, frequency)
    too_far, too_strong = np.zeros((2, len(kept)), dtype=bool)
    too_far[kept] = (d > 10 * np.quantile(d, 0.98)) & (loss < np.quantile(loss, 0.75))
    too_strong[kept] = excess < min(np.quantile(excess, 0.05), 0) - 25
    return {"a stray distance": too_far, "far less loss than free space": too_strong}


def _frequencies(table: Table, given_mhz: float | None) -> Vector:
    if "frequency" not in table:
        return np.full(table.n_rows, given_mhz or np.nan, dtype=float)
    if given_mhz is not None:
        raise InputError(f"{table.path} has a frequency column already. Leave out --frequency.")
    frequency = table.numbers("frequency").round(6)  # so that 1.45 GHz is exactly 1450 MHz
    unlikely = (frequency > 0) & ((frequency < 100) | (frequency > 1e6))
    if unlikely.any() and not table.states_unit("frequency"):
        raise table.error(
            int(unlikely.argmax()),
            f"a frequency of {frequency[unlikely][0]:g} has no unit, and is unlikely in MHz. "
            "Give it: --unit frequency=GHz, MHz, kHz or Hz.",
        )
    return frequency
