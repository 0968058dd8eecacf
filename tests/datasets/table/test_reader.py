import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratchml.core.errors import InputError
from scratchml.datasets.drives.roles import DISTANCE
from scratchml.datasets.headers import Column
from scratchml.datasets.levels import PATH_LOSS
from scratchml.datasets.table import ReadOptions, read_table, text

CLEAN = "distance,path_loss\n120,80.5\n1500,110\n2250.5,121.25\n900,99\n"
EXPECTED = [[120, 1500, 2250.5, 900], [80.5, 110, 121.25, 99]]
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
IN_KM = "\n0.12,80.5\n1.5,110\n2.2505,121.25\n0.9,99\n"


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "drive.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        table = read_table(path, [DISTANCE, PATH_LOSS], ReadOptions(**options))
        return [table.numbers("distance"), table.numbers("path_loss")], table

    return read


SAME_AS_CLEAN = {
    "semicolons and decimal commas": SEMICOLONS,
    "semicolons and decimal points": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": SEMICOLONS.replace(";", "\t"),
    "quoted decimal commas": 'distance,pl\n120,"80,5"\n1500,110\n"2250,5","121,25"\n900,99\n',
    "single spaces": CLEAN.replace(",", " "),
    "spaces and quotes": '"distance" "pl"\n"120" "80.5"\n1500 110\n2250.5 121.25\n900 99\n',
    "spaces and units": "Distance (km) PL [dB]" + IN_KM.replace(",", " "),
    "aligned": "Loss against distance\n Distance   Path loss\n --------   ---------\n"
    + CLEAN.replace(",", "      ")[24:]
    + "Saved by 3 loggers\n",
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "empty rows and trailing separators": CLEAN.replace("\n", ",,\n,,,\n\n"),
    "titles": 'sep=,\nPath loss against distance\n"Exported, 2026\n\n' + CLEAN,
    "commented header": "# " + CLEAN + "# the end\n",
    "repeated header": CLEAN.replace("900,", "distance,path_loss\n900,"),
    "row of units": "distance,path_loss\n[km],dB" + IN_KM,
    "footer": CLEAN + "\nExported by the logger\nRows: 4\n",
    "totals": CLEAN + "Total,410.75\nMean,102.7\n",
    "total without a label": CLEAN + "4770.5,410.75\n",
    "total labelled elsewhere": "site,distance,pl\na,120,80.5\nb,1500,110\nSubtotal,1620,190.5\n"
    "c,2250.5,121.25\nd,900,99\n",
    "other order and case": "PATH LOSS,Dist_M\n80.5,120\n110,1500\n121.25,2250.5\n99,900\n",
    "unit in brackets": "Distance (km),PL [dB]" + IN_KM,
    "unit glued on": "DistanceKm,pathLossDb" + IN_KM,
    "unit in words": "distance in km,loss/dB" + IN_KM,
    "units in cells": "distance,pl\n120 m,80.5 dB\n1.5km,110 dB\n2250.5 m,121.25\n900 m,99\n",
    "thousands commas": 'distance,pl\n120,80.5\n"1,500",110\n"2,250.5",121.25\n900,99\n',
    "thousands points": "distance;pl\n120;80,5\n1.500;110\n2.250,5;121,25\n900;99\n",
    "thousands spaces": "distance;pl\n120;80,5\n1\u202f500;110\n2 250,5;121,25\n9,0E+02;99\n",
    "two-line note": 'distance,pl,note\n120,80.5,"a, b\nc"\n1500,110\n2250.5,121.25\n900,99\n',
}


@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, form):
    assert_allclose(read(SAME_AS_CLEAN[form])[0], EXPECTED)


@pytest.mark.parametrize("mark", ["-", "NA", "NP", "", "#N/A", "nan", "inf", "1e999"])
def test_a_missing_reading_is_counted_and_never_a_number(read, mark):
    (_, loss), table = read(CLEAN.replace("110", mark))
    assert table.keep({"a gap": np.isnan(loss)}).tolist() == [True, False, True, True]
    assert "Left out 1 row with a gap (line 3)." in table.notes


def test_an_assumed_unit_is_announced_and_a_stated_one_is_not(read):
    assert read(CLEAN)[1].notes == ["The column 'distance' states no unit, so it is read as m."]
    assert read("distance_km,pl" + IN_KM)[1].notes == []


