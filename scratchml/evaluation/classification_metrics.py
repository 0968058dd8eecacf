"""How good a classifier is when one class is rare, or one mistake is worse than the other.

If 83% of the rows are negative, always answering "negative" has an accuracy of 0.83. The metrics
here look at the classes apart. With one class named as positive, every row is a true or a false
positive (TP, FP) or a true or a false negative (TN, FN), and each metric is a ratio of those
counts. A ratio of no rows at all counts as `zero_division`, which is 0.

`pos_label` names the positive class, and all others are negative. It can be left out when the
labels are False and True, 0 and 1, or -1 and 1. With `average`, each class in turn is positive:
"macro" takes the mean of their ratios, "weighted" weights them by the classes' sizes, "micro" adds
up the counts before dividing, and None returns them all. Every metric takes the true labels first.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from scratchml.core.arguments import explains_arguments
from scratchml.core.checks import as_labels, check_choice
from scratchml.core.errors import InputError
from scratchml.core.scores import accuracy, paired_labels
from scratchml.numerics.arrays import Labels, Mask, Vector


class Outcomes(NamedTuple):
    """The four counts (classes,), for each class that is taken as positive."""

    tp: Vector
    fp: Vector
    fn: Vector
    tn: Vector


@explains_arguments
def confusion_matrix(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    normalize: str | None = None,
) -> Labels:
    """Return how many rows of class i were called class j: for `labels`, or all in sorted order.

    `normalize` gives shares instead: of each row ("true"), each column ("pred") or "all".
    """
    axes: dict[str | None, Any] = {None: (), "true": 1, "pred": 0, "all": (0, 1)}
    check_choice("normalize", normalize, axes)
    true, predicted = paired_labels(y_true, y_pred)
    found = np.union1d(true, predicted)
    asked = found if labels is None else as_labels(labels, "labels")
    if set(asked.tolist()).isdisjoint(found.tolist()):
        raise InputError(f"labels names none of the classes {found.tolist()[:10]}.")
    classes = np.union1d(asked, found)
    k, shown = len(classes), np.searchsorted(classes, asked)
    cells = k * np.searchsorted(classes, true) + np.searchsorted(classes, predicted)
    counts = np.bincount(cells, minlength=k * k).reshape(k, k)[np.ix_(shown, shown)]
    totals = np.maximum(counts.sum(axis=axes[normalize], keepdims=True), 1)
    return counts / totals if normalize else counts


@explains_arguments
def balanced_accuracy(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """Return the mean recall of the classes in y_true. A constant answer scores 1 / classes."""
    matrix = confusion_matrix(y_true, y_pred)
    right, sizes = np.diag(matrix), matrix.sum(axis=1)
    return float(np.mean(right[sizes > 0] / sizes[sizes > 0]))


def macro_f1(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """Return the mean of the F1 scores that the classes get when each in turn is positive."""
    return float(f1(y_true, y_pred, average="macro"))


def outcomes(y_true: ArrayLike, y_pred: ArrayLike, pos_label: Any, average: str | None) -> Outcomes:
    """Return TP, FP, FN and TN for the positive class or, to be averaged, for every class."""
    check_choice("average", average, ("binary", "macro", "weighted", "micro", None))
    matrix = confusion_matrix(y_true, y_pred).astype(float)
    tp = np.diag(matrix)
    fp, fn = matrix.sum(axis=0) - tp, matrix.sum(axis=1) - tp
    counts = np.array([tp, fp, fn, matrix.sum() - tp - fp - fn])
    if average != "binary":
        return Outcomes(*counts)
    positive = is_positive(np.union1d(*paired_labels(y_true, y_pred)), pos_label)
    return Outcomes(*(counts[:, positive] if positive.any() else np.c_[[0, 0, 0, matrix.sum()]]))


@explains_arguments
def precision(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    pos_label: Any = None,
    *,
    average: str | None = "binary",
    zero_division: float = 0,
) -> Any:
    """Return TP / (TP + FP): the share of the rows called positive that are so."""
    tp, fp, fn, _ = outcomes(y_true, y_pred, pos_label, average)
    return _averaged(tp, tp + fp, average, tp + fn, zero_division)


@explains_arguments
def recall(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    pos_label: Any = None,
    *,
    average: str | None = "binary",
    zero_division: float = 0,
) -> Any:
    """Return TP / (TP + FN): the share of the positive rows that are found."""
    tp, _, fn, _ = outcomes(y_true, y_pred, pos_label, average)
    return _averaged(tp, tp + fn, average, tp + fn, zero_division)


@explains_arguments
def f1(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    pos_label: Any = None,
    *,
    average: str | None = "binary",
    zero_division: float = 0,
) -> Any:
    """Return 2·TP / (2·TP + FP + FN), the harmonic mean of precision and recall."""
    tp, fp, fn, _ = outcomes(y_true, y_pred, pos_label, average)
    return _averaged(2 * tp, 2 * tp + fp + fn, average, tp + fn, zero_division)


def homppe(y_true: ArrayLike, y_pred: ArrayLike, pos_label: Any = None) -> float:
    """Return FP / (FP + TN), the false positive rate.

    With paths of first order as the positive class, this is the higher-order multipath prediction
    error: the share of the higher-order paths that are mistaken for first order.
    """
    _, fp, _, tn = outcomes(y_true, y_pred, pos_label, "binary")
    return float(fp[0] / max(fp[0] + tn[0], 1))


@explains_arguments
def classification_report(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    target_names: ArrayLike | None = None,
    digits: int = 2,
    output_dict: bool = False,
    zero_division: float = 0,
) -> Any:
    """Return a table of each class's precision, recall, F1 and size, with their averages."""
    classes = np.union1d(*paired_labels(y_true, y_pred))
    names = [str(name) for name in np.asarray(classes if target_names is None else target_names)]
    if len(names) != len(classes):
        raise InputError(f"target_names must name each of the classes {classes.tolist()}.")
    sizes, heads = confusion_matrix(y_true, y_pred).sum(axis=1), ("precision", "recall", "f1-score")
    options: dict[str, Any] = {"average": None, "zero_division": zero_division}
    ratios = np.column_stack([m(y_true, y_pred, **options) for m in (precision, recall, f1)])

    def row(values: Vector, size: int) -> dict[str, Any]:
        return dict(zip(heads, values.tolist(), strict=True), support=int(size))

    report: dict[str, Any] = dict(zip(names, map(row, ratios, sizes), strict=True))
    report["accuracy"] = accuracy(y_true, y_pred)
    report["macro avg"] = row(ratios.mean(axis=0), sizes.sum())
    report["weighted avg"] = row(sizes @ ratios / sizes.sum(), sizes.sum())
    if output_dict:
        return report
    report["accuracy"] = {"f1-score": report["accuracy"], "support": sizes.sum()}
    lines = [["", *heads, "support"]] + [
        [name, *(f"{own[h]:.{digits}f}" if h in own else "" for h in heads), own["support"]]
        for name, own in report.items()
    ]
    width = max(map(len, report))
    return "\n".join(
        name.rjust(width) + "".join(f"{cell:>11}" for cell in cells) for name, *cells in lines
    )


def _averaged(
    part: Vector, whole: Vector, average: str | None, sizes: Vector, zero_division: float
) -> float | Vector:
    check_choice("zero_division", zero_division, (0, 1))
    if average == "micro":
        return float(part.sum() / whole.sum())
    ratios = np.where(whole > 0, part / np.maximum(whole, 1), zero_division)
    if average is None:
        return ratios
    return float(np.average(ratios, weights=sizes if average == "weighted" else None))


def is_positive(labels: Labels, pos_label: Any) -> Mask:
    classes = np.unique(labels).tolist()
    if pos_label is None:
        if not (set(classes) <= {0, 1} or set(classes) <= {-1, 1}):
            raise InputError(
                f"Say which of the classes {classes[:10]} is the positive one, with pos_label. "
                "Or take them all, as in f1(..., average='macro') or the scorer 'f1_macro'."
            )
        pos_label = 1
    # Rows that are all of one class may well lack the positive one. Otherwise it is a slip.
    same_kind = isinstance(pos_label, str) == isinstance(classes[0], str)
    if pos_label not in classes and (len(classes) > 1 or not same_kind):
        raise InputError(f"pos_label must be one of the classes {classes[:10]}, not {pos_label!r}.")
    return np.asarray(labels == pos_label)
