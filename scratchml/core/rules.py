"""A decision tree in words: the questions that one row is asked, and the whole tree as text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from scratchml.numerics.arrays import Labels, Vector
from scratchml.numerics.nodes import Nodes


@dataclass(frozen=True)
class Question:
    """One split on a row's way down."""

    node: int
    feature: int
    name: str
    threshold: float
    value: float  # the row's own

    def __str__(self) -> str:
        sign = ">" if self.value > self.threshold else "<="
        return f"{self.name} = {self.value!r} {sign} {threshold_text(self.threshold)}"


@dataclass(frozen=True)
class DecisionPath:
    """Why a tree answers as it does for one row."""

    questions: tuple[Question, ...]
    leaf: int
    n_rows: int  # the training rows in that leaf
    value: Vector  # their classes' shares, or their mean (1,)
    prediction: Any

    def __str__(self) -> str:
        answer = f"so {self.prediction} ({rows_text(self.n_rows)})"
        return "\n".join([*map(str, self.questions), answer])


def decision_path(
    nodes: Nodes, x: Vector, names: Sequence[str], classes: Labels | None
) -> DecisionPath:
    """Follow the row x (d,) from the root to its leaf."""
    node, questions = 0, []
    is_leaf = nodes.is_leaf
    while not is_leaf[node]:
        feature, threshold = int(nodes.feature[node]), float(nodes.threshold[node])
        questions.append(Question(node, feature, names[feature], threshold, float(x[feature])))
        node = int(nodes.children[node, int(x[feature] > threshold)])
    value = nodes.value[node].copy()
    prediction = value[0] if classes is None else classes[value.argmax()]
    return DecisionPath(tuple(questions), node, int(nodes.weight[node]), value, prediction)


def tree_text(nodes: Nodes, names: Sequence[str], classes: Labels | None) -> str:
    """Return the tree as nested rules, with one line for each branch."""
    is_leaf, lines = nodes.is_leaf, []
    waiting = [(0, -1, "always")]  # a node, its indentation, and the rule that leads to it
    while waiting:
        node, depth, rule = waiting.pop()
        line = "|   " * depth + rule
        if is_leaf[node]:
            answer = answer_text(nodes.value[node], classes)
            lines.append(f"{line}: {answer} ({rows_text(nodes.weight[node])})")
            continue
        if node > 0:
            lines.append(line)
        name, threshold = names[nodes.feature[node]], threshold_text(nodes.threshold[node])
        left, right = nodes.children[node]
        waiting.append((right, depth + 1, f"{name} > {threshold}"))
        waiting.append((left, depth + 1, f"{name} <= {threshold}"))
    return "\n".join(lines)


def threshold_text(threshold: float) -> str:
    """Return a threshold with every digit that can matter, as with times in seconds since 1970."""
    return f"{threshold:.14g}"


def answer_text(value: Vector, classes: Labels | None) -> str:
    """Return a node's mean, or its commonest class, with its share unless it is the only one."""
    if classes is None:
        return f"{value[0]:.10g}"
    name = str(classes[value.argmax()])
    return name if value.max() == 1 else f"{name}, {value.max():.1%}"


def rows_text(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"
