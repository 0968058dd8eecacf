import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratchml.core.errors import InputError


def test_impossible_readings_are_left_out_and_counted(survey):
    log = "dist_m,PL,Freq GHz\n0,90,1.45\n10,-60,1.45\n20,NA,1.45\n30,95,1.45\n40,99,-\n"
    sites, notes = survey(log)
    assert (list(sites[None].distance_m), list(sites[None].bands())) == ([30], [1450])
    assert notes == [
        "Left out 2 rows with a missing reading (lines 4, 6).",
        "Left out 1 row with an impossible distance (line 2).",
        "Left out 1 row with an impossible path loss (line 3).",
    ]


def test_a_phone_apps_export(survey):
    log = "Time,Latitude,Longitude,RSRP (dBm),Distance\n1,0,0,-70,-1\n2,60.01,10,−85,-1\n"
    log += "3,60,10.02,-90,-1\n4,60.1,10,2147483647,-1\n5,60.1,10,-200,-1\n"  # two for "no reading"
    drive = survey(log, mast=(60, 10), tx_power_dbm=43).sites[None]
    assert_allclose(drive.position_m, [[0, 1111.95], [1111.95, 0]], atol=0.2)  # 1° is 111.195 km
    assert_allclose(drive.distance_m, 1111.95, atol=0.01)
    assert_allclose(drive.loss_db, [128, 133])
    with pytest.raises(InputError, match="latitude first"):
        survey(log, mast=(10, 60), tx_power_dbm=43)
    with pytest.raises(InputError, match=r"No row has a distance.*--mast"):
        survey(log, tx_power_dbm=43)


@pytest.mark.parametrize(("value", "unit"), [(1.8, "GHz"), (1.8e9, "Hz")])
def test_an_unlikely_frequency_needs_its_unit(survey, value, unit):
    log = f"dist_m,pl,freq\n100,90,{value}\n"
    with pytest.raises(InputError, match="--unit frequency"):
        survey(log)
    assert list(survey(log, options={"units": {"frequency": unit}}).sites[None].bands()) == [1800]


def test_positions_that_cannot_be_read_cost_only_the_map(survey):
    sites, [note] = survey("dist_m,pl,lat,lon\n100,90,45°12'3N,7°1'2E\n")
    assert (sites[None].position_m, note[:26]) == (None, "The positions are not used")


def test_a_marker_for_no_distance_stops_the_run(survey, road):
    d, loss = road
    log = {"dist_m": [99999 if row % 10 == 0 else at for row, at in enumerate(d)], "pl": loss}
    with pytest.raises(InputError, match=r"line 2: 6 distances are exactly 99999 m.*--missing"):
        survey(log)
    assert len(survey(log, options={"missing": ["99999"]}).sites[None].loss_db) == 54


def test_a_stray_fix_and_a_line_cut_short_are_left_out(survey, road):
    d, loss = np.append(road[0], [75_000, 1501]), np.append(road[1], [90, 12])
    sites, notes = survey({"dist_m": d, "pl": loss})
    assert_allclose(sites[None].loss_db, road[1])
    assert [note[-10:] for note in notes] == ["(line 62).", "(line 63)."]
