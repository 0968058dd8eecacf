"""What stays the same from one level of a tree to the next."""

from typing import NamedTuple

from scratchml.numerics.arrays import Indices, Matrix
from scratchml.tree.fast.ranks import Ranking
from scratchml.tree.fast.tallies import ClassTallies, Tallies


class TreeProblem(NamedTuple):
    """The data, and the limits on growth."""

    X: Matrix  # (n, d)
    ranking: Ranking  # of X
    criterion: Tallies
    max_features: int
    max_depth: int
    max_leaves: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_weight_fraction_leaf: float = 0.0
    winners_only: bool = False  # whether a search may leave out the splits that cannot win
    ties: Indices | None = None  # (d, trees) each feature's place in the order that settles ties

    def cuts_between_classes(self) -> bool:
        """Tell whether the best cut never parts neighbours that hold one and the same class.

        Impurity is concave, so only a limit on the size of a leaf could put it there.
        """
        limited = self.min_samples_leaf > 1 or self.min_weight_fraction_leaf > 0
        return isinstance(self.criterion, ClassTallies) and not limited