def test_options_settle_what_the_file_leaves_open(read):
    named = read(
        "Weg (km),Dämpfung".encode("cp1252") + IN_KM.encode(),
        encoding="cp1252",
        columns={"distance": "weg (km)", "path_loss": "Dämpfung"},
    )
    assert_allclose(named[0], EXPECTED)
    by_bare_name = read("Weg (km),pl" + IN_KM, columns={"distance": "Weg"})
    assert_allclose(by_bare_name[0], EXPECTED)
    assert read("distance;pl\n1,234;99\n", decimal=",")[0][0] == [1.234]
    assert read("distance;pl\n1,234;99\n", decimal=".")[0][0] == [1234]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("distance;pl\n5;90\n1,234;99\n", r"line 3: '1,234'.*1234 or 1.234.*--decimal"),
        ("distance;pl\n1.234;99\n", r"line 2.*--decimal"),
        (CLEAN.replace("110", "11O"), r"line 3"),
        (CLEAN.replace("110", "weak"), r"line 3: 'weak' under 'path_loss' is not a number"),
        (CLEAN.replace("99", "weak"), r"line 5: 'weak'"),
        (CLEAN.replace(".", ","), r"line 2: the row has 3 cells.*decimal comma"),
        ("distance pl note\n1 80 a\n2 90\n3 95 b\n", r"line 3: the row has 2 cells"),
        ('distance,pl,note\n1,80,"a\n2,90,b\n3,95,c\n', r"line 2: a quotation mark"),
        ("distance (furlongs),pl\n1,2\n", r"line 1: distance cannot be in 'furlongs'"),
        ("distance,pl (dBm)\n1,2\n", r"path_loss cannot be in 'dBm'"),
        ("dist_m,dist_km,pl\n1,2,3\n", r"could each be distance.*--column"),
        ("lat,lon,pl\n1,2,3\n", r"no column for distance among \['lat', 'lon', 'pl'\].*--mast"),
        ("dist_m,pl_db\nabout 5,about 80\n1,2\n", r"line 2: 'about 5'"),
        ("dist_m,pl_db\nkm,dB\n1,2\n", r"in 'm', but the row under the header says 'km'"),
        ("distance,pl\n(5),(80)\n(6),(81)\n", r"line 2: '\(5\)'.*not a number"),
        ("120,80\n", r"Add a header"),
        ("distance,pl\n", r"no rows"),
        ("", r"is empty"),
        ("distance,Dämpfung".encode("cp1252"), r"--encoding"),
        (CLEAN.encode("utf-16"), r"--encoding"),
        (CLEAN.encode("utf-16-le"), r"--encoding"),
    ],
)
def test_what_is_ambiguous_names_the_file_the_place_and_the_cause(read, content, message):
    with pytest.raises(InputError, match=r"drive\.csv.*" + message):
        read(content)


def test_a_file_over_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(text, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="over the limit"):
        read(CLEAN)


def test_a_table_of_text_keeps_every_row(tmp_path):
    path = tmp_path / "class.csv"
    path.write_text("Name,ID\nMax,1\nTotal,2\n#hash,3\n")
    assert read_table(path, [Column("name", text=True)]).texts("name") == ["Max", "Total", "#hash"]


def test_no_damage_to_a_file_gives_a_traceback(read):
    rng = np.random.default_rng(0)
    pieces = [*',;\t \n\r"#.-e\0()²', "", "NA", "km", "Total", "\n\n", "٣"]
    outcomes = set()
    for form in rng.choice(list(SAME_AS_CLEAN.values()), 600):
        letters = list(form)
        for place in rng.integers(len(letters), size=rng.integers(1, 5)):
            letters[place] = pieces[rng.integers(len(pieces))]
        try:
            read("".join(letters))[1].other_numbers()
            outcomes.add("read")
        except InputError:
            outcomes.add("explained")
    assert outcomes == {"read", "explained"}


def test_a_reading_that_adds_up_by_chance_is_no_total(read):
    assert list(read("distance,pl\n100,80\n200,88\n300,93\n600,101\n")[0][0]) == [
        100,
        200,
        300,
        600,
    ]


