"""Read a user's table of paths, as a ray tracer or a channel sounder exports it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from scratchml.core.errors import InputError
from scratchml.datasets.catalogue import CATALOGUE, own_files
from scratchml.datasets.headers import DBM, DECIBELS, DEGREES, Column, plain_name
from scratchml.datasets.questions import read_questions
from scratchml.datasets.table import ReadOptions, Table, read_table
from scratchml.datasets.table.cells import is_missing
from scratchml.numerics.arrays import Indices, Mask, Matrix
from scratchml.radio.multipath import PathTable

MAX_PATHS = 50_000
MIN_OF_A_CLASS = 10

NANOSECONDS = {"ns": 1.0, "ps": 1e-3, "us": 1e3, "µs": 1e3, "ms": 1e6, "s": 1e9}
NANOSECONDS |= {"sec": 1e9, "seconds": 1e9, "nanoseconds": 1.0}


def _angle(role: str, short: str, acronym: str) -> Column:
    names = (short, acronym, f"{role} angle", f"{role} of arrival", f"{role} angle of arrival")
    arrival = (f"aoa {short}", f"aoa {role}", f"{short} aoa", f"{role} aoa", f"arrival {role}")
    return Column(role, (*names, *arrival), DEGREES)


MEASURED = (
    Column("power", ("received power", "rx power", "rp", "gain", "path gain"), DBM | DECIBELS),
    Column("delay", ("toa", "time of arrival", "propagation time", "path delay"), NANOSECONDS),
    _angle("azimuth", "az", "aaoa"),
    _angle("elevation", "el", "eaoa"),
    Column("order", ("bounces", "reflections", "interactions", "path order", "reflection order")),
)
# Paths that agree in all of these, as far as the file has them, were received at one place.
WHERE = (
    Column("scenario", ("scene", "environment"), required=False, text=True),
    Column("place", ("location", "position", "link", "place id"), required=False, text=True),
    Column("tx", ("transmitter", "tx id"), required=False, text=True),
    Column("rx", ("receiver", "rx id"), required=False, text=True),
    Column("step", ("snapshot", "time step"), required=False, text=True),
)


def read_paths(data: str | Path | Sequence[str], options: ReadOptions | None = None) -> PathTable:
    """Return the files' paths, leaving out direct and incomplete ones with a note.

    Each file has places of its own, and is a scenario if it names none.
    """
    if isinstance(data, str) and data in CATALOGUE:
        raise InputError(
            f"{data} holds path losses, not single paths. Leave out --data to trace simulated "
            "streets, or name a file with the columns power, delay, azimuth, elevation and order."
        )
    files = own_files(str(data) if isinstance(data, Path) else data)
    source = ", ".join(map(str, files))
    tables = [read_table(check_layout(file), MEASURED + WHERE, options) for file in files]
    if sum(table.n_rows for table in tables) > MAX_PATHS:
        raise InputError(f"{source} is over the limit of {MAX_PATHS:,} paths. Keep fewer places.")
    values, kept = zip(*map(_usable_paths, tables), strict=True)
    power, delay, azimuth, elevation, order = np.hstack(values)
    notes = [note for table in tables for note in table.notes]
    first, higher = np.sum(order == 1), np.sum(order > 1)
    if min(first, higher) < MIN_OF_A_CLASS:
        raise InputError(
            f"{source} has {first} usable path(s) of first order and {higher} of higher order, and "
            f"needs {MIN_OF_A_CLASS} of each. The column order must count a path's interactions: "
            "0 for the direct path, 1 for first order, and so on. " + " ".join(notes)
        )
    where = [column.role for column in WHERE if any(column.role in table for table in tables)]
    place, scenario = _groups(tables, where, kept), _groups(tables, ["scenario"], kept)
    keys = ["file", *where] if files[1:] else where
    notes.append(
        "No column tells places apart, so the folds are of shuffled paths, which can flatter."
        if place is None
        else f"Paths with the same {', '.join(keys)} count as one place."
    )
    scenario = scenario if set(where) - {"scenario"} else None
    return PathTable(
        power, delay, azimuth, elevation, order.astype(np.intp), place, scenario, notes
    )


def read_unlabelled(path: Path, options: ReadOptions) -> tuple[Table, PathTable]:
    """Return a file of paths to classify, and its features, with NaN where one is missing."""
    table = read_questions(check_layout(path), [MEASURED[:-1]], options)
    power, delay, azimuth, elevation = (table.numbers(column.role) for column in MEASURED[:-1])
    delay[delay < 0] = np.nan
    return table, PathTable(power, delay, azimuth, elevation, np.zeros(len(power), np.intp), None)


def check_layout(path: Path) -> Path:
    if path.suffix.lower() == ".p2m":
        raise InputError(
            f"{path} has Wireless InSite's .p2m layout, with a block of lines for each path. The "
            "study needs a table with one row for each path, and the columns power, delay, "
            "azimuth, elevation and order."
        )
    return path


def _usable_paths(table: Table) -> tuple[Matrix, Mask]:
    """Return the measured columns (5, kept) and which rows those are."""
    values = np.array([table.numbers(column.role) for column in MEASURED])
    _, delay, _, _, order = values
    kept = table.keep(
        {
            "a missing value": np.isnan(values).any(axis=0),
            **{f"no {c.role}": _is_blank(table, c.role) for c in WHERE if c.role in table},
            "a direct path, of order 0": order == 0,
            "an order that is not a count": (order < 0) | (order % 1 != 0) | (order > 1000),
            "a negative delay": delay < 0,
        }
    )
    return values[:, kept], kept


def _is_blank(table: Table, role: str) -> Mask:
    """Return the rows that lack a name which other rows have."""
    blank = np.array([is_missing(name) for name in table.texts(role)])
    return np.asarray(blank & ~blank.all())


def _groups(tables: Sequence[Table], roles: Sequence[str], kept: Sequence[Mask]) -> Indices | None:
    """Number the kept rows by their file and their names in these columns, unless all agree."""
    numbers: dict[tuple[object, ...], int] = {}
    groups = []
    for table, rows in zip(tables, kept, strict=True):
        columns = [table.texts(role) for role in roles if role in table]
        for row in np.flatnonzero(rows):
            name = table.path, *(plain_name(column[row]) for column in columns)
            groups.append(numbers.setdefault(name, len(numbers)))
    return np.array(groups, dtype=np.intp) if len(numbers) > 1 else None
