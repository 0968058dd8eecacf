import numpy as np
from sklearn.naive_bayes import GaussianNB


def make():
    rng = np.random.default_rng(0)
    y = rng.choice(3, size=60, p=[0.5, 0.3, 0.2])
    X = (rng.normal(size=(60, 3)) * (1 + y[:, None] / 2) + y[:, None] * [1, -1, 0]).round(3)
    queries = rng.normal(0, 2, size=(12, 3)).round(3)
    model = GaussianNB().fit(X, y)
    return {
        "X": X,
        "y": y,
        "queries": queries,
        "means": model.theta_,
        "variances": model.var_,
        "classes": model.predict(queries),
        "joint": model.predict_joint_log_proba(queries),
        "probabilities": model.predict_proba(queries),
        "with_priors": GaussianNB(priors=[0.1, 0.1, 0.8]).fit(X, y).predict_proba(queries),
    }
