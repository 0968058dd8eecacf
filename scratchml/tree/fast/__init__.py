"""The trees of `cart.py`, sooner. Nothing here decides anything: it batches the same formulas.

A tree has thousands of nodes, most of them tiny, and a call for each would cost far more than the
arithmetic. So one pass splits every node on a level, of one tree or of many.

    ranks.py        the order of each column's values, found once for all the trees
    problem.py      the data and the limits, which all the levels share
    levels.py       a level's nodes, laid end to end
    tallies.py      the sums of the rows' statistics, for each node or for each value in it
    splits.py       `best_split` for a whole level
    sweeps.py       only each node's winner, where few rows tie or the level is small
    indicators.py   the same for 0/1 columns
    growth.py       `grow` as a loop over the levels
"""
