import numpy as np
from sklearn import decomposition

from benchmarks.workload import Contest, Workload
from scratchml import PCA


def fit():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1_000_000, 10)) @ rng.normal(size=(10, 10))
    return Contest(
        ours=lambda: PCA(3).fit(X),
        theirs=lambda: decomposition.PCA(3).fit(X),
        quality=lambda model: model.explained_variance_ratio_.sum(),
    )


WORKLOADS = [Workload("PCA fit, 1,000,000 × 10", fit, "variance kept", 1e-9, target=1.8)]
