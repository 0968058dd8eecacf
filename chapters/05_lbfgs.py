# %% [markdown]
# # L-BFGS and the line search
#
# Least squares has a formula for its best weights. Most models have none, and we must look for the
# lowest point of their loss in the dark: all we can learn at any point is the height and the
# *gradient*, the vector of its derivatives, which points uphill. The obvious plan, *gradient
# descent*, is to walk straight downhill. Try it in a curved valley like Rosenbrock's, whose lowest
# point is $(1, 1)$:
#
# $$f(x) = (1 - x_1)^2 + 20\,(x_2 - x_1^2)^2$$
#
# The steepest way down points across the valley and hardly along it, so the walk zigzags. Can the
# same heights and gradients be put to better use?

# %%
import numpy as np

from scratchml.numerics.arrays import Vector
from scratchml.numerics.lbfgs import lbfgs_steps
from scratchml.plots.optimisation import plot_loss_curve, plot_path
from scratchml.runner import begin

report = begin("lbfgs")
report.source("none, only formulas", simulated=False)


def valley(x: Vector) -> tuple[float, Vector]:
    """Return the height and the gradient."""
    along, across = 1 - x[0], x[1] - x[0] ** 2
    return along**2 + 20 * across**2, np.array([-2 * along - 80 * x[0] * across, 40 * across])


START, VIEW = np.array([-1.0, 0.0]), ((-1.2, 1.3), (-0.4, 1.2))
descent = list(lbfgs_steps(valley, START, history=0, max_iter=5000))  # no memory: plain descent
title = "The first hundred steps of gradient descent"
report.figure("descent", plot_path(valley, descent[:101], limits=VIEW, title=title))

# %% [markdown]
# ## The idea
#
# **Which way?** Near a point with the gradient $g$ and the *Hessian* $B$, the matrix of second
# derivatives, a step $p$ changes the height by about $g^\top p + \frac{1}{2} p^\top B p$. That is
# least for *Newton's step*,
#
# $$p = -Hg \qquad H = B^{-1}$$
#
# which goes far where the ground curves little, and carefully where it curves much. But with a
# million weights, $H$ has a million million entries, and nobody gave us second derivatives.
#
# We measure them as we walk. A step $s$ changes the gradient by some $y \approx Bs$, so a good $H$
# should satisfy $Hy = s$. The BFGS update makes any estimate do that, and keeps it symmetric:
#
# $$H \leftarrow V^\top H V + \frac{s s^\top}{s^\top y} \qquad V = I - \frac{y s^\top}{s^\top y}$$
#
# To see it, multiply by $y$: since $Vy = 0$, only $s$ is left. The "L" is for limited memory. Keep
# just the last few pairs $(s, y)$, start from a multiple $\gamma I$ of the identity, and never form
# the matrix. Applying $V$ to a vector takes only a dot product and a subtraction.
#
# **How far?** The estimate may be poor, so we test it. Along the direction $p$, the height is a
# function of one number, $\varphi(t) = f(x + tp)$. A *line search* tries $t = 1$ and then others,
# until the two *Wolfe conditions* hold. The step is not too long, because the height fell by some
# share of what the first slope promised:
#
# $$\varphi(t) \le \varphi(0) + c_1 t\, \varphi'(0)$$
#
# And it is not too short, because the slope has flattened:
#
# $$|\varphi'(t)| \le c_2\, |\varphi'(0)|$$
#
# The second condition also makes $s^\top y$ positive. That keeps $H$ positive definite, and so the
# next direction leads downhill too.
#
# ## By hand
#
# Take the bowl $f = \frac{1}{2}(x_1^2 + 3 x_2^2)$, whose gradient is $(x_1, 3 x_2)$. We start at
# $(6, 2)$, where $f = 24$ and $g = (6, 6)$.
#
# 1. Knowing nothing, go along $-g$, and try $t = 1/6$. That leads to $(5, 1)$, where $f = 14$ and
#    $g = (5, 3)$. The slope along the line went from $-72$ to $-48$. With $c_1 = 0.0001$ and
#    $c_2 = 0.9$, the 2 conditions hold.
# 2. Remember $s = (-1, -1)$ and $y = (-1, -3)$. Then $s^\top y = 4$ and $y^\top y = 10$.
# 3. Apply $V$ to $q = -g$. With $\alpha = s^\top q / 4 = 2$, that is $q - \alpha y = (-3, 3)$.
# 4. Scale by $\gamma = s^\top y / y^\top y = 0.4$, the inverse of the curvature just seen. This
#    gives $r = (-1.2, 1.2)$.
# 5. Apply $V^\top$ and add the last term. With $\beta = y^\top r / 4 = -0.6$, the direction is
#    $r + (\alpha - \beta) s = (-3.8, -1.4)$.
#
# The full step lands on $(1.2, -0.4)$, where $f = 0.96$. Along $-g$, even the best of all steps
# would only have reached $f = 2.88$.
#
# ## The code
#
# Steps 3 and 5 become a loop each when there are several pairs.

