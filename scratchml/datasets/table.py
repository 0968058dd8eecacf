"""The one reader of users' tables.

A file as people really save it gives the same numbers as a clean one. Where it is ambiguous, the
error names the file, the line and the cure. Whatever is assumed or left out goes into `notes`.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from scratchml.core.errors import InputError
from scratchml.datasets.cells import is_missing, is_number, proven_mark, value_of
from scratchml.datasets.headers import Column
from scratchml.datasets.layout import SPACES, Layout, find_layout, split_rows
from scratchml.numerics.arrays import Mask, Vector

MAX_BYTES = 200_000_000
SUMMARY = re.compile(
    r"((grand |sub-? ?)?totals?\b.*|sum(me)?|gesamt|mean|average|avg|median|min|max|count|std)\W*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ReadOptions:
    """What a user can say about a file."""

    columns: Mapping[str, str] = field(default_factory=dict)  # role -> heading
    encoding: str = "utf-8"
    decimal: str | None = None  # "." or ","


@dataclass
class Table:
    """The rows of a file, as text, and where each role's column is."""

    path: Path
    layout: Layout
    columns: Mapping[str, Column]  # by role
    rows: list[list[str]]  # each as wide as the header
    lines: list[int]  # each row's line in the file
    decimal: str | None
    unit_row: list[str] | None = None
    notes: list[str] = field(default_factory=list)

    def __contains__(self, role: str) -> bool:
        return role in self.layout.places

    def texts(self, role: str) -> list[str]:
        return self._cells(self.layout.places[role])

    def numbers(self, role: str) -> Vector:
        """Return a column in the first of its units, with NaN where a reading is missing."""
        place, column = self.layout.places[role], self.columns[role]
        values, cell_units = self._parse(place)
        stated = column.unit_in(self.layout.header[place]) or (self.unit_row or {place: ""})[place]
        if len(set(column.units.values())) > 1 and not stated and not cell_units:
            heading, assumed = self.layout.header[place], next(iter(column.units))
            self.notes.append(f"The column {heading!r} states no unit, so it is read as {assumed}.")
        sizes = np.ones(len(values))
        if column.units and not is_missing(stated):
            sizes *= self._size(column, stated, self.layout.line)
        for row, unit in cell_units.items():
            sizes[row] = self._size(column, unit, self.lines[row])
        return values * sizes

    def other_numbers(self) -> dict[str, Vector]:
        """Return, by heading, the columns without a role that hold nothing but numbers."""
        others = {}
        for place, heading in enumerate(self.layout.header):
            if heading and place not in self.layout.places.values():
                with suppress(InputError):
                    values, cell_units = self._parse(place)
                    if not cell_units and not np.isnan(values).all():
                        others[heading] = values
        return others

    def keep(self, reasons: Mapping[str, Mask]) -> Mask:
        """Return the rows to which no reason applies, noting how many each one leaves out."""
        kept = np.ones(len(self.rows), dtype=bool)
        for reason, applies in reasons.items():
            self.note_left_out([self.lines[row] for row in np.flatnonzero(applies & kept)], reason)
            kept &= ~applies
        return kept

    def note_left_out(self, lines: Sequence[int], reason: str) -> None:
        if lines:
            listed = ", ".join(map(str, lines[:5])) + (", ..." if len(lines) > 5 else "")
            rows, where = (
                ("1 row", "line") if len(lines) == 1 else (f"{len(lines):,} rows", "lines")
            )
            self.notes.append(f"Left out {rows} with {reason} ({where} {listed}).")

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.path}, line {self.lines[row]}: {problem}")

    def _cells(self, place: int) -> list[str]:
        return [row[place] for row in self.rows]

    def _parse(self, place: int) -> tuple[Vector, dict[int, str]]:
        """Return a column's numbers as written, and the units that some of its cells carry."""
        cells = self._cells(place)
        if self._file_mark == ".":
            with suppress(ValueError):  # the usual case: every cell is a plain number
                values = np.array(cells, dtype=float)
                return np.where(np.isfinite(values), values, np.nan), {}
        mark = self.decimal or proven_mark(cells) or self._file_mark
        parsed = {}
        for cell in dict.fromkeys(cells):
            try:
                parsed[cell] = value_of(cell, mark)
            except ValueError as problem:
                where = f"{cell[:40]!r} under {self.layout.header[place]!r}"
                raise self.error(cells.index(cell), f"{where} {problem}.") from None
        values = np.array([parsed[cell][0] for cell in cells])
        units = {row: unit for row, cell in enumerate(cells) if (unit := parsed[cell][1])}
        return np.where(np.isfinite(values), values, np.nan), units

    @cached_property
    def _file_mark(self) -> str | None:
        """The file's decimal mark. Semicolons hint at a country where 1.234 is a thousand."""
        if self.decimal:
            return self.decimal
        cells = [cell for place in self.number_places for cell in self._cells(place)]
        if self.layout.delimiter != ";" and "," not in "".join(cells):
            return "."
        return proven_mark(cells)

    @property
    def number_places(self) -> list[int]:
        return [at for role, at in self.layout.places.items() if not self.columns[role].text]

    def _size(self, column: Column, unit: str, line: int) -> float:
        if (size := column.size_of(unit)) is None:
            cure = f"Use one of: {', '.join(column.units)}." if column.units else "Remove it."
            raise InputError(
                f"{self.path}, line {line}: {column.role} cannot be in {unit!r}. {cure}"
            )
        return size


