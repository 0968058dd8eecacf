"""`best_split` for all the nodes of a level, and all the features that they try.

Call one node and one feature a trial. Rows with equal values always stay together, so a trial's
rows are tallied into a bin for each value that occurs among them, and a cut lies before each bin.
All the trials' bins lie end to end, and one call of `gains` scores every cut.

A cut's gain is the same whichever side is called the left, so only its upper side is added up. No
row with a feature's lowest value is ever there, and such rows are not tallied at all. In a column
of mostly zeros, that is nearly all of them. Where bins would not pay, `sweeps.py` does without.
"""

from typing import NamedTuple

import numpy as np

from scratchml.numerics.arrays import Indices, row_blocks
from scratchml.tree.cart import midpoints
from scratchml.tree.fast.indicators import indicator_splits, worth_listing
from scratchml.tree.fast.levels import Level, best_in_groups
from scratchml.tree.fast.problem import TreeProblem
from scratchml.tree.fast.ranks import unique_keys
from scratchml.tree.fast.sweeps import swept_splits, worth_sweeping
from scratchml.tree.impurity import Array
from scratchml.tree.steps import Splits


class Bins(NamedTuple):
    """The bins of t trials, end to end."""

    features: Indices  # (f, k) each trial's own, with t = f·k
    table: Array  # (width, 1 + bins) a column of zeros, and then each bin's sums
    places: Indices  # the column that each tallied row went into
    edges: Indices  # (t + 1,) where each trial's bins begin
    keys: Array  # (bins,) each bin's rank, plus its trial's bound
    bounds: Array  # (t + 1,) the number of ranks that the earlier trials could have


def best_splits(problem: TreeProblem, level: Level, features: Indices) -> Splits:
    """Return the best split (f, k) of each of a level's k nodes on each of its `features`.

    `features` is (f, k), or (f, 1) if all the nodes try the same. A cut may fall between any two
    neighbouring values that differ, if it leaves `min_samples_leaf` rows on each side. Of cuts
    with equal gain, the lowest is taken.
    """
    if not hasattr(level, "targets"):
        problem.criterion.summarise(level)
    ranking, criterion = problem.ranking, problem.criterion
    d, m, parts = len(ranking.ranks), len(level.rows), []
    # Lists and sweeps do not answer feature by feature, so they serve only to find winners.
    if problem.winners_only and len(features) == d and worth_listing(ranking, criterion, level):
        parts.append(indicator_splits(ranking, criterion, level, problem.min_samples_leaf))
        features, d = ranking.others[:, None], len(ranking.others)

    f = len(features)
    sweeps = problem.winners_only and f > 0 and worth_sweeping(problem, level, f, d)
    load = criterion.width / 2 if sweeps else (ranking.density + 0.2) * (criterion.width + 6) / 16
    for block in row_blocks(f, int(m * load)):
        if sweeps:
            parts.append(swept_splits(problem, level, features[block]))
        else:
            parts.append(best_cuts(problem, level, binned(problem, level, features[block])))
    return Splits(*map(np.concatenate, zip(*parts, strict=True))) if parts[1:] else parts[0]


def binned(problem: TreeProblem, level: Level, features: Indices) -> Bins:
    """Tally the samples by their ranks in their nodes' features, but for rank 0."""
    ranks = level.look_up(problem.ranking.ranks, features)
    features = features.repeat(len(level.sizes) // features.shape[1], axis=1)
    entries, m = (ranks > 0).ravel().nonzero()[0], len(level.rows)
    bounds = np.zeros(features.size + 1, dtype=np.int64)
    problem.ranking.n_values.take(features).cumsum(out=bounds[1:], dtype=np.int64)
    keys = bounds[:-1].reshape(features.shape).repeat(level.sizes, axis=1).take(entries)
    keys += ranks.take(entries)
    keys, places = unique_keys(keys, bounds.item(-1))
    places += 1
    table = problem.criterion.tally(level, remainder(entries, m), places, 1 + len(keys))
    return Bins(features, table, places, keys.searchsorted(bounds), keys, bounds)


def best_cuts(problem: TreeProblem, level: Level, bins: Bins) -> Splits:
    """Return each trial's best cut (f, k)."""
    criterion, ranking, shape = problem.criterion, problem.ranking, bins.features.shape
    sums = bins.table.cumsum(axis=1)  # sums[:, b] is over all the bins before bin b
    at_edges = sums.take(bins.edges, axis=1)
    cuts, trial = cuts_to_score(problem, level, bins, criterion.weight(at_edges))
    upper = at_edges.take(trial + 1, axis=1)
    upper -= sums.take(cuts, axis=1)
    node = (level.statistics * criterion.units).take(remainder(trial, shape[1]), axis=1)
    gains = criterion.gains(upper * criterion.units, node)

    best, tied = best_in_groups(gains, trial, bins.features.size)
    trial, cuts = trial.take(tied), cuts.take(tied)
    ranks = bins.keys.take(np.array([cuts - 1, cuts])) - bins.bounds.take(trial)  # on each side
    ranks[0] *= cuts > bins.edges.take(trial)  # before a trial's first bin lies rank 0
    places = ranks.astype(np.intp, copy=False) + ranking.starts.take(bins.features.take(trial))
    thresholds = np.zeros(shape)
    thresholds.put(trial, midpoints(*ranking.distinct.take(places)))
    return Splits(bins.features, thresholds, best.reshape(shape))


def cuts_to_score(
    problem: TreeProblem, level: Level, bins: Bins, weight_at_edges: Array
) -> tuple[Indices, Indices]:
    """Return the bins before which a cut is allowed and could be the best, and their trials."""
    k, least, edges = len(level.sizes), problem.min_samples_leaf, bins.edges
    trial = np.arange(bins.features.size).repeat(edges[1:] - edges[:-1])  # of each bin
    is_cut = np.ones(len(trial) + 1, dtype=bool)

    if problem.cuts_between_classes():
        held, small = bins.table > 0, np.min_scalar_type(len(bins.table))
        is_cut[:-1] = (held[:, :-1] | held[:, 1:]).sum(axis=0, dtype=small) > 1

    # A trial's first bin has a cut before it only if some rows were not tallied.
    tallied = (weight_at_edges[1:] - weight_at_edges[:-1]).reshape(-1, k)
    is_cut[edges[:-1]] = (tallied < level.totals).ravel()

    if least > 1:
        counts = np.bincount(bins.places, minlength=1).cumsum()
        above = counts.take(edges.take(trial + 1)) - counts[:-1]
        is_cut[:-1] &= np.minimum(above, level.sizes.take(remainder(trial, k)) - above) >= least
    cuts = is_cut[:-1].nonzero()[0]
    return cuts, trial.take(cuts)


def remainder(numbers: Indices, divisor: int) -> Indices:
    """Return numbers % divisor. NumPy has a quick way to divide by one number only for //."""
    return numbers - numbers // divisor * divisor
