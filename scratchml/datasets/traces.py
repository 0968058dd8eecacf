"""Load traces of signal strength: windows of a real drive, or a user's own table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from scratchml.core.checks import Seed
from scratchml.core.errors import InputError
from scratchml.datasets.catalogue import citation, own_files
from scratchml.datasets.drives.published import NONSAN_FILES, nonsan_band
from scratchml.datasets.headers import DBM, DECIBELS, Column, plain_name
from scratchml.datasets.levels import MAX_LOSS_DB, MIN_POWER_DBM, PATH_LOSS, POWER, check_no_marker
from scratchml.datasets.table import ReadOptions, Table, read_table
from scratchml.datasets.table.cells import is_missing
from scratchml.datasets.table.reader import first_readable
from scratchml.evaluation.splits import train_test_split
from scratchml.numerics.arrays import Indices, Mask, Matrix, Vector
from scratchml.radio.empirical import urban_macro
from scratchml.radio.traces import TRACE_LENGTH, Traces, split_windows

MIN_TRACES, MIN_LENGTH, MAX_LENGTH = 25, 8, 256  # for traces that are used whole
QUANTITY = "reading (dB)"

SIGNAL = Column(
    "signal",
    ("signal strength", POWER.role, *POWER.synonyms, PATH_LOSS.role, *PATH_LOSS.synonyms),
    DBM | DECIBELS,
)
TRACE = Column("trace", ("trace id", "drive", "run", "trip"), required=False, text=True)


def load_traces(
    data: str | Sequence[str], options: ReadOptions | None = None, random_state: Seed = 0
) -> Traces:
    """Return the traces of a name in the catalogue, or of a file."""
    if data == "nonsan":
        return nonsan_traces()
    return read_traces(own_files(data, ["nonsan"]), options, random_state)


def nonsan_traces() -> Traces:
    """Return windows of the moving readings from 1 to 3.1 km, in all three bands.

    The bands were logged side by side and stay within a few readings of each other. So one split,
    with its guard, keeps a stretch of road on the same side in all of them.
    """
    losses, curves, gaps = [], [], []
    for frequency in NONSAN_FILES:
        moving, distance, loss, _ = nonsan_band(frequency)
        distance, loss = distance[moving], loss[moving]
        rows = np.flatnonzero((distance >= 1000) & (distance <= 3100))
        gaps.append(np.diff(rows, prepend=rows[0]) > TRACE_LENGTH)  # the drive was elsewhere
        losses.append(loss[rows])
        curves.append(urban_macro(distance[rows], frequency, 15.0, 2.0, extrapolate=True))
    train, test = split_windows(np.where(np.any(gaps, axis=0), np.nan, losses[0]))
    return Traces(
        train=np.vstack([loss[train] for loss in losses]),
        test=np.vstack([loss[test] for loss in losses]),
        quantity="path loss (dB)",
        curve=np.vstack([curve[test] for curve in curves]),
        notes=[citation("nonsan"), "Whole stretches of road are held out, in all bands alike."],
    )


def read_traces(
    files: Path | Sequence[Path], options: ReadOptions | None = None, random_state: Seed = 0
) -> Traces:
    """Read tables with one reading to a row, in driving order, or with one trace to a row.

    If there are many traces and most have one length, those are used whole, and a random fifth is
    held out. Anything else is cut into windows, and stretches are held out.
    """
    paths = [files] if isinstance(files, Path) else files
    tables = [_find_table(path, options or ReadOptions()) for path in paths]
    runs = [levels.flat[run] for levels, places in map(runs_in, tables) for run in places]
    source, notes = ", ".join(map(str, paths)), [note for table in tables for note in table.notes]
    [(length, count)] = Counter(map(len, runs)).most_common(1)
    if count >= max(MIN_TRACES, len(runs) / 2) and MIN_LENGTH <= length <= MAX_LENGTH:
        train, test = _whole_traces(source, notes, runs, length, random_state)
    else:
        train, test = _windows(source, notes, runs)
    if not (np.ptp(train, axis=1).any() and np.ptp(test, axis=1).any()):
        raise InputError(f"{source}: the signal never changes along a trace. Check the column.")
    return Traces(train, test, QUANTITY, notes=list(dict.fromkeys(notes)))


def traces_to_clean(path: Path, options: ReadOptions) -> Table:
    """Read the file that `--predict` names. It may have the usual headings, or the user's own."""
    choices = options, replace(options, columns={})
    return first_readable(partial(_find_table, path, each, has_summaries=False) for each in choices)


