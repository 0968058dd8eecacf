"""How time and memory grow with ten times the rows: `python -m benchmarks.growth [WORD ...]`."""

import sys
from functools import partial

import numpy as np

from benchmarks.measuring import print_header, print_row, seconds, with_peak_megabytes
from benchmarks.pairs import PAIRS, prepared, simulated

# The smaller size: by default half of a pair's `large`.
ROWS = {
    "GaussianProcessRegressor": 400,
    "SVR": 5000,
    "SVC": 5000,
    "SparseGaussianProcessRegressor": 10_000,
    "DenoisingAutoencoder": 2000,
}


def cost(job):
    time = []
    _, megabytes = with_peak_megabytes(lambda: time.append(seconds(job)))
    return time[0], megabytes


def costs(pair, n):
    """Return the seconds and megabytes of fitting n rows, and of answering for 20,000."""
    model = pair.ours()
    X, _, y, _ = prepared(*simulated(n), 3, model.kind, n)
    fitting = cost(partial(model.fit, X, y))
    queries = np.random.default_rng(0).normal(size=(20_000, X.shape[1]))
    return *fitting, *cost(partial(model.predict if model.kind else model.transform, queries))


def main(words):
    print_header("estimator", "rows", "fit (s)", "fit (MB)", "predict (s)", "predict (MB)")
    for pair in PAIRS:
        if any(word.lower() in pair.name.lower() for word in words):
            n = ROWS.get(pair.name, pair.large // 2)
            changes = zip(costs(pair, n), costs(pair, 10 * n), (".2g", ".0f") * 2, strict=True)
            cells = (f"{small:{form}} → {large:{form}}" for small, large, form in changes)
            print_row(pair.name, f"{n:,} → {10 * n:,}", *cells)


if __name__ == "__main__":
    main(sys.argv[1:] or [""])
