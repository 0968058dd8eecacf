"""How a wave bends round the edge of a wedge: the uniform theory of diffraction.

Rays alone leave sharp boundaries, where the direct ray or a face's reflection suddenly stops. A
real field has no such jumps. The edge therefore acts as a source of its own, with one term for each
of four possible boundaries. A term is weak far from its boundary, and on it is exactly half of the
ray that stops there, with the sign that closes the gap.

The formula is Kouyoumjian and Pathak's for a perfect conductor, with the electric field along the
edge. As Luebbers proposed, each face's reflection coefficient stands in for the conductor's -1.
"""

import numpy as np

from scratchml.numerics.arrays import Floats
from scratchml.radio.materials import Complexes, fresnel_te

SERIES_BELOW = 8.0  # both expansions of F are good to ten digits here
TERMS = 45


def transition(x: Floats) -> Complexes:
    """Return F(x) = 2j·√x·exp(jx)·∫ exp(-jτ²) dτ, the integral running from √x to ∞.

    F rises from 0 on a boundary to 1 far from it. With z = √(jx) it is √π·z·exp(z²)·erfc z, which
    has a power series for small x and a continued fraction for large x.
    """
    z = np.sqrt(1j * np.asarray(x))
    is_small = x < SERIES_BELOW
    small, large = z[is_small], z[~is_small]
    series, fraction = np.zeros_like(small), large
    for k in range(TERMS, 0, -1):
        series = 2 * small**2 / (2 * k - 1) * (1 + series)  # Σ (2z²)ᵏ / (1·3···(2k - 1))
        fraction = large + (k / 2) / fraction  # z + ½ / (z + 1 / (z + ...))
    F = np.empty(z.shape, dtype=complex)
    F[is_small] = np.sqrt(np.pi) * small * np.exp(small**2) - series
    F[~is_small] = large / fraction
    return F


def boundary_term(angle: Floats, opening: Floats, kL: Floats) -> Complexes:
    """Return cot(πε / 2·opening)·F(2kL·sin²(ε/2)), with ε the angle from a boundary.

    ε is `angle` less the nearest multiple of 2·opening. At ε = 0 the cotangent is infinite and F is
    zero. Their product has a finite limit, so a tiny ε gives the value there.
    """
    epsilon = angle - 2 * opening * np.round(angle / (2 * opening))
    epsilon = np.where(np.abs(epsilon) < 1e-12, 1e-12, epsilon)
    F = transition(2 * kL * np.sin(epsilon / 2) ** 2)
    return np.asarray(F / np.tan(np.pi * epsilon / (2 * opening)))


def wedge_diffraction(
    incoming: Floats, outgoing: Floats, opening: Floats, kL: Floats, eta: complex | Complexes
) -> Complexes:
    """Return the diffracted field, as a share of the free-space field over the same length.

    Arguments, one of each for every ray:
        incoming, outgoing: the angles φ' and φ of the source and the receiver, in radians, measured
            about the edge from one face and through the air.
        opening: the other face's angle nπ. It is 3π/2 for a square corner and 2π for a screen.
        kL: 2π/λ times L = s'·s·sin²β / (s' + s), where s' and s are the lengths before and after
            the edge and β is the angle between the ray and the edge.
        eta: the faces' permittivity.
    """
    difference, total = outgoing - incoming, outgoing + incoming
    # Each face reflects at the angle of whichever ray is nearer to it. That choice does not ask
    # which end is the source, so the result is reciprocal.
    first_face = fresnel_te(eta, np.abs(np.sin(np.minimum(incoming, outgoing))))
    second_face = fresnel_te(eta, np.abs(np.sin(opening - np.maximum(incoming, outgoing))))

    angles = np.pi + np.stack([difference, -difference, -total, total])
    shadow, other_shadow, first_mirror, second_mirror = boundary_term(angles, opening, kL)
    terms = shadow + other_shadow + first_face * first_mirror + second_face * second_mirror
    n = opening / np.pi
    return np.asarray(-np.exp(-0.25j * np.pi) / (2 * n * np.sqrt(2 * np.pi * kL)) * terms)
