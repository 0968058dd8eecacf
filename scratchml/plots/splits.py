"""How a decision tree of two features chose its questions, in one call."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from scratchml.core.checks import as_labels, as_matrix, as_vector
from scratchml.core.errors import InputError
from scratchml.core.parameters import clone
from scratchml.core.weights import weights_by_class
from scratchml.numerics.arrays import Floats, Labels, Matrix, Vector
from scratchml.plots.animation import Animation
from scratchml.plots.models import draw_classes, padded_range
from scratchml.plots.names import plane_labels
from scratchml.plots.style import BLACK, GREY, HEAT_MAP, RED, SKY, legend_below, new_figure
from scratchml.tree.cart import midpoints
from scratchml.tree.impurity import ClassImpurity, Criterion, Variance
from scratchml.tree.model import DecisionTreeClassifier, DecisionTreeRegressor
from scratchml.tree.nodes import Nodes
from scratchml.tree.parameters import CLASS_CRITERIA
from scratchml.tree.steps import Contest, contests

WINNER = {"color": RED, "linewidth": 2.2, "label": "winning cut"}
LOSER = {"color": BLACK, "linewidth": 1.2, "linestyle": "--", "label": "best losing cut"}


def gain_curve(
    values: Vector, targets: Labels, criterion: str, weights: Vector | None = None
) -> tuple[Vector, Vector]:
    """Return every threshold between a node's values (m,) of one feature, and its gain."""
    judge: Criterion = Variance()
    if criterion in CLASS_CRITERIA:
        classes, targets = np.unique(targets, return_inverse=True)
        judge = ClassImpurity(len(classes), criterion)
    order = values.argsort()
    statistics = judge.summarise(targets, weights).statistics
    values, sums = values[order], statistics[:, order].cumsum(axis=1)
    cuts = np.flatnonzero(values[:-1] < values[1:])
    return midpoints(values[cuts], values[cuts + 1]), judge.gains(sums[:, cuts], sums[:, -1:])


def node_boxes(nodes: Nodes, whole: Matrix) -> Floats:
    """Return each node's (low, high) for each feature (nodes, d, 2), given the root's (d, 2)."""
    boxes = np.tile(whole, (len(nodes.feature), 1, 1))
    for node in np.flatnonzero(~nodes.is_leaf):
        (left, right), feature = nodes.children[node], nodes.feature[node]
        boxes[[left, right]] = boxes[node]
        boxes[left, feature, 1] = boxes[right, feature, 0] = nodes.threshold[node]
    return boxes


def animate_splits(
    model: DecisionTreeClassifier | DecisionTreeRegressor,
    X: ArrayLike,
    y: ArrayLike,
    *,
    labels: Sequence[str] | None = None,
) -> Animation[Contest]:
    """Grow a copy of the model on X (n, 2) and y, and show each node's winning and losing cuts.

    Beside each axis stands the gain of every cut across it. `labels` names the features.
    """
    tree = clone(model)
    steps = list(tree.fit_steps(X, y))
    names, points = plane_labels(tree, labels), as_matrix(X)
    if not steps:
        raise InputError("The tree makes no split. Give it rows that differ, or loosen its limits.")
    targets = as_labels(y) if tree.kind == "classifier" else as_vector(y)
    weights = None
    if isinstance(tree, DecisionTreeClassifier):
        codes = tree.classes_.searchsorted(targets)
        weights = weights_by_class(tree.class_weight, tree.classes_, codes, None)
    nodes, history = steps[-1].tree, contests(steps)
    order = [contest.node for contest in history]
    boxes = node_boxes(nodes, np.array([padded_range(column) for column in points.T]))

    grid = {"sharex": "col", "sharey": "row", "width_ratios": [3, 1], "height_ratios": [1, 3]}
    title = "Every cut is scored, and the best is made"
    figure, (above, corner, cloud, beside) = new_figure(title, 2, 2, size=(3.4, 2.6), **grid)
    corner.set_axis_off()
    if tree.kind == "classifier":
        draw_classes(cloud, points, targets)
    else:
        cloud.scatter(*points.T, c=targets, s=12, cmap=HEAT_MAP, zorder=3)
    cloud.set(**names, xlim=boxes[0, 0], ylim=boxes[0, 1])
    cloud.grid(False)
    above.set(ylabel="gain", ylim=(0, 1.08))
    beside.set(xlabel="gain", xlim=(0, 1.08))

    def draw(contest: Contest) -> None:
        for node in order[: order.index(contest.node)]:
            cut = nodes.feature[node], nodes.threshold[node]
            _draw_cut(cloud, boxes[node], *cut, color=GREY, linewidth=1)
        (left, right), (bottom, top) = box = boxes[contest.node]
        size = right - left, top - bottom
        cloud.add_patch(Rectangle((left, bottom), *size, color=SKY, alpha=0.18, label="this node"))
        for place, (feature, threshold, gain) in enumerate(zip(*contest.offers, strict=True)):
            if gain == -np.inf:
                continue
            look = WINNER if place == contest.winner else LOSER
            _draw_cut(cloud, box, feature, threshold, **look)
            rows = contest.rows
            theirs = None if weights is None else weights[rows]
            curve = gain_curve(points[rows, feature], targets[rows], tree.criterion, theirs)
            axes, turn = (above, 1) if feature == 0 else (beside, -1)
            axes.plot(*curve[::turn], ".-", color=GREY, markersize=4)
            axes.plot(*(threshold, gain)[::turn], "o", color=look["color"])
        gain = contest.offers.gains[contest.winner]
        above.set_title(f"depth {contest.depth}: {len(contest.rows):,} rows, gain {gain:.2f}")

    animation = Animation(figure, draw, history, still=min(1, len(history) - 1))
    legend_below(animation.frame(0), columns=3)
    return animation


def _draw_cut(axes: Any, box: Matrix, feature: int, threshold: float, **look: Any) -> None:
    ends = box.copy()
    ends[feature] = threshold
    axes.plot(*ends, **look)
