import pytest

from scratchml import LinearRegression
from scratchml.core.errors import InputError
from scratchml.evaluation import ThresholdClassifier
from scratchml.evaluation.scoring import as_scorer

X = [[0], [1], [2], [3], [4]]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("balanced_accuracy", 3 / 4),
        ("precision", 1),
        ("recall", 1 / 2),
        ("f1", 2 / 3),
        ("f1_macro", 7 / 12),
    ],
)
def test_scorers_by_name(name, expected):
    model = ThresholdClassifier().fit(X, [0, 0, 0, 1, 1])
    assert as_scorer(name)(model, X, [0, 1, 1, 1, 1]) == pytest.approx(expected)


@pytest.mark.parametrize("model", [ThresholdClassifier(), LinearRegression()])
def test_roc_auc_needs_a_model_that_ranks(model):
    y = [0, 0, 0, 1, 1]
    with pytest.raises(InputError, match="predict_proba"):
        as_scorer("roc_auc")(model.fit(X, y), X, y)