def test_a_file_without_a_header_is_read_by_the_numbers_of_its_columns(read):
    by_number = {"columns": {"distance": "2", "path_loss": "3"}}
    rows = "".join(f"m,{line}\n" for line in CLEAN.splitlines()[1:])
    for top in "", "Logger 7\n", "kind,how far,how weak\n", "# kind,2,3\n":
        assert_allclose(read(top + rows, **by_number)[0], EXPECTED)
    assert read("m,2,3\n" + rows, **by_number)[1].n_rows == 5  # its first row is no header
    assert_allclose(read("kind,Weg,pl\n" + rows, columns={"distance": "2"})[0], EXPECTED)
    with pytest.raises(InputError, match="no column for path_loss"):
        read(rows, columns={"distance": "2"})
    with pytest.raises(InputError, match="columns that --column counts"):
        read(rows, columns={"distance": "2", "path_loss": "9"})


def test_a_unit_can_be_given_but_not_against_the_file(read):
    values, table = read("distance,pl" + IN_KM, units={"distance": "km"})
    assert_allclose(values, EXPECTED)
    assert table.notes == []
    with pytest.raises(InputError, match="in 'm', but --unit says 'km'"):
        read("dist_m,pl" + IN_KM, units={"distance": "km"})
    with pytest.raises(InputError, match="--unit knows no 'dist'"):
        read(CLEAN, units={"dist": "km"})


@pytest.mark.parametrize(("cell", "marker"), [("-101,0", "-101"), ("no signal", "no signal")])
def test_a_marker_can_be_declared_missing(read, cell, marker):
    (_, loss), _ = read(SEMICOLONS.replace("110", cell), missing=[marker])
    assert_allclose(loss, [80.5, np.nan, 121.25, 99])


ODD_LINES = ["", ",,", "# a,b,c", "Total,5,6", "note,distance,pl", '"a\nb",1,2', '"a,b",1,2']
ODD_LINES += ['5",1,2', "x,NA,", ",3,4", "x,1", "x,1,2,,", "---,---,---", " x , 1 , 2"]


@pytest.mark.parametrize("delimiter", ",\t ")
def test_regular_blocks_are_read_as_they_would_be_row_by_row(read, monkeypatch, delimiter):
    rng = np.random.default_rng(0)
    lines = [f"x,{d:.1f},{loss:.1f}" for d, loss in rng.uniform(50, 150, (1500, 2))]
    for at, odd in enumerate(ODD_LINES[: 5 if delimiter == " " else None]):
        lines[200 + 80 * at] = odd
    content = "\n".join(["note,distance,pl", *lines, "Saved,by,me"]).replace(",", delimiter)
    _, by_rows = read(content)
    monkeypatch.setattr(text, "BLOCK_LETTERS", 100)
    _, by_blocks = read(content)
    assert (len(by_rows.blocks), len(by_blocks.blocks) > 20) == (1, True)
    assert by_blocks.notes == by_rows.notes
    assert all(by_blocks.cells(at) == by_rows.cells(at) for at in range(len(by_rows.layout.header)))
    assert list(by_blocks.lines) == list(by_rows.lines)


def test_a_long_file_is_not_held_cell_by_cell(tmp_path):
    path = tmp_path / "long.csv"
    path.write_text("distance,pl,note\n" + "1234.5,101.5,some words\n" * 50_000)
    tracemalloc.start()
    assert read_table(path, [DISTANCE, PATH_LOSS]).numbers("distance").sum() == 1234.5 * 50_000
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * path.stat().st_size


def test_a_spreadsheet_is_named_as_one(tmp_path):
    (tmp_path / "drive.ods").write_bytes(b"PK\x03\x04\x00\xff")
    with pytest.raises(InputError, match="save as CSV"):
        read_table(tmp_path / "drive.ods", [DISTANCE])


def test_a_unit_at_the_end_of_a_heading_is_never_passed_over(read):
    assert read("dist_mm,pl\n1500,60\n")[0][0] == [1.5]
    with pytest.raises(InputError, match="cannot be in 'NM'"):
        read("Range NM,pl\n2,60\n", columns={"distance": "Range NM"})


def test_a_remark_in_brackets_is_no_unit(read):
    assert read("Distance (km) [1],pl\n2,60\n")[0][0] == [2000]
    with pytest.raises(InputError, match="--unit distance=UNIT"):
        read("Distance (3D),pl\n2,60\n")
    assert read("Distance (3D),pl\n2,60\n", units={"distance": "km"})[0][0] == [2000]
