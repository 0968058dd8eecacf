import numpy as np
from scipy.special import erfc, fresnel, modfresnelm


def half_plane(k_rho, incoming, outgoing):
    """Sommerfeld's exact field of a plane wave at a conducting screen, polarised along its edge."""

    def wave(angle):
        share = erfc(-np.sqrt(2j * k_rho) * np.cos(angle / 2)) / 2
        return np.exp(1j * k_rho * np.cos(angle)) * share

    return wave(outgoing - incoming) - wave(outgoing + incoming)


def make():
    x = np.array([1e-8, 1e-3, 0.1, 0.5, 1, 3, 5.5, 7.99, 8, 12, 40, 1e3])
    F = 2j * np.sqrt(x) * np.exp(1j * x) * modfresnelm(np.sqrt(x))[0]
    v = np.array([0.01, 0.5, 1, 2, 3, 5])
    S, C = fresnel(v)
    outgoing = np.linspace(0.1, 6.2, 14)
    field = half_plane(30.0, 1.0, outgoing)
    return {
        "transition": {"x": x, "real": F.real, "imag": F.imag},
        "knife_edge": {"v": v, "loss_db": -10 * np.log10(((0.5 - C) ** 2 + (0.5 - S) ** 2) / 2)},
        "half_plane": {
            "k_rho": 30.0,
            "incoming": 1.0,
            "outgoing": outgoing,
            "real": field.real,
            "imag": field.imag,
        },
    }
