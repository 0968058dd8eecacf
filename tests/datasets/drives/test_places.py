import pytest

from scratchml.datasets.drives.places import read_places
from scratchml.datasets.table import ReadOptions


@pytest.mark.parametrize(
    ("names", "answered"), [(["a", "B"], [True, False]), (["School", "Mill"], [True, True])]
)
def test_a_lone_mast_answers_for_no_other(tmp_path, survey, road, names, answered):
    drive = survey({"site": ["A"] * 60, "dist_m": road[0], "pl": road[1]}).sites[None]
    (tmp_path / "ask.csv").write_text("site,dist_m\n{},100\n{},200\n".format(*names))
    places = read_places(tmp_path / "ask.csv", ReadOptions())
    assert places.asking_about(drive.name, None, is_alone=True).tolist() == answered
