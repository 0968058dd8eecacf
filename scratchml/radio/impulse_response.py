"""From what a channel sounder records to one number, the path loss, in the cabin paper's six steps.

A sounder records the impulse response h[snapshot, delay, transmitter, receiver]: a complex
amplitude for each echo, with |h|² in mW. Echoes add up or cancel by chance, so one snapshot says
little. Averaging removes that fading, and it must be done in milliwatts. A mean of decibels would
be dragged down by every deep fade.
"""

import numpy as np
from numpy.typing import ArrayLike

from scratchml.core.checks import as_numbers
from scratchml.core.errors import InputError
from scratchml.numerics.arrays import Floats, Matrix, Vector
from scratchml.radio.propagation import lg


def instantaneous_power(h: ArrayLike) -> Floats:
    """Step 1: return |h|² in mW, with h's own shape (snapshots, delays, tx, rx)."""
    power = as_numbers(np.real(h), "h") ** 2 + as_numbers(np.imag(h), "h") ** 2
    if power.ndim != 4 or power.size == 0:
        raise InputError(
            "h must have the axes (snapshots, delays, transmitters, receivers), but its shape is "
            f"{power.shape}. Give a single antenna an axis of length 1."
        )
    return power


def power_delay_profile(h: ArrayLike) -> Vector:
    """Steps 2 and 3: average over the antennas and then the snapshots. Return mW (delays,)."""
    profile: Vector = instantaneous_power(h).mean(axis=(2, 3)).mean(axis=0)
    return profile


def received_power_dbm(profile: Vector) -> float:
    """Step 4: add up the echoes of a power delay profile (delays,), and only now take decibels."""
    if not profile.sum() > 0:
        raise InputError("The impulse response holds no power, so its path loss is infinite.")
    return float(10 * lg(profile.sum()))


def link_distance(receiver: Vector, transmitters: Matrix) -> float:
    """Step 5: return the distance that goes with a reading: from (3,) to the nearest of (tx, 3)."""
    return float(np.linalg.norm(transmitters - receiver, axis=1).min())


def path_loss(
    h: ArrayLike,
    tx_power_dbm: float = 0.0,
    tx_gain_dbi: float = 0.0,
    rx_gain_dbi: float = 0.0,
    cable_loss_db: float = 0.0,
) -> float:
    """Step 6: return PL = Pt + Gt + Gr - cable loss - Pr in dB, which the equipment cannot sway."""
    without_loss_dbm = tx_power_dbm + tx_gain_dbi + rx_gain_dbi - cable_loss_db
    return without_loss_dbm - received_power_dbm(power_delay_profile(h))