# %%
from scratchml.numerics.lbfgs import CurvaturePair, two_loop_recursion
from scratchml.numerics.line_search import decreases_enough, flattens_enough, line_search, try_step

report.code(two_loop_recursion, decreases_enough, flattens_enough, line_search)


# %%
def bowl(x: Vector) -> tuple[float, Vector]:
    return (x[0] ** 2 + 3 * x[1] ** 2) / 2, x * [1, 3]


old, new = (try_step(bowl, np.array([6.0, 2]), np.array([-6.0, -6]), t) for t in (0, 1 / 6))
report.check("the heights", [old.value, new.value], [24, 14])
report.check("the slopes", [old.slope, new.slope], [-72, -48])
report.check("the conditions met", sum([decreases_enough(old, new), flattens_enough(old, new)]), 2)

pair = CurvaturePair(s=new.x - old.x, y=new.gradient - old.gradient)
direction = two_loop_recursion(new.gradient, [pair])
report.check("the direction", direction, [-3.8, -1.4])
report.check("the height after the full step", bowl(new.x + direction)[0], 0.96)
lowest = min(bowl(new.x - t * new.gradient)[0] for t in np.linspace(0, 1, 200))
report.check("the lowest height along -g", lowest, 2.88, within=0.01)

# %% [markdown]
# ## Watch it run
#
# Back to the valley. The table gives the step lengths that each line search tried, and the angle by
# which the memory turned the direction away from straight downhill.

# %%
from itertools import pairwise

from scratchml.plots.lessons.line_search import animate_line_searches

steps = list(lbfgs_steps(valley, START))
rows = []
for before, step in pairwise(steps):
    lengths = np.linalg.norm(before.gradient) * np.linalg.norm(step.direction)
    cosine = np.clip(-before.gradient @ step.direction / lengths, -1, 1)
    rows.append(
        {
            "iteration": step.iteration,
            "value": step.value,
            "turned_deg": np.degrees(np.arccos(cosine)),
            "lengths_tried": ", ".join(f"{trial.step:.2g}" for trial in step.trials[1:]),
        }
    )
report.table("iterations", "L-BFGS in the valley", rows, {"value": ".2e", "turned_deg": 0})
if rows:
    report.animation("searches", animate_line_searches(valley, steps, descent, VIEW))
at_once = sum(row["lengths_tried"] == "1" for row in rows)
report.say(f"In {at_once} of {len(rows)} iterations, the full step t = 1 was accepted at once.")

# %% [markdown]
# The right-hand panel cuts through the ground along the current direction. The search sees only the
# marked points, and stops at the first one in the green stretch. It does not look for the bottom:
# that effort is better spent on a new direction. In the last frames the cut is a parabola with its
# lowest point near $t = 1$, which means that the estimate has learnt the curvature.
#
# How much memory does it take?

# %%
runs = {"no memory": descent, "1 pair": list(lbfgs_steps(valley, START, history=1))}
runs["10 pairs"] = steps
rows = [
    {"memory": name, "iterations": run[-1].iteration, "evaluations": run[-1].evaluations}
    for name, run in runs.items()
]
report.table("memory", "The cost of reaching the bottom", rows)
beginnings = {name: run[:60] for name, run in runs.items()}
report.figure("memory", plot_loss_curve(beginnings, "value", title="The height after each step"))

# %% [markdown]
# ## Break it
#
# > **Predict.** The full step is accepted so often that the line search looks like a waste. Leave
# > it out, in the gentlest of hollows: $\sqrt{1 + x_1^2} + \sqrt{1 + x_2^2}$ is smooth and
# > convex, with its minimum of 2 at the origin. Far from there it is almost a plane. What happens?

# %%
start = (5.0, 3.0)  # where both walks begin


def funnel(x: Vector) -> tuple[float, Vector]:
    roots = np.hypot(1, x)
    return roots.sum(), x / roots


x = np.array(start, dtype=float)
careful = list(lbfgs_steps(funnel, x))
memory: list[CurvaturePair] = []
rows = []
for step in careful[:7]:
    value, gradient = funnel(x)
    rows.append({"iteration": step.iteration, "with_search": step.value, "without": value})
    s = two_loop_recursion(gradient, memory)
    x = x + s
    if s @ (y := funnel(x)[1] - gradient) > 0:
        memory.append(CurvaturePair(s, y))
report.table("no_search", "The height, with and without the line search", rows, {"without": ".3g"})

# %% [markdown]
# On a near plane the gradient hardly changes, so the measured curvature is tiny, and the parabola
# that it implies has its bottom far away. The estimate is only true nearby. The line search is what
# turns a good local guess into a method that never goes uphill.
#
# > **Predict.** Put the search back, but make the commonest mistake of all: a slip in the gradient.
# > Forget the inner derivative $2 x_1$ in the valley's first entry. Will the optimiser notice?

