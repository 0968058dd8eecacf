import numpy as np
import pytest

from scratchml.core.errors import InputError
from scratchml.evaluation import ThresholdClassifier, balanced_accuracy


@pytest.mark.parametrize("seed", range(5))
def test_no_other_threshold_is_better(seed):
    rng = np.random.default_rng(seed)
    y = rng.random(60) < 0.25
    X = (rng.normal(size=(60, 3)) + np.outer(y, rng.normal(size=3))).round(1)
    scores = [balanced_accuracy(y, column > value) for column in X.T for value in column]
    model = ThresholdClassifier().fit(X, y)
    best = pytest.approx(max(max(scores), 1 - min(scores)))
    assert balanced_accuracy(y, model.predict(X)) == best
    assert model.cuts_[model.feature_].balanced_accuracy == best


@pytest.mark.parametrize("low", [0.0, 1.0, np.nextafter(1, 2), 1.7e9])
@pytest.mark.parametrize("labels", [["a", "b"], [7, -2], [True, False]])
def test_adjacent_floats_are_split_and_labels_come_back(low, labels):
    X = [[low], [np.nextafter(low, np.inf)]]
    assert ThresholdClassifier().fit(X, labels).predict(X).tolist() == labels


def test_a_constant_feature_gives_one_answer():
    model = ThresholdClassifier().fit([[14.62]] * 3, [0, 0, 1])
    assert model.predict([[0], [14.62], [99]]).tolist() == [0, 0, 0]


def test_explain():
    model = ThresholdClassifier().fit([[0, -60], [0, -80]], ["first", "higher"])
    assert model.explain([0, -65]) == "x[1] = -65 > -70, so first"


@pytest.mark.parametrize("y", [[0, 0, 0], [0, 1, 2]])
def test_it_needs_two_classes(y):
    with pytest.raises(InputError, match="exactly two"):
        ThresholdClassifier().fit([[0], [1], [2]], y)
