"""k-means: an assignment with private references. Keep this file from your students."""

from collections.abc import Iterator

import numpy as np

from scratchml.classroom import Assignment, Draw, Task
from scratchml.numerics.arrays import Indices, Matrix
from scratchml.numerics.distances import squared_distances


def nearest_centres(X: Matrix, centres: Matrix) -> Indices:
    """Return for each row of X (n, d) the number of the nearest of the centres (k, d)."""
    nearest: Indices = squared_distances(X, centres).argmin(axis=1)
    return nearest


def move_centres(X: Matrix, labels: Indices, centres: Matrix) -> Matrix:
    """Return the mean (k, d) of each centre's rows. A centre without any stays where it is."""
    moved = centres.copy()
    for label in np.unique(labels):
        moved[label] = X[labels == label].mean(axis=0)
    return moved


def k_means_steps(X: Matrix, centres: Matrix) -> Iterator[Matrix]:
    """Yield the centres (k, d) as given, and again after each move, until no label changes.

    A move follows each labelling that differs from the one before it, and follows the first.
    """
    labels = np.full(len(X), -1)
    yield centres
    while not np.array_equal(labels, labels := nearest_centres(X, centres)):
        centres = move_centres(X, labels, centres)
        yield centres


def points_and_centres(draw: Draw) -> tuple[Matrix, Matrix]:
    """These are not rounded, so that no row is equally near two centres."""
    return draw.rng.normal(size=(draw.n, draw.d)), draw.rng.normal(size=(draw.k, draw.d))


def labelled_points(draw: Draw) -> tuple[Matrix, Indices, Matrix]:
    X, centres = points_and_centres(draw)
    return X, draw.rng.integers(draw.pick(draw.k, draw.k - 1), size=draw.n), centres


ASSIGNMENT = Assignment(
    "k_means",
    "Clustering with k-means",
    seed=1,  # private: it makes the inputs that students never see
    tasks=[
        Task(
            nearest_centres,
            inputs=points_and_centres,
            points=3,
            given=[squared_distances],
            hints=["Make the table (n, k) of all distances, then look along each row."],
            mistakes={
                "That is the farthest centre.": lambda X, C: squared_distances(X, C).argmax(axis=1),
                "That is each centre's nearest row. Each row needs its nearest centre.": (
                    lambda X, C: squared_distances(X, C).argmin(axis=0)
                ),
            },
        ),
        Task(
            move_centres,
            inputs=labelled_points,
            points=3,
            hints=["X[labels == j] holds the rows of centre j. There may be none."],
            mistakes={
                "A centre without rows becomes NaN. It must stay where it is.": (
                    lambda X, labels, C: move_centres(X, labels, np.nan * C)
                ),
                "A centre without rows jumps to the origin. It must stay where it is.": (
                    lambda X, labels, C: move_centres(X, labels, 0 * C)
                ),
            },
        ),
        Task(
            k_means_steps,
            inputs=points_and_centres,
            points=4,
            hints=["Yield, label, compare with the last labels, move, and go round again."],
        ),
    ],
)
