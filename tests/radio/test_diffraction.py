import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratchml.radio.diffraction import transition, wedge_diffraction
from scratchml.radio.materials import CONCRETE, fresnel_te
from tests.support import reference

CASES = reference("diffraction")
CONDUCTOR = -1e30j
CORNER = 1.5 * np.pi


def test_transition_function_agrees_with_scipy():
    case = CASES["transition"]
    assert_allclose(transition(case["x"]), case["real"] + 1j * case["imag"], rtol=1e-9)


def test_a_screen_gives_sommerfelds_exact_field():
    case = CASES["half_plane"]
    k_rho, incoming, outgoing = case["k_rho"], case["incoming"], case["outgoing"]
    direct = np.exp(1j * k_rho * np.cos(outgoing - incoming)) * (outgoing < np.pi + incoming)
    mirrored = -np.exp(1j * k_rho * np.cos(outgoing + incoming)) * (outgoing < np.pi - incoming)
    bent = wedge_diffraction(incoming, outgoing, 2 * np.pi, k_rho, CONDUCTOR) * np.exp(-1j * k_rho)
    assert_allclose(direct + mirrored + bent, case["real"] + 1j * case["imag"], atol=1e-9)


def test_the_shadow_of_a_screen_is_the_knife_edges():
    case, kL = CASES["knife_edge"], 1e7
    bend = case["v"] * np.sqrt(np.pi / kL)
    field = wedge_diffraction(np.pi / 2, 1.5 * np.pi + bend, 2 * np.pi, kL, CONDUCTOR)
    assert_allclose(-20 * np.log10(abs(field)), case["loss_db"], atol=0.02)


def test_the_edge_makes_up_for_each_ray_that_stops():
    eta, incoming, sides = CONCRETE.at(28_000), 0.7, np.array([-1e-9, 1e-9])
    lit, dark = wedge_diffraction(incoming, np.pi + incoming + sides, CORNER, 5e3, eta)
    assert dark - lit == pytest.approx(1, abs=1e-5)
    lit, dark = wedge_diffraction(incoming, np.pi - incoming + sides, CORNER, 5e3, eta)
    assert dark - lit == pytest.approx(fresnel_te(eta, np.sin(incoming)), abs=1e-5)


def test_exactly_on_the_shadow_boundary_half_is_left():
    field = wedge_diffraction(np.array([1.0]), np.array([1.0 + np.pi]), CORNER, 1e6, CONDUCTOR)
    assert abs(field[0]) == pytest.approx(0.5, abs=0.005)


def test_neither_the_direction_nor_the_choice_of_face_matters():
    a, b = np.random.default_rng(0).uniform(0, CORNER, size=(2, 200))
    eta = CONCRETE.at(28_000)
    field = wedge_diffraction(a, b, CORNER, 300.0, eta)
    assert_allclose(wedge_diffraction(b, a, CORNER, 300.0, eta), field)
    assert_allclose(wedge_diffraction(CORNER - a, CORNER - b, CORNER, 300.0, eta), field)
