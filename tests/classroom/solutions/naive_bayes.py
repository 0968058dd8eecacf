import numpy as np

EXERCISE = "naive_bayes"


def class_moments(X, codes, n_classes):
    groups = [X[codes == c] for c in range(n_classes)]
    return [rows.mean(axis=0) for rows in groups], [rows.var(axis=0) for rows in groups]


def total_variance(means, variances, shares):
    return shares @ variances + shares @ (means - shares @ means) ** 2


def gaussian_log_likelihood(X, means, variances):
    terms = np.log(2 * np.pi * variances) + (X[:, None] - means) ** 2 / variances
    return -terms.sum(axis=2) / 2
