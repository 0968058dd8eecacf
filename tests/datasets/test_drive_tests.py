import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratchml.core.errors import InputError
from scratchml.datasets.drive_tests import load_covenant, load_nonsan, read_drive_test
from scratchml.radio.fits import fit_log_distance
from tests.support import needs_data


@pytest.fixture
def read(tmp_path):
    def read(text, **settings):
        (tmp_path / "log.csv").write_text(text, encoding="utf-8")
        return read_drive_test(tmp_path / "log.csv", **settings)

    return read


def test_impossible_readings_are_left_out_and_counted(read):
    drive = read("dist_m,PL,Freq GHz\n0,90,1.45\n10,-60,1.45\n20,NA,1.45\n30,95,1.45\n40,99,-\n")
    assert (list(drive.distance_m), list(drive.bands())) == ([30], [1450])
    assert drive.notes == [
        "Left out 2 rows with a missing reading (lines 4, 6).",
        "Left out 1 row with an impossible distance (line 2).",
        "Left out 1 row with an impossible path loss (line 3).",
    ]


def test_a_phone_apps_export(read):
    log = "Time,Latitude,Longitude,RSRP (dBm)\n1,0,0,-70\n2,60.01,10,−85\n3,60,10.02,-90\n"
    log += "4,60.1,10,2147483647\n"  # what Android reports for "no reading"
    drive = read(log, mast=(60, 10), tx_power_dbm=43)
    assert_allclose(drive.distance_m, 1111.95, atol=0.01)  # a degree of latitude is 111.195 km
    assert_allclose(drive.loss_db, [128, 133])
    with pytest.raises(InputError, match="latitude first"):
        read(log, mast=(10, 60), tx_power_dbm=43)


def test_columns_that_give_the_answer_away_are_not_features(read):
    header = "ID,distance,pl,RSSI,Rx power (dBm),Predicted loss (dB),site,Clutter"
    assert list(read(f"{header}\n1,50,90,-47,-47,88,north,3\n").features) == ["Clutter"]


@needs_data("nonsan")
def test_nonsan_has_the_papers_rows():
    sizes = {band: len(drive.loss_db) for band, drive in load_nonsan().bands().items()}
    assert sizes == {450: 13_321, 1450: 13_321, 2300: 13_321}


@needs_data("covenant")
def test_covenant_has_its_known_line():
    drive = load_covenant()
    line = fit_log_distance(drive.distance_m, drive.loss_db)
    assert np.round([line.exponent, line.shadowing_db], 2).tolist() == [1.13, 8.11]