# %%
from scratchml.numerics.minimize import minimize

slip = 1.0  # how much of the inner derivative is forgotten, from 0 to 1
start = (-0.5, -1.0)  # where both walks begin


def valley_with_a_slip(x: Vector) -> tuple[float, Vector]:
    along, across = 1 - x[0], x[1] - x[0] ** 2
    inner = (1 - slip) * 2 * x[0] + slip
    return valley(x)[0], np.array([-2 * along - 40 * inner * across, 40 * across])


x, rows = np.array(start), []
nudged = [(valley(x + h)[0] - valley(x - h)[0]) / 2e-6 for h in 1e-6 * np.eye(2)]
for name, function in {"right": valley, "wrong": valley_with_a_slip}.items():
    end, gap = minimize(function, x), np.abs(function(x)[1] - nudged).max()
    rows.append(
        {"gradient": name, "value": end.value, "converged": end.converged, "gap_to_nudging": gap}
    )
report.table("slip", "A right and a wrong gradient", rows, {"gap_to_nudging": ".1e"})

# %% [markdown]
# The wrong gradient leads downhill for a while. Then it promises a descent that the heights do not
# deliver, and the search gives up. From other starts it may wander for long, or arrive by luck.
# When an optimiser stops without converging, check your gradient as the last column does. Nudge
# each variable up and down by a tiny $\epsilon$, and compare with
# $(f(x + \epsilon) - f(x - \epsilon)) / 2\epsilon$.
#
# > **Predict.** The usual rule is to stop once no entry of the gradient exceeds $10^{-5}$. Measure
# > the valley's height in another unit, so that it is multiplied by $10^{-6}$. The lowest point has
# > not moved. Where does the walk end?

# %%
factor = 1e-6  # what the height is multiplied by


def rescaled(x: Vector) -> tuple[float, Vector]:
    value, gradient = valley(x)
    return factor * value, factor * gradient


ends = {
    "at a small gradient": list(lbfgs_steps(rescaled, START))[-1],
    "when nothing slopes": minimize(rescaled, START),
}
rows = [
    {"stop": name, "iterations": end.iteration, "from_the_bottom": np.linalg.norm(end.x - 1)}
    for name, end in ends.items()
]
title = f"The valley's height times {factor:g}"
report.table("stopping", title, rows, {"from_the_bottom": ".1e"})

# %% [markdown]
# A gradient has units, so no number makes it small. `lbfgs_steps` has the usual rule, and a model
# that calls it must first standardise its data. `minimize` takes any function, so it goes on as far
# as rounding allows, and starts again with no memory if it stalls. Then it nudges $x$ downhill. At
# a minimum that changes the gradient by as much as its own size, in any units. On a slope it does
# not, and the run has not converged.
#
# ## Questions
#
# 1. In one dimension, what is $H$ after one update? Which old method is this?
# 2. Gradient descent with a fixed $t$ runs on the bowl of the example. Which $t$ make it diverge?
# 3. With $d$ weights and $m$ pairs, how many numbers does L-BFGS store?
# 4. With very many rows, the loss and its gradient are often estimated from a small random batch of
#    them, a new one at each step. L-BFGS is then rarely used. Why?
#
# <details><summary>Answers</summary>
#
# 1. $V = 0$, so $H = s/y$. It is the secant method, looking for a zero of the derivative.
# 2. Each step multiplies $x_2$ by $1 - 3t$, so any $t > 2/3$. The steepest curvature limits the
#    step, and the gentlest then decides how many steps it takes.
# 3. About $2md$, where the full matrix would take $d^2$.
# 4. The difference $y$ of two noisy gradients is mostly noise, and heights from different batches
#    cannot be compared in a line search.
#
# </details>
#
# ## References
#
# - Liu and Nocedal, "On the limited memory BFGS method for large scale optimization" (1989).
# - Nocedal and Wright, *Numerical Optimization*, 2nd edition: sections 3.1 and 3.5 for the line
#   search, and 7.2 for L-BFGS.
#
# | here | Nocedal and Wright |
# |---|---|
# | $p$, $s$, $y$, $B$, $H$, $V$, $\gamma$, $\alpha$ and $\beta$ | the same |
# | the gradient $g$ | $\nabla f$ |
# | $1 / s^\top y$ | $\rho$ |
# | the step length $t$ | also $\alpha$ |
#
# ## Exercise
#
# Write it yourself: `scratchml start lbfgs` gives you the functions without their bodies, and
# `scratchml check lbfgs.py` marks them. Then `scratchml run lbfgs --with lbfgs.py` runs this lesson
# on your code. For the Wolfe conditions, go on to `scratchml start line_search`.

# %%
report.finish()
