"""Every estimator's methods on many kinds of table: `python -m benchmarks.survey [WORD ...]`.

A cell is scikit-learn's time divided by ours. A star marks a fit whose held-out score is more than
0.03 below scikit-learn's.
"""

import sys
import warnings
from functools import partial

from benchmarks.measuring import median_seconds, print_header, print_row, seconds
from benchmarks.pairs import PAIRS, prepared, tables

METHODS = ("predict", "predict_proba", "decision_function", "kneighbors", "transform")


def ratio(our_job, their_job):
    timers = [partial(seconds, our_job), partial(seconds, their_job)]
    ours, theirs = median_seconds(timers, 1)
    if ours + theirs < 1:  # short enough to repeat, now that both are warm
        ours, theirs = median_seconds(timers, 3)
    return f"{theirs / ours:.1f}"


def ratios(pair, X_train, X_test, y_train, y_test):
    models = ours, theirs = pair.ours(), pair.theirs()

    def both(method, *arguments, **options):
        return ratio(*(partial(getattr(model, method), *arguments, **options) for model in models))

    cells = {"fit": both("fit", X_train, y_train)}
    if ours.kind and ours.score(X_test, y_test) < theirs.score(X_test, y_test) - 0.03:
        cells["fit"] += "*"
    methods = [method for method in METHODS if hasattr(ours, method)]
    cells |= {method: both(method, X_test) for method in methods}
    if hasattr(ours, "sample_y"):
        cells["predict with std"] = both("predict", X_test, return_std=True)
    cells["one row"] = both(methods[0], X_test[:1])
    return cells


def main(words):
    warnings.filterwarnings("ignore", module="sklearn")
    print_header("estimator", "method", *(name for name, *_ in tables(200)))
    for pair in PAIRS:
        if pair.theirs and any(word.lower() in pair.name.lower() for word in words):
            columns = [
                ratios(pair, *prepared(*table, pair.ours().kind, pair.large))
                for _, *table in tables(pair.large)
            ]
            for method in columns[0]:
                name = pair.name if method == "fit" else ""
                print_row(name, method, *(cells[method] for cells in columns))


if __name__ == "__main__":
    main(sys.argv[1:] or [""])
