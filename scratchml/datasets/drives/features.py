"""Choose the further columns of a log that may serve as a model's inputs.

A feature must be known at a place where nobody has measured. Another reading of the same signal
is not, and nor is a clock or a counter, from which a model would only recall its neighbours.
"""

import re
from collections.abc import Mapping

import numpy as np

from scratchml.datasets.drives.roles import DISTANCE, GEOGRAPHIC, LOCAL, SITE
from scratchml.datasets.headers import letters, words
from scratchml.datasets.levels import PATH_LOSS, POWER
from scratchml.numerics.arrays import Vector
from scratchml.radio.propagation import lg

HAVE_A_ROLE = (POWER, PATH_LOSS, DISTANCE, SITE, *GEOGRAPHIC, *LOCAL)
TELLING_PARTS = re.compile(r"rsrp|rssi|rscp|rsrq|sinr|snr|rxlev|rxqual|pathloss|dbm|stamp|cellid")
TELLING_WORDS = {"db", "rss", "signal", "cqi", "ecno", "qual", "quality", "throughput", "bitrate"}
TELLING_WORDS |= {"id", "identity", "no", "number", "index", "row", "seq", "unnamed"}
TELLING_WORDS |= {"date", "time", "utc", "imei", "imsi", "arfcn", "earfcn"}
TELLING_WORDS |= {"cid", "pci", "eci", "cgi", "psc", "lac", "tac", "mcc", "mnc"}
FEWEST_ROWS = 10  # on fewer, any column may look like a counter or a copy by chance


def fair_features(
    columns: Mapping[str, Vector], distance_m: Vector, loss_db: Vector
) -> dict[str, Vector]:
    """Return the columns that give nothing away, either by their heading or by their values."""

    def is_unfair(heading: str, values: Vector) -> bool:
        is_a_label = _is_named_so(heading) or _counts_rows(values)
        return is_a_label or _looks_like_dbm(values) or _copies(values, distance_m, loss_db)

    return {name: values for name, values in columns.items() if not is_unfair(name, values)}


def _is_named_so(heading: str) -> bool:
    is_telling = TELLING_WORDS & set(words(heading)) or TELLING_PARTS.search(letters(heading))
    has_a_role = any(column.matches(heading) for column in HAVE_A_ROLE)
    return bool(has_a_role or is_telling)


def _counts_rows(values: Vector) -> bool:
    """Return whether a column keeps changing and nearly always one way, as a clock does."""
    steps = np.diff(values[~np.isnan(values)])
    fewer, more = sorted([np.sum(steps < 0), np.sum(steps > 0)])
    return bool(more >= max(FEWEST_ROWS, len(steps) / 10) and fewer <= more / 50)


def _looks_like_dbm(values: Vector) -> bool:
    known = values[~np.isnan(values)]
    return bool(len(known) and np.mean((known > -160) & (known < -30)) > 0.9)


def _copies(values: Vector, distance_m: Vector, loss_db: Vector) -> bool:
    """Return whether a column follows the loss far more closely than a place's nature could.

    That is their partial correlation: between what a line in lg d leaves of each.
    """
    known = ~np.isnan(values)
    if known.sum() < FEWEST_ROWS or not np.ptp(values[known]):
        return False
    line = np.column_stack([np.ones(known.sum()), lg(distance_m[known])])
    both = np.column_stack([values[known], loss_db[known]])
    a, b = (both - line @ np.linalg.lstsq(line, both, rcond=None)[0]).T
    return bool((a @ b) ** 2 > 0.9**2 * (a @ a) * (b @ b))
