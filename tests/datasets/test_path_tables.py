import pytest
from numpy.testing import assert_allclose

from scratchml.core.errors import InputError
from scratchml.datasets import path_tables
from scratchml.datasets.path_tables import read_paths

HEADER = "place,Power (dBm),Delay (ns),azimuth_deg,elevation_deg,order"
ROWS = [f"P{i // 8},{-60 - i},{100 + i},{10 * i},{-(i % 3)},{1 + i % 2}" for i in range(24)]


def save(folder, header=HEADER, rows=ROWS):
    path = folder / "paths.csv"
    path.write_text("\n".join([header, *rows]), encoding="utf-8")
    return path


def test_a_clean_file(tmp_path):
    paths = read_paths(save(tmp_path))
    assert paths.place.tolist() == [0] * 8 + [1] * 8 + [2] * 8
    assert paths.is_first_order.tolist() == [True, False] * 12
    assert_allclose(paths.inputs()[9], [-69, 109, 0, 1, 0], atol=1e-12)
    assert_allclose(paths.inputs(["elevation", "power"])[1], [-1, -61])


def test_a_place_is_one_however_it_is_spelt(tmp_path):
    rows = [row.replace("P", "p\xa0" if at % 2 else "P ") for at, row in enumerate(ROWS)]
    assert read_paths(save(tmp_path, rows=rows)).place.tolist() == [0] * 8 + [1] * 8 + [2] * 8


def test_another_tracers_headings_and_units(tmp_path):
    header = "scenario,tx,rx,delay_s,gain_db,aod_az,aoa_el,aoa_az,bounces"
    rows = [f"S{i // 12},0,{i % 3},{i}e-9,-90,5,95,270,{1 + i % 2}" for i in range(24)]
    paths = read_paths(save(tmp_path, header, rows))
    assert_allclose(paths.delay, range(24))
    assert set(paths.azimuth) == {270}
    assert (len(set(paths.place)), len(set(paths.scenario))) == (6, 2)


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("P0,-50,90,0,0,0", "a direct path"),
        ("P0,,90,0,0,1", "a missing value"),
        (",-50,90,0,0,1", "no place"),
        ("P0,-50,90,0,0,1.5", "an order that is not a count"),
        ("P0,-50,-999,0,0,1", "a negative delay"),
    ],
)
def test_rows_are_left_out_with_a_note(tmp_path, row, reason):
    paths = read_paths(save(tmp_path, rows=[row, *ROWS]))
    assert len(paths.order) == 24
    assert f"Left out 1 row with {reason}" in paths.notes[0]


def test_without_places_it_says_so(tmp_path):
    header, *rows = (line.partition(",")[2] for line in [HEADER, *ROWS])
    paths = read_paths(save(tmp_path, header, rows))
    assert paths.place is None
    assert "shuffled paths" in paths.notes[-1]


def test_the_papers_labels_0_and_1_are_not_taken_for_orders(tmp_path):
    rows = [f"{row[:-1]}{int(row[-1]) - 1}" for row in ROWS]
    with pytest.raises(InputError, match="must count a path's interactions"):
        read_paths(save(tmp_path, rows=rows))


def test_too_many_paths_and_catalogue_names_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(path_tables, "MAX_PATHS", 20)
    with pytest.raises(InputError, match="over the limit"):
        read_paths(save(tmp_path))
    with pytest.raises(InputError, match="not single paths"):
        read_paths("nonsan")


def test_each_of_several_files_has_places_of_its_own(tmp_path):
    first = save(tmp_path).rename(tmp_path / "first.csv")
    paths = read_paths([str(first), str(save(tmp_path))])
    assert (len(set(paths.place)), paths.scenario.tolist()) == (6, [0] * 24 + [1] * 24)


def test_a_tracers_own_layout_is_named(tmp_path):
    with pytest.raises(InputError, match=r"\.p2m layout.*one row for each path"):
        read_paths(save(tmp_path, "# Receivers", [" 1 2"]).rename(tmp_path / "street.p2m"))
