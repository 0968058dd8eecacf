import numpy as np
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor


def make():
    rng = np.random.default_rng(0)
    X, queries = (rng.normal(size=(n, 3)).round(3) for n in (80, 15))
    targets = (X[:, :2] ** 2 + rng.normal(0, 0.3, (len(X), 2))).round(3)
    labels = (targets[:, 0] > 0.5).astype(int)
    values = {"X": X, "queries": queries, "targets": targets, "labels": labels}
    for weights in ("uniform", "distance"):
        classifier = KNeighborsClassifier(weights=weights).fit(X, labels)
        values[weights] = {
            "classes": classifier.predict(queries),
            "probabilities": classifier.predict_proba(queries),
            "means": KNeighborsRegressor(weights=weights).fit(X, targets).predict(queries),
        }
    values["distances"], values["rows"] = classifier.kneighbors(queries)
    values["own_neighbours"] = classifier.kneighbors(n_neighbors=2, return_distance=False)
    return values
