import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratchml.core.errors import InputError
from scratchml.radio.positions import Origin


def round_a_mast(mast, distance):
    bearing = np.linspace(0, 2, len(distance))
    position = distance[:, None] * np.column_stack([np.sin(bearing), np.cos(bearing)])
    return position, Origin(mast).from_map(position)


def test_several_files_are_joined_each_in_its_own_units(survey, road):
    d, loss = road
    first, second = {"dist_m": d[:30], "pl": loss[:30]}, {"loss": loss[30:], "d_km": d[30:] / 1e3}
    drive = survey(first, second).sites[None]
    assert_allclose([drive.distance_m, drive.loss_db], road)
    with pytest.raises(InputError, match=r"0\.csv gives a site, but .*1\.csv does not"):
        survey(first | {"site": ["A"] * 30}, second)


def test_each_mast_is_a_site_and_the_mast_outranks_its_cells(survey, road):
    d, loss = road
    names = ["North", "south", " NORTH", "South"] * 15
    sites, _ = survey({"CellID": np.arange(60) % 3, "BTS_ID": names, "dist_m": d, "pl": loss})
    assert list(sites) == ["North", "south"]
    assert_allclose(sites["south"].loss_db, loss[1::2])


def test_names_of_places_are_no_masts(survey, road):
    sites, [note] = survey({"site": np.arange(60), "dist_m": road[0], "pl": road[1]})
    assert (list(sites), "names of places" in note) == ([None], True)


@pytest.mark.parametrize(("size", "unit"), [(1000, "km"), (0.01, "cm")])
def test_a_loss_far_from_any_physical_one_asks_for_the_unit(survey, road, size, unit):
    log = {"dist": road[0] / size, "pl": road[1] - 10}
    with pytest.raises(InputError, match=f"--unit distance={unit}"):
        survey(log, frequency_mhz=1800)
    drive = survey(log, options={"units": {"distance": unit}}).sites[None]
    assert_allclose(drive.distance_m, road[0])


def test_the_mast_is_located_and_a_stray_fix_is_dropped(survey, road):
    position, places = round_a_mast((-33.9, 151.2), road[0])
    places[7] += 0.1
    log = {"dist_m": road[0], "pl": road[1], "lat": places[:, 0], "lon": places[:, 1]}
    drive = survey(log).sites[None]
    position[7] = np.nan
    assert_allclose(drive.mast.place, (-33.9, 151.2), atol=1e-5)
    assert_allclose(drive.position_m, position, atol=1)


def test_two_masts_are_never_taken_for_one(survey, road):
    lat, lon = np.vstack([round_a_mast(mast, road[0])[1] for mast in [(50, 8), (50, 8.05)]]).T
    log = {"dist_m": np.tile(road[0], 2), "pl": np.tile(road[1], 2), "lat": lat, "lon": lon}
    with pytest.raises(InputError, match=r"no one mast.*--column site"):
        survey(log)
    log["Node"] = np.repeat([7, 8], 60)
    assert_allclose(survey(log).sites["8"].mast.place, (50, 8.05), atol=1e-5)
    with pytest.raises(InputError, match=r"2 sites, but --mast"):
        survey(log, mast=(50, 8))
    pooled = survey(log, options={"columns": {"site": "none"}}, mast=(50, 8))
    assert list(pooled.sites) == [None]


def test_a_site_that_is_named_once_holds_for_the_rows_below(survey, road):
    names = ["A", *[""] * 19, "B", *[""] * 39]
    sites, _ = survey({"site": names, "dist_m": road[0], "pl": road[1]})
    assert {name: len(drive.loss_db) for name, drive in sites.items()} == {"A": 20, "B": 40}


@pytest.mark.parametrize(
    "heading", ["Serving PCI", "All-Serving Cell Identity", "eNodeB_ID_dec", "gw_eui", "Cell_Lat"]
)
def test_a_loggers_own_heading_names_the_sites(survey, road, heading):
    log = {"Node": [""] * 60, "N1_PCI": np.arange(60) % 3, heading: np.arange(60) % 2}
    log |= {"dist_m": road[0], "pl": road[1]}
    assert list(survey(log).sites) == ["0", "1"]
    assert list(survey(log, options={"columns": {"site": "none"}}).sites) == [None]


def test_other_facts_about_a_mast_are_no_sites(survey, road):
    headings = "Tx power", "Mast height", "Cell load", "Neighbour cell id", "95% CI", "Sample no"
    log = dict.fromkeys(headings, np.arange(60) % 2) | {"dist_m": road[0], "pl": road[1]}
    assert list(survey(log).sites) == [None]


def test_nodes_that_stand_still_are_places(survey, road):
    log = {"node": np.arange(60) // 10, "dist_m": road[0][::10].repeat(10), "pl": road[1]}
    assert list(survey(log).sites) == [None]


def test_a_weak_mast_nearby_and_a_strong_one_far_off_stop_the_run(survey, road):
    d, loss = road
    is_far = np.arange(60) >= 30
    log = {"dist_m": np.where(is_far, 2 * d, d), "pl": loss + is_far * (35 * np.log10(2) - 30) + 30}
    with pytest.raises(
        InputError, match=r"jumps of the distance.* exponent is 3\.[2-8].*site=none"
    ):
        survey(log)
    assert list(survey(log, options={"columns": {"site": "none"}}).sites) == [None]
    order = np.random.default_rng(0).permutation(60)
    shuffled = {heading: values[order] for heading, values in (log | {"Sender": is_far}).items()}
    with pytest.raises(InputError, match='--column "site=Sender"'):
        survey(shuffled)


def test_lines_that_one_mast_could_give_are_reported_and_a_copy_of_the_signal_is_not(survey, road):
    d, loss = road
    indoors = np.arange(60) % 2
    log = {"dist_m": d, "indoors": indoors, "pl": loss + 20 * indoors}
    assert any(note.startswith("By 'indoors'") for note in survey(log).notes)
    assert not any("lines" in n for n in survey({"dist_m": d, "pl": loss, "q": loss // 9}).notes)
