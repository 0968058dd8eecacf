"""The exercise on the Cholesky factor and triangular solves."""

import numpy as np

from scratchml.classroom.declarations import Arguments, Assignment, Draw, Function, Task
from scratchml.classroom.exercises.inputs import lower_triangular, positive_definite
from scratchml.numerics.arrays import Floats, Matrix
from scratchml.numerics.cholesky import (
    BLOCK,
    cholesky_inverse,
    cholesky_solve,
    factor_block,
    invert_lower,
    log_determinant,
    solve_lower,
    solve_upper,
)

SOLVERS: list[Function] = [np.linalg.solve, np.linalg.inv, np.linalg.pinv, np.linalg.lstsq]
SOLVERS += [invert_lower, cholesky_inverse]


def to_factor(draw: Draw) -> Arguments:
    A = positive_definite(draw, draw.d + 1)
    A[-1, -1] *= draw.pick(1, 1, 1, -1)
    return (A,)


def system(draw: Draw) -> tuple[Matrix, Floats]:
    n = draw.n if draw.n < 20 else BLOCK + 5  # too large to hand to NumPy as one block
    return lower_triangular(draw, n), draw.pick(draw.normal(n), draw.normal(n, draw.k))


def upper_system(draw: Draw) -> Arguments:
    L, B = system(draw)
    return L.T.copy(), B


def factor_unchecked(A: Matrix) -> Matrix:
    L = np.zeros(A.shape)
    for j in range(len(A)):
        remainder = A[j:, j] - L[j:, :j] @ L[j, :j]
        L[j:, j] = remainder / np.sqrt(remainder[0])
    return L


def diagonal_only(T: Matrix, B: Floats) -> Floats:
    return (B.T / np.diag(T)).T


ASSIGNMENT = Assignment(
    "cholesky",
    "The Cholesky factor",
    [
        Task(
            factor_block,
            to_factor,
            points=4,
            raises=np.linalg.LinAlgError,
            notes="If that entry is not positive, raise np.linalg.LinAlgError.",
            hints=[
                "Fill L from the left. Column j needs only A and the columns before it.",
                "What is left of column j is A[j:, j] - L[j:, :j] @ L[j, :j].",
                "Check its first entry, and divide all of it by that entry's square root.",
            ],
            mistakes={
                "That is the upper factor Lᵀ. L has its zeros above the diagonal.": (
                    lambda A: factor_block(A).T
                ),
                "A matrix that is not positive definite gives NaN. It must raise the error.": (
                    factor_unchecked
                ),
                "The columns already known are not taken away.": (
                    lambda A: np.tril(A) / np.sqrt(np.diag(A)) + 0 * factor_block(A)
                ),
            },
            forbidden=[np.linalg.cholesky],
        ),
        Task(
            solve_lower,
            system,
            points=2,
            hints=[
                "The first row has one unknown. With it known, so has the second.",
                "X[i] = (B[i] - L[i, :i] @ X[:i]) / L[i, i] serves both shapes of B.",
            ],
            mistakes={
                "The division by the diagonal entry Lᵢᵢ is missing.": (
                    lambda L, B: solve_lower(np.tril(L, -1) + np.eye(len(L)), B)
                ),
                "The rows already solved are added. They must be subtracted.": (
                    lambda L, B: solve_lower(L - 2 * np.tril(L, -1), B)
                ),
            },
            forbidden=[*SOLVERS, solve_upper],
            allowed_rows=BLOCK,
        ),
        Task(
            solve_upper,
            upper_system,
            points=2,
            hints=[
                "Now it is the last row that has one unknown.",
                "From i = n - 1 down: X[i] = (B[i] - U[i, i + 1 :] @ X[i + 1 :]) / U[i, i].",
            ],
            mistakes={
                "Only the diagonal has any effect. Go from the last row up, and sum over j > i.": (
                    diagonal_only
                ),
            },
            forbidden=SOLVERS,
            allowed_rows=BLOCK,
        ),
        Task(
            cholesky_solve,
            system,
            hints=["LLᵀx = b is Lz = b with z = Lᵀx. Solve for z, then for x."],
            mistakes={
                "The two solves are in the wrong order, which inverts LᵀL and not LLᵀ.": (
                    lambda L, B: solve_lower(L, solve_upper(L.T, B))
                ),
                "That is only z = L⁻¹B. A second solve, with Lᵀ, gives X.": solve_lower,
            },
            forbidden=SOLVERS,
            allowed_rows=BLOCK,
        ),
        Task(
            log_determinant,
            lambda draw: (lower_triangular(draw, draw.n),),
            hints=["|A| = |L|², and a triangular matrix's determinant is its diagonal's product."],
            mistakes={
                "That is log|L|. A = LLᵀ has twice as much.": lambda L: log_determinant(L) / 2
            },
            forbidden=[np.linalg.det, np.linalg.slogdet],
        ),
    ],
)
