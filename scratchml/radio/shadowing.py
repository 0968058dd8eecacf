"""Simulated shadowing: the slow swings in signal as buildings and hills pass by."""

import numpy as np

from scratchml.numerics.arrays import Floats, Vector


def correlated_shadowing(
    travelled_m: Vector, decorrelation_m: float, rng: np.random.Generator, n_routes: int = 1
) -> Floats:
    """Return standard normal values (n_routes, n) at these rising positions along a route.

    Two places Δ apart have the correlation ρ = exp(-Δ / decorrelation), which is Gudmundson's
    model. Each value keeps the share ρ of the last, and fresh noise restores the variance to 1.
    """
    kept = np.exp(-np.diff(travelled_m) / decorrelation_m)
    values = rng.standard_normal((len(travelled_m), n_routes))
    for place, rho in enumerate(kept, start=1):
        values[place] = rho * values[place - 1] + np.sqrt(1 - rho**2) * values[place]
    return values.T
