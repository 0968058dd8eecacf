"""Four ways to fill in the cells of a grid that nobody measured.

Each takes the grid, the cells that are wanted and a seed, and returns the loss (layers, rows,
columns) with at least those cells filled. It sees only what the grid holds, and chooses its own
settings from that. A cell that `Grid.without` has hidden can therefore reach no model, neither as
a target nor as an input.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeAlias

import numpy as np

from scratchml.evaluation import GridSearchCV, k_fold
from scratchml.gaussian_process.base import GaussianProcess
from scratchml.gaussian_process.model import (
    GaussianProcessRegressor,
    SparseGaussianProcessRegressor,
)
from scratchml.numerics.arrays import Floats, Mask, Matrix, Vector
from scratchml.radio.grid import (
    Grid,
    fill_outwards,
    level_and_shape,
    mean_of_measured,
    surroundings,
)
from scratchml.studies.cabin.splines import CUBIC, even_knots, fit_surface
from scratchml.svm.model import SVR

Filler: TypeAlias = Callable[[Grid, Mask, int], Floats]

FOLDS = 3  # of the measured cells, for choosing settings
FEWEST_EXAMPLES = 2 * FOLDS
MOST_EXAMPLES = 1000  # of neighbourhoods for an SVR, or of cells for an exact Gaussian process
MOST_WEIGHTS = 400  # of a spline surface


def fill_by_mean(grid: Grid, wanted: Mask, seed: int = 0) -> Floats:
    """Answer with the mean of the measured neighbours: the baseline to beat."""
    return fill_outwards(grid, wanted, lambda _, around: level_and_shape(around)[0])


def tuned_svr(X: Matrix, y: Vector, seed: int) -> Callable[[Matrix], Vector]:
    """Return the prediction of an RBF machine whose C and γ were cross-validated on X and y."""
    spread, width = float(y.std()) or 1.0, float(X.var(axis=0).sum()) or 1.0
    choices = {"C": [0.3 * spread, 1.5 * spread, 8 * spread], "gamma": [0.05 / width, 0.5 / width]}
    folds = k_fold(len(y), FOLDS, seed)
    search = GridSearchCV(SVR(), choices, folds, "neg_root_mean_squared_error").fit(X, y)
    model: SVR = search.best_estimator_
    return model.predict


def learn_from_neighbours(
    grid: Grid, layers: Sequence[int], seed: int, as_published: bool
) -> Callable[[Matrix], Vector]:
    """Return a function from surroundings (n, 12) to losses (n,), trained on these layers.

    The paper maps the eight neighbours' losses to the ninth, and trains where none is missing.
    Otherwise the machine learns only how the surroundings' shape corrects the neighbours' mean.
    That is the same at every level of loss, and cells at an edge or beside a hole are examples too.
    """
    known, loss = surroundings(grid)[list(layers)], grid.loss_db[list(layers)]
    n_neighbours = (~np.isnan(known[..., :8])).sum(axis=-1)
    usable = ~np.isnan(loss) & (n_neighbours >= (8 if as_published else 1))
    examples = np.random.default_rng(seed).permutation(int(usable.sum()))[:MOST_EXAMPLES]
    if len(examples) < FEWEST_EXAMPLES:
        return lambda around: level_and_shape(around)[0]
    known, loss = known[usable][examples], loss[usable][examples]
    usual_shape = np.nan_to_num(mean_of_measured(level_and_shape(known)[1].T))

    def baseline_and_inputs(around: Matrix) -> tuple[Vector, Matrix]:
        level, shape = level_and_shape(around)
        shape = np.where(np.isnan(shape), usual_shape, shape)  # a hole is taken to be ordinary
        if as_published:
            return np.zeros(len(level)), level[:, None] + shape[:, :8]
        return level, shape

    baseline, inputs = baseline_and_inputs(known)
    correction = tuned_svr(inputs, loss - baseline, seed)

    def predict(around: Matrix) -> Vector:
        baseline, inputs = baseline_and_inputs(around)
        return baseline + correction(inputs)

    return predict


def fill_by_svr(grid: Grid, wanted: Mask, seed: int = 0) -> Floats:
    """Correct the neighbours' mean with one support vector machine for each layer."""
    machine = cache(lambda layer: learn_from_neighbours(grid, [layer], seed, as_published=False))
    return fill_outwards(grid, wanted, lambda layer, around: machine(layer)(around))


