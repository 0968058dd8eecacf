"""Path loss that follows from physics alone: free space, a flat ground and a sharp edge.

Distances and heights are in metres and frequencies in MHz, here and in all of `scratchml.radio`.
Arguments broadcast against each other. lg is the logarithm to base 10.
"""

import numpy as np
from numpy.typing import ArrayLike

from scratchml.core.checks import as_numbers
from scratchml.core.errors import InputError
from scratchml.numerics.arrays import Floats

SPEED_OF_LIGHT = 299_792_458.0  # m/s


def lg(x: ArrayLike) -> Floats:
    return np.asarray(np.log10(x))


def positive(**quantities: ArrayLike) -> list[Floats]:
    """Return the quantities as arrays, insisting that a logarithm can be taken of each."""
    arrays = [as_numbers(values, name) for name, values in quantities.items()]
    for name, array in zip(quantities, arrays, strict=True):
        if (array <= 0).any():
            raise InputError(f"{name} must be above 0, but it holds {array.min():g}.")
    return arrays


def wavelength(frequency_mhz: ArrayLike) -> Floats:
    """Return λ = c / f, in metres."""
    [f] = positive(frequency_mhz=frequency_mhz)
    return SPEED_OF_LIGHT / (f * 1e6)


def free_space(distance_m: ArrayLike, frequency_mhz: ArrayLike) -> Floats:
    """Return 20 lg(4πd / λ): power spread over a sphere. It holds some wavelengths out."""
    [d] = positive(distance_m=distance_m)
    return 20 * lg(4 * np.pi * d / wavelength(frequency_mhz))


def close_in(distance_m: ArrayLike, frequency_mhz: ArrayLike, exponent: float) -> Floats:
    """Return free space up to 1 m, and then 10·n dB for each tenfold distance."""
    [d] = positive(distance_m=distance_m)
    return free_space(1.0, frequency_mhz) + 10 * exponent * lg(d)


def alpha_beta_gamma(
    distance_m: ArrayLike, frequency_mhz: ArrayLike, alpha: float, beta: float, gamma: float
) -> Floats:
    """Return 10α lg d + β + 10γ lg f, with f in GHz as the published coefficients expect."""
    d, f = positive(distance_m=distance_m, frequency_mhz=frequency_mhz)
    return 10 * alpha * lg(d) + beta + 10 * gamma * lg(f / 1000)


def break_point(frequency_mhz: ArrayLike, mast_m: ArrayLike, receiver_m: ArrayLike) -> Floats:
    """Return 4·ht·hr / λ, the distance at which the ground enters the first Fresnel zone."""
    ht, hr = positive(mast_m=mast_m, receiver_m=receiver_m)
    return 4 * ht * hr / wavelength(frequency_mhz)


def two_ray(
    distance_m: ArrayLike, frequency_mhz: ArrayLike, mast_m: ArrayLike, receiver_m: ArrayLike
) -> Floats:
    """Return free space up to the break point, and 40 dB for each tenfold distance beyond it."""
    [d] = positive(distance_m=distance_m)
    beyond = np.maximum(d / break_point(frequency_mhz, mast_m, receiver_m), 1.0)
    return free_space(d, frequency_mhz) + 20 * lg(beyond)


def plane_earth(
    distance_m: ArrayLike, frequency_mhz: ArrayLike, mast_m: ArrayLike, receiver_m: ArrayLike
) -> Floats:
    """Return 40 lg d - 20 lg(ht·hr) beyond 4π·ht·hr / λ, where that meets free space.

    Its knee lies π times further out than `two_ray`'s, so far away it is 20 lg π = 9.94 dB lower.
    """
    d, ht, hr = positive(distance_m=distance_m, mast_m=mast_m, receiver_m=receiver_m)
    return np.maximum(free_space(d, frequency_mhz), 40 * lg(d) - 20 * lg(ht * hr))


def fresnel_radius(before_m: ArrayLike, after_m: ArrayLike, frequency_mhz: ArrayLike) -> Floats:
    """Return the first Fresnel zone's radius √(λ·d₁·d₂ / (d₁ + d₂)), √(λd / 4) at the midpoint."""
    d1, d2 = positive(before_m=before_m, after_m=after_m)
    return np.sqrt(wavelength(frequency_mhz) * d1 * d2 / (d1 + d2))


def knife_edge(
    height_m: ArrayLike, before_m: ArrayLike, after_m: ArrayLike, frequency_mhz: ArrayLike
) -> Floats:
    """Return the loss added by an edge that rises `height_m` above the line of sight.

    This is the usual approximation to the Fresnel integral, in v = √2·h / (Fresnel radius).
    """
    radius = fresnel_radius(before_m, after_m, frequency_mhz)
    v = np.sqrt(2) * as_numbers(height_m, "height_m") / radius
    return np.where(v > -0.78, 6.9 + 20 * np.arcsinh(v - 0.1) / np.log(10), 0.0)
