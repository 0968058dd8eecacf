"""The exercise on decision trees and random forests."""

import numpy as np

from scratchml.classroom.declarations import Arguments, Assignment, Draw, Function, Task
from scratchml.forest import average_of_trees
from scratchml.numerics.arrays import Floats, Indices, Mask, Matrix
from scratchml.tree.fast.growth import grow_together
from scratchml.tree.fast.levels import Level
from scratchml.tree.fast.problem import TreeProblem
from scratchml.tree.fast.ranks import rank_columns
from scratchml.tree.fast.splits import best_splits
from scratchml.tree.fast.tallies import ClassTallies
from scratchml.tree.growth import PRIME, Limits
from scratchml.tree.impurity import ClassImpurity, class_gains, entropy, gini
from scratchml.tree.nodes import Nodes, descend
from scratchml.tree.steps import Splits


def some_shares(draw: Draw) -> Arguments:
    counts = draw.rng.integers(1, 6, size=(draw.k, *draw.pick([draw.n], [], [draw.n, draw.d])))
    counts[0] *= draw.pick(1, 1, 1, 0)
    return (counts / counts.sum(axis=0),)


def cuts(draw: Draw) -> Arguments:
    node = draw.rng.integers(2, 9, size=(draw.k, 1))
    return draw.rng.integers(1, node, size=(draw.k, draw.n)), node, draw.pick(gini, entropy)


def some_problem(draw: Draw, n: int) -> TreeProblem:
    """Features with few distinct values bring both equal values and equally good cuts."""
    X = draw.rng.integers(6, size=(n, draw.d)).astype(float)
    criterion = ClassTallies(np.arange(n) % draw.k, ClassImpurity(draw.k))
    leaf = draw.pick(1, 1, 2, 3)
    return TreeProblem(X, rank_columns(X), criterion, draw.d, 3, min_samples_leaf=leaf)


def nodes_to_split(draw: Draw) -> Arguments:
    sizes = np.array([draw.n, *draw.pick([], [5], [4, 6])])
    problem, rows = some_problem(draw, sizes.sum()), np.arange(sizes.sum())[::-1]
    features = draw.rng.integers(draw.d, size=(2, draw.pick(1, len(sizes))))
    return problem, Level(rows, sizes), features


def some_forest(draw: Draw, n_trees: int) -> tuple[Nodes, Matrix]:
    """Return trees, and rows of which some lie exactly on a threshold."""
    n, criterion, limits = 3 * draw.n, ClassImpurity(draw.k), Limits(draw.d, draw.pick(3, 3, 6))
    X, ranking, *_ = some_problem(draw, n)
    weights, seeds = (
        draw.rng.integers(1, 3, size=(n_trees, n)),
        draw.rng.integers(1, PRIME, n_trees),
    )
    nodes = grow_together(X, ranking, np.arange(n) % draw.k, weights, criterion, limits, seeds)
    return nodes, draw.rng.integers(11, size=(draw.n, draw.d)) / 2


def walks(draw: Draw) -> Arguments:
    nodes, X = some_forest(draw, draw.pick(1, 2))
    return nodes, X, draw.rng.permutation(draw.n), draw.rng.choice(nodes.roots, draw.n)


def forest_and_rows(draw: Draw) -> Arguments:
    asked = draw.rng.random((draw.k, draw.n)) < 0.6
    return *some_forest(draw, draw.k), draw.pick(None, asked)


def gains_earned(splits: Splits, problem: TreeProblem, level: Level, _: Indices) -> object:
    """Cuts of equal gain are equally right, so measure what each threshold really gains."""
    assert isinstance(problem.criterion, ClassTallies)
    one_hot = np.eye(problem.criterion.width)[problem.criterion.codes]
    earned = []
    for tried, node in np.argwhere(splits.gains > -np.inf):
        rows = np.split(level.rows, level.starts[1:])[node]
        values = problem.X[rows, splits.features[tried, node]]
        left = values <= splits.thresholds[tried, node]
        gain = class_gains(one_hot[rows[left]].sum(axis=0), one_hot[rows].sum(axis=0), gini)
        off_centre = splits.thresholds[tried, node] - (values[left].max() + values[~left].min()) / 2
        earned.append((gain, off_centre))
    return splits.features, splits.gains, earned


