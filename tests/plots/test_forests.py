import numpy as np
import pytest

from scratchml.datasets.bundled import load_iris
from scratchml.forest import RandomForestClassifier, RandomForestRegressor
from scratchml.plots.forests import plot_error_by_trees

X, SPECIES = load_iris()


@pytest.mark.parametrize(
    ("forest", "y", "error"),
    [
        (RandomForestClassifier(n_estimators=7), SPECIES, lambda a, b: np.mean(a != b)),
        (RandomForestRegressor(n_estimators=7), X[:, 3], lambda a, b: np.mean((a - b) ** 2) ** 0.5),
    ],
)
def test_the_curve_runs_from_the_first_tree_to_the_whole_forest(forest, y, error):
    forest.fit(X[::2, :2], y[::2])
    held_out, truth = X[1::2, :2], y[1::2]
    [curve] = plot_error_by_trees(forest, held_out, truth).axes[0].lines
    expected = [error(model.predict(held_out), truth) for model in (forest.estimators_[0], forest)]
    assert list(curve.get_xdata()) == [1, 2, 3, 4, 5, 6, 7]
    assert curve.get_ydata()[[0, -1]] == pytest.approx(expected)
