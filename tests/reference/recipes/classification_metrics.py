import numpy as np
from scipy.stats import norm
from sklearn import metrics


def make():
    rng = np.random.default_rng(0)
    true = (rng.random(60) < 0.3).astype(int)
    score = (true + rng.normal(size=60)).round(1)  # rounded, so that some scores tie
    predicted = (score > 0.6).astype(int)
    fpr, tpr, thresholds = metrics.roc_curve(true, score, drop_intermediate=False)
    many, guessed = rng.choice(list("abcd"), size=(2, 50), p=[0.5, 0.25, 0.15, 0.1])
    return {
        "binary": {
            "true": true,
            "predicted": predicted,
            "score": score,
            "confusion_matrix": metrics.confusion_matrix(true, predicted),
            "balanced_accuracy": metrics.balanced_accuracy_score(true, predicted),
            "precision": metrics.precision_score(true, predicted),
            "recall": metrics.recall_score(true, predicted),
            "f1": metrics.f1_score(true, predicted),
            "homppe": 1 - metrics.recall_score(true, predicted, pos_label=0),
            "fpr": fpr,
            "tpr": tpr,
            "thresholds": thresholds[1:],
            "auc": metrics.roc_auc_score(true, score),
        },
        "four_classes": {
            "true": many,
            "predicted": guessed,
            "confusion_matrix": metrics.confusion_matrix(many, guessed),
            "balanced_accuracy": metrics.balanced_accuracy_score(many, guessed),
            "macro_f1": metrics.f1_score(many, guessed, average="macro"),
            "precision_of_b": metrics.precision_score(many, guessed, average=None)[1],
        },
        "overlap_of_normals_two_apart": 2 * norm.cdf(-1),
    }
