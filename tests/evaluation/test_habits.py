"""What a scikit-learn user types from memory, beside scikit-learn itself."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from scratchml import (
    PCA,
    SVC,
    DecisionTreeClassifier,
    GaussianNB,
    KNeighborsClassifier,
    LinearRegression,
    evaluation,
)
from scratchml.core.errors import InputError
from scratchml.datasets.bundled import load_iris
from scratchml.evaluation import (
    GridSearchCV,
    KFold,
    StandardScaler,
    cross_val_score,
    make_pipeline,
    train_test_split,
)
from scratchml.evaluation.scoring import SCORERS

pytest.importorskip("sklearn")

from sklearn import linear_model, metrics, model_selection, preprocessing

X, SPECIES = load_iris()
RNG = np.random.default_rng(0)
LABELS, GUESSES = RNG.choice(["c", "a", "b"], (2, 103), p=[0.6, 0.3, 0.1])


@pytest.mark.parametrize(
    ("name", "params"),
    [("KFold", {}), ("StratifiedKFold", {}), ("LeaveOneOut", {}), ("TimeSeriesSplit", {"gap": 2})],
)
def test_splitters_that_do_not_shuffle_give_its_splits(name, params):
    ours, theirs = (getattr(home, name)(**params) for home in (evaluation, model_selection))
    assert ours.get_n_splits(LABELS) == theirs.get_n_splits(LABELS)
    for mine, expected in zip(
        ours.split(LABELS, LABELS), theirs.split(LABELS, LABELS), strict=True
    ):
        assert [list(rows) for rows in mine] == [list(rows) for rows in expected]


@pytest.mark.parametrize("scoring", SCORERS)
def test_every_scorer_gives_its_scores_on_its_splitter(scoring):
    of_numbers = scoring == "r2" or "error" in scoring
    model, y = (LinearRegression(), X[:, 3]) if of_numbers else (GaussianNB(), X[:, 3] > 1.5)
    options = {
        "cv": model_selection.GroupKFold(3),
        "groups": np.arange(150) % 7,
        "scoring": scoring,
    }
    expected = model_selection.cross_val_score(model, X[:, :2], y, **options)
    assert_allclose(cross_val_score(model, X[:, :2], y, **options), expected)


@pytest.mark.parametrize("name", ["precision_score", "recall_score", "f1_score"])
@pytest.mark.parametrize("average", ["macro", "weighted", "micro", None])
def test_averages(name, average):
    ours, theirs = (getattr(home, name) for home in (evaluation, metrics))
    assert_allclose(
        ours(LABELS, GUESSES, average=average), theirs(LABELS, GUESSES, average=average)
    )


@pytest.mark.parametrize(
    "name", ["root_mean_squared_error", "mean_squared_error", "mean_absolute_error", "r2_score"]
)
def test_errors_of_several_weighted_outputs(name):
    arguments, weights = (X[:, :2] * [1, 20], X[:, 2:]), np.arange(150) % 4
    ours, theirs = (getattr(home, name) for home in (evaluation, metrics))
    assert_allclose(
        ours(*arguments, sample_weight=weights), theirs(*arguments, sample_weight=weights)
    )


def test_a_confusion_matrix_in_the_order_asked_for():
    expected = metrics.confusion_matrix(LABELS, GUESSES, labels=["c", "z", "a"])
    assert_array_equal(
        evaluation.confusion_matrix(LABELS, GUESSES, labels=["c", "z", "a"]), expected
    )


@pytest.mark.parametrize(
    "sizes", [{"test_size": 7}, {"train_size": 0.7}, {"train_size": 20, "test_size": 0.25}]
)
def test_the_sizes_of_a_split(sizes):
    rows = np.arange(103)
    expected = model_selection.train_test_split(rows, shuffle=False, **sizes)
    assert list(map(list, train_test_split(rows, shuffle=False, **sizes))) == list(
        map(list, expected)
    )
    train, test = train_test_split(rows, stratify=LABELS, **sizes)
    assert not set(train) & set(test)
    for side, theirs in zip((train, test), expected, strict=True):
        assert len(side) == len(theirs)
        for label in "abc":
            assert abs((LABELS[side] == label).sum() - (label == LABELS).mean() * len(side)) < 1.3


def test_another_librarys_classifier_gets_stratified_folds():
    def rarest(model, X, y):
        return np.unique(y, return_counts=True)[1].min()

    theirs = linear_model.RidgeClassifier()
    for model in (theirs, make_pipeline(StandardScaler(), theirs)):
        assert set(cross_val_score(model, X, SPECIES, scoring=rarest)) == {10}


def test_a_steps_own_fit_transform_keeps_the_target_out_of_the_features():
    categories, noise = RNG.integers(200, size=(600, 1)), RNG.normal(size=600)
    model = make_pipeline(preprocessing.TargetEncoder(), LinearRegression())
    assert cross_val_score(model, categories, noise).mean() > -0.08


def test_a_search_reports_as_it_does():
    grid, cv = {"var_smoothing": [1, 1e-9, 1e-8]}, KFold(3, shuffle=True)
    weights = 1 + np.arange(150) % 3
    ours = GridSearchCV(GaussianNB(), grid, cv=cv, n_jobs=2).fit(X, SPECIES)
    theirs = model_selection.GridSearchCV(GaussianNB(), grid, cv=cv).fit(X, SPECIES)
    assert ours.best_index_ == theirs.best_index_
    for key in ours.cv_results_.keys() - {"params"}:
        assert_allclose(ours.cv_results_[key], list(theirs.cv_results_[key]))
    ours.fit(X, SPECIES, sample_weight=weights)
    assert ours.best_estimator_.class_count_.sum() == weights.sum()


def test_a_search_may_score_the_training_rows_talk_and_not_refit(capsys):
    grid, options = {"var_smoothing": [1, 1e-9]}, {"cv": KFold(4), "return_train_score": True}
    theirs = model_selection.GridSearchCV(GaussianNB(), grid, **options).fit(X, SPECIES)
    ours = GridSearchCV(GaussianNB(), grid, verbose=3, **options).fit(X, SPECIES)
    assert_allclose(ours.cv_results_["mean_train_score"], theirs.cv_results_["mean_train_score"])
    assert f"{theirs.best_score_:.4g}  {theirs.best_params_}" in capsys.readouterr().out
    assert ours.n_features_in_ == 4
    assert ours.set_params(refit=False).fit(X, SPECIES).best_params_ == theirs.best_params_
    with pytest.raises(InputError, match="refit=True"):
        ours.predict(X)


@pytest.mark.parametrize("scoring", [None, ["f1_macro", "roc_auc_ovr"], {"right": "accuracy"}])
def test_several_scores_of_the_same_fits(scoring):
    options = {"cv": evaluation.StratifiedKFold(3), "scoring": scoring, "return_train_score": True}
    ours, theirs = (
        home.cross_validate(estimator=GaussianNB(), X=X[:, :2], y=SPECIES, **options)
        for home in (evaluation, model_selection)
    )
    assert ours.keys() == theirs.keys() - {"fit_time", "score_time"}
    for key, scores in ours.items():
        assert_allclose(scores, theirs[key])


@pytest.mark.parametrize("zero_division", [0, 1])
def test_the_report_on_a_classifier_that_never_answers_one_class(zero_division):
    labels = LABELS, np.where(GUESSES == "b", "a", GUESSES)
    options = {"target_names": ["x", "y", "z"], "digits": 3, "zero_division": zero_division}
    ours, theirs = evaluation.classification_report, metrics.classification_report
    assert ours(*labels, **options).split() == theirs(*labels, **options).split()
    expected = theirs(*labels, **options, output_dict=True)
    for name, row in ours(*labels, **options, output_dict=True).items():
        assert row == pytest.approx(expected[name])


@pytest.mark.parametrize("normalize", ["true", "pred", "all"])
def test_a_confusion_matrix_of_shares(normalize):
    options = {"labels": ["c", "z", "a"], "normalize": normalize}
    expected = metrics.confusion_matrix(LABELS, GUESSES, **options)
    assert_allclose(evaluation.confusion_matrix(LABELS, GUESSES, **options), expected)


def test_the_usual_metric_may_be_spelt_out_and_a_tree_counts_its_nodes():
    assert KNeighborsClassifier(1, metric="minkowski", p=2).fit(X, SPECIES).score(X, SPECIES) == 1
    assert DecisionTreeClassifier(max_depth=1).fit(X, SPECIES).tree_.node_count == 3


def test_the_area_under_the_curve_of_two_named_classes():
    labels, scores = np.where(SPECIES[0] == SPECIES, "yes", "no"), X[:, 1]
    expected = metrics.roc_auc_score(labels, scores)
    assert evaluation.roc_auc_score(labels, scores) == pytest.approx(expected)
    across, up, _ = evaluation.roc_curve(labels, scores, pos_label="yes")
    assert evaluation.auc(across[::-1], up[::-1]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: PCA(svd_solver="full"), "no parameter 'svd_solver'. Did you mean solver"),
        (lambda: PCA().fit(X, sample_weight=X[:, 0]), "PCA.fit has no parameter"),
        (lambda: KFold(folds=3), "It has: n_splits, shuffle"),
        (lambda: cross_val_score(SVC(), X, SPECIES, verbose=1), "It has: model, X, y, groups"),
        (lambda: evaluation.f1(LABELS, GUESSES, beta=2), "It has: .*average"),
        (lambda: evaluation.mse(X, X, squared=False), "Use rmse"),
        (lambda: evaluation.auc([0, 2, 1], [1, 1, 1]), "only rise or only fall"),
        (lambda: evaluation.r2(X * 1e-200, X * 0), "too small to square"),
        (lambda: KNeighborsClassifier(p=1).fit(X, SPECIES), "distance is Euclidean"),
        (lambda: KFold(3, random_state=42), "shuffle=True"),
        (lambda: cross_val_score(SVC, X, SPECIES), r"Pass a model: SVC\(\)"),
        (lambda: make_pipeline(PCA()).fit(X).steps[0][1].components_, "named_steps"),
        (lambda: PCA().fit(pytest.importorskip("pandas").Series(X[:, 0])), "double brackets"),
        (lambda: evaluation.f1(LABELS, GUESSES), "average='macro'"),
        (lambda: cross_val_score(SVC(), X, SPECIES, scoring=evaluation.f1), "make_scorer"),
        (lambda: make_pipeline(PCA, SVC()).fit(X, SPECIES), r"such as PCA\(\)"),
        (lambda: make_pipeline(SVC()).fit(X, SPECIES, sample_weight=1), "svc__sample_weight"),
        (lambda: train_test_split(X, shuffle=False, stratify=SPECIES), "needs shuffle"),
    ],
)
def test_what_we_lack_is_met_with_what_we_have(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake()


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda: evaluation.confusion_matrix(LABELS, GUESSES, labels=[0, 1]), "none of the"),
        (lambda: evaluation.confusion_matrix(LABELS, GUESSES, labels=["A", "B"]), "none of the"),
        (lambda: evaluation.Pipeline([StandardScaler(), SVC()]), "make_pipeline"),
        (lambda: cross_val_score(GaussianNB(), X, SPECIES, cv=KFold), "is a class"),
        (lambda: cross_val_score(GaussianNB(), X, SPECIES, n_jobs=0), "n_jobs"),
        (lambda: GaussianNB().fit(X, X[:, 0].astype(object)), "continuous"),
    ],
)
def test_a_slip_is_named(slip, message):
    with pytest.raises(InputError, match=message):
        slip()


def test_a_splitter_says_when_it_would_split_the_groups():
    with pytest.warns(UserWarning, match="GroupKFold"):
        cross_val_score(GaussianNB(), X, SPECIES, cv=KFold(), groups=np.arange(150) % 7)
