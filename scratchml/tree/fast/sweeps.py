"""`best_split` for a level in which few rows tie, or which is too small for ties to matter.

Bins then spare little arithmetic, and cost many calls. So each node's rows are simply sorted by
each feature, and running sums pass along them. Only each node's winner is kept.
"""

from typing import Any

import numpy as np

from scratchml.numerics.arrays import Indices
from scratchml.tree.cart import midpoints
from scratchml.tree.fast.levels import Level, best_in_groups
from scratchml.tree.fast.problem import TreeProblem
from scratchml.tree.fast.ranks import KEY_BITS
from scratchml.tree.steps import Splits

SIDES = np.arange(2)[:, None, None]  # of a cut: the row that it follows, and the next
FEW_CUTS = 1500  # are quicker to score than to prune
CALLS = 35_000  # what the extra calls for bins cost, in passes over one entry


def worth_sweeping(problem: TreeProblem, level: Level, f: int, d: int) -> bool:
    """Tell whether a sweep is quicker, where each node tries f of the d features that are left.

    For each entry, a sweep pays for a sort and for every statistic. Bins pay more, but only for
    ranks that are not 0.
    """
    n, m = len(problem.X), len(level.rows)
    if len(level.sizes).bit_length() + n.bit_length() + m.bit_length() > KEY_BITS:
        return False  # there are millions of rows
    binning: float = 4 * problem.ranking.density * problem.X.shape[1] / d
    return f * m * (1 + problem.criterion.width - binning) < CALLS


def swept_splits(problem: TreeProblem, level: Level, features: Indices) -> Splits:
    """Return the best split (1, k) of each node on any of its features (f, k) or (f, 1)."""
    m, k = len(level.rows), len(level.sizes)
    order, cuts, nodes = sorted_cuts(problem, level, features)
    gains = problem.criterion.gains_after(level, order, cuts, nodes)
    best, tied = best_in_groups(gains, nodes, k)
    if problem.ties is not None:  # whichever is written last stays
        places = problem.ties[features[cuts[tied] // m, 0], level.trees[nodes[tied]]]
        tied = tied[(-places).argsort(kind="stable")]
    won = np.zeros(k, dtype=np.intp)  # where there is no cut, the threshold is never read
    won[nodes[tied]] = cuts[tied]
    feature = features[won // m, 0 if features.shape[1] == 1 else np.arange(k)][None]
    below, above = problem.X[level.rows[order.take(won + SIDES)], feature]
    return Splits(feature, midpoints(below, above), best[None])


def sorted_cuts(
    problem: TreeProblem, level: Level, features: Indices
) -> tuple[Indices, Indices, Indices]:
    """Return the samples' order (f, m) within their nodes, the cuts (c,), and their nodes (c,).

    A cut is given as the place in the flattened order that it follows.
    """
    m, k = len(level.rows), len(level.sizes)
    # One whole number sorts by node and then by rank, and has the sample in its last bits.
    bits, rank_bits = m.bit_length(), len(problem.X).bit_length()
    step = 2 ** (rank_bits + bits)
    whole: Any = np.int32 if k * step < 2**31 else np.int64  # the shorter sort twice as fast
    keys = np.left_shift(level.look_up(problem.ranking.ranks, features), bits, dtype=whole)
    floors = np.arange(k, dtype=whole) * whole(step)
    keys += floors.repeat(level.sizes) + np.arange(m, dtype=whole)
    keys.sort()
    order = (keys & (2**bits - 1)).astype(np.intp)
    keys = keys.ravel() >> bits

    is_cut = np.empty(order.shape, dtype=bool)
    differs = np.not_equal(keys[:-1], keys[1:], out=is_cut.ravel()[:-1])
    if np.count_nonzero(differs) > FEW_CUTS and problem.cuts_between_classes():
        classes = level.targets.take(order.ravel()[1:-1])
        differs[1:-1] &= (classes[:-1] != classes[1:]) | ~(differs[:-2] & differs[2:])  # or a tie
    is_cut[:, level.starts - 1] = False  # after a node's last sample
    if problem.min_samples_leaf > 1:
        on_left = np.arange(1, m + 1) - level.spread(level.starts)
        on_right = level.spread(level.sizes) - on_left
        is_cut &= np.minimum(on_left, on_right) >= problem.min_samples_leaf
    cuts = is_cut.ravel().nonzero()[0]
    return order, cuts, (keys[cuts] >> rank_bits).astype(np.intp)
