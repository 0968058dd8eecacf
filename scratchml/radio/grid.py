"""Path loss measured on a grid of places, some of them missing, and each cell's eight neighbours.

A grid may have several layers, such as two antenna heights. Usually each layer is a sheet of its
own. In a cabin the seat backs and the tables alternate along the aisle, so the two layers are
interleaved into one sheet: 1K, 1Z, 2K, 2Z, ... Six of a table's neighbours are then seat backs.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scratchml.core.errors import InputError
from scratchml.numerics.arrays import Floats, Mask, Matrix, Vector

AROUND = [offset for offset in product((-1, 0, 1), repeat=2) if offset != (0, 0)]


@dataclass(frozen=True)
class Grid:
    loss_db: Floats  # (layers, rows, columns), NaN where nothing was measured
    layers: Sequence[str]
    rows: Sequence[str]
    columns: Sequence[str]
    interleaved: bool = False
    notes: Sequence[str] = ()

    @property
    def measured(self) -> Mask:
        return ~np.isnan(self.loss_db)

    def without(self, cells: Mask) -> "Grid":
        """Return the grid as if these cells had never been measured, so that they cannot leak."""
        return replace(self, loss_db=np.where(cells, np.nan, self.loss_db))

    def to_sheets(self, values: NDArray[Any]) -> NDArray[Any]:
        """Arrange values (layers, rows, columns) as (sheets, lines, columns)."""
        if not self.interleaved:
            return values
        return values.swapaxes(0, 1).reshape(1, -1, len(self.columns))

    def to_layers(self, sheets: NDArray[Any]) -> NDArray[Any]:
        """Undo `to_sheets`. Any further axes stay as they are."""
        if not self.interleaved:
            return sheets
        return sheets.reshape(len(self.rows), len(self.layers), *sheets.shape[2:]).swapaxes(0, 1)


def eight_neighbours(grid: Grid, reach: int = 1) -> Floats:
    """Return each cell's neighbours (layers, rows, columns, 8), in reading order.

    They lie `reach` steps away on the sheet. One that is unmeasured, or beyond the edge, is NaN.
    """
    sheets = grid.to_sheets(grid.loss_db)
    _, height, width = sheets.shape
    padded = np.pad(sheets, [(0, 0), (reach, reach), (reach, reach)], constant_values=np.nan)
    corners = reach * (1 + np.array(AROUND))
    shifted = [padded[:, top : top + height, left : left + width] for top, left in corners]
    return grid.to_layers(np.stack(shifted, axis=-1))


def mean_of_measured(values: Floats) -> Floats:
    """Return the mean along the last axis, leaving out NaN. With nothing measured it is NaN."""
    counts = (~np.isnan(values)).sum(axis=-1)
    mean: Floats = np.nansum(values, axis=-1) / np.where(counts > 0, counts, np.nan)
    return mean


def surroundings(grid: Grid) -> Floats:
    """Return (layers, rows, columns, 12): the eight neighbours, and the outlook along four lines.

    Aisles, corridors and walls run straight. So for each line through a cell, the outlook is the
    mean of the cells two and four steps away on both sides. Even steps stay in the cell's layer.
    """
    far = np.stack([eight_neighbours(grid, reach) for reach in (2, 4)], axis=-1)
    both_sides = np.concatenate([far[..., :4, :], far[..., :3:-1, :]], axis=-1)  # k faces 7 - k
    return np.concatenate([eight_neighbours(grid), mean_of_measured(both_sides)], axis=-1)


def level_and_shape(around: Matrix) -> tuple[Vector, Matrix]:
    """Split surroundings (n, 12) into the neighbours' mean (n,) and each entry's excess over it.

    Each cell needs one measured neighbour. A hole stays NaN.
    """
    level = mean_of_measured(around[:, :8])
    return level, around - level[:, None]


def fill_outwards(grid: Grid, wanted: Mask, predict: Callable[[int, Matrix], Vector]) -> Floats:
    """Return the loss with every `wanted` cell filled by predict(layer, surroundings (n, 12)).

    First come the cells that have a measured neighbour. Those then count as measured, and the next
    ring follows, so a hole of any size closes from its rim.
    """
    grid = replace(grid, loss_db=grid.loss_db.copy())
    while (waiting := wanted & ~grid.measured).any():
        around = surroundings(grid)
        rim = ~grid.measured & ~np.isnan(around[..., :8]).all(axis=-1)
        if not rim.any():
            raise InputError("A layer without a single reading cannot be filled in.")
        for layer, cells in enumerate(waiting if rim[waiting].all() else rim):
            if cells.any():
                grid.loss_db[layer, cells] = predict(layer, around[layer, cells])
    return grid.loss_db
