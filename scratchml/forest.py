"""Random forests: the average of many trees that were made to differ.

A fully grown tree follows the noise in its rows, and other rows would give quite another tree.
Averaging T trees whose errors have variance σ² and correlation ρ leaves ρσ² + (1 - ρ)σ²/T. More
trees remove the second term, and two kinds of chance lower ρ in the first. Each tree learns from a
bootstrap sample: n rows drawn with replacement. And each node may try only a few random features.

A bootstrap sample misses about 1/e = 37% of the rows, which are "out of the bag" for that tree.
Asking each row only of the trees that never saw it gives a test score with no rows set aside.

Read in this order:
    tree/cart.py     one tree
    tree/growth.py   `limited_split`, which draws a node's features
    this file        the bootstrap and the average, and then the estimators

References:
    Breiman, "Random forests" (2001).
    Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, section 15.2.

Symbols:
    here                  Hastie
    T, n_estimators       B
    max_features, d       m, p
    a row's weight of 2   a row that was drawn twice
"""

import math
import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from scratchml.core.checks import check_choice, check_count, check_threads, random_generator
from scratchml.core.errors import FitWarning, InputError
from scratchml.core.estimator import Regressor
from scratchml.core.scores import accuracy, r2
from scratchml.core.weights import ClassWeight, as_weights, weights_by_class
from scratchml.numerics.arrays import Indices, Mask, Matrix, Vector, blocks, row_blocks
from scratchml.numerics.threads import map_on_threads
from scratchml.tree.growth import PRIME
from scratchml.tree.impurity import Array, ClassImpurity, Criterion, Variance
from scratchml.tree.model import (
    DecisionTree,
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    ProbabilisticClassifier,
    as_models,
)
from scratchml.tree.nodes import Nodes, feature_importances, joined, leaves_of
from scratchml.tree.parameters import CLASS_CRITERIA, NUMBER_CRITERIA, TreeModel, count_or_share

if TYPE_CHECKING:
    from typing_extensions import Self

BATCH_ROWS = 60_000  # trees are grown together until they have about this many rows between them


def bootstrap_counts(
    n_trees: int, n: int, rng: np.random.Generator, draws: int = 0, weights: Vector | None = None
) -> Indices:
    """Return (trees, n): how often each of n rows comes up in a tree's draws with replacement.

    There are n draws, unless `draws` says otherwise. A row's chance follows its weight.
    """
    chances = None if weights is None else weights / weights.sum()
    samples = rng.choice(n, size=(n_trees, draws or n), p=chances).astype(np.intp, copy=False)
    return np.array([np.bincount(sample, minlength=n) for sample in samples])


