"""See whether a file for students holds the rows on which their model will be marked.

Rows are compared by their cells, so a copy is known however it was saved, sorted or trimmed.
"""

import codecs
import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from scratchml.classroom.declarations import Assignment, HeldOut
from scratchml.core.errors import InputError
from scratchml.datasets.table.text import SPREADSHEETS

Row: TypeAlias = tuple[object, ...]

CELL = re.compile(r"""[^\s,;|"']+""")
WIDE = 3  # so many numbers tell a row from others, without its label, words or dates


def keep_rows_hidden(
    assignment: Assignment, given: dict[str, bytes], read: Collection[bytes]
) -> None:
    """Refuse any of the `given` files that leaks. `read` holds those that the assignment reads."""
    is_all_given = all(content in given.values() for content in read)
    for task in assignment.tasks:
        if not isinstance(rows := task.inputs, HeldOut):
            continue
        for name, content in given.items():
            if Path(name).suffix.lower() in SPREADSHEETS:
                raise InputError(f"{name} cannot be searched for hidden rows. Hand it out as CSV.")
            if b"\0" in content and not content.startswith(codecs.BOM_UTF16):  # it has no lines
                leaks = is_all_given and content in read
            else:
                leaks = _shows_hidden_rows(content, rows) or _copies_a_table(content, rows, read)
            if leaks:
                raise InputError(
                    f"{name} holds the hidden rows of {task.name}, so students could memorise "
                    "their answers. Take it out of `files` and of the handout's folder: "
                    "`public_rows` gives them the rest."
                )


def _shows_hidden_rows(text: bytes, rows: HeldOut) -> bool:
    """Return whether one in twenty of the hidden rows is there, as the model is given it."""
    *public, hidden = (_rows(X, y) for X, y in rows.parts)
    ends = (np.s_[:], np.s_[1:], np.s_[:-1], np.s_[1:-1])  # either may be a label or a row's number
    shown = {_row(cells[kept]) for cells in _lines(text) for kept in ends}.difference(*public)
    return 20 * sum(row in shown for row in hidden) > len(hidden)


def _copies_a_table(text: bytes, rows: HeldOut, tables: Collection[bytes]) -> bool:
    """Return whether it has so much of a table that the rest is too little for the hidden rows.

    This needs no row to be as the model is given it, which may be scaled or encoded. The hidden
    rows come from a table that has a line for every row, or else one for each of them and perhaps
    a header. A copy may have gained a first column, of row numbers.
    """
    total, hidden = sum(len(y) for _, y in rows.parts), len(rows.parts[-1][1])
    copies = [Counter(_row(cells[first:]) for cells in _lines(text)) for first in (0, 1)]
    for table in [text] if text in tables else tables:
        lines = Counter(map(_row, _lines(table)))
        size, kept_back = lines.total(), min((lines - copy).total() for copy in copies)
        is_source = size >= total or (size in (hidden, hidden + 1) and total != 2 * hidden)
        if is_source and kept_back < min(hidden, size / 2):
            return True
    return False


def _rows(X: NDArray[Any], y: NDArray[Any]) -> list[Row]:
    pairs = zip(X.reshape(len(X), -1).tolist(), y.tolist(), strict=True)
    return [_row(map(str, x if len(x) >= WIDE else [*x, label])) for x, label in pairs]


def _lines(text: bytes) -> list[list[str]]:
    """Where a semicolon or a tab parts the cells, a comma is a decimal mark."""
    lines = text.replace(b"\0", b"").decode("ascii", "ignore").lower().splitlines()
    marked = (line.replace(",", ".") if ";" in line or "\t" in line else line for line in lines)
    return list(filter(None, map(CELL.findall, marked)))


def _row(cells: Iterable[str]) -> Row:
    values = list(map(_value, cells))
    numbers = sorted(value for value in values if isinstance(value, float))
    return tuple(numbers if len(numbers) >= WIDE else sorted(map(str, values)))


@lru_cache(maxsize=10_000)
def _value(cell: str) -> float | str:
    """Return a number to five digits, since a spreadsheet drops the last ones, or else a word."""
    try:
        number = float(cell)
    except ValueError:
        return cell.lower()
    return float(f"{number:.5g}") if np.isfinite(number) else "nan"
