"""Turn a table that the reader pastes into a playground's points.

The library's reader finds columns by their headings. Here they go by their places, and only the
rules for a cell are shared.
"""

import csv
from collections.abc import Sequence

import numpy as np

from scratchml.book.live.playground import Kind
from scratchml.book.live.samples import MAX_ROWS, Points, standardised
from scratchml.core.errors import InputError
from scratchml.datasets.table.cells import is_missing, is_number, proven_mark, value_of
from scratchml.numerics.arrays import Vector

ALSO_CLASSES = ("-", "–", "none", "nil")  # gaps among numbers, but names beside "+" or "mild"


def pasted(text: str, kind: Kind) -> tuple[Points, str]:
    """Read a table as a spreadsheet copies it or a CSV file holds it, and say what was taken.

    The target is the last column, and the features are the first columns that hold numbers.
    """
    header, rows = _cells(text)
    mark = _decimal_mark([cell for row in rows for cell in row])
    columns = dict(enumerate(zip(*rows, strict=True)))
    labels = list(columns.pop(len(header) - 1, ())) if kind == "classes" else []
    numbers = {at: v for at, cells in columns.items() if (v := _numbers(cells, mark)) is not None}
    if len(numbers) < 2 or (kind == "curve" and len(header) - 1 not in numbers):
        last = {"curve": ", with the target last", "classes": " and then the class", "cloud": ""}
        words = [header[at] for at in columns if at not in numbers]
        cause = f" Not every cell under {words[-1]!r} is a number." if words else ""
        raise InputError(f"This playground needs two columns of numbers{last[kind]}.{cause}")
    used = [min(numbers), max(numbers)] if kind == "curve" else list(numbers)[:2]
    values, names = np.column_stack([numbers[at] for at in used]), [header[at] for at in used]
    whole = np.all(np.isfinite(values), axis=1)
    if labels:
        whole &= [not is_missing(label) or label.casefold() in ALSO_CLASSES for label in labels]
    if whole.sum() < 2:
        raise InputError("The table needs at least two rows without a gap.")
    labels = [label for label, keep in zip(labels, whole, strict=False) if keep]
    note = f"Using {whole.sum()} rows of {names[0]!r} and {names[1]!r}, standardised"
    note += f", with the classes in {header[-1]!r}." if labels else "."
    note += "" if whole.all() else f" Rows left out for a gap: {(~whole).sum()}."
    return standardised(values[whole], names, labels, kind), note


def _cells(text: str) -> tuple[list[str], list[list[str]]]:
    """Return the headings and the rows, without empty columns or the rows' own numbers."""
    lines = [line for line in text.removeprefix("\ufeff").splitlines() if line.strip(" \t,;")]
    if not 2 <= len(lines) <= MAX_ROWS + 1:
        raise InputError(f"Paste from 2 to {MAX_ROWS:,} rows, not {len(lines):,}.")
    delimiter = next((mark for mark in "\t;," if mark in lines[0]), " ")
    lines = [line.strip() for line in lines] if delimiter == " " else lines
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = [[cell.strip() for cell in row] for row in reader]
    for number, row in enumerate(rows, start=1):
        if len(row) != len(rows[0]):
            raise InputError(
                f"Row {number} has {len(row)} cells, but the first {len(rows[0])}. Paste the table "
                "alone, with no title above it."
            )
    has_header = any(  # words stand over a column of numbers
        not (is_number(top) or is_missing(top)) and any(map(is_number, below))
        for top, *below in zip(*rows, strict=True)
    )
    header = rows.pop(0) if has_header else [""] * len(rows[0])
    kept = [at for at, cells in enumerate(zip(*rows, strict=True)) if any(cells)]
    if not header[0] and len(header) > 2 and all(header[1:]):  # pandas and R number their rows so
        kept = [at for at in kept if at > 0]
    names = [header[at] or f"column {at + 1}" for at in kept]
    return names, [[row[at] for at in kept] for row in rows]


def _decimal_mark(cells: list[str]) -> str:
    mark = proven_mark(cells)
    if not mark and (doubtful := [cell for cell in cells if "," in cell and is_number(cell)]):
        raise InputError(f"{doubtful[0]!r} can be read in two ways. Write numbers without commas.")
    return mark or "."


def _numbers(cells: Sequence[str], mark: str) -> Vector | None:
    try:
        values, units = zip(*(value_of(cell, mark) for cell in cells), strict=True)
    except ValueError:
        return None
    return None if np.isnan(values).all() or len(set(units) - {None, ""}) > 1 else np.array(values)
