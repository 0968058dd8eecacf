import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratchml.radio.materials import CONCRETE, METAL, fresnel_te, fresnel_tm

COSINES = np.cos(np.radians([0, 45, 60, 80]))


def test_concrete_at_28_ghz():
    eta = CONCRETE.at(28_000)
    assert eta == pytest.approx(5.31 - 0.3106j, abs=5e-5)
    assert_allclose(abs(fresnel_te(eta, COSINES)), [0.3954, 0.5130, 0.6211, 0.8464], atol=5e-5)
    assert_allclose(abs(fresnel_tm(eta, COSINES)), [0.3954, 0.2632, 0.1094, 0.3864], atol=5e-5)


def test_metal_is_a_mirror():
    assert_allclose(fresnel_te(METAL.at(28_000), COSINES), -1, atol=1e-3)


def test_nothing_is_reflected_at_brewsters_angle():
    assert abs(fresnel_tm(4.0, np.cos(np.arctan(2.0)))) < 1e-12
