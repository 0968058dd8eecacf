import numpy as np

EXERCISE = "pca"


def covariance(X):
    n, d = X.shape
    mean = X.mean(axis=0)
    D = X - mean
    return mean, [[D[:, i] @ D[:, j] / (n - 1) for j in range(d)] for i in range(d)]


def principal_axes(eigenvalues, eigenvectors):
    order = sorted(range(len(eigenvalues)), key=lambda i: -eigenvalues[i])
    return np.maximum(eigenvalues[order], 0), [-eigenvectors[:, i] for i in order]


def project(X, mean, axes):
    return np.einsum("nd,kd->nk", X - mean, axes)


def reconstruct(scores, mean, axes):
    return [mean + row @ axes for row in scores]


def components_for_share(ratios, share):
    count = 1
    while count < len(ratios) and sum(ratios[:count]) < share:
        count += 1
    return count