def published_svr(layers: Sequence[int]) -> Filler:
    """Return the paper's own model, trained on these layers whichever it is asked about."""

    def fill(grid: Grid, wanted: Mask, seed: int) -> Floats:
        machine = learn_from_neighbours(grid, layers, seed, as_published=True)
        return fill_outwards(grid, wanted, lambda _, around: machine(around))

    return fill


def fill_from_position(
    grid: Grid, wanted: Mask, predict: Callable[[Matrix, Vector, Matrix], Vector]
) -> Floats:
    """Fill each sheet by predict(measured places, their losses, wanted places).

    A place is (line, column), counted from 0.
    """
    sheets = grid.to_sheets(grid.loss_db).copy()
    for sheet, asked in zip(sheets, grid.to_sheets(wanted & ~grid.measured), strict=True):
        if asked.any():
            known = ~np.isnan(sheet)
            places, queries = (np.argwhere(cells).astype(float) for cells in (known, asked))
            sheet[asked] = predict(places, sheet[known], queries)
    return grid.to_layers(sheets)


def knot_choices(shape: Sequence[int]) -> list[tuple[Vector, Vector]]:
    """Return knots for a sheet of this shape, from a single piece to pieces two cells wide."""
    widths = np.geomspace(max(shape), 2, 7)
    pieces = sorted({tuple(math.ceil(side / width) for side in shape) for width in widths})
    return [
        (even_knots(-0.5, shape[0] - 0.5, p), even_knots(-0.5, shape[1] - 0.5, q))
        for p, q in pieces
        if (p + CUBIC) * (q + CUBIC) <= MOST_WEIGHTS
    ]


def fill_by_spline(grid: Grid, wanted: Mask, seed: int = 0) -> Floats:
    """Read the cells off a cubic B-spline surface, whose knots are cross-validated."""
    choices = knot_choices(grid.to_sheets(grid.loss_db).shape[1:])

    def predict(places: Matrix, loss: Vector, queries: Matrix) -> Vector:
        def squared_error(knots: tuple[Vector, Vector]) -> float:
            misses = [
                fit_surface(places[train], loss[train], knots)(places[test]) - loss[test]
                for train, test in k_fold(len(loss), FOLDS, seed)
            ]
            return float(np.sum(np.concatenate(misses) ** 2))

        return fit_surface(places, loss, min(choices, key=squared_error))(queries)

    return fill_from_position(grid, wanted, predict)


def fill_by_gp(grid: Grid, wanted: Mask, seed: int = 0) -> Floats:
    """Krige: a Gaussian process over position, and over the layer where layers share a sheet."""

    def with_layer(places: Matrix) -> Matrix:
        layer = places[:, :1] % len(grid.layers)
        return np.hstack([places, layer]) if grid.interleaved else places

    def predict(places: Matrix, loss: Vector, queries: Matrix) -> Vector:
        X, sample = with_layer(places), np.random.default_rng(seed).permutation(len(loss))
        sample = np.sort(sample[:MOST_EXAMPLES])
        model: GaussianProcess = GaussianProcessRegressor(
            "matern32", "per_feature", random_state=seed
        )
        model.fit(X[sample], loss[sample])
        if len(sample) < len(loss):  # keep the sample's kernel, and now use every cell
            learned = (model.length_scale_, model.signal_std_, model.noise_std_)
            model = SparseGaussianProcessRegressor("matern32", *learned, n_inducing=600)
            model.fit(X, loss)
        return model.predict(with_layer(queries))

    return fill_from_position(grid, wanted, predict)


NAMES = {
    "svr": "our SVR",
    "b_spline": "the B-spline",
    "neighbour_mean": "the neighbours' mean",
    "gp": "the Gaussian process",
    "paper_svr": "the paper's SVR",
    "paper_svr_other_layer": "the paper's SVR from the other layer",
    "paper_svr_same_layer": "the paper's SVR from the same layer",
    "paper_svr_all_layers": "the paper's SVR from all layers",
}
MODELS: dict[str, Filler] = {
    "svr": fill_by_svr,
    "b_spline": fill_by_spline,
    "neighbour_mean": fill_by_mean,
    "gp": fill_by_gp,
}
