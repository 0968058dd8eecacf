import numpy as np

EXERCISE = "cholesky"


def factor_block(A):
    L = np.zeros_like(A)
    for i in range(len(A)):
        for j in range(i + 1):
            rest = A[i, j] - L[i, :j] @ L[j, :j]
            if i == j and rest <= 0:
                raise np.linalg.LinAlgError("not positive definite")
            L[i, j] = np.sqrt(rest) if i == j else rest / L[j, j]
    return L


def solve_lower(L, B):
    X = B.copy()
    for i in range(len(L)):
        X[i] = (X[i] - L[i, :i] @ X[:i]) / L[i, i]
    return X


def solve_upper(U, B):
    return solve_lower(U[::-1, ::-1], B[::-1])[::-1]


def cholesky_solve(L, B):
    z = solve_lower(L, B)
    return solve_upper(L.T, z)


def log_determinant(L):
    return sum(np.log(L[i, i] ** 2) for i in range(len(L)))
