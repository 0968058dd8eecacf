"""Solve Ax = b for a symmetric positive definite A, through its Cholesky factor: A = LLᵀ.

L is lower triangular, so Lz = b is solved from the top row down and Lᵀx = z from the bottom up.
Done one number at a time, that leaves NumPy idle. The same formulas hold when each number is a
block of the matrix: products become matrix products, dividing becomes a small substitution, and a
square root becomes a small Cholesky factor.
"""

import math

import numpy as np

from scratchml.numerics.arrays import Floats, Matrix, blocks

BLOCK = 48  # columns: enough that the matrix products, not Python's loops, take the time
SMALL = 500  # a matrix of up to this many columns is quickest to factor as one block


def factor_block(A: Matrix) -> Matrix:
    """Return the lower triangular L (n, n) with LLᵀ = A, one column at a time.

    Column j of A = LLᵀ reads A[j:, j] = Σₖ L[j:, k]·L[j, k] over k ≤ j. Take away the columns
    already known, and what remains is L[j:, j]·L[j, j], whose first entry is L[j, j]².
    """
    L = np.zeros(A.shape)
    for j in range(len(A)):
        remainder = A[j:, j] - L[j:, :j] @ L[j, :j]
        if not remainder[0] > 0:
            raise np.linalg.LinAlgError("The matrix is not positive definite.")
        L[j:, j] = remainder / math.sqrt(remainder[0])
    return L


def cholesky(A: Matrix) -> Matrix:
    """Return the lower triangular L (n, n) with LLᵀ = A: as `factor_block`, by blocks."""
    if len(A) <= SMALL:
        return factor_block(A)
    L = np.zeros(A.shape)
    for block in blocks(len(A), BLOCK):
        j, width = block.start, block.stop - block.start
        remainder = A[j:, block] - L[j:, :j] @ L[block, :j].T
        L[block, block] = root = factor_block(remainder[:width])
        if block.stop < len(A):
            L[block.stop :, block] = solve_lower(root, remainder[width:].T).T
    return L


def cholesky_with_jitter(A: Matrix) -> tuple[Matrix, float]:
    """Return the factor of A + jitter·I, and the jitter: 0 if possible, else the least that works.

    Two equal points make a kernel matrix singular, and rounding then pushes an eigenvalue just
    below zero. Adding to the diagonal lifts every eigenvalue by that amount.
    """
    size = float(np.trace(A)) / len(A) or 1.0
    for jitter in (0.0, *(size * 10.0**power for power in range(-12, -3))):
        try:
            return cholesky(A + jitter * np.eye(len(A)) if jitter else A), jitter
        except np.linalg.LinAlgError:
            continue
    raise np.linalg.LinAlgError("The matrix is not positive definite, even with jitter.")


def solve_lower(L: Matrix, B: Floats) -> Floats:
    """Solve LX = B by forward substitution, for B (n,) or (n, k).

    Row i gives xᵢ = (bᵢ - Σⱼ Lᵢⱼxⱼ) / Lᵢᵢ, summed over the rows j < i that are already solved.
    """
    X = np.empty(B.shape)
    for block in blocks(len(L), BLOCK):
        j = block.start
        rest = B[block] - L[block, :j] @ X[:j]  # the earlier blocks' share of the sum, all at once
        for i, b in enumerate(rest, start=j):
            X[i] = (b - L[i, j:i].dot(X[j:i])) / L[i, i]
    return X


def solve_upper(U: Matrix, B: Floats) -> Floats:
    """Solve UX = B by back substitution: as `solve_lower`, from the last row up."""
    X = np.empty(B.shape)
    for block in reversed(list(blocks(len(U), BLOCK))):
        j = block.stop
        X[block] = B[block] - U[block, j:] @ X[j:]
        for i in reversed(range(block.start, j)):
            X[i] = (X[i] - U[i, i + 1 : j].dot(X[i + 1 : j])) / U[i, i]
    return X


def cholesky_solve(L: Matrix, B: Floats) -> Floats:
    """Solve AX = B, given A's factor L."""
    return solve_upper(L.T, solve_lower(L, B))


def invert_lower(L: Matrix) -> Matrix:
    """Return L⁻¹ by halves: [[P, 0], [Q, R]]⁻¹ = [[P⁻¹, 0], [-R⁻¹QP⁻¹, R⁻¹]]."""
    if len(L) <= BLOCK:
        return solve_lower(L, np.eye(len(L)))
    top, bottom = slice(0, len(L) // 2), slice(len(L) // 2, None)
    inverse = np.zeros(L.shape)
    inverse[top, top] = invert_lower(L[top, top])
    inverse[bottom, bottom] = invert_lower(L[bottom, bottom])
    inverse[bottom, top] = -(inverse[bottom, bottom] @ L[bottom, top] @ inverse[top, top])
    return inverse


def cholesky_inverse(L: Matrix) -> Matrix:
    """Return A⁻¹ = L⁻ᵀL⁻¹, given A's factor L. To solve a system, use `cholesky_solve`."""
    M, inverse = invert_lower(L), np.empty(L.shape)
    for block in blocks(len(L), 4 * BLOCK):  # M is half zeros and MᵀM symmetric: skip both halves
        below, left = slice(block.start, None), slice(0, block.stop)
        inverse[block, left] = M[below, block].T @ M[below, left]
        inverse[left, block] = inverse[block, left].T
    return inverse


def log_determinant(L: Matrix) -> float:
    """Return log|A| = 2 Σ log Lᵢᵢ, given A's factor L. |A| itself would overflow."""
    return 2 * float(np.log(np.diag(L)).sum())
