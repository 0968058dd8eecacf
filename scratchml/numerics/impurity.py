"""How mixed a tree's node is, and how much of that each possible cut would remove.

A cut sends weight L to the left and R to the right, out of W. With I for impurity, its gain is

    1 - (L·I(left) + R·I(right)) / (W·I(node)),

the share of the node's impurity that it removes. Measuring both sides afresh for each of a node's
n cuts would take n² steps. But with the samples in order, each cut differs from the one before by
a single sample, so running sums give all the gains in n steps. That is called a sweep here.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from scratchml.numerics.arrays import Floats, Indices, Matrix, Vector
from scratchml.numerics.levels import Array, Level

# From f orders (f, m) of a level's samples to the gain (f, m) of a cut after each sample. A cut
# after a node's last sample leaves nothing on the right, and its gain means nothing.
Sweep: TypeAlias = Callable[[Indices], Matrix]


def gini(shares: Matrix) -> Vector:
    """Return 1 - Σp² (k,) for k nodes, from the share p of each class in each (k, classes).

    It is the chance that two rows drawn from the node, with replacement, differ in class.
    """
    impurity: Vector = 1 - np.einsum("kc,kc->k", shares, shares)
    return impurity


def entropy(shares: Matrix) -> Vector:
    """Return -Σp·log₂p (k,) for k nodes, from the share p of each class in each (k, classes).

    It is the number of bits that it takes to name a row's class. An absent class adds nothing.
    """
    surprise = np.log2(1 / np.where(shares > 0, shares, 1.0))
    impurity: Vector = np.einsum("kc,kc->k", shares, surprise)
    return impurity


def variance_gains(left_sums: Floats, left: Indices, right: Indices) -> Floats:
    """Return S²/(L·R), the share of a node's variance that each cut removes.

    The node's targets have been given mean 0 and variance 1, so if those on the left add up to S,
    those on the right add up to -S. Predicting each side's mean, S/L and -S/R, lowers the squared
    error from W to W - S²/L - S²/R. L and R are the weights `left` and `right`, and W = L + R.
    """
    return left_sums * left_sums / (left * right)


class Summary(NamedTuple):
    """What is known of k nodes before they are split."""

    weight: Indices  # (k,) how many rows, counting repeats
    value: Matrix  # (k, classes) each class's share, or (k, 1) the mean target
    impurity: Vector  # (k,)


@dataclass(frozen=True)
class SquaredError:
    """The criterion for numbers: a node predicts its mean, and its impurity is its variance."""

    targets: Vector  # (n,)

    def summarise(self, level: Level) -> Summary:
        means, variances, _ = node_moments(self.targets.take(level.rows), level)
        return Summary(level.totals, means[:, None], variances)

    def sweep(self, level: Level) -> Sweep:
        return variance_sweep(self.targets.take(level.rows), level)


@dataclass(frozen=True)
class ClassImpurity:
    """The criterion for classes: a node predicts their shares, judged by "gini" or "entropy"."""

    codes: Indices  # (n,) each row's class, from 0
    n_classes: int
    name: str

    def summarise(self, level: Level) -> Summary:
        cells = level.owner * self.n_classes + self.codes.take(level.rows)
        counts = np.bincount(cells, level.weights, minlength=len(level.sizes) * self.n_classes)
        shares = counts.reshape(-1, self.n_classes) / level.totals[:, None]
        return Summary(level.totals, shares, (gini if self.name == "gini" else entropy)(shares))

    def sweep(self, level: Level) -> Sweep:
        codes = self.codes.take(level.rows)
        if self.name == "entropy":
            return entropy_sweep(codes, level)
        if self.n_classes == 2:  # Gini is then 2p(1 - p): twice the variance of the codes 0 and 1
            return variance_sweep(codes.astype(float), level)
        return gini_sweep(codes, level)


Criterion: TypeAlias = SquaredError | ClassImpurity


def node_moments(targets: Vector, level: Level) -> tuple[Vector, Vector, Vector]:
    """Return each node's mean (k,) and variance (k,), and each target (m,) less its node's mean.

    Measuring from the node's first target keeps the digits of targets far from zero, and gives
    equal targets a variance of exactly 0.
    """
    first = targets.take(level.starts)
    residuals = targets - level.spread(first)
    offsets = level.sums(level.weights * residuals) / level.totals
    residuals -= level.spread(offsets)
    return first + offsets, level.sums(level.weights * residuals**2) / level.totals, residuals


def variance_sweep(targets: Vector, level: Level) -> Sweep:
    """Return the sweep for squared error on the samples' targets (m,).

    Each node's standardised targets add up to zero, so one running sum along the whole level
    starts afresh at every node by itself. They are counted in whole multiples of a tiny unit:
    integers add up faster than floats, and to the same total in any order.
    """
    _, variances, residuals = node_moments(targets, level)
    unit = level.totals.max() / 2.0**60  # no sum is larger than its node's weight
    residuals *= level.weights * level.spread(1 / (unit * np.sqrt(variances)))
    steps = residuals.astype(np.int64)
    steps[level.starts] -= level.sums(steps)  # what rounding left over

    def gains(order: Indices) -> Matrix:
        left, right = level.sides(level.weights_in(order))
        return variance_gains(steps.take(order).cumsum(axis=1) * unit, left, right)

    return gains


def gini_sweep(codes: Indices, level: Level) -> Sweep:
    """Return the sweep for Gini impurity. With class counts c that add up to W, W·I = W - Σc²/W."""
    squares = np.arange(level.totals.max() + 1) ** 2
    return class_sweep(codes, level, squares, lambda weight, tally: weight - tally / weight)


def entropy_sweep(codes: Indices, level: Level) -> Sweep:
    """Return the sweep for entropy. With class counts c, W·I = W·log W - Σc·log c."""
    counts = np.arange(level.totals.max() + 1)
    terms = counts * np.log(np.maximum(counts, 1))
    table = (terms * (2.0**60 / terms[-1])).astype(np.int64)  # a gain is a ratio: any unit will do
    return class_sweep(codes, level, table, lambda weight, tally: table.take(weight) - tally)


def class_sweep(
    codes: Indices, level: Level, table: Indices, cost: Callable[[Indices, Indices], Array]
) -> Sweep:
    """Return the sweep for an impurity with W·I = cost(W, tally), where the tally is Σ table[c].

    A sample that crosses the cut changes the count c of its own class alone, and so just one term
    of each side's tally. Lining the samples up by class shows what that count is as each crosses.
    The work is then the same for a hundred classes as for three.
    """
    codes = codes.astype(np.min_scalar_type(codes.max()))  # bytes are sorted in a single pass
    by_class = codes.argsort(kind="stable")
    groups = _class_groups(codes, by_class, level)
    tallies = np.zeros_like(level.totals)
    np.add.at(tallies, level.owner.take(by_class[groups.starts]), table.take(groups.totals))
    whole_tally, whole_cost = level.spread(tallies), level.spread(cost(level.totals, tallies))

    def gains(order: Indices) -> Matrix:
        weights = level.weights_in(order)
        left, right = level.sides(weights)
        lined_up = codes.take(order).argsort(axis=1, kind="stable")
        lined_up += np.arange(0, order.size, len(codes))[:, None]
        crossing = weights.take(lined_up) if level.weighted else weights
        crossed, waiting = groups.sides(crossing)

        added, removed = np.empty_like(order), np.empty_like(order)
        added.ravel()[lined_up] = table.take(crossed) - table.take(crossed - crossing)
        removed.ravel()[lined_up] = table.take(waiting + crossing) - table.take(waiting)
        left_cost = cost(left, level.running_sums(added, tallies))
        right_cost = cost(right, whole_tally - level.running_sums(removed, tallies))
        shares: Matrix = 1 - (left_cost + right_cost) / whole_cost
        return shares

    return gains


def _class_groups(codes: Indices, by_class: Indices, level: Level) -> Level:
    """Return the samples in the order `by_class`, with a group for each class of each node."""
    codes, owner = codes.take(by_class), level.owner.take(by_class)
    edges = np.ones(len(codes) + 1, dtype=bool)
    edges[1:-1] = (codes[1:] != codes[:-1]) | (owner[1:] != owner[:-1])
    bounds = edges.nonzero()[0]
    return Level(level.rows.take(by_class), level.weights.take(by_class), bounds[1:] - bounds[:-1])
