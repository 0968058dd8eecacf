"""Two ideas that make SMO fast. Both call the plain algorithm in `smo.py`, and end at its optimum.

SMO soon finds which coefficients belong at zero or at a limit, and then spends most of its time
zigzagging among the free ones. On those alone the objective is a quadratic, so a *Newton step*
goes straight to its top.

Most rows of a large problem sit at zero or at a limit and have no wish to trade. A *working set*
of the free rows and the keenest traders is a small problem of the same form, whose kernel matrix
fits in the cache. The other rows hear of its trades only once it is solved.
"""

from collections import deque
from collections.abc import Iterator

import numpy as np

from scratchml.numerics.arrays import Indices, Matrix, Vector
from scratchml.numerics.kernel_matrix import RowCache
from scratchml.numerics.smo import Dual, SMOStep, pair_curvatures, rates, smo_steps, step_at

WHOLE = 400  # a problem of up to this many rows is its own working set
TRADERS = 128  # so many risers, and so many fallers, join a working set
MOST_FREE = 512  # and at most so many free rows
RIDGE = 1e-10  # this share of K's diagonal keeps a Newton step finite where K is singular
BURST = 40
INNER = 0.1
CUBE = 2e4


def climb_within_box(K: Matrix, slopes: Vector, low: Vector, high: Vector) -> Vector:
    """Return a move d (m,) that raises slopesᵀd - ½dᵀKd, with Σd = 0 and low ≤ d ≤ high.

    The top solves Kd + b = slopes and Σd = 0, so d = H·slopes, where H is a block of the inverse
    of that system. Walk towards it. When row k meets a wall, pin it there and walk on towards the
    top for the others. Pinning turns H into H - hhᵀ/hₖ, with h its column k: no new inverse.
    """
    m = len(slopes)
    system = np.ones((m + 1, m + 1))
    system[:m, :m], system[m, m] = K, 0.0
    system[range(m), range(m)] += RIDGE * np.abs(K.diagonal()).max()
    H = np.linalg.inv(system)[:m, :m]
    move, ahead = np.zeros(m), H @ (slopes - slopes.mean())
    pins, loose = np.empty((m, m)), np.ones(m)  # the rows of `pins` are each h/√hₖ
    for n_pinned in range(m - 1):
        walls = np.where(ahead > 0, high, low)
        shares = np.divide(walls - move, ahead, out=np.ones(m), where=ahead != 0)
        k = shares.argmin()
        if shares[k] >= 1:
            return move + ahead
        move += shares[k] * ahead
        move[k], loose[k] = walls[k], 0.0
        h = H[:, k] - pins[:n_pinned, k] @ pins[:n_pinned]
        if not h[k] > 0:  # K is not positive definite, or rounding has taken over
            break
        pins[n_pinned] = h / np.sqrt(h[k])
        ahead = (1 - shares[k]) * (ahead - ahead[k] / h[k] * h) * loose
    return move


def newton_step(step: SMOStep, K: Matrix) -> SMOStep:
    """Move all free coefficients at once, each on its side of zero. Keep that if it is a gain."""
    dual, free = step.dual, np.flatnonzero(step.free)
    if len(free) < 3:
        return step
    old, rows = step.beta[free], K[free]
    floor = np.where(old > 0, 0.0, dual.lower[free])
    ceiling = np.where(old > 0, dual.upper[free], 0.0)
    slopes = step.residual[free] - dual.epsilon * np.sign(old)
    try:
        move = climb_within_box(rows[:, free], slopes, floor - old, ceiling - old)
    except np.linalg.LinAlgError:
        return step
    new = np.where(move >= ceiling - old, ceiling, np.where(move <= floor - old, floor, old + move))
    roomiest = np.minimum(new - floor, ceiling - new).argmax()
    new[roomiest] -= (new - old).sum()  # restore Σβ = 0, which rounding disturbs
    beta = step.beta.copy()
    beta[free] = new
    moved = step_at(dual, step.iteration, beta, step.residual - (new - old) @ rows)
    is_inside = floor[roomiest] <= new[roomiest] <= ceiling[roomiest]
    return moved if is_inside and moved.objective > step.objective else step


def smo_with_newton_steps(step: SMOStep, K: Matrix, tol: float, max_iter: int) -> Iterator[SMOStep]:
    """Yield the steps of SMO, and a Newton step whenever SMO has spent as long as one takes."""
    curvatures = pair_curvatures(K)
    while step.gap > tol and step.iteration < max_iter:
        zigzags, free = 0, step.free
        for step in smo_steps(step, K, curvatures, tol, max_iter):
            yield step
            if step.iteration % 16 == 0:
                was_free, free = free, step.free
                m = np.count_nonzero(free)
                zigzags += 16 - np.count_nonzero(free != was_free)
                if zigzags > BURST + m**3 / CUBE:
                    break
        if step.gap > tol and (moved := newton_step(step, K)) is not step:
            yield (step := moved)


def working_set(step: SMOStep) -> Indices:
    """Return the rows that earn the most, those that pay the least, and the free rows."""
    earns, pays = rates(step.dual, step.beta, step.residual)
    risers = np.argpartition(-earns, TRADERS)[:TRADERS]
    fallers = np.argpartition(pays, TRADERS)[:TRADERS]
    free = np.flatnonzero(step.free)
    if len(free) > MOST_FREE:  # SMO alone must do
        free = free[:0]
    return np.unique(np.concatenate([risers, fallers, free]))


def restricted(step: SMOStep, rows: Indices, K: Matrix) -> SMOStep:
    """Return the same point in the problem of these rows alone, whose kernel matrix is K."""
    dual, beta, residual = step.dual, step.beta[rows], step.residual[rows]
    y = residual + K @ beta  # what the other rows leave for these to explain
    part = Dual(dual.points[rows], y, dual.lower[rows], dual.upper[rows], dual.epsilon)
    return step_at(part, step.iteration, beta, residual)


def fast_smo_steps(step: SMOStep, cache: RowCache, tol: float, max_iter: int) -> Iterator[SMOStep]:
    """Yield each move of a small problem, or one step for each working set of a large one."""
    if len(step.beta) <= WHOLE:
        yield from smo_with_newton_steps(step, cache.matrix.block(slice(None)), tol, max_iter)
        return
    while step.gap > tol and step.iteration < max_iter:
        rows = working_set(step)
        K = cache.matrix.block(rows, rows)
        start = restricted(step, rows, K)
        enough = max(tol, INNER * step.gap)  # the rows outside will soon upset anything finer
        [end] = deque(smo_with_newton_steps(start, K, enough, max_iter), maxlen=1)

        beta = step.beta.copy()
        beta[rows] = end.beta
        moved = end.beta != start.beta
        stayed_free = (start.free & end.free)[moved]
        change = cache.weighted_sum(rows[moved], (end.beta - start.beta)[moved], stayed_free)
        yield (step := step_at(step.dual, end.iteration, beta, step.residual - change))
