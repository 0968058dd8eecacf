"""A simulated airliner cabin at 3.52 GHz, sounded as in the cabin paper.

Seven antennas hang along the ceiling, and one receiver visits the seat back and the table of 22
rows of five seats. Each link has a direct ray and a tail of echoes from the metal hull. The top of
a seat back sees the ceiling. A table lies in the trough between two seat backs, so its direct ray
must bend over one of them, and fewer echoes find it.

The frequency, the 40 MHz of bandwidth, the power, the gains, the two heights and the counts are the
paper's. Its measurements were not published, so all else is a plausible guess, fitted to nothing.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scratchml.core.checks import Seed, random_generator
from scratchml.numerics.arrays import Floats, Mask, Vector
from scratchml.radio.grid import Grid
from scratchml.radio.impulse_response import link_distance, path_loss
from scratchml.radio.propagation import SPEED_OF_LIGHT, close_in, free_space, knife_edge
from scratchml.radio.shadowing import correlated_shadowing

FREQUENCY_MHZ, TAP_NS, N_TAPS, N_SNAPSHOTS = 3520.0, 25.0, 16, 20
TX_POWER_DBM, GAIN_DBI, CABLE_LOSS_DB, NOISE_DBM = 0.0, 4.0, 2.0, -100.0

N_ROWS, PITCH_M = 22, 0.81
SEATS_M = {"A": -1.3, "B": -0.8, "C": 0.3, "D": 0.8, "E": 1.3}  # across the cabin
AISLE_M, CEILING_M = -0.25, 2.0
BACK_HEIGHT_M, TABLE_HEIGHT_M, TABLE_BEHIND_M = 1.077, 0.61, 0.2
ANTENNAS = np.array([(PITCH_M * (1.5 + 3 * k), AISLE_M, CEILING_M) for k in range(7)])
LAYERS = ("seat back", "table")

ECHO_EXPONENT, ECHO_DECAY_NS = 1.5, 20.0  # the hull guides echoes, so they thin out slowly
ECHO_EXTRA_DB = (6.0, 9.0)  # their loss at 1 m, over free space, at a seat back and at a table
SHADOW_DB, SHADOW_M, CLUTTER_DB = 1.0, 2.0, 0.5  # bins and partitions; what lies about one place


@dataclass(frozen=True)
class Sounding:
    """Everything that was recorded. The leading axes are (layers, rows, seats)."""

    responses: NDArray[np.complex128]  # then (snapshots, delays, 7, 1)
    positions: Floats  # then (3,), in metres

    @property
    def distance_m(self) -> Floats:
        return np.apply_along_axis(link_distance, -1, self.positions, ANTENNAS)

    @property
    def grid(self) -> Grid:
        """The path loss at every place: 44 × 5 once the layers are interleaved."""
        loss = np.empty(self.positions.shape[:-1])
        for cell in np.ndindex(loss.shape):
            h = self.responses[cell]
            loss[cell] = path_loss(h, TX_POWER_DBM, GAIN_DBI, GAIN_DBI, CABLE_LOSS_DB)
        rows = [str(row + 1) for row in range(N_ROWS)]
        return Grid(loss, LAYERS, rows, list(SEATS_M), interleaved=True)


def seat_back_loss(table: Vector) -> Vector:
    """Return the loss (7,) of bending over the seat back between a table (3,) and each antenna."""
    towards = ANTENNAS - table
    to_edge = np.where(towards[:, 0] < 0, TABLE_BEHIND_M, PITCH_M - TABLE_BEHIND_M)
    share = to_edge / np.abs(towards[:, 0])  # of the way to the antenna
    is_between = share < 1
    share = np.where(is_between, share, 0.5)
    above_ray = BACK_HEIGHT_M - (table[2] + share * towards[:, 2])
    distance = np.linalg.norm(towards, axis=1)
    loss = knife_edge(above_ray, share * distance, (1 - share) * distance, FREQUENCY_MHZ)
    return np.where(is_between, loss, 0.0)


def impulse_response(
    position: Vector, layer: int, shadow_db: float, rng: np.random.Generator
) -> NDArray[np.complex128]:
    """Return h (snapshots, delays, 7, 1) at one position (3,), with |h|² in mW."""
    distance = np.linalg.norm(ANTENNAS - position, axis=1)
    sent_dbm = TX_POWER_DBM + 2 * GAIN_DBI - CABLE_LOSS_DB - shadow_db
    direct_db = free_space(distance, FREQUENCY_MHZ) + (seat_back_loss(position) if layer else 0.0)
    echo_db = close_in(distance, FREQUENCY_MHZ, ECHO_EXPONENT) + ECHO_EXTRA_DB[layer]

    first_tap = np.round(distance / SPEED_OF_LIGHT * 1e9 / TAP_NS)
    late = np.arange(N_TAPS)[:, None] - first_tap  # (delays, 7)
    tail = np.where(late >= 0, np.exp(-late * TAP_NS / ECHO_DECAY_NS), 0.0)
    echo_mw = 10 ** ((sent_dbm - echo_db) / 10) * tail / tail.sum(axis=0)
    direct_mw = 10 ** ((sent_dbm - direct_db) / 10) * (late == 0)

    # Many echoes share a tap, so their sum is complex normal, as the receiver's noise is.
    real, imaginary = rng.standard_normal((2, N_SNAPSHOTS, *late.shape))
    scattered = np.sqrt((echo_mw + 10 ** (NOISE_DBM / 10)) / 2) * (real + 1j * imaginary)
    h: NDArray[np.complex128] = np.sqrt(direct_mw) + scattered
    return h[..., None]


def simulate_cabin(random_state: Seed = 0) -> Sounding:
    """Sound every seat back and every table."""
    rng = random_generator(random_state)
    positions = np.empty((len(LAYERS), N_ROWS, len(SEATS_M), 3))
    positions[..., 0] = PITCH_M * np.arange(N_ROWS)[:, None]
    positions[..., 1] = list(SEATS_M.values())
    positions[0, ..., 2], positions[1, ..., 2] = BACK_HEIGHT_M, TABLE_HEIGHT_M
    positions[1, ..., 0] += TABLE_BEHIND_M

    # Each side of the aisle has its own slow shadow, and each place its own clutter.
    sides = correlated_shadowing(positions[0, :, 0, 0], SHADOW_M, rng, n_routes=2)
    side_of_seat = [int(across > AISLE_M) for across in SEATS_M.values()]
    shadow = SHADOW_DB * sides[side_of_seat].T + rng.normal(0, CLUTTER_DB, positions.shape[:-1])
    responses = np.array(
        [impulse_response(positions[at], at[0], db, rng) for at, db in np.ndenumerate(shadow)]
    )
    return Sounding(responses.reshape(*shadow.shape, *responses.shape[1:]), positions)


def ten_test_cells(grid: Grid) -> Mask | None:
    """Return the paper's test cells, the tables B and D of the 16th to 20th rows.

    A grid that is not a cabin of the paper's size, with those cells measured, has none.
    """
    if not (grid.interleaved and grid.loss_db.shape == (len(LAYERS), N_ROWS, len(SEATS_M))):
        return None
    cells = np.zeros(grid.loss_db.shape, dtype=bool)
    cells[1, 15:20, [1, 3]] = True
    return cells if grid.measured[cells].all() else None
