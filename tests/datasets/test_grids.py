from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from scratchml.core.errors import InputError
from scratchml.datasets.grids import filled_csv, load_grid, read_grid
from scratchml.studies.cabin.grid_models import fill_by_mean
from scratchml.studies.cabin.hidden_cells import surrounded
from tests.support import needs_data

LOSS = 50.0 + np.arange(80).reshape(2, 8, 5)


def write(tmp_path, header, line, layers=1, extra=()):
    cells = product(range(layers), range(8), range(5))
    lines = [f"{line(*cell)},{LOSS[cell]}" for cell in cells]
    path = tmp_path / "grid.csv"
    path.write_text("\n".join([header, *lines[::-1], *extra]), encoding="utf-8")
    return path


def seats(layer, row, column):
    return f"{row + 4},{'ABCDE'[column]}"


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("Row,Seat,Path loss (dB)", seats),
        ("row,column,pl", lambda _, r, c: f"{r},{c + 1}"),
        ("y (m),x (m),loss", lambda _, r, c: f"{r * 0.3:.3f},{10 * c - 20}"),
        ("y,x,loss", lambda _, r, c: f"{r / 3:.2f},{c * 0.3048:.4f}"),
        ("row,col,pl", lambda _, r, c: f"{r},{'fghjk'[c]}"),
        ("Coord.,PL (dB)", lambda _, r, c: f"{'ABCDE'[c]}-{r + 8}"),
        ("seat,pl", lambda _, r, c: f"{r + 8}{'ABCDE'[c]}"),
    ],
)
def test_ways_to_name_a_place(tmp_path, header, line):
    assert_array_equal(read_grid(write(tmp_path, header, line)).loss_db, LOSS[:1])


@pytest.mark.parametrize(
    ("header", "line", "interleaved"),
    [
        ("row,seat,pl", lambda k, r, c: f"{r + 1}{'KZ'[k]},{'ABCDE'[c]}", True),
        (
            "layer,row,seat,pl",
            lambda k, r, c: f"{('Seat-back', 'Table')[k]},{seats(k, r, c)}",
            True,
        ),
        ("height,row,seat,pl", lambda k, r, c: f"{('1.5', '2')[k]},{seats(k, r, c)}", False),
    ],
)
def test_layers(tmp_path, header, line, interleaved):
    grid = read_grid(write(tmp_path, header, line, layers=2))
    assert_array_equal(grid.loss_db, LOSS)
    assert grid.interleaved == interleaved


def test_an_impossible_reading_is_named_and_an_empty_one_is_a_place_to_fill(tmp_path):
    grid = read_grid(write(tmp_path, "row,seat,pl", seats, extra=["12,C,-60", "14,A,"]))
    assert (grid.rows[0], grid.rows[-1], grid.measured.sum()) == ("4", "14", 40)
    assert "Cell C-12 reads -60 dB" in " ".join(grid.notes)


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ("4,A,99", "line 42: cell A-4 was already read as 50"),
        ("aisle,A,70", "line 42: the row 'aisle'"),
        ("4000,A,70", "over 1,000"),
    ],
)
def test_unclear_files_are_refused(tmp_path, extra, message):
    with pytest.raises(InputError, match=message):
        read_grid(write(tmp_path, "row,seat,pl", seats, extra=[extra]))


def test_too_few_readings(tmp_path):
    (tmp_path / "few.csv").write_text("row,seat,pl\n1,A,50\n1,B,-51\n", encoding="utf-8")
    with pytest.raises(InputError, match="30 are needed"):
        read_grid(tmp_path / "few.csv")


def test_a_filled_grid_reads_back_and_holds_no_formula(tmp_path):
    def line(layer, row, column):
        return f"{('=1+1', 'low')[layer]},{seats(layer, row, column)}"

    grid = read_grid(write(tmp_path, "layer,row,seat,pl", line, 2, extra=["low,12,A,"]))
    filled = fill_by_mean(grid, ~grid.measured)
    (tmp_path / "filled.csv").write_bytes(content := filled_csv(grid, filled))
    assert b"\n=" not in content
    assert content.count(b"predicted") == 10
    assert_array_equal(read_grid(tmp_path / "filled.csv").loss_db, filled.round(2))


def test_another_studys_data_are_refused():
    with pytest.raises(InputError, match="indoor-grid"):
        load_grid("nonsan")


@needs_data("indoor-grid")
def test_indoor_grid():
    grid = load_grid("indoor-grid")
    assert_array_equal(surrounded(grid).sum(axis=(1, 2)), [383, 286])
    assert "C2: Cell C-36 reads -60 dB" in " ".join(grid.notes)


@pytest.mark.parametrize("heading", ["P_rx (dBm)", "Level"])
def test_received_power_stands_in_for_path_loss(tmp_path, heading):
    path = write(tmp_path, f"Coord.,{heading}", lambda _, row, column: f"{'ABCDE'[column]}-{row}")
    with pytest.raises(InputError, match="--tx-power"):
        read_grid(path)
    assert_array_equal(read_grid(path, tx_power_dbm=150).loss_db, 150 - LOSS[:1])
