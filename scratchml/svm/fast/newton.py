"""SMO and Newton's method in turn, on a problem whose kernel matrix is at hand.

SMO soon finds roughly which multipliers belong at zero or at a bound, and then spends most of its
time zigzagging among the rest. While none of those crosses zero or a bound the objective is a
quadratic, so a Newton step goes straight to its top.
"""

from collections.abc import Iterator

import numpy as np

from scratchml.numerics.arrays import Matrix, Vector
from scratchml.numerics.kernels import Kernel
from scratchml.svm.dual import intercept, kkt_gap, one_sided_slopes, penalty_slopes, stretches
from scratchml.svm.smo import SMOStep, pair_curvatures, select_pair, step_at, update_pair

FIRST_PAIRS = 40  # before Newton's method is tried: a small problem may need no more
FEWEST_PAIRS = 16  # between two tries
ENTRIES_A_PAIR = 300  # a Newton step on m rows takes about as long as m²/300 pairs


def moved_pairs(
    start: SMOStep, K: Matrix, curvatures: Matrix, tol: float, max_iter: int
) -> SMOStep:
    """Return the last of `smo_steps`, working in place. Single numbers are quicker in lists."""
    dual, iteration = start.dual, start.iteration
    penalties = penalty_slopes(dual.epsilon)
    beta, residual = start.beta.copy(), start.residual.copy()
    above, below = (penalties[side] for side in stretches(beta, dual.lower, dual.upper))
    penalty, lower, upper = penalties.tolist(), dual.lower.item, dual.upper.item
    while True:
        up, low = residual - above, residual - below
        i, j = select_pair(up, low, curvatures)
        slope = up.item(i) - low.item(j)  # the gap is at least this, so it is seldom needed
        if iteration >= max_iter or (slope <= tol and kkt_gap(up, low) <= tol):
            return SMOStep(dual, iteration, beta, residual, kkt_gap(up, low))
        old, upper_i, lower_j = beta.item(i), upper(i), lower(j)
        beta[i], beta[j] = new_i, new_j = update_pair(
            old, beta.item(j), slope, curvatures.item(i, j), upper_i, lower_j
        )
        residual -= (new_i - old) * (K[i] - K[j])
        a, b = stretches(new_i, lower(i), upper_i)
        above[i], below[i] = penalty[a], penalty[b]
        a, b = stretches(new_j, lower_j, upper(j))
        above[j], below[j] = penalty[a], penalty[b]
        iteration += 1


def violations(step: SMOStep) -> tuple[Vector, Vector]:
    """Return by how much each row breaks the KKT conditions up ≤ b (n,) and b ≤ low (n,)."""
    up, low = one_sided_slopes(step.dual, step.beta, step.residual)
    b = intercept(up, low, step.free)
    return up - b, b - low


def top_within_box(K: Matrix, slopes: Vector, least: Vector, most: Vector) -> Vector:
    """Return a move d (m,) towards the top of slopesᵀd - ½dᵀKd, with Σd = 0 and least ≤ d ≤ most.

    Without bounds the top solves Kd + b = slopes and Σd = 0. Pin every row that would pass a bound
    to that bound, and solve again for the others, until none passes. If all get pinned, stay put.
    """
    move, loose = np.zeros(len(K)), np.arange(len(K))
    system, sides = K, np.array([slopes, move + 1]).T
    while len(loose):
        solved = np.linalg.solve(system, sides)
        for_slopes, for_b = sides[:, 1] @ solved  # the sums of its two columns
        b = (for_slopes + move.sum()) / for_b  # which makes Σd = 0
        move[loose] += solved[:, 0] - b * solved[:, 1]
        passed = (move < least) | (move > most)
        if not np.count_nonzero(passed):
            return move
        move, loose = np.minimum(np.maximum(move, least), most), loose[~passed[loose]]
        system, sides = K.take(loose, axis=0), sides[: len(loose)]
        sides[:, 0] = slopes[loose] - system @ move
        system = system.take(loose, axis=1)
    return np.zeros(len(K))


def newton_step(
    step: SMOStep, K: Matrix, damping: float, to_rise: Vector, to_fall: Vector
) -> SMOStep:
    """Move at once every row that is free or has a violation, each on one side of zero.

    Kernel matrices are nearly singular, and the pure step would send almost every row to a bound.
    A ridge on K's diagonal shortens it: at `damping` 1, no row crosses much more than its box.
    """
    dual, rows = step.dual, (np.maximum(to_rise, to_fall) >= 0).nonzero()[0]
    old, rises = step.beta[rows], to_rise[rows] >= 0
    is_positive = np.where(old == 0, rises, old > 0)
    floor, ceiling = dual.lower[rows] * ~is_positive, dual.upper[rows] * is_positive
    slopes = np.where(rises, to_rise[rows], -to_fall[rows])

    hessian = K.take(rows, axis=0).take(rows, axis=1)
    hessian.ravel()[:: len(rows) + 1] += damping * step.gap / (ceiling - floor)
    least, most = floor - old, ceiling - old
    try:
        move = top_within_box(hessian, slopes, least, most)
    except np.linalg.LinAlgError:  # the ridge was lost in rounding
        return step
    beta = step.beta.copy()
    beta[rows] = np.where(move == most, ceiling, np.where(move == least, floor, old + move))
    return step_at(dual, step.iteration, beta, step.residual - K @ (beta - step.beta))


def newton_cost(to_rise: Vector, to_fall: Vector) -> int:
    """Return about how many pairs SMO could move in the time of a Newton step."""
    return int(np.count_nonzero(np.maximum(to_rise, to_fall) >= 0)) ** 2 // ENTRIES_A_PAIR


def smo_with_newton_steps(step: SMOStep, K: Matrix, tol: float, max_iter: int) -> Iterator[SMOStep]:
    """Run SMO for as long as a Newton step would take, then Newton while it does well, and repeat.

    A Newton step is kept only if it gains, so SMO's convergence stands. The damping falls after a
    gain and rises after a loss, as in the Levenberg-Marquardt method.
    """
    curvatures, damping = pair_curvatures(K), 0.2
    spent, n_pairs = 0, FIRST_PAIRS  # pairs since the last Newton step, and pairs to come
    while step.gap > tol and step.iteration < max_iter:
        if n_pairs:
            step = moved_pairs(step, K, curvatures, tol, min(step.iteration + n_pairs, max_iter))
            yield step
            if step.gap <= tol or step.iteration >= max_iter:
                return
            spent += n_pairs
        violated = violations(step)
        if spent and (owed := newton_cost(*violated) - spent) > 0:
            # The cost falls as rows settle, so look again before all of it is paid.
            n_pairs = max(min(owed, spent), FEWEST_PAIRS)
            continue
        moved = newton_step(step, K, damping, *violated)
        gains = moved.objective > step.objective
        damping = max(damping / 4, 1e-6) if gains else min(4 * damping, 1e3)
        spent, n_pairs = 0, 0 if gains and moved.gap < 0.7 * step.gap else FEWEST_PAIRS
        if gains:
            yield (step := moved)


def polished(
    step: SMOStep, steps: Iterator[SMOStep], kernel: Kernel, exact: float, max_iter: int
) -> Iterator[SMOStep]:
    """Yield the `steps` after `step`, and then try, in a few moves, for the gap `exact`."""
    for step in steps:
        yield step
    K = kernel(step.dual.points, step.dual.points)
    *_, end = step, *smo_with_newton_steps(step, K, exact, min(step.iteration + 200, max_iter))
    if end.gap < step.gap:
        yield end
