"""`grow` as a loop: each pass splits all the nodes on one level, of one tree or of many."""

import numpy as np

from scratchml.numerics.arrays import Indices, Matrix, Vector
from scratchml.tree.cart import first_best, ties_with
from scratchml.tree.fast.levels import Level
from scratchml.tree.fast.problem import TreeProblem
from scratchml.tree.fast.ranks import Ranking, rank_columns
from scratchml.tree.fast.splits import best_splits
from scratchml.tree.fast.tallies import ClassTallies, NumberTallies, Tallies
from scratchml.tree.growth import Limits, drawn_features, limited_gains, weight_unit
from scratchml.tree.impurity import Array, Criterion, Variance
from scratchml.tree.nodes import Generation, Nodes, assembled


def grow_together(
    X: Matrix,
    ranking: Ranking,
    y: Array,
    weights: Array,
    criterion: Criterion,
    limits: Limits,
    seeds: Array | None,
) -> Nodes:
    """Return what `grow_nodes` would, for each row of `weights` (trees, n) and its seed."""
    level, unit = roots(weights)
    tallies: Tallies
    if isinstance(criterion, Variance):
        tallies = NumberTallies(y, criterion, unit, int(level.totals.max()))
    else:
        tallies = ClassTallies(y, criterion, unit)
    tallies.gains = limited_gains(criterion, limits, weights[0])  # every tree has the same total
    smallest = max(limits.min_samples_split, 2 * limits.min_samples_leaf)
    d, ties = X.shape[1], None
    if seeds is not None and limits.max_features == d:  # then the draws only settle ties
        ties, seeds = drawn_features(d, seeds, 1, np.arange(d)[:, None]).argsort(axis=0), None
    problem = TreeProblem(X, ranking, tallies, *limits, winners_only=True, ties=ties)
    generations: list[Generation] = []
    while True:
        k, (value, impurity) = len(level.sizes), tallies.summarise(level)
        feature, threshold = np.zeros(k, dtype=np.intp), np.empty(k)
        threshold.fill(np.inf)  # all are leaves, so far
        generations.append(Generation(feature, threshold, level.totals, value, impurity))
        parents = ((impurity > 0) & (level.sizes >= smallest)).nonzero()[0]
        if len(generations) > limits.max_depth or not len(parents):
            break

        level = level.only(parents)
        features, thresholds, gains = winning_splits(problem, level, seeds)
        found = (gains > -np.inf).nonzero()[0]
        if not len(found):
            break
        if len(found) < len(parents):  # some nodes' rows cannot be told apart
            level, parents = level.only(found), parents[found]
            features, thresholds = features[found], thresholds[found]
        feature[parents], threshold[parents] = features, thresholds
        values = X.take(level.rows * d + level.spread(features))
        level = level.divided(goes_right=values > level.spread(thresholds))
    nodes = assembled(generations)
    return nodes._replace(weight=unit * nodes.weight)


def regression_trees(X: Matrix, targets: Matrix, max_depth: int) -> Nodes:
    """Return K trees on X (n, d), for targets (K, n)."""
    alike, limits = np.ones(targets.shape, dtype=np.intp), Limits(X.shape[1], max_depth)
    return grow_together(X, rank_columns(X), targets, alike, Variance(), limits, None)


def roots(weights: Array) -> tuple[Level, float]:
    """Return a root for each row of `weights` (trees, n), and the unit that makes them whole."""
    held = weights > 0
    own, unit, whole = weights[held], 1.0, None
    if (own != 1).any():
        if weights.dtype.kind == "f":
            unit = weight_unit(weights) / 2  # as `summable`'s rounding up may have doubled it
        whole = (own / unit).astype(np.int64)
    rows = held.ravel().nonzero()[0] % weights.shape[1]
    return Level(rows, held.sum(axis=1), whole, np.arange(len(weights))), unit


def winning_splits(
    problem: TreeProblem, level: Level, seeds: Array | None
) -> tuple[Indices, Vector, Vector]:
    """Return the feature, the threshold and the gain (k,) of each node's `limited_split`.

    With `seeds`, each node draws some of the features. Without, it tries them all.
    """
    d, k = problem.X.shape[1], len(level.sizes)
    tried = np.arange(problem.max_features)[:, None]
    if seeds is not None:
        tried = drawn_features(d, seeds[level.trees], level.sizes, tried)
    features, thresholds, gains = best_splits(problem, level, tried)  # the offers (f, k)
    won: int | tuple[Indices, Indices] = 0  # a sweep has already chosen
    if len(gains) > 1 and seeds is not None:
        won = first_best(gains), np.arange(k)
    elif len(gains) > 1:  # then the offers may come in any order
        places = features if problem.ties is None else problem.ties[features, level.trees]
        won = np.where(ties_with(gains, gains.max(axis=0)), places, d).argmin(axis=0), np.arange(k)
    features, thresholds, gains = features[won], thresholds[won], gains[won]
    if seeds is not None and len(stuck := (gains == -np.inf).nonzero()[0]):
        features[stuck], thresholds[stuck], gains[stuck] = drawn_on(
            problem, level.only(stuck), seeds
        )
    return features, thresholds, gains


def drawn_on(problem: TreeProblem, level: Level, seeds: Array) -> tuple[Indices, Vector, Vector]:
    """Return the same for nodes whose own features gave no cut: each takes the next that does."""
    d, k = problem.X.shape[1], len(level.sizes)
    places = np.arange(problem.max_features, d)[:, None]
    order = drawn_features(d, seeds[level.trees], level.sizes, places)
    ranks = problem.ranking.ranks.take(level.rows, axis=1)
    differs = ranks != level.spread(ranks[:, level.starts])
    varies = np.logical_or.reduceat(differs, level.starts, axis=1)  # (d, k)
    untried = np.take_along_axis(varies, order, axis=0)

    features, thresholds, gains = np.zeros(k, dtype=np.intp), np.zeros(k), np.full(k, -np.inf)
    while len(hopeful := (untried.any(axis=0) & (gains == -np.inf)).nonzero()[0]):
        first = untried.argmax(axis=0)[hopeful], hopeful
        splits = best_splits(problem, level.only(hopeful), order[first][None])
        features[hopeful], thresholds[hopeful], gains[hopeful] = (part[0] for part in splits)
        untried[first] = False
    return features, thresholds, gains
