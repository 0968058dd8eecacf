import numpy as np

EXERCISE = "k_means"


def nearest_centres(X, centres):
    return np.array([np.argmin(((centres - x) ** 2).sum(axis=1)) for x in X])


def move_centres(X, labels, centres):
    return np.array(
        [X[labels == j].mean(axis=0) if j in labels else c for j, c in enumerate(centres)]
    )


def k_means_steps(X, centres):
    before = None
    while True:
        yield centres
        labels = nearest_centres(X, centres)
        if list(labels) == before:
            return
        before, centres = list(labels), move_centres(X, labels, centres)
