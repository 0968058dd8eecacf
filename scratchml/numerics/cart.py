"""CART: growing decision trees by the greedy choice of one split after another.

Start with all the rows in one node. For each feature, sort the node's rows by it and score a cut
between every two neighbours. Make the best cut of all, and do the same in both children, until a
node is pure or may not be split. No split is ever reconsidered.

Textbooks write that as a recursion. Here each pass of one loop splits every node of a level, which
gives the same tree. `impurity.py` scores the cuts, and `levels.py` holds a level's nodes.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from scratchml.numerics.arrays import CACHED_VALUES, Floats, Indices, Matrix, row_blocks
from scratchml.numerics.impurity import Criterion
from scratchml.numerics.levels import TIE, Array, Level, node_sorter
from scratchml.numerics.nodes import Growth, Nodes, best_first


class TreeProblem(NamedTuple):
    """The data, and the limits on growth."""

    X: Matrix  # (n, d)
    ranks: Array  # (d, n), from `dense_ranks`
    criterion: Criterion
    max_features: int
    max_depth: int
    max_leaves: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1


class Splits(NamedTuple):
    """The best split of each of k nodes on each of the f features that it tried, all (f, k)."""

    features: Indices
    thresholds: Matrix
    gains: Matrix  # the share of the node's impurity that is removed, or -∞ if there is no cut


@dataclass(frozen=True)
class GrowthStep:
    """The k nodes that were split on one level."""

    depth: int
    nodes: Indices  # (k,) their numbers in `tree`
    level: Level  # the rows that they held
    splits: Splits  # (f, k) what each feature offered
    winners: Indices  # (k,) which of the f offers each node took
    growth: Growth = field(repr=False)

    @property
    def tree(self) -> Nodes:
        """The tree so far, with these nodes' children as its deepest leaves."""
        return self.growth.nodes(self.depth + 1)


def grow(
    problem: TreeProblem, level: Level, growth: Growth, rng: np.random.Generator | None
) -> Iterator[GrowthStep]:
    """Grow a tree from each node of `level`, a level at a time, and record them in `growth`.

    With `rng`, each node tries `max_features` random features. Without, it tries all in order.
    """
    X, criterion = problem.X, problem.criterion
    smallest = max(problem.min_samples_split, 2 * problem.min_samples_leaf)
    summary = criterion.summarise(level)
    nodes = growth.add_level(summary)
    for depth in range(problem.max_depth):
        mixed = (summary.impurity > 0) & (level.sizes >= smallest)
        if not mixed.any():
            return
        level, nodes = level.only(mixed), nodes[mixed]

        splits = offered_splits(problem, level, rng)
        best = splits.gains.max(axis=0)
        if not (possible := best > -np.inf).all():  # some nodes' rows cannot be told apart
            if not possible.any():
                return
            level, nodes, best = level.only(possible), nodes[possible], best[possible]
            splits = Splits(*(part[:, possible] for part in splits))
        winners = (splits.gains >= best - TIE).argmax(axis=0)  # of equals, the first tried
        won = winners, np.arange(len(nodes))
        features, thresholds = splits.features[won], splits.thresholds[won]
        growth.add_splits(nodes, features, thresholds)
        step = GrowthStep(depth, nodes, level, splits, winners, growth)

        values = X.take(level.rows * X.shape[1] + level.spread(features))
        level = level.divided(goes_right=values > level.spread(thresholds))
        summary = criterion.summarise(level)
        nodes = growth.add_level(summary)
        yield step


def best_splits(problem: TreeProblem, level: Level, features: Indices) -> Splits:
    """Return the best split (f, k) of each of a level's k nodes on each of its `features`.

    `features` is (f, k), or (f, 1) if all the nodes try the same. A cut may fall between any two
    neighbouring values that differ, if it leaves `min_samples_leaf` rows on each side. Of cuts
    with equal gain, the lowest is taken.
    """
    n, d = problem.X.shape
    sort, sweep = node_sorter(level, n), problem.criterion.sweep(level)
    too_near_an_end = edge_cuts(level, problem.min_samples_leaf)
    shape = len(features), len(level.sizes)
    splits = Splits(np.empty(shape, dtype=np.intp), np.empty(shape), np.empty(shape))
    splits.features[:] = features
    for tried in row_blocks(len(features), len(level.rows)):
        order, tied = sort(problem.ranks.take(level.spread(features[tried] * n) + level.rows))
        with np.errstate(divide="ignore", invalid="ignore"):  # a cut with nothing to its right
            gains = sweep(order)
        gains[:, too_near_an_end] = -np.inf
        np.copyto(gains[:, :-1], -np.inf, where=tied)
        splits.gains[tried], cuts = level.first_best(gains)

        below, above = level.rows.take(order.take([cuts, cuts + 1], mode="clip")) * d
        splits.thresholds[tried] = midpoints(
            problem.X.take(below + features[tried]), problem.X.take(above + features[tried])
        )
    return splits


def midpoints(below: Floats, above: Floats) -> Floats:
    """Return thresholds t halfway between the values, such that below ≤ t < above.

    Between two adjacent floats the midpoint can round up to `above`, and `below` then serves.
    """
    middle = (below + above) / 2
    return np.where(middle < above, middle, below)


def edge_cuts(level: Level, min_samples_leaf: int) -> Indices:
    """Return the samples after which a cut would leave too few on one side of their node."""
    # Around each border between nodes. The first node's reach back wraps round to the last node.
    return (level.starts[:, None] + np.arange(-min_samples_leaf, min_samples_leaf - 1)).ravel()


def offered_splits(problem: TreeProblem, level: Level, rng: np.random.Generator | None) -> Splits:
    """Return the best split on each feature that each node is allowed to try.

    A node that drew only features which cannot split it draws on until it finds one that can.
    """
    d, k = problem.X.shape[1], len(level.sizes)
    if rng is None:
        return best_splits(problem, level, np.arange(d)[:, None])
    splits = best_splits(problem, level, draw_features(d, problem.max_features, k, rng))
    if problem.max_features < d and (stuck := splits.gains.max(axis=0) == -np.inf).any():
        n_stuck = int(stuck.sum())
        others = best_splits(problem, level.only(stuck), draw_features(d, d, n_stuck, rng))
        first_usable = (others.gains > -np.inf).argmax(axis=0), np.arange(n_stuck)
        for part, other in zip(splits, others, strict=True):
            part[0, stuck] = other[first_usable]
    return splits


def draw_features(d: int, f: int, k: int, rng: np.random.Generator) -> Indices:
    """Return (f, k): for each of k nodes, f different features out of d, in random order.

    Shuffling all d features for every node would cost more than trying f of them. So many nodes
    share a shuffle, as if it were a pack of cards, and each cuts the pack at a random place.
    """
    n_packs = min(k, 1 + CACHED_VALUES // (8 * d))
    packs = rng.random((n_packs, d)).argsort(axis=1)
    twice = np.concatenate([packs, packs], axis=1)  # so that a hand can run past the end
    cuts = np.arange(k) % n_packs * 2 * d + rng.integers(d, size=k)
    return twice.take(cuts + np.arange(f)[:, None])


def finished(problem: TreeProblem, growth: Growth) -> Nodes:
    """Return the grown trees, cut back to their best `max_leaves` leaves if there is a limit."""
    nodes = growth.nodes()
    return nodes if problem.max_leaves is None else best_first(nodes, problem.max_leaves)
