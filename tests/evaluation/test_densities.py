import numpy as np
import pytest

from scratchml.evaluation import class_densities, overlap
from tests.support import reference

A, B = np.random.default_rng(0).normal(size=(2, 20_000))


def test_two_normals():
    expected = reference("classification_metrics")["overlap_of_normals_two_apart"]
    assert overlap(A, B[:5000] + 2) == pytest.approx(expected, abs=0.015)
    grid, first, _, _ = class_densities(A, B + 2)
    assert np.abs(first - np.exp(-(grid**2) / 2) / np.sqrt(2 * np.pi)).max() < 0.02


def test_equal_separate_and_constant_samples():
    assert overlap(A, A) == pytest.approx(1)
    assert overlap(A, B + 100) == 0
    assert overlap([14.62] * 1000, [14.62]) == pytest.approx(1)
    assert overlap(np.zeros(200), np.r_[np.zeros(300), -5 + A[:700] / 2]) == pytest.approx(
        0.3, abs=0.01
    )


def test_units_offsets_and_an_outlier_change_nothing():
    expected = pytest.approx(overlap(A, B + 2), abs=3e-3)  # an outlier nudges the bandwidth
    assert overlap(1e-9 * A, 1e-9 * (B + 2)) == expected
    assert overlap(A + 1e9, B + 2 + 1e9) == expected
    assert overlap(A, np.r_[B + 2, 1e12]) == expected


def test_angles_wrap_round():
    expected = pytest.approx(overlap(5 * A, 5 * B + 10), abs=1e-3)
    assert overlap((5 * A - 5) % 360, 5 * B + 5, period=360) == expected
    assert overlap([180.0] * 9, [-180.0] * 9, period=360) == pytest.approx(1)


def test_a_narrow_class_is_not_smeared_by_a_wide_one():
    narrow, wide = np.linspace(0, 1, 150), np.linspace(0, 10, 1000)
    assert overlap(narrow, wide) == pytest.approx(0.1, abs=0.02)
    assert overlap([0.0], [1.0]) == 0
