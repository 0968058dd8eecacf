from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

DATA = Path(__file__).parents[3] / "data"


def held_out_accuracy(name, n_folds):
    """Return the accuracy over ten seeds, with row i in fold i mod `n_folds`."""
    cells = np.loadtxt(DATA / f"{name}.csv", dtype=str, delimiter=",", skiprows=1)
    X, y = cells[:, :-1].astype(float), cells[:, -1]
    right = []
    for seed in range(10):
        for fold in range(n_folds):
            test = np.arange(len(X)) % n_folds == fold
            forest = RandomForestClassifier(random_state=seed).fit(X[~test], y[~test])
            right.extend(forest.predict(X[test]) == y[test])
    return np.mean(right)


def make():
    rng = np.random.default_rng(0)
    X = rng.uniform(size=(300, 4)).round(2)
    y = (3 * X[:, 0] + np.sin(6 * X[:, 1]) + rng.normal(0, 0.2, len(X))).round(2)
    forest = RandomForestRegressor(1000, max_features=2, oob_score=True, random_state=0).fit(X, y)
    return {
        "iris": held_out_accuracy("iris", 5),
        "digits": held_out_accuracy("digits", 2),
        "numbers": {
            "X": X,
            "y": y,
            "oob_score": forest.oob_score_,
            "importances": forest.feature_importances_,
        },
    }
