"""Grown decision trees as flat arrays with one entry a node, and the walks through them.

Nothing here recurses, so a tree may be as deep as it has rows.
"""

from typing import NamedTuple

import numpy as np

from scratchml.numerics.arrays import Indices, Mask, Matrix, Vector, row_blocks
from scratchml.tree.cart import Branch, Leaf, Tree

STRIDE = 4  # levels that rows descend between two looks at which of them have arrived


class Nodes(NamedTuple):
    """One tree, whose root is node 0, or several. A parent always comes before its children.

    A row goes to children[node, 1] if x[feature] > threshold, and otherwise to children[node, 0].
    A leaf's children are the leaf itself, so a row that has arrived simply stays there.
    """

    roots: Indices  # (trees,)
    feature: Indices  # (nodes,)
    threshold: Vector  # (nodes,), infinite in a leaf
    children: Indices  # (nodes, 2)
    weight: Vector  # (nodes,) how many training rows came here
    value: Matrix  # (nodes, classes) each class's share of them, or (nodes, 1) their mean
    impurity: Vector  # (nodes,)

    @property
    def node_count(self) -> int:
        return len(self.feature)

    @property
    def is_leaf(self) -> Mask:
        return np.isinf(self.threshold)


class Generation(NamedTuple):
    """The k nodes on one level. The next has their left children, and then their right ones."""

    feature: Indices  # (k,)
    threshold: Vector  # (k,), infinite in a leaf
    weight: Vector  # (k,)
    value: Matrix  # (k, outputs)
    impurity: Vector  # (k,)


def assembled(levels: list[Generation]) -> Nodes:
    """Return the trees that have these levels, from the roots down."""
    feature, threshold, *summary = map(np.concatenate, zip(*levels, strict=True))
    sizes = [len(level.feature) for level in levels]
    numbers, is_split = np.arange(len(feature)), threshold < np.inf
    is_child = numbers >= sizes[0]
    is_left = np.concatenate([np.arange(k) < k // 2 for k in sizes])  # a level's first half
    children = numbers.repeat(2).reshape(-1, 2)  # a leaf is its own child
    # The left children come in the same order as their parents, and so do the right ones.
    children[is_split, 0] = numbers[is_child & is_left]
    children[is_split, 1] = numbers[is_child & ~is_left]
    return Nodes(np.arange(sizes[0]), feature, threshold, children, *summary)


def linked(nodes: Nodes) -> Tree:
    """Return the first tree as the branches and leaves of `cart.py`."""
    made: dict[int, Tree] = {}
    for node in np.concatenate(generations(nodes, nodes.roots[:1]))[::-1].tolist():
        left, right = nodes.children[node].tolist()
        question = nodes.feature.item(node), nodes.threshold.item(node)
        if left == node:
            made[node] = Leaf(nodes.value[node])
        else:
            made[node] = Branch(*question, made[left], made[right])
    return made[nodes.roots[0]]


def descend(nodes: Nodes, X: Matrix, rows: Indices, at: Indices) -> Indices:
    """Return the leaves (p,) that these `rows` (p,) of X reach from the nodes `at` (p,)."""
    leaves = np.empty_like(at)
    walking, row_starts = np.arange(len(at)), rows * X.shape[1]
    while len(walking):
        for _ in range(STRIDE):
            # `take` counts along the flattened array, and is quicker than a pair of indices.
            values = X.take(row_starts + nodes.feature.take(at))  # X[row, feature]
            goes_right = values > nodes.threshold.take(at)
            at = nodes.children.take(2 * at + goes_right)  # children[at, goes_right]
        leaves[walking] = at
        onward = (nodes.threshold.take(at) < np.inf).nonzero()[0]
        walking, row_starts, at = walking.take(onward), row_starts.take(onward), at.take(onward)
    return leaves


def leaves_of(nodes: Nodes, X: Matrix) -> Indices:
    """Return the leaf (trees, n) that each row of X (n, d) reaches in each tree."""
    leaves = nodes.roots.repeat(len(X))
    rows = np.arange(len(X))[None].repeat(len(nodes.roots), axis=0).ravel()
    for block in row_blocks(len(leaves), 2):
        leaves[block] = descend(nodes, X, rows[block], leaves[block])
    return leaves.reshape(-1, len(X))


def generations(nodes: Nodes, roots: Indices) -> list[Indices]:
    """Return the nodes at depth 0, 1, ... below these roots, each level from left to right."""
    levels = [roots]
    while len(parents := levels[-1][nodes.threshold[levels[-1]] < np.inf]):
        levels.append(nodes.children[parents].ravel())
    return levels


def owners(nodes: Nodes) -> Indices:
    """Return the tree (nodes,) that each node belongs to."""
    tree = np.empty_like(nodes.feature)
    tree[nodes.roots] = np.arange(len(nodes.roots))
    for level in generations(nodes, nodes.roots):
        tree[nodes.children[level]] = tree[level, None]
    return tree


def impurity_decreases(nodes: Nodes) -> Vector:
    """Return W·I(node) - L·I(left) - R·I(right) (nodes,), which is 0 for a leaf."""
    cost = nodes.weight * nodes.impurity
    left, right = nodes.children.T
    decreases: Vector = np.maximum(cost - cost[left] - cost[right], 0.0)
    return decreases


def feature_importances(nodes: Nodes, n_features: int, *, trees_alike: bool = True) -> Vector:
    """Return each feature's share (d,) of the impurity that the trees remove.

    With `trees_alike`, each tree has the same say, however much it removes.
    """
    tree, decreases = owners(nodes), impurity_decreases(nodes)
    totals = np.bincount(tree, decreases) if trees_alike else nodes.weight[nodes.roots]
    shares = np.bincount(nodes.feature, decreases / np.where(totals, totals, 1)[tree], n_features)
    importances: Vector = shares / (shares.sum() or 1.0)
    return importances


def below(nodes: Nodes, roots: Indices) -> Nodes:
    """Return just the trees under these roots, numbered afresh."""
    kept = np.concatenate(generations(nodes, roots))
    split = nodes.threshold[kept] < np.inf
    children = np.arange(len(kept)).repeat(2).reshape(-1, 2)
    children[split] = np.arange(len(roots), len(kept)).reshape(-1, 2)
    summary = nodes.weight[kept], nodes.value[kept], nodes.impurity[kept]
    feature = nodes.feature[kept] * split
    return Nodes(np.arange(len(roots)), feature, nodes.threshold[kept], children, *summary)


def joined(parts: list[Nodes]) -> Nodes:
    """Return the trees of all the parts in one set of arrays.

    The list is emptied as it is copied, so that a large forest is never in memory twice.
    """
    if len(parts) == 1:
        return parts.pop()
    ends = np.cumsum([len(part.feature) for part in parts])
    roots = [part.roots + end - len(part.feature) for part, end in zip(parts, ends, strict=True)]
    blanks = (np.empty((ends[-1], *array.shape[1:]), array.dtype) for array in parts[0][1:])
    whole = Nodes._make([np.concatenate(roots), *blanks])
    for end in ends[::-1]:
        part = parts.pop()
        place = slice(end - len(part.feature), end)
        for array, piece in zip(whole[1:], part[1:], strict=True):
            array[place] = piece
        whole.children[place] += place.start
    return whole
