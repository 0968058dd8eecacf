import warnings

import numpy as np
from scipy import stats
from sklearn import metrics
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern, WhiteKernel
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.neural_network import MLPClassifier, MLPRegressor


def linear(X, Y):
    models = {
        "plain": LinearRegression(),
        "ridge": Ridge(2.0),
        "origin": Ridge(2.0, fit_intercept=False),
    }
    fits = {name: model.fit(X, Y) for name, model in models.items()}
    return {name: {"coef": fit.coef_, "intercept": fit.intercept_} for name, fit in fits.items()}


def gaussian_processes(X, y, queries):
    shapes = {
        "rbf": RBF([1.0, 2.0]),
        "matern32": Matern([1.0, 2.0], nu=1.5),
        "matern52": Matern([1.0, 2.0], nu=2.5),
    }
    cases = {}
    for name, shape in shapes.items():
        kernel = ConstantKernel(1.5**2) * shape + WhiteKernel(0.3**2)
        fixed = GaussianProcessRegressor(kernel, optimizer=None).fit(X, y - y.mean())
        mean, covariance = fixed.predict(queries, return_cov=True)
        learned = GaussianProcessRegressor(kernel, n_restarts_optimizer=5, random_state=0)
        cases[name] = {
            "mean": mean + y.mean(),
            "covariance": covariance,
            "likelihood": fixed.log_marginal_likelihood_value_,
            "best_likelihood": learned.fit(X, y - y.mean()).log_marginal_likelihood_value_,
        }
    return cases


def network(model, X, targets):
    """A few iterations give weights, and the loss that scikit-learn assigns to them."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        model.set_params(hidden_layer_sizes=(4, 3), solver="lbfgs", alpha=0.7, max_iter=5)
        model.fit(X, targets)
    layers = zip(model.coefs_, model.intercepts_, strict=True)
    return {
        "weights": np.concatenate([part.ravel() for W, b in layers for part in (W.T, b)]),
        "loss": model.loss_,
        "output": getattr(model, "predict_proba", model.predict)(X),
    }


def make():
    rng = np.random.default_rng(0)
    X, queries = rng.uniform(-2, 2, (30, 2)).round(3), rng.uniform(-2, 2, (4, 2)).round(3)
    y = (5 + np.sin(2 * X[:, 0]) + X[:, 1] ** 2 / 2 + rng.normal(0, 0.2, 30)).round(3)
    guess, std = (y + rng.normal(0, 0.5, 30)).round(3), rng.uniform(0.3, 1, 30).round(3)
    Y, classes = np.column_stack([y, guess]), np.digitize(y, [5, 6])
    networks = {
        name: network(MLPRegressor(activation=name, random_state=0), X, y)
        for name in ("logistic", "tanh", "relu")
    }
    networks["classifier"] = network(MLPClassifier(activation="tanh", random_state=0), X, classes)
    return {
        **{"X": X, "y": y, "queries": queries, "guess": guess, "std": std, "classes": classes},
        "linear": linear(X, Y),
        "gp": gaussian_processes(X, y, queries),
        "networks": networks,
        "metrics": {
            "rmse": metrics.root_mean_squared_error(y, guess),
            "mae": metrics.mean_absolute_error(y, guess),
            "mape": 100 * metrics.mean_absolute_percentage_error(y, guess),
            "msle": metrics.mean_squared_log_error(y, guess),
            "r2": metrics.r2_score(y, guess),
            "nlpd": -stats.norm.logpdf(y, guess, std).mean(),
        },
    }
