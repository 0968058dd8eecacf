"""Traces: signal strength at successive places along a route. Simulated, or cut from a drive."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from scratchml.core.checks import Seed, check_count, random_generator
from scratchml.numerics.arrays import Indices, Matrix, Vector
from scratchml.radio.empirical import SHADOWING_DB, urban_macro
from scratchml.radio.shadowing import correlated_shadowing

TRACE_LENGTH = 64
ROUTE_M = np.linspace(50.0, 500.0, TRACE_LENGTH)  # a simulated route leads away from the mast
POWER_DBM, FREQUENCY_MHZ = 43.0, 2000.0
DECORRELATION_M = 50.0
ROUTE_SHARE = 0.9  # of the shadowing's variance: buildings, which stand still between drives
GUARD = 16  # the readings left out on each side of a stretch that is held out


@dataclass(frozen=True)
class Traces:
    """Clean traces in dB, one to a row, on both sides of a split."""

    train: Matrix
    test: Matrix
    quantity: str  # what was read, with its unit
    curve: Matrix | None = None  # what 3GPP's formula says for each test or unseen trace, if known
    unseen: Matrix | None = None  # traces of other routes, where `test` repeats those of `train`
    notes: Sequence[str] = ()


def standard_curve(line_of_sight: bool = False) -> Vector:
    """Return the signal (64,) in dBm that 3GPP's urban macro cell gives along a simulated route."""
    return POWER_DBM - urban_macro(ROUTE_M, FREQUENCY_MHZ, line_of_sight=line_of_sight)


def simulate_traces(
    n_traces: int = 1000, n_routes: int = 8, *, line_of_sight: bool = False, random_state: Seed = 0
) -> Matrix:
    """Return the signal (n_traces, 64) in dBm on drives along routes that are taken in turn.

    A trace is the standard curve plus the standard's shadowing, correlated over 50 m. Most of the
    shadowing belongs to the route, and the rest, such as traffic, to the one drive.
    """
    check_count("n_traces", n_traces)
    check_count("n_routes", n_routes)
    rng = random_generator(random_state)
    routes = correlated_shadowing(ROUTE_M, DECORRELATION_M, rng, n_routes)
    drives = correlated_shadowing(ROUTE_M, DECORRELATION_M, rng, n_traces)
    shadows = np.sqrt(ROUTE_SHARE) * routes[np.arange(n_traces) % n_routes]
    shadows += np.sqrt(1 - ROUTE_SHARE) * drives
    spread = SHADOWING_DB["urban_macro", line_of_sight]
    return np.asarray(standard_curve(line_of_sight) - spread * shadows)


def simulate_survey(random_state: Seed = 0) -> Traces:
    """Return 600 drives to train on and 400 to test on along eight routes, and 400 on others."""
    rng = random_generator(random_state)
    train, test = np.split(simulate_traces(1000, 8, random_state=rng), [600])
    unseen = simulate_traces(400, 400, random_state=rng)
    return Traces(train, test, "signal (dBm)", np.tile(standard_curve(), (len(test), 1)), unseen)


def split_windows(readings: Vector) -> tuple[Indices, Indices]:
    """Return the places (windows, 64) of training windows and of test windows in a long drive.

    The drive is cut into stretches, and every fifth is held out. No training window comes within
    `GUARD` readings of one, and no window spans a NaN, which marks a gap.
    """
    n = len(readings)
    n_stretches = 20 if n >= 5000 else 5
    held_out = np.arange(n) * n_stretches // n % 5 == 2
    nearby = sliding_window_view(np.pad(held_out, GUARD), 2 * GUARD + 1).any(axis=1)
    step = max(4, n // 4000)  # some thousands of windows are enough
    present = ~np.isnan(readings)

    sides = []
    for allowed, stride in ((present & ~nearby, step), (present & held_out, 2 * step)):
        starts = np.arange(0, n - TRACE_LENGTH + 1, stride)
        windows = starts[:, None] + np.arange(TRACE_LENGTH)
        sides.append(windows[allowed[windows].all(axis=1)])
    return sides[0], sides[1]
