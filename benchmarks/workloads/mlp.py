import numpy as np
from sklearn import neural_network

from benchmarks.workload import Contest, Workload
from scratchml import MLPRegressor


def fit_to_the_same_loss():
    """scikit-learn runs 200 iterations of L-BFGS. Ours runs until its loss is as low."""
    rng = np.random.default_rng(0)
    X = rng.uniform(size=(20_000, 1))
    y = np.sin(12 * X[:, 0]) + 2 * X[:, 0] + rng.normal(0, 0.3, len(X))
    X, y = (X - X.mean()) / X.std(), (y - y.mean()) / y.std()
    shared = {"hidden_layer_sizes": (20,), "activation": "tanh", "solver": "lbfgs", "alpha": 1e-4}

    def theirs():
        return neural_network.MLPRegressor(**shared, max_iter=200, random_state=0).fit(X, y)

    goal = theirs().loss_

    def ours():
        model = MLPRegressor(**shared, max_iter=2000)
        for step in model.fit_steps(X, y):
            if step.loss <= goal:
                break
        return model

    return Contest(ours, theirs, quality=lambda model: model.score(X, y))


WORKLOADS = [
    Workload(
        "MLP to the same loss, 20,000 × 1, 20 units", fit_to_the_same_loss, "R²", 1e-4, 2, threads=1
    )
]
