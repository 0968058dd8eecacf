"""Trees, forests, nearest neighbours and naive Bayes. Quality is always judged on unseen rows."""

from functools import partial

import numpy as np
from sklearn import datasets, ensemble, naive_bayes, neighbors, tree

from benchmarks.workload import Contest, Workload
from scratchml.datasets.bundled import load_digits
from scratchml.forest import RandomForestClassifier
from scratchml.knn import KNeighborsClassifier
from scratchml.naive_bayes import GaussianNB
from scratchml.tree import DecisionTreeClassifier, DecisionTreeRegressor

TREE = DecisionTreeClassifier, partial(tree.DecisionTreeClassifier, random_state=0)
REGRESSION_TREE = DecisionTreeRegressor, partial(tree.DecisionTreeRegressor, random_state=0)
FOREST = RandomForestClassifier, partial(ensemble.RandomForestClassifier, random_state=0)
FOREST_ON_ALL_CORES = RandomForestClassifier, partial(FOREST[1], n_jobs=-1)
KNN = KNeighborsClassifier, neighbors.KNeighborsClassifier
BAYES = GaussianNB, naive_bayes.GaussianNB


def clusters(n, d, n_classes=2, n_test=5000, rounded=False):
    """Return training and test rows from overlapping classes, with 5% of the labels random."""
    X, y = datasets.make_classification(
        n + n_test,
        d,
        n_informative=min(d, 10),
        n_redundant=0,
        n_classes=n_classes,
        flip_y=0.05,
        random_state=1,
    )
    X = X.round() if rounded else X
    return X[:n], y[:n], X[n:], y[n:]


def surface(n, d):
    X, y = datasets.make_friedman1(n + 5000, d, noise=1, random_state=1)
    return X[:n], y[:n], X[n:], y[n:]


def yes_or_no(n, d):
    """Return features that are 1 in one row in fifty, and otherwise 0."""
    rng = np.random.default_rng(1)
    X = (rng.uniform(size=(n + 5000, d)) < 0.02).astype(float)
    y = X @ rng.normal(size=d) > 0
    return X[:n], y[:n], X[n:], y[n:]


def digits():
    X, y = load_digits()
    return X[::2].copy(), y[::2], X[1::2].copy(), y[1::2]


def fit(models, X, y, X_test, y_test):
    jobs = (lambda model=model: model().fit(X, y) for model in models)
    return Contest(*jobs, quality=lambda model: model.score(X_test, y_test))


def fit_and_predict(models, X, y, X_test, y_test):
    jobs = (lambda model=model: model().fit(X, y).predict(X_test) for model in models)
    return Contest(*jobs, quality=lambda predicted: np.mean(predicted == y_test))


def predict_singly(models, X, y, X_test, y_test):
    fitted = [model().fit(X, y) for model in models]
    jobs = (lambda model=model: [model.predict([x])[0] for x in X_test[:200]] for model in fitted)
    return Contest(*jobs, quality=lambda predicted: np.mean(predicted == y_test[:200]))


def row(name, task, models, data, tolerance=0.01, target=None):
    measure = "R²" if models is REGRESSION_TREE else "accuracy"
    return Workload(name, lambda: task(models, *data()), measure, tolerance, target)


LARGE, SMALL = partial(clusters, 50_000, 10), partial(clusters, 1150, 4)
MILLION = partial(clusters, 1_000_000, 10, n_classes=3, n_test=1_000_000)
LOW_DIMENSIONAL = partial(clusters, 100_000, 4, n_test=100_000)
OTHER_SHAPES = {
    "200 × 4": partial(clusters, 200, 4, n_test=1000),
    "2,000 × 10": partial(clusters, 2000, 10),
    "200 × 2,000": partial(clusters, 200, 2000, n_test=1000),
    "2,000 × 10, 50 classes": partial(clusters, 2000, 10, n_classes=50),
    "10,000 × 10, tied": partial(clusters, 10_000, 10, rounded=True),
    "2,000 × 300, mostly zeros": partial(yes_or_no, 2000, 300),
    "digits": digits,
}
FAMILIES = {"tree": TREE, "forest of 100": FOREST, "KNN": KNN, "naive Bayes": BAYES}

WORKLOADS = [
    row("naive Bayes fit and predict, 1,000,000 × 10", fit_and_predict, BAYES, MILLION, 1e-5, 4),
    row("tree fit, 50,000 × 10", fit, TREE, LARGE, target=3),
    row("forest of 100, fit, 1,150 × 4", fit, FOREST, SMALL, target=2.5),
    row("forest of 100, fit, 50,000 × 10", fit, FOREST, LARGE, target=2),
    row("KNN fit and predict, 100,000 × 4", fit_and_predict, KNN, LOW_DIMENSIONAL, 1e-5, 1.5),
    row("forest of 100, fit, 50,000 × 10, against n_jobs=-1", fit, FOREST_ON_ALL_CORES, LARGE),
    row("regression tree fit, 50,000 × 10", fit, REGRESSION_TREE, partial(surface, 50_000, 10)),
]
# On few rows, ties between equally good splits move a score by a point or two either way.
for family, models in FAMILIES.items():
    WORKLOADS += [
        row(f"{family} fit and predict, {shape}", fit_and_predict, models, data, tolerance=0.03)
        for shape, data in OTHER_SHAPES.items()
    ]
    WORKLOADS.append(row(f"{family} predict, row by row", predict_singly, models, SMALL, 0.03))