def read_table(
    path: str | Path, columns: Sequence[Column], options: ReadOptions | None = None
) -> Table:
    """Read the table whose header names the required `columns`."""
    path, options = Path(path), options or ReadOptions()
    lines = _read_lines(path, options.encoding)
    layout = find_layout(path, lines, columns, options.columns)
    table = Table(
        path, layout, {column.role: column for column in columns}, [], [], options.decimal
    )
    body = list(split_rows(path, lines, layout))
    if table.number_places:
        body = _measurements(table, body)
    for line, cells in body:
        table.lines.append(line)
        table.rows.append(
            cells if len(cells) == len(layout.header) else _fit_to_header(table, cells)
        )
    if not table.rows:
        raise InputError(f"{path} has no rows under its header on line {layout.line}.")
    if table.number_places and _ends_with_sums(table):
        table.rows.pop()
        table.note_left_out([table.lines.pop()], "the sums of the rows above")
    return table


def _read_lines(path: Path, encoding: str) -> list[str]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB. Thin it out.")
        with path.open(encoding=encoding) as file:
            lines = file.readlines()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except (UnicodeError, LookupError):
        raise InputError(
            f"{path} is not {encoding} text. Save it as 'CSV UTF-8', or name its encoding, "
            "such as --encoding cp1252 or --encoding utf-16."
        ) from None
    return [lines[0].removeprefix("\ufeff"), *lines[1:]] if lines else []


def _measurements(table: Table, body: list[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    """Set aside comments, repeated headers, summaries, the row of units and the footer."""
    header, places = table.layout.header, table.number_places
    rows, summaries = [], []
    for line, cells in body:
        first = cells[0] or next(filter(None, cells))
        if first[0].isdigit():
            rows.append((line, cells))
        elif SUMMARY.fullmatch(first):
            summaries.append(line)
        elif not (cells[: len(header)] == header or _is_decoration(first, cells)):
            rows.append((line, cells))
    table.note_left_out(summaries, "a total or another summary")

    def numeric_cells(cells: list[str]) -> list[str]:
        return [cells[place] for place in places if place < len(cells)]

    def is_words(cells: list[str]) -> bool:
        wanted = numeric_cells(cells)
        is_reading = len(cells) >= len(header) and all(map(is_missing, wanted))
        return not is_reading and not any(map(is_number, wanted))

    def is_sentence(cells: list[str]) -> bool:  # split at spaces, a footer's words land anywhere
        return table.layout.delimiter == SPACES and not (
            is_number(cells[0]) or len(cells) == len(header)
        )

    if rows and is_words(rows[0][1]) and len(rows[0][1]) > max(places):
        table.unit_row = rows.pop(0)[1]
    footer = []
    while rows and (is_words(rows[-1][1]) or is_sentence(rows[-1][1])):
        footer.append(rows.pop()[0])
    table.note_left_out(footer[::-1], "words under the table")
    return rows


def _is_decoration(first: str, cells: list[str]) -> bool:
    is_comment = first.startswith("#") and not is_missing(first) and not first[1:2].isdigit()
    return is_comment or all(len(cell) > 2 and not cell.strip("-=_+: ") for cell in cells if cell)


def _fit_to_header(table: Table, cells: list[str]) -> list[str]:
    """Pad or trim the empty cells at the end of the newest row. Anything else shifts columns."""
    width = len(table.layout.header)
    if any(cells[width:]) or table.layout.delimiter == SPACES:
        raise table.error(
            -1,
            f"the row has {len(cells)} cells but the header {width}. Quote any cell that holds "
            "the separator (a decimal comma too), and write NA for a missing value.",
        )
    return (cells + [""] * width)[:width]


def _ends_with_sums(table: Table) -> bool:
    """Return whether the last row is a total without a label."""
    matches = []
    for place in table.number_places:
        if len(table.rows) > 3 and not is_missing(table.rows[-1][place]):
            values = table._parse(place)[0]
            *_, last = values
            above = values[:-1][~np.isnan(values[:-1])]
            stands_out = abs(last) > 1.5 * np.abs(above).max(initial=0.0)
            matches.append(stands_out and np.isclose(last, above.sum(), rtol=1e-3))
    return any(matches)
