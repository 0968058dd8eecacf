import math

from scratchml.datasets.drives.roles import DISTANCE
from scratchml.datasets.questions import answered_csv, how_many_answered, read_questions
from scratchml.datasets.table import ReadOptions


def test_every_row_comes_back_as_text_in_the_files_own_style(tmp_path):
    path = tmp_path / "places.csv"
    path.write_text("name;Weg;answer\n007;1,5;x\nMax;;-9E+01\n=1+1;2;\nTotal;3,5;\n")
    options = ReadOptions({"distance": "Weg", "path_loss": "Verlust"}, units={"distance": "km"})
    table = read_questions(path, [[DISTANCE]], options)
    answers = {"answer": table.numbers("distance")}
    assert answered_csv(table, answers, simulated=False).decode("utf-8-sig").splitlines() == [
        "name;Weg;answer;answer_new",
        "007;1,5;x;1500,00",
        "Max;;-9E+01;",
        "'=1+1;2;;2000,00",
        "Total;3,5;;3500,00",
    ]
    assert "3 of the 4 rows" in how_many_answered(table, answers, "distance")
    assert answered_csv(table, {"a": [math.nan] * 4}, simulated=True).count(b"simulated") == 4


def test_what_was_said_of_the_measurements_yields_to_the_files_own_header(tmp_path):
    (tmp_path / "places.csv").write_text("dist_m,floor\n250,3\n")
    options = ReadOptions({"distance": "2"}, units={"distance": "km"})
    table = read_questions(tmp_path / "places.csv", [[DISTANCE]], options)
    assert table.numbers("distance").tolist() == [250]
