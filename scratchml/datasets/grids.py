"""Load path loss on a grid, from the catalogue or a user's table, and write a filled grid out."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from string import ascii_uppercase

import numpy as np

from scratchml.core.errors import InputError
from scratchml.datasets.catalogue import CATALOGUE, citation, own_files
from scratchml.datasets.download import fetch
from scratchml.datasets.files import csv_bytes
from scratchml.datasets.headers import Column, letters, plain_name
from scratchml.datasets.levels import level_column, read_loss
from scratchml.datasets.table import ReadOptions, Table, read_first_that_fits
from scratchml.datasets.table.cells import is_missing, is_number, proven_mark, value_of
from scratchml.numerics.arrays import Floats, Indices
from scratchml.radio.cabin import LAYERS
from scratchml.radio.grid import Grid

ROW = Column("row", ("seat row", "row number", "row no", "y"), text=True)
COLUMN = Column("column", ("col", "seat", "seat letter", "letter", "x"), text=True)
CELL = Column("cell", ("coord", "coordinate", "seat", "place"), text=True)
LAYER = Column("layer", ("level", "height", "position", "scenario"), required=False, text=True)

CELL_NAME = re.compile(r"([a-z])[- ]?(\d+)|(\d+)[- ]?([a-z])", re.IGNORECASE)  # E-12, or 12E
ROW_WITH_LAYER = re.compile(r"(\d+) ?([KZ])", re.IGNORECASE)  # the paper's 16Z
CABIN_LAYERS = dict.fromkeys(["k", "back", "backs", "seatback", "seatbacks"], LAYERS[0])
CABIN_LAYERS |= dict.fromkeys(["z", "table", "tables", "tray", "traytable"], LAYERS[1])
FEWEST_READINGS = 30  # in each layer
MOST_LAYERS, MOST_PER_SIDE, MOST_CELLS = 6, 1000, 50_000


def load_grid(
    data: str | Sequence[str], options: ReadOptions | None = None, tx_power_dbm: float | None = None
) -> Grid:
    """Return the catalogue's grid of this name, or else `read_grid` of this file."""
    if data == "indoor-grid":
        return load_indoor_grid()
    path, *more = own_files(data, ["indoor-grid"])
    if more:
        raise InputError("A grid is one file. Join them, with a column layer if they share cells.")
    return read_grid(path, options, tx_power_dbm)


def load_indoor_grid() -> Grid:
    """Return the two surveys of one building as the layers C1 and C2."""
    files = CATALOGUE["indoor-grid"].checksums
    surveys = {Path(file).stem[-2:]: read_grid(fetch("indoor-grid", file)) for file in files}
    notes = [f"{name}: {note}" for name, survey in surveys.items() for note in survey.notes]
    loss = np.concatenate([survey.loss_db for survey in surveys.values()])
    notes = [citation("indoor-grid"), *notes]
    return replace(surveys["C1"], loss_db=loss, layers=list(surveys), notes=notes)


def read_grid(
    path: str | Path, options: ReadOptions | None = None, tx_power_dbm: float | None = None
) -> Grid:
    """Read a table of row, column, path loss and perhaps layer. A column `cell` can name both.

    With `tx_power_dbm`, received power stands in for path loss.
    """
    table = _read_either_layout(path, options, level_column(tx_power_dbm))
    rows, columns, layers = _addresses(table)
    loss, impossible = read_loss(table, tx_power_dbm)
    has_place = np.array(
        [not any(map(is_missing, at)) for at in zip(rows, columns, layers, strict=True)]
    )
    for at in np.flatnonzero(impossible & has_place)[:5]:
        name = f"{columns[at]}-{rows[at]}" + (f" ({layers[at]})" if len(set(layers)) > 1 else "")
        table.notes.append(f"Cell {name} reads {loss[at]:g} dB, which is impossible.")
    reasons = {
        "no place": ~has_place,
        "no path loss": np.isnan(loss),
        "an impossible path loss": impossible,
    }
    kept = table.keep(reasons)

    # A place without a reading still belongs to the grid: it is one to fill in.
    placed = np.flatnonzero(has_place)
    if not kept.any():
        raise _too_few(table, "The file", 0)
    layer_names, layer = _layer_axis(table, [layers[at] for at in placed])
    row_names, row = _axis(table, "row", rows, placed)
    column_names, column = _axis(table, "column", columns, placed)
    shape = (len(layer_names), len(row_names), len(column_names))
    if math.prod(shape) > MOST_CELLS:
        raise InputError(f"{path} spans {math.prod(shape):,} cells, over {MOST_CELLS:,}. Split it.")

    values = np.full(shape, np.nan)
    for at, cell in zip(placed.tolist(), zip(layer, row, column, strict=True), strict=True):
        if kept[at] and not (np.isnan(values[cell]) or values[cell] == loss[at]):
            raise table.error(
                at,
                f"cell {columns[at]}-{rows[at]} was already read as {values[cell]:g} dB. Give each "
                "cell one reading, or tell them apart with --column layer=HEADING.",
            )
        if kept[at]:
            values[cell] = loss[at]
    for name, count in zip(layer_names, (~np.isnan(values)).sum(axis=(1, 2)), strict=True):
        if count < FEWEST_READINGS:
            raise _too_few(table, f"The layer {name!r}" if shape[0] > 1 else "The file", count)
    return Grid(
        values, layer_names, row_names, column_names, layer_names == list(LAYERS), table.notes
    )


