import numpy as np
from sklearn.decomposition import PCA


def make():
    rng = np.random.default_rng(0)
    tall = (rng.normal(size=(25, 4)) @ rng.normal(size=(4, 4)) + 3).round(3)
    wide = rng.normal(size=(6, 15)).round(3)
    cases = {}
    for name, X in {"tall": tall, "wide": wide}.items():
        pca = PCA(3, svd_solver="full").fit(X)
        cases[name] = {
            "X": X,
            "components": pca.components_,
            "variance": pca.explained_variance_,
            "ratio": pca.explained_variance_ratio_,
            "scores": pca.transform(X),
            "whitened": PCA(3, whiten=True, svd_solver="full").fit_transform(X),
            "rebuilt": pca.inverse_transform(pca.transform(X)),
            "count_for_90_percent": PCA(0.9, svd_solver="full").fit(X).n_components_,
        }
    return cases
