"""The splits on 0/1 columns, found without ever looking at a zero.

Such a column has one cut, so it needs one bin a node. Each row's ones are listed beforehand. A
category then costs one entry a row, however many one-hot columns it has.
"""

import numpy as np

from scratchml.tree.cart import midpoints
from scratchml.tree.fast.levels import Level
from scratchml.tree.fast.ranks import Ranking
from scratchml.tree.fast.tallies import Tallies
from scratchml.tree.steps import Splits

CALLS = 1500  # a few calls of NumPy cost as much as looking at so many entries


def worth_listing(ranking: Ranking, criterion: Tallies, level: Level) -> bool:
    """Tell whether the lists spare enough entries, and their table is no larger than the data."""
    m, k = len(level.rows), len(level.sizes)
    cost = len(ranking.ones) * (2 * m + CALLS) + 8 * CALLS
    return cost < len(ranking.indicators) * m and criterion.width * k <= m


def indicator_splits(ranking: Ranking, criterion: Tallies, level: Level, min_leaf: int) -> Splits:
    """Return the splits (b, k) on all the b indicators."""
    b, k = len(ranking.indicators), len(level.sizes)
    table = np.zeros((criterion.width, (b + 1) * k), dtype=np.int64)  # k bins take the padding
    counts, node = np.zeros_like(table[0]), np.arange(k).repeat(level.sizes)
    for ones in ranking.ones.take(level.rows, axis=1):
        bins = np.multiply(ones, k, dtype=np.intp) + node
        criterion.add(table, level, np.s_[:], bins)
        if min_leaf > 1:
            np.add.at(counts, bins, 1)
    above, totals = (
        (counts, level.sizes) if min_leaf > 1 else (criterion.weight(table), level.totals)
    )
    above = above[k:].reshape(b, k)
    cuts = ((above >= min_leaf) & (above <= totals - min_leaf)).ravel().nonzero()[0]

    whole = (level.statistics * criterion.units).take(cuts % k, axis=1)
    gains = np.full((b, k), -np.inf)
    gains.put(cuts, criterion.gains(table.take(cuts + k, axis=1) * criterion.units, whole))
    features = ranking.indicators[:, None]
    lower = ranking.starts[features]
    thresholds = midpoints(ranking.distinct[lower], ranking.distinct[lower + 1])
    return Splits(features.repeat(k, axis=1), thresholds.repeat(k, axis=1), gains)
