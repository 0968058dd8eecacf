"""A table that has been read: its columns as text or as numbers, and what was left out."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from scratchml.core.errors import InputError
from scratchml.datasets.headers import Column
from scratchml.datasets.table.cells import (
    is_missing,
    plain_numbers,
    proven_mark,
    readings,
    value_of,
)
from scratchml.datasets.table.layout import Layout
from scratchml.datasets.table.text import JOINT, unpack
from scratchml.numerics.arrays import Indices, Mask, Vector


@dataclass(frozen=True)
class ReadOptions:
    """What a user can say about a file."""

    columns: Mapping[str, str] = field(default_factory=dict)  # role -> heading, or number from 1
    encoding: str = "utf-8"
    decimal: str | None = None  # "." or ","
    units: Mapping[str, str] = field(default_factory=dict)  # role -> unit
    missing: Sequence[str] = ()  # what the logger writes for no reading, such as -101

    @property
    def keeps_piles(self) -> bool:
        """Whether the user has said that a value which looks like a marker is a reading."""
        return "none" in map(str.casefold, self.missing)


@dataclass
class Table:
    """The cells of a file, and where each role's column is."""

    path: Path
    layout: Layout
    columns: Mapping[str, Column]  # by role
    options: ReadOptions
    blocks: list[list[str]]  # runs of rows, each as its packed columns
    lines: Indices  # each row's line in the file
    unit_row: list[str] | None = None
    notes: list[str] = field(default_factory=list)
    _parsed: dict[int, tuple[Vector, dict[int, str]]] = field(default_factory=dict)

    def __contains__(self, role: str) -> bool:
        return role in self.layout.places

    @property
    def n_rows(self) -> int:
        return len(self.lines)

    def heading(self, role: str) -> str:
        return self.layout.header[self.layout.places[role]]

    def texts(self, role: str) -> list[str]:
        return self.cells(self.layout.places[role])

    def cells(self, place: int) -> list[str]:
        return [cell for column in self._packed(place) for cell in unpack(column)][: self.n_rows]

    def numbers(self, role: str) -> Vector:
        """Return a column in the first of its units, with NaN where a reading is missing."""
        column = self.columns[role]
        values, cell_units = self.as_written(self.layout.places[role])
        stated = self._stated_unit(role)
        if len(set(column.units.values())) > 1 and not self.states_unit(role):
            heading, assumed = self.heading(role), next(iter(column.units))
            self.notes.append(f"The column {heading!r} states no unit, so it is read as {assumed}.")
        size = self._size(column, stated, self.layout.line) if stated and column.units else 1.0
        sizes: Vector = np.full(len(values), size)
        for row, unit in cell_units.items():
            sizes[row] = self._size(column, unit, self.lines[row])
        return values * sizes

    def states_unit(self, role: str) -> bool:
        return bool(self._stated_unit(role) or self.as_written(self.layout.places[role])[1])

    def other_numbers(self) -> dict[str, Vector]:
        """Return, by heading, the columns without a role that hold nothing but numbers."""
        others = {}
        for place, heading in enumerate(self.layout.header):
            if heading and place not in self.layout.places.values():
                with suppress(InputError):
                    values, cell_units = self.as_written(place)
                    if not cell_units and not np.isnan(values).all():
                        others[heading] = values
        return others

    def other_labels(self, most: int = 100) -> dict[str, Indices]:
        """Return, by heading, the columns without a role that hold only a few different cells.

        Equal cells get equal numbers, in any table.
        """
        labels = {}
        for place, heading in enumerate(self.layout.header):
            is_free = heading and place not in self.layout.places.values()
            if is_free and len(set(unpack(self.blocks[-1][place]))) <= most:
                cells = (cell for column in self._packed(place) for cell in unpack(column))
                codes = np.fromiter(map(hash, cells), np.intp, self.n_rows)
                if len(np.unique(codes)) <= most:
                    labels[heading] = codes
        return labels

    def keep(self, reasons: Mapping[str, Mask]) -> Mask:
        """Return the rows to which no reason applies, noting how many each one leaves out."""
        kept = np.ones(self.n_rows, dtype=bool)
        for reason, applies in reasons.items():
            self.note_left_out(self.lines[applies & kept].tolist(), reason)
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

    def as_written(self, place: int) -> tuple[Vector, dict[int, str]]:
        """Return a column's numbers as written, and the units that some of its cells carry."""
        if place not in self._parsed:
            values, units = self._plain_numbers(place) or self._any_numbers(place)
            markers = [v for text in self.options.missing for v in readings(text)[0].values()]
            values[~np.isfinite(values) | np.isin(values, markers)] = np.nan
            self._parsed[place] = values, units
        values, units = self._parsed[place]
        return values[: self.n_rows], {row: units[row] for row in units if row < self.n_rows}

    @cached_property
    def mark(self) -> str | None:
        """The file's decimal mark. Semicolons hint at a country where 1.234 is a thousand."""
        if self.options.decimal:
            return self.options.decimal
        places = [at for role, at in self.layout.places.items() if not self.columns[role].text]
        has_comma = any("," in column for place in places for column in self._packed(place))
        if self.layout.delimiter != ";" and not has_comma:
            return "."
        by_block = ((cell for at in places for cell in unpack(block[at])) for block in self.blocks)
        return next(filter(None, map(proven_mark, by_block)), None)

    def _packed(self, place: int) -> Iterator[str]:
        return (block[place] for block in self.blocks)

    def _plain_numbers(self, place: int) -> tuple[Vector, dict[int, str]] | None:
        """Read the usual column: bare numbers with the file's mark, and perhaps some gaps."""
        foreign = {".": ",", ",": ".", None: ".,"}[self.mark]
        if any(mark in column for column in self._packed(place) for mark in foreign):
            return None
        with suppress(ValueError):
            blocks = (column.replace(",", ".").split(JOINT) for column in self._packed(place))
            return np.concatenate(list(map(plain_numbers, blocks))), {}
        return None

    def _any_numbers(self, place: int) -> tuple[Vector, dict[int, str]]:
        """Read each different cell on its own, with its thousands marks and its unit."""
        mark = self.options.decimal or proven_mark(unpack(self.blocks[0][place])) or self.mark
        parsed: dict[str, tuple[float, str | None]] = {}
        parsed |= dict.fromkeys(self.options.missing, (np.nan, None))
        values, units = np.full(self.n_rows, np.nan), {}
        cells = (cell for column in self._packed(place) for cell in unpack(column))
        for row, cell in zip(range(self.n_rows), cells, strict=False):
            if cell not in parsed:
                try:
                    parsed[cell] = value_of(cell, mark)
                except ValueError as problem:
                    where = f"{cell[:40]!r} under {self.layout.header[place]!r}"
                    raise self.error(row, f"{where} {problem}.") from None
            values[row], unit = parsed[cell]
            if unit:
                units[row] = unit
        return values, units

    def _stated_unit(self, role: str) -> str | None:
        """Return the unit in a column's heading, under it, or in --unit. They must agree."""
        column, place = self.columns[role], self.layout.places[role]
        below = self.unit_row[place] if self.unit_row else ""
        stated = column.unit_in(self.heading(role))
        if stated and not column.size_of(stated) and role in self.options.units:
            stated = None  # the brackets hold a remark, as in RSRP (serving)
        for source, unit in (
            ("the row under the header", None if is_missing(below) else below),
            ("--unit", self.options.units.get(role)),
        ):
            if stated and unit and column.size_of(stated) != column.size_of(unit):
                raise InputError(
                    f"{self.path}, line {self.layout.line}: {role} is in {stated!r}, but "
                    f"{source} says {unit!r}. Correct one of them."
                )
            stated = stated or unit
        return stated

    def _size(self, column: Column, unit: str, line: int) -> float:
        if (size := column.size_of(unit)) is None:
            cure = f"Use one of: {', '.join(column.units)}." if column.units else "Remove it."
            if line == self.layout.line:
                cure += f" If that is no unit, give one: --unit {column.role}=UNIT."
            raise InputError(
                f"{self.path}, line {line}: {column.role} cannot be in {unit!r}. {cure}"
            )
        return size