def _find_table(path: Path, options: ReadOptions, has_summaries: bool = True) -> Table:
    """Read a column of signal or, failing that, a column of traces with numbered ones beside it."""
    try:
        return read_table(path, [SIGNAL, TRACE], options, has_summaries=has_summaries)
    except InputError as no_signal:
        try:
            layout = read_table(path, [replace(TRACE, required=True)], options).layout
        except InputError:
            raise no_signal from None
        numbered = [heading for heading in layout.header if any(map(str.isdigit, heading))]
        if len(numbered) < MIN_LENGTH or any(map(SIGNAL.matches, layout.header)):
            raise
    chosen = {f"reading {place}": heading for place, heading in enumerate(numbered, start=1)}
    columns = [TRACE, *(Column(role) for role in chosen)]
    options = replace(options, columns={**options.columns, **chosen})
    return read_table(path, columns, options, has_summaries=has_summaries)


def signal_roles(table: Table) -> list[str]:
    return [role for role in table.columns if role != "trace"]


def runs_in(table: Table) -> tuple[Matrix, list[Indices]]:
    """Return the levels (rows, k), with NaN for a gap, and each trace's places in their `flat`."""
    levels = np.column_stack([table.numbers(role) for role in signal_roles(table)])
    missing = np.isnan(levels.sum(axis=1))
    impossible = (levels.min(axis=1) < MIN_POWER_DBM) | (levels.max(axis=1) > MAX_LOSS_DB)
    foreign = _of_another_quantity(table, missing)
    reasons = {"another quantity": foreign, "a missing reading": missing}
    levels[~table.keep(reasons | {"an impossible reading": impossible})] = np.nan
    check_no_marker(table, "signal", levels)
    if "signal" not in table:
        return levels, list(np.arange(levels.size).reshape(levels.shape))
    rows_of: dict[str, list[int]] = {}
    name = ""
    for row, cell in enumerate(table.texts("trace") if "trace" in table else [""] * table.n_rows):
        name = plain_name(cell) or name  # a blank continues the trace above
        if not foreign[row]:
            rows_of.setdefault(name, []).append(row)
    return levels, [np.array(rows) for rows in rows_of.values()]


def _of_another_quantity(table: Table, missing: Mask) -> Mask:
    """Return the rows that are no gap in the signal, since they log something else in its place.

    Such a row fills a column that the rows with a signal leave empty.
    """
    foreign = np.zeros_like(missing)
    if "signal" in table and 0 < missing.sum() < len(missing):
        for place in set(range(len(table.layout.header))) - set(table.layout.places.values()):
            filled = ~np.array(list(map(is_missing, table.cells(place))))
            if not filled[~missing].any():
                foreign |= filled
    return foreign


def _whole_traces(
    source: str, notes: list[str], runs: list[Vector], length: int, seed: Seed
) -> list[Matrix]:
    complete = np.array([run for run in runs if len(run) == length and not np.isnan(run).any()])
    if len(complete) < MIN_TRACES:
        raise InputError(
            f"{source} has {len(complete)} traces without a gap, but the study needs "
            f"{MIN_TRACES}. {' '.join(notes)} Add traces, or fill in the gaps."
        )
    notes.append(
        f"Of {len(runs):,} traces, the {len(complete):,} with {length} readings and no gap are "
        "used, and a random fifth is held out."
    )
    return train_test_split(complete, random_state=seed)


def _windows(source: str, notes: list[str], runs: list[Vector]) -> list[Matrix]:
    drive = np.concatenate([np.append(run, np.nan) for run in runs])
    train, test = split_windows(drive)
    if len(train) < MIN_TRACES or len(test) < 5:
        lengths = [len(run) for run in runs]
        raise InputError(
            f"{source} has too few unbroken readings: {len(runs):,} trace(s) of "
            f"{min(lengths):,} to {max(lengths):,}. The study needs {MIN_TRACES} traces "
            f"of one length ({MIN_LENGTH} to {MAX_LENGTH}), or a drive of about 600 readings "
            f"without gaps. {' '.join(notes)}"
        )
    notes.append(
        f"The readings are cut into windows of {TRACE_LENGTH}, and whole stretches are held out."
    )
    return [drive[train], drive[test]]