def average_of_trees(nodes: Nodes, X: Matrix, asked: Mask | None = None) -> Matrix:
    """Return the mean value (n, outputs) of the leaves that each row of X (n, d) reaches.

    With `asked` (trees, n), a row is put only to the trees marked for it, and gets NaN if none is.
    """
    n_trees, totals = len(nodes.roots), np.zeros((len(X), nodes.value.shape[1]))
    for trees in row_blocks(n_trees, totals.size // 2):
        values = nodes.value.take(leaves_of(nodes._replace(roots=nodes.roots[trees]), X), axis=0)
        totals += (values if asked is None else values * asked[trees, :, None]).sum(axis=0)
    if asked is None:
        return totals / n_trees
    return totals / np.where(asked.any(axis=0), asked.sum(axis=0), np.nan)[:, None]


@dataclass(eq=False, repr=False)
class RandomForest(TreeModel):
    """What the classifier and the regressor share. `TreeModel` has the limits on each tree.

    Parameters:
        n_estimators: the number of trees. More are never worse, only slower.
        bootstrap: draw each tree's rows, by their weights if any. With False it sees them all.
        oob_score: also score each training row by the trees that did not see it.
        n_jobs: the number of threads, or -1 for one a core, up to four. It changes no result.
        max_samples: the draws in a bootstrap sample: a count, or a share of the rows.

    Learned:
        trees_ (all the nodes), estimators_ (each tree as a model), feature_importances_ (d,),
        and with `oob_score`, oob_score_.
    """

    n_estimators: int = 100
    bootstrap: bool = True
    oob_score: bool = False
    n_jobs: int | None = -1
    max_samples: int | float | None = None

    single_tree: ClassVar[type[DecisionTree]]

    def apply(self, X: ArrayLike) -> Indices:
        """Return the leaf (n, trees) that each row reaches in each tree, numbered as in trees_."""
        X = self._check_query(X)
        return leaves_of(self.trees_, X).T

    @property
    def feature_importances_(self) -> Vector:
        return feature_importances(self.trees_, self.n_features_in_)

    @property
    def estimators_(self) -> list[DecisionTree]:
        return as_models(self, self.trees_, self.single_tree)

    def _grow(self, X: Matrix, y: Array, weights: Vector | None, criterion: Criterion) -> Mask:
        """Grow the trees, and return which rows are out of the bag (trees, n) if that is wanted."""
        self._check_parameters()
        n = len(X)
        grow_trees = self._grower(X, criterion)
        wanted = 1.0 if self.max_samples is None else self.max_samples
        held = n if weights is None else np.count_nonzero(weights)
        draws = count_or_share("max_samples", wanted, int(held), 1, math.floor)
        out_of_bag = np.zeros((self.n_estimators, n if self.oob_score else 0), dtype=bool)
        seeds = random_generator(self.random_state).integers(1, PRIME, size=self.n_estimators)

        def grow_batch(trees: slice) -> Nodes:
            n_trees, rng = len(seeds[trees]), np.random.default_rng(seeds[trees])  # on any thread
            if not self.bootstrap:
                whole = np.ones(n, dtype=np.intp) if weights is None else weights
                return grow_trees(y, np.tile(whole, (n_trees, 1)), seeds[trees])
            counts = bootstrap_counts(n_trees, n, rng, draws, weights)
            if self.oob_score:
                out_of_bag[trees] = counts == 0
            return grow_trees(y, self._weights_in_bags(counts, y), seeds[trees])

        tried = self._limits(*X.shape).max_features
        n_classes = len(vars(self).get("classes_", ()))
        size = n * max(1, tried / 40, n_classes / 10)  # many of either make every node larger
        n_batches = math.ceil(self.n_estimators * size / BATCH_ROWS)
        batches = blocks(self.n_estimators, math.ceil(self.n_estimators / n_batches))
        self.trees_ = joined(map_on_threads(grow_batch, batches, self.n_jobs))
        return out_of_bag

    def _weights_in_bags(self, counts: Indices, y: Array) -> Array:
        return counts

    def _average(self, X: Matrix, asked: Mask | None = None) -> Matrix:
        def average_block(rows: slice) -> Matrix:
            return average_of_trees(self.trees_, X[rows], None if asked is None else asked[:, rows])

        return np.vstack(map_on_threads(average_block, blocks(len(X), 8192), self.n_jobs))

    def _out_of_bag(
        self, X: Matrix, out_of_bag: Mask, weights: Vector | None
    ) -> tuple[Matrix, Mask]:
        """Return the out-of-bag averages (n, outputs), and which rows (n,) count in the score."""
        held = np.ones(len(X), dtype=bool) if weights is None else weights > 0
        scored = held & out_of_bag.any(axis=0)
        if not scored.any():
            raise InputError("Every tree saw every row, so oob_score needs more rows or trees.")
        if missed := np.sum(held & ~scored):
            warnings.warn(
                f"Every tree saw {missed} of the {len(X)} rows, so oob_score_ leaves "
                f"those out. Raise n_estimators from {self.n_estimators}.",
                FitWarning,
                stacklevel=4,
            )
        return self._average(X, out_of_bag), scored

    def _check_parameters(self) -> None:
        check_count("n_estimators", self.n_estimators)
        check_choice("bootstrap", self.bootstrap, (False, True))
        check_choice("oob_score", self.oob_score, (False, True))
        if not self.bootstrap and (self.oob_score or self.max_samples is not None):
            name = "oob_score" if self.oob_score else "max_samples"
            raise InputError(f"{name} needs bootstrap=True: otherwise every tree sees every row.")
        check_threads(self.n_jobs)


@dataclass(eq=False, repr=False, kw_only=True)
class RandomForestClassifier(RandomForest, ProbabilisticClassifier):
    """Trees whose class shares are averaged. See `RandomForest`.

    `class_weight` is a weight for each label, "balanced" to give every class the same total, or
    "balanced_subsample" to do that in each tree's sample. With `oob_score`, oob_score_ is an
    accuracy, and oob_decision_function_ (n, classes) has the probabilities behind it.
    """

    max_features: int | float | str | None = "sqrt"
    class_weight: ClassWeight = None

    single_tree = DecisionTreeClassifier

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> "Self":
        check_choice("criterion", self.criterion, CLASS_CRITERIA)
        X, codes = self._start_classification(X, y)
        class_weight = self.class_weight
        if class_weight == "balanced_subsample":
            class_weight = None if self.bootstrap else "balanced"
        weights = weights_by_class(class_weight, self.classes_, codes, sample_weight)
        criterion = ClassImpurity(len(self.classes_), self.criterion)
        out_of_bag = self._grow(X, codes, weights, criterion)
        if self.oob_score:
            shares, scored = self._out_of_bag(X, out_of_bag, weights)
            self.oob_decision_function_ = shares
            self.oob_score_ = accuracy(codes[scored], shares[scored].argmax(axis=1))
        return self

    def predict_proba(self, X: ArrayLike) -> Matrix:
        """Return each class's probability (n, classes), in the order of `classes_`."""
        return self._average(self._check_query(X))

    def _weights_in_bags(self, counts: Indices, y: Array) -> Array:
        if self.class_weight != "balanced_subsample":
            return counts
        return np.array([weights_by_class("balanced", self.classes_, y, bag) for bag in counts])


@dataclass(eq=False, repr=False, kw_only=True)
class RandomForestRegressor(RandomForest, Regressor):
    """Trees whose predictions are averaged. See `RandomForest`.

    With `oob_score`, oob_score_ is an R², and oob_prediction_ (n,) has the predictions behind it.
    """

    criterion: str = "squared_error"
    max_features: int | float | str | None = 1.0

    single_tree = DecisionTreeRegressor

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> "Self":
        check_choice("criterion", self.criterion, NUMBER_CRITERIA)
        X, y = self._start_regression(X, y)
        weights = as_weights(sample_weight, len(X))
        out_of_bag = self._grow(X, y, weights, Variance())
        if self.oob_score:
            means, scored = self._out_of_bag(X, out_of_bag, weights)
            self.oob_prediction_ = means[:, 0]
            self.oob_score_ = r2(y[scored], means[scored, 0])
        return self

    def predict(self, X: ArrayLike) -> Vector:
        return self._average(self._check_query(X))[:, 0]
