"""All that an exercise file imports. A name here keeps its meaning in every later release.

The library's modules may move, and students' files must outlive that. Each name is loaded when it
is first used.
"""

from importlib import import_module
from typing import Any

# Where each name lives: a module, or "module:name" if it is called something else there.
PLACES = {
    # autoencoder
    "Activity": "autoencoder.resizing",
    # clustering
    "assign": "clustering.k_means",
    "weighted_means": "clustering.k_means",
    "log_gaussian": "clustering.mixture",
    "responsibilities": "clustering.mixture",
    "weighted_covariance": "clustering.mixture",
    "inverse_factors": "clustering.mixture",
    # evaluation
    "k_fold": "evaluation",
    # gaussian_process
    "NUGGET": "gaussian_process.exact",
    "Prior": "gaussian_process.hyperparameters",
    "Summary": "gaussian_process.sparse",
    "SPARSE_NUGGET": "gaussian_process.sparse:NUGGET",
    # knn
    "Neighbours": "knn.neighbours",
    "euclidean_distance": "knn.neighbours",
    "nearest_neighbours": "knn.neighbours",
    "vote": "knn.neighbours",
    "winning_class": "knn.neighbours",
    # linear
    "cross_entropy": "linear.logistic",
    "hessian": "linear.logistic",
    "soft_threshold": "linear.lasso",
    "sweep": "linear.lasso",
    "duality_gap": "linear.lasso",
    "lasso_path": "linear.lasso",
    "validation_errors": "linear.lasso",
    "DescentStep": "linear.newton",
    "largest_penalty": "linear.lasso",
    "lasso_objective": "linear.lasso",
    # mlp
    "Activation": "mlp.activations",
    "Layer": "mlp.backpropagation",
    "layer_deltas": "mlp.backpropagation",
    # numerics.adam
    "AdamState": "numerics.adam",
    "MEAN_DECAY": "numerics.adam",
    "SQUARE_DECAY": "numerics.adam",
    "adam_update": "numerics.adam",
    # numerics.arrays
    "EPSILON": "numerics.arrays",
    "Floats": "numerics.arrays",
    "Indices": "numerics.arrays",
    "Labels": "numerics.arrays",
    "Mask": "numerics.arrays",
    "Matrix": "numerics.arrays",
    "Vector": "numerics.arrays",
    # numerics.cholesky
    "cholesky": "numerics.cholesky",
    "cholesky_solve": "numerics.cholesky",
    "cholesky_with_jitter": "numerics.cholesky",
    "invert_lower": "numerics.cholesky",
    "log_determinant": "numerics.cholesky",
    "solve_lower": "numerics.cholesky",
    "solve_upper": "numerics.cholesky",
    # numerics.distances
    "squared_distances": "numerics.distances",
    # numerics.lbfgs
    "CurvaturePair": "numerics.lbfgs",
    "LBFGSStep": "numerics.lbfgs",
    "two_loop_recursion": "numerics.lbfgs",
    # numerics.line_search
    "DECREASE": "numerics.line_search",
    "FLATTENING": "numerics.line_search",
    "Objective": "numerics.line_search",
    "Trial": "numerics.line_search",
    "line_search": "numerics.line_search",
    # numerics.moments
    "centred": "numerics.moments",
    # numerics.softmax
    "log_softmax": "numerics.softmax",
    "sigmoid": "numerics.softmax",
    # pca
    "JacobiStep": "pca.jacobi",
    "MAX_SWEEPS": "pca.jacobi",
    "off_diagonal_norm": "pca.jacobi",
    "rotate_columns": "pca.jacobi",
    "rotation_angles": "pca.jacobi",
    "round_robin": "pca.jacobi",
    # svm
    "SMOStep": "svm.smo",
    "kkt_gap": "svm.dual",
    "one_sided_slopes": "svm.dual",
    "select_pair": "svm.smo",
    "update_pair": "svm.smo",
    # tree
    "Splits": "tree.steps",
    "TreeProblem": "tree.fast.problem",
    "Level": "tree.fast.levels",
    "Array": "tree.impurity",
    "Nodes": "tree.nodes",
    "descend": "tree.nodes",
    "leaves_of": "tree.nodes",
    "Split": "tree.cart",
    "Leaf": "tree.cart",
    "Branch": "tree.cart",
    "first_best": "tree.cart",
    "best_split": "tree.cart",
    "grow_tree": "tree.cart:grow",
    "predict_by_tree": "tree.cart:predict",
    "Gains": "tree.impurity",
    "Criterion": "tree.impurity",
    "ClassImpurity": "tree.impurity",
    # boosting
    "Round": "boosting.gradient_boosting",
    "TreeFitter": "boosting.gradient_boosting",
    "BoostingLoss": "boosting.losses:Loss",
    "LogLoss": "boosting.losses",
    "regression_trees": "tree.fast.growth",
    "boosting_round": "boosting.gradient_boosting",
    "summed_scores": "boosting.gradient_boosting",
}

__all__ = list(PLACES)


def __getattr__(name: str) -> Any:
    if name not in PLACES:
        raise AttributeError(f"scratchml.toolkit has no {name!r}.")
    module, _, there = PLACES[name].partition(":")
    return getattr(import_module(f"scratchml.{module}"), there or name)


def __dir__() -> list[str]:
    return list(PLACES)
