"""Columns of path loss and of received power, and the values in them that are no reading."""

from dataclasses import replace

import numpy as np

from scratchml.datasets.headers import DBM, DECIBELS, Column
from scratchml.datasets.table import Table
from scratchml.numerics.arrays import Mask, Vector

MAX_LOSS_DB = 300  # more than on the way to the Moon, so it can only be a placeholder
MIN_POWER_DBM = -174  # the thermal noise in one hertz

PATH_LOSS = Column("path_loss", ("pl", "loss", "attenuation", "measured path loss"), DECIBELS)
POWER = Column(
    "power",
    ("rssi", "rsrp", "rss", "received power", "rx power", "prx", "pr", "rxlev", "level", "signal"),
    DBM,
)


def level_column(tx_power_dbm: float | None) -> Column:
    """Return the column to look for: with the power that was sent, the one that was received."""
    if tx_power_dbm is None:
        return replace(PATH_LOSS, instead="For received power (RSSI, RSRP), give --tx-power DBM.")
    return replace(POWER, instead="For a column of path loss, leave out --tx-power.")


def read_loss(table: Table, tx_power_dbm: float | None) -> tuple[Vector, Mask]:
    """Return the path loss in each row, NaN where it is missing, and where it is impossible."""
    role = level_column(tx_power_dbm).role
    level = table.numbers(role)
    loss = level if tx_power_dbm is None else tx_power_dbm - level
    impossible = (loss <= 0) | (loss > MAX_LOSS_DB) | (level < MIN_POWER_DBM)
    check_no_marker(table, role, np.where(impossible, np.nan, level))
    return loss, impossible


def check_no_marker(table: Table, role: str, levels: Vector) -> None:
    """Refuse levels, (rows,) or (rows, k), with a pile of one value at either end of their range.

    Real readings thin out towards the ends. A pile there is the logger's word for "nothing heard",
    or the limit of the receiver, and fitting it would bend every model.
    """
    values, counts = np.unique(levels[~np.isnan(levels)], return_counts=True)
    if len(values) < 5 or table.options.keeps_piles:
        return
    below, others = np.cumsum(counts) - counts, counts.sum() - counts
    at_an_end = np.minimum(below, others - below) <= 0.05 * others
    gaps = np.diff(values, prepend=-np.inf, append=np.inf)
    for at in np.flatnonzero(at_an_end & (counts > 1)):
        around = np.r_[counts[max(at - 5, 0) : at], counts[at + 1 : at + 6]]
        rows, gap = np.nonzero(levels == values[at])[0], gaps[at : at + 2].min()
        # A logger parked by the mast repeats a true reading: a strong one, and in one run.
        is_strong = abs(values[at]) < abs(np.median(values))
        is_parked = is_strong and rows[-1] - rows[0] < counts[at] and gap < 3
        stands_out = counts[at] >= max(5 * around.max(), 0.005 * counts.sum()) and not is_parked
        if stands_out or gap > 30:
            raise table.error(
                rows[0],
                f"{counts[at]:,} readings of {role} are exactly {values[at]:g}, a pile at the end "
                f"of their range. If that means no reading, add --missing {values[at]:g}. If they "
                "are real, add --missing none.",
            )