def filled_csv(grid: Grid, filled: Floats) -> bytes:
    """Return every cell as a line of CSV that says whether it was measured or predicted."""
    lines = [["layer", "row", "column", "path_loss_db", "origin"]]
    origins = np.where(grid.measured, "measured", "predicted")
    for cell in np.ndindex(filled.shape):
        layer, row, column = grid.layers[cell[0]], grid.rows[cell[1]], grid.columns[cell[2]]
        lines.append([layer, row, column, f"{filled[cell]:.2f}", str(origins[cell])])
    return csv_bytes(lines)


def _read_either_layout(path: str | Path, options: ReadOptions | None, level: Column) -> Table:
    # A heading "level" is the signal if that is what is looked for, and otherwise a storey.
    layer = replace(LAYER, synonyms=[name for name in LAYER.synonyms if not level.matches(name)])
    layouts = [level, ROW, COLUMN, layer], [level, CELL, layer]
    return read_first_that_fits(path, layouts, options)


def _addresses(table: Table) -> tuple[list[str], list[str], list[str]]:
    """Return the row, the column and the layer of every line, as text."""
    layers = table.texts("layer") if "layer" in table else ["all"] * table.n_rows
    if "cell" in table:
        rows, columns = [], []
        for at, name in enumerate(table.texts("cell")):
            match = CELL_NAME.fullmatch(name)
            if not (match or is_missing(name)):
                raise table.error(
                    at,
                    f"{name[:40]!r} is not a cell like E-12 or 12E. Or add a column for the row.",
                )
            rows.append(match[2] or match[3] if match else "")
            columns.append(match[1] or match[4] if match else "")
        return rows, columns, layers
    rows = table.texts("row")
    matches = [ROW_WITH_LAYER.fullmatch(row) for row in rows]
    if any(matches):
        rows = [match[1] if match else row for match, row in zip(matches, rows, strict=True)]
        layers = [match[2] if match else "" for match in matches]
    return rows, table.texts("column"), layers


def _layer_axis(table: Table, texts: Sequence[str]) -> tuple[list[str], Indices]:
    """Return the layers' names in order, and each line's layer. Case does not count."""
    spelling: dict[str, str] = {}
    keys = [CABIN_LAYERS.get(letters(text), plain_name(text)) for text in texts]
    for key, text in zip(keys, texts, strict=True):
        spelling.setdefault(key, key if key in LAYERS else text)
    if len(spelling) > MOST_LAYERS:
        heading = table.heading("layer")
        raise InputError(
            f"{table.path}: {heading!r} names {len(spelling):,} layers, over the limit of "
            f"{MOST_LAYERS}. Split the file, or rename that column if it holds something else."
        )
    distinct, layer = np.unique(keys, return_inverse=True)
    return [spelling[key] for key in distinct], layer


def _axis(table: Table, role: str, texts: list[str], placed: Indices) -> tuple[list[str], Indices]:
    """Return the names along an axis, and each placed line's position among them.

    Letters follow the alphabet, and numbers the widest even spacing that holds them all.
    """
    used = {texts[at].upper(): int(at) for at in placed[::-1]}  # each with its first line
    if set(used) <= set(ascii_uppercase):
        # Airlines skip the seat I, which looks like a 1.
        alphabet = [letter for letter in ascii_uppercase if letter != "I" or "I" in used]
        names = alphabet[alphabet.index(min(used)) : alphabet.index(max(used)) + 1]
        return names, np.array([names.index(texts[at].upper()) for at in placed])

    mark = table.options.decimal or proven_mark(used) or table.mark
    thousandths = {
        text: _thousandths(table, role, texts[at], at, mark) for text, at in used.items()
    }
    values = np.unique(list(thousandths.values()))
    steps = _even_steps(values)
    if steps[-1] >= MOST_PER_SIDE:
        first, last = values[[0, -1]] / 1000
        raise InputError(
            f"{table.path}: the {role}s run from {first:g} to {last:g} in steps of "
            f"{(last - first) / steps[-1]:g}, which makes over {MOST_PER_SIDE:,}. "
            "Number them 1, 2, 3, ..."
        )
    along = np.interp(np.arange(steps[-1] + 1), steps, values).round() / 1000
    which = np.searchsorted(values, [thousandths[texts[at].upper()] for at in placed])
    return [f"{value:.12g}" for value in along], steps[which].astype(np.intp)


def _even_steps(values: Indices) -> Indices:
    """Return how many equal steps lead from the first of these rising whole numbers to each.

    They may have been rounded, as thirds are in 0, 33, 67, 100.
    """
    gaps = np.diff(values)
    if len(gaps):
        steps = gaps / gaps[gaps < 1.5 * gaps.min()].mean()
        if np.allclose(steps, steps.round(), rtol=0, atol=0.06):
            return np.append(0, steps.round().cumsum()).astype(np.int64)
    return np.asarray((values - values[0]) // max(np.gcd.reduce(gaps), 1))


def _thousandths(table: Table, role: str, text: str, at: int, mark: str | None) -> int:
    """Return a row's or a column's number as a whole count of thousandths."""
    named = f"the {role} {text[:40]!r}"
    try:
        value, unit = value_of(text, mark) if is_number(text) else (math.nan, None)
    except ValueError as problem:
        raise table.error(at, f"{named} {problem}.") from None
    if unit or not abs(value) < 1e12:
        raise table.error(at, f"{named} is unclear. Use only numbers, or only single letters.")
    return round(1000 * value)


def _too_few(table: Table, what: str, count: int) -> InputError:
    return InputError(
        f"{table.path}: {what} has {count} usable readings, and {FEWEST_READINGS} are needed. "
        "Path loss is a positive number of dB: for received power, give --tx-power DBM. "
        + " ".join(table.notes)
    )
