import numpy as np
import pytest
from numpy.testing import assert_allclose

from scratchml import LinearRegression
from scratchml.core.errors import InputError
from scratchml.evaluation import permutation_importance

X = np.random.default_rng(0).normal(size=(4000, 3))
Y = X @ [2, 1, 0]
MODEL = LinearRegression().fit(X, Y)


def test_a_line_loses_twice_each_features_share_of_the_variance():
    before = X.copy()
    result = permutation_importance(MODEL, X, Y, n_repeats=8)
    assert_allclose(result.importances_mean, [2 * 4 / 5, 2 * 1 / 5, 0], atol=0.05)
    assert result.importances.shape == (3, 8)
    assert (before == X).all()


def test_columns_shuffled_together_keep_their_rows():
    def agreement(model, rows, y):
        return np.mean(rows[:, 0] == rows[:, 1])

    twins = X[:, [0, 0]]
    result = permutation_importance(None, twins, Y, scoring=agreement, together=[[0, 1], [0]])
    assert_allclose(result.importances_mean, [0, 1], atol=0.01)


def test_a_data_frames_columns_are_checked():
    frame = pytest.importorskip("pandas").DataFrame(X, columns=list("abc"))
    model = LinearRegression().fit(frame, Y)
    assert permutation_importance(model, frame, Y).importances_mean.argmax() == 0
    with pytest.raises(InputError, match="same order"):
        permutation_importance(model, frame[list("cba")], Y)


@pytest.mark.parametrize("together", [[0, 1], [[3]]])
def test_bad_groups_are_refused(together):
    with pytest.raises(InputError, match="lists of column numbers"):
        permutation_importance(MODEL, X, Y, together=together)
