import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratchml.core.errors import InputError
from scratchml.radio import empirical, fits, propagation
from scratchml.radio.drive_test import simulate_drive_test
from scratchml.radio.shadowing import correlated_shadowing

BANDS = np.array([450, 1450, 2300])
EIGHTH_OF_A_METRE = 2398.339664  # MHz


def test_physical_laws_give_the_published_values():
    assert_allclose(propagation.free_space(1000, 1000), 92.44778, atol=1e-5)
    assert_allclose(propagation.close_in(10, EIGHTH_OF_A_METRE, 3), 70.0460, atol=1e-4)
    assert_allclose(propagation.alpha_beta_gamma(100, 27e3, 3.4, 19.2, 2.3), 120.121, atol=1e-3)
    assert_allclose(propagation.plane_earth(1000, EIGHTH_OF_A_METRE, 1.5, 1.5), 112.9563, atol=1e-4)
    assert_allclose(propagation.fresnel_radius(500, 500, EIGHTH_OF_A_METRE), np.sqrt(125 / 4))


def test_two_ray():
    knees = propagation.break_point(BANDS, 15, 2)
    assert_allclose(knees, [180.12, 580.40, 920.64], atol=0.01)
    assert_allclose(
        propagation.two_ray(knees, BANDS, 15, 2), [70.6235, 90.9497, 98.9641], atol=1e-4
    )
    assert_allclose(propagation.two_ray(1000, BANDS, 15, 2), 100.4006, atol=1e-4)
    far = 1e4, BANDS, 15, 2
    assert_allclose(propagation.two_ray(*far) - propagation.plane_earth(*far), 9.943, atol=1e-3)


def test_knife_edge():
    heights = np.array([-1, 0, 1, 2]) * np.sqrt(0.125 * 100 / 4)  # so that v = -1, 0, 1, 2
    losses = propagation.knife_edge(heights, 100, 100, EIGHTH_OF_A_METRE)
    assert_allclose(losses, [0, 6.033, 13.926, 19.043], atol=1e-3)


@pytest.mark.parametrize(
    ("model", "link", "options", "expected", "tolerance"),
    [
        ("okumura_hata", (2000, 869, 30, 1), {"area": "large_city"}, 137.93, 0.01),
        ("okumura_hata", (2000, 869, 30, 1), {}, 137.88, 0.01),
        ("okumura_hata", (2000, 869, 30, 1), {"area": "suburban"}, 128.03, 0.01),
        ("cost231_hata", (2000, 1800), {}, 146.8007, 1e-4),
        ("cost231_hata", (2000, 1800), {"metropolitan": True}, 149.8446, 1e-4),
        # ns-3's values, which take c = 3e8
        ("urban_macro", ([100, 1000], 5000), {"line_of_sight": True}, [86.2362, 109.7252], 0.006),
        ("urban_macro", ([100, 1000], 5000), {}, [106.1356, 144.7641], 0.006),
        ("urban_micro", ([100, 1000], 5000), {"line_of_sight": True}, [88.4122, 119.3114], 0.006),
        ("urban_micro", ([100, 1000], 5000), {}, [107.9432, 143.1886], 0.006),
        ("winner_c2", (500, 2000), {}, 129.9280, 1e-4),
        ("sui", (1000, 3500), {"terrain": "A"}, 132.7374, 1e-4),
        ("sui", (1000, 3500), {"terrain": "B"}, 128.5374, 1e-4),
        ("sui", (1000, 3500), {"terrain": "C"}, 125.9540, 1e-4),
    ],
)
def test_empirical_models_give_the_worked_values(model, link, options, expected, tolerance):
    assert_allclose(getattr(empirical, model)(*link, **options), expected, rtol=0, atol=tolerance)


def test_a_model_is_not_used_outside_its_range_unless_asked():
    with pytest.raises(InputError, match="distance_m from 1000 to 20000, not 2"):
        empirical.okumura_hata(2, 900)
    assert empirical.okumura_hata(500, 900, extrapolate=True) < empirical.okumura_hata(1000, 900)
    with pytest.raises(InputError, match="above 0"):
        propagation.free_space(0, 900)


def test_fits_recover_the_law_that_made_the_data():
    d, f = np.tile([10.0, 50, 300, 900], 3), np.repeat(BANDS, 4)
    plane = propagation.alpha_beta_gamma(d, f, 3.4, 19.2, 2.3)
    assert_allclose(fits.fit_alpha_beta_gamma(d, f, plane), [3.4, 19.2, 2.3, 0], atol=1e-9)
    assert_allclose(fits.fit_close_in(d, f, propagation.close_in(d, f, 2.7)), [2.7, 0], atol=1e-9)
    line = fits.fit_log_distance([10, 10, 100, 100], [58, 62, 88, 92], reference_m=10)
    assert_allclose(line, [10, 60, 3, 2])
    assert line.predict(1000) == pytest.approx(120)
    with pytest.raises(InputError, match="two frequencies"):
        fits.fit_alpha_beta_gamma(d, 900, plane)


def test_shadowing_has_gudmundsons_correlation():
    places = np.array([0.0, 10, 60])
    values = correlated_shadowing(places, 50, np.random.default_rng(0), n_routes=50_000)
    assert_allclose(np.cov(values.T), np.exp(-np.abs(places - places[:, None]) / 50), atol=0.02)


def test_the_simulated_drive_follows_its_stated_law():
    drive = simulate_drive_test(40_000, [900])
    line = fits.fit_log_distance(drive.distance_m, drive.loss_db)
    errors = drive.loss_db - line.predict(drive.distance_m)
    assert line.exponent == pytest.approx(4, abs=0.4)
    assert errors[drive.distance_m < 1300].std() + 2 < errors[drive.distance_m > 2800].std()
    assert_allclose(simulate_drive_test(50).loss_db, simulate_drive_test(50).loss_db)
