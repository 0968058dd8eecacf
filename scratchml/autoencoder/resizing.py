"""Add a hidden unit to a trained network, or take one out, and disturb its output least.

The network is two layers, [encoder, decoder], and its output is linear in the hidden values h:
z = Wh + c. As in `backpropagation.py`, every sample is a column.

Pruning is Optimal Brain Surgeon, applied to all of a unit's output weights at once. The Hessian of
the squared change in z is the covariance of h, so the method's quadratic model is exact here.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scratchml.mlp.backpropagation import Layer
from scratchml.numerics.arrays import Matrix, Vector


def add_unit(layers: Sequence[Layer], weights: Vector, bias: float = 0.0) -> list[Layer]:
    """Return [encoder, decoder] with one more hidden unit, last, that has these `weights` (d,).

    Its links to the output are zero, so the output is unchanged until training finds it a use.
    """
    encoder, decoder = layers
    silent = np.zeros(len(decoder.biases))
    return [
        Layer(np.vstack([encoder.weights, weights]), np.append(encoder.biases, bias)),
        Layer(np.column_stack([decoder.weights, silent]), decoder.biases),
    ]


def remove_unit(layers: Sequence[Layer], unit: int) -> list[Layer]:
    """Return [encoder, decoder] without this hidden unit's weights, bias and output links."""
    encoder, decoder = layers
    return [
        Layer(np.delete(encoder.weights, unit, axis=0), np.delete(encoder.biases, unit)),
        Layer(np.delete(decoder.weights, unit, axis=1), decoder.biases),
    ]


@dataclass(frozen=True)
class Activity:
    """How the hidden units move together over many samples."""

    mean: Vector  # (units,)
    precision: Matrix  # P (units, units), the inverse of their covariance


def hidden_activity(hidden: Matrix) -> Activity:
    """Return the mean and the inverse covariance, divided by n, of hidden values (units, n).

    10⁻¹⁰ on the diagonal lets the inverse exist when a unit is constant or repeats another.
    """
    mean = hidden.mean(axis=1)
    centred = hidden - mean[:, None]
    covariance = centred @ centred.T / hidden.shape[1]
    return Activity(mean, np.linalg.inv(covariance + 1e-10 * np.eye(len(mean))))


def unit_significance(decoder: Layer, activity: Activity) -> Vector:
    """Return for each unit (units,) the mean squared change in the output after `hand_over`.

    A unit matters only through what the others cannot tell. Regressed on them, unit j keeps the
    variance 1 / Pⱼⱼ, and that reaches output i through Wᵢⱼ. So its significance is
    meanᵢ(Wᵢⱼ²) / Pⱼⱼ, Optimal Brain Surgeon's saliency. Its mean activation says nothing: a unit
    that is always on is only a bias.
    """
    significance: Vector = np.mean(decoder.weights**2, axis=0) / np.diag(activity.precision)
    return significance


def hand_over(decoder: Layer, activity: Activity, unit: int) -> Layer:
    """Return a decoder in which the other units do this one's work, and its own links are zero.

    The least-squares guess of unit j from the others is hⱼ ≈ mⱼ - Σₖ (Pⱼₖ / Pⱼⱼ)(hₖ - mₖ), over
    k ≠ j, with m the means. Putting that in for hⱼ takes ΔW = W[:, j]·P[j] / Pⱼⱼ from the weights
    and adds ΔW·m to the biases. This is Optimal Brain Surgeon's update.
    """
    P = activity.precision
    change = np.outer(decoder.weights[:, unit], P[unit] / P[unit, unit])
    return Layer(decoder.weights - change, decoder.biases + change @ activity.mean)
