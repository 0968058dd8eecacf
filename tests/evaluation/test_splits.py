import numpy as np
import pytest

from scratchml.core.errors import InputError
from scratchml.evaluation import (
    blocked_k_fold,
    group_k_fold,
    k_fold,
    random_splits,
    stratified_k_fold,
    train_test_split,
)

RNG = np.random.default_rng(0)
LABELS, GROUPS = RNG.choice(["a", "b", "c"], 103, p=[0.7, 0.2, 0.1]), RNG.integers(17, size=103)
FOLDS = {
    "shuffled": k_fold(103, 4),
    "stratified": stratified_k_fold(LABELS, 4),
    "grouped": group_k_fold(GROUPS, 4),
    "blocked": blocked_k_fold(103, 4, block_size=5),
}


@pytest.mark.parametrize("kind", FOLDS)
def test_every_row_is_tested_once_and_never_trained_on_then(kind):
    assert sorted(np.concatenate([test for _, test in FOLDS[kind]])) == list(range(103))
    for train, test in FOLDS[kind]:
        assert sorted([*train, *test]) == list(range(103))
        assert 20 <= len(test) <= 31


def test_stratified_folds_share_each_class_evenly():
    for label in "abc":
        assert np.ptp([(LABELS[test] == label).sum() for _, test in FOLDS["stratified"]]) <= 1


def test_no_group_is_on_both_sides():
    assert not any(set(GROUPS[train]) & set(GROUPS[test]) for train, test in FOLDS["grouped"])


def test_blocks_are_consecutive_rows():
    assert [list(test) for _, test in blocked_k_fold(7, 2, 2)] == [[0, 1, 4, 5], [2, 3, 6]]
    assert [list(test) for _, test in blocked_k_fold(6, 2)] == [[0, 1, 2], [3, 4, 5]]


def test_random_splits_differ_and_have_the_size_asked_for():
    first, second = random_splits(100, 2, test_size=0.07)
    assert len(first.test) == 7
    assert set(first.test) != set(second.test)


def test_arrays_are_split_alike():
    X_train, X_test, y_train, y_test = train_test_split(np.arange(10), list(range(0, 20, 2)))
    assert (list(2 * X_train), list(2 * X_test)) == (list(y_train), list(y_test))
    assert len(X_test) == 2


@pytest.mark.parametrize(
    "split",
    [lambda: k_fold(3, 5), lambda: group_k_fold([1, 1, 2], 3), lambda: blocked_k_fold(10, 3, 5)],
)
def test_too_many_folds_are_refused(split):
    with pytest.raises(InputError, match="folds need"):
        split()
