"""Judging a model honestly: splits, cross-validation, search, and steps that cannot leak."""

from scratchml.core.metrics import accuracy, interval_coverage, mae, mape, msle, nlpd, r2, rmse
from scratchml.evaluation.cross_validation import cross_val_predict, cross_val_score
from scratchml.evaluation.pipeline import Pipeline, make_pipeline
from scratchml.evaluation.scaling import StandardScaler
from scratchml.evaluation.search import GridSearchCV
from scratchml.evaluation.splits import (
    Split,
    blocked_k_fold,
    group_k_fold,
    k_fold,
    random_splits,
    stratified_k_fold,
    train_test_split,
)

__all__ = [
    "GridSearchCV",
    "Pipeline",
    "Split",
    "StandardScaler",
    "accuracy",
    "blocked_k_fold",
    "cross_val_predict",
    "cross_val_score",
    "group_k_fold",
    "interval_coverage",
    "k_fold",
    "mae",
    "make_pipeline",
    "mape",
    "msle",
    "nlpd",
    "r2",
    "random_splits",
    "rmse",
    "stratified_k_fold",
    "train_test_split",
]