def sides_alike(left: Matrix, node: Matrix, impurity: Function) -> Floats:
    sides = (left, node - left, node)
    on_left, on_right, whole = (impurity(counts / counts.sum(axis=0)) for counts in sides)
    gains: Floats = 1 - (on_left + on_right) / 2 / whole
    return gains


def by_majority(nodes: Nodes, X: Matrix, asked: Mask | None) -> Matrix:
    votes = np.eye(nodes.value.shape[1])[nodes.value.argmax(axis=1)]
    return average_of_trees(nodes._replace(value=votes), X, asked)


def equal_goes_right(nodes: Nodes, X: Matrix, rows: Indices, at: Indices) -> Indices:
    return descend(nodes, X + 0.01, rows, at)


def any_leaf_size(problem: TreeProblem, level: Level, features: Indices) -> Splits:
    return best_splits(problem._replace(min_samples_leaf=1), level, features)


ASSIGNMENT = Assignment(
    "trees_and_forests",
    "Decision trees and random forests",
    [
        Task(
            gini,
            some_shares,
            notes="The classes lie along axis 0. Any further axes stay.",
            hints=["Square the shares, and sum them with axis=0."],
            mistakes={
                "That is Σp², the chance that the two rows agree. Take it from 1.": (
                    lambda shares: (shares**2).sum(axis=0)
                ),
            },
        ),
        Task(
            entropy,
            some_shares,
            hints=["log₂ 0 is -∞. Where p is 0, take the logarithm of 1 instead."],
            mistakes={
                "It uses the natural logarithm. Bits need np.log2.": (
                    lambda shares: entropy(shares) * np.log(2)
                ),
                "An absent class gives 0·log 0, which is NaN. It must add 0.": (
                    lambda shares: -(shares * np.log2(shares)).sum(axis=0)
                ),
            },
        ),
        Task(
            class_gains,
            cuts,
            points=2,
            notes="""
                The gain is 1 - (L·I(left) + R·I(right)) / (W·I(node)), where L, R and W count the
                rows. `node` may have axes of length 1, which broadcast against `left`.""",
            hints=["The right side has the counts node - left. `impurity` takes shares."],
            mistakes={"The two sides count alike. Weight each by its rows.": sides_alike},
        ),
        Task(
            best_splits,
            nodes_to_split,
            points=5,
            compare_by=gains_earned,
            notes="""
                Any of the equally good cuts is accepted. Its threshold lies halfway between the
                two values. Without a possible cut, the gain is -∞ and the threshold is any number.

                level.rows (m,) lists rows of problem.X, node after node. Node j has level.sizes[j]
                of them, from place level.starts[j] on. Let each row of `order` (f, m) hold the
                places 0 to m - 1, sorted within each node by the feature that it tries. Then
                problem.criterion.sweep(level)(order) gives the gain (f, m) of a cut after each.""",
            hints=[
                "Two loops, over features and nodes, build `order`. Two more pick the best cuts.",
                "A node's part of `order` is start + np.argsort(X[its rows, its feature]).",
                "A cut after the i-th of its s rows, counted from 1, leaves i and s - i rows.",
            ],
            mistakes={"A side may end up with fewer than min_samples_leaf rows.": any_leaf_size},
        ),
        Task(
            descend,
            walks,
            points=2,
            notes="""
                A row goes to children[node, 1] if x[feature] > threshold, or else to
                children[node, 0]. A leaf has an infinite threshold and is its own child.""",
            hints=["Move every row down one level, and repeat until none moves."],
            mistakes={"A value equal to the threshold goes right, not left.": equal_goes_right},
        ),
        Task(
            average_of_trees,
            forest_and_rows,
            given=[descend],
            points=2,
            hints=[
                "For each of nodes.roots, `descend` gives the leaves and nodes.value their values.",
                "Divide each row's total by the number of trees that it was put to.",
            ],
            mistakes={
                "`asked` is ignored, so a row is judged by trees that have seen it.": (
                    lambda nodes, X, asked: average_of_trees(nodes, X)
                ),
                "Each tree casts one vote. Average the leaves' values themselves.": by_majority,
            },
        ),
    ],
)
