# %% [markdown]
# # Logistic regression
#
# Two species of iris look much alike, and their petals overlap in size. For a flower in the
# overlap, a bare verdict would be a bluff. We want a probability.
#
# Naive Bayes gets one by modelling how each species makes its petals. Here we go straight for the
# answer: a weighted sum of the features, bent so that it stays between 0 and 1. No formula gives
# the best weights, so this is also a race between three ways of walking downhill.

# %%
import numpy as np

from scratchml import LogisticRegression
from scratchml.datasets.bundled import load_iris
from scratchml.plots.lessons import logistic_regression as plots
from scratchml.runner import begin

report = begin("logistic_regression")
report.source("iris and digits", simulated=False)

flowers, species = load_iris()
X, y = flowers[50:, 2:], species[50:]  # the petals of versicolor and virginica
best = LogisticRegression(penalty=None, tol=1e-10).fit(X, y)
report.figure("probabilities", plots.plot_probabilities(best, X, y))

# %% [markdown]
# ## The idea
#
# Call the classes 0 and 1, and give each row the *score* $z = x^\top w$, with a column of ones for
# the intercept. Read the score as the logarithm of the odds, $z = \log \frac{p}{1 - p}$. Solving
# for the probability $p$ of class 1 gives the *sigmoid*:
#
# $$p = \sigma(z) = \frac{1}{1 + e^{-z}}$$
#
# We choose the weights that make the observed classes most probable. Minus the logarithm of that
# probability is the *cross-entropy*, which charges without limit for being sure and wrong:
#
# $$L(w) = -\sum_i \left[ y_i \log p_i + (1 - y_i) \log(1 - p_i) \right]$$
#
# Because $\sigma' = \sigma(1 - \sigma)$, nearly everything cancels in its derivatives:
#
# $$g = X^\top (p - y) \qquad H = X^\top S X \qquad S = \operatorname{diag}(p_i (1 - p_i))$$
#
# The gradient $g$ is the features times the errors, as in least squares. In the Hessian $H$, the
# rows that are in doubt count most. It curves upwards in every direction, so $L$ is *convex*: there
# is no false valley, and methods differ only in how soon they arrive. (Here $H$ is the Hessian
# itself, as in Bishop. The lesson on L-BFGS called it $B$, and its inverse $H$.)
#
# - **Gradient descent** steps by $-\eta g$, with a *learning rate* $\eta$ that we must choose.
# - **Newton's method** solves $Hs = -g$, and so jumps to the bottom of the local parabola. That is
#   a least-squares problem with the weights $S$, hence its other name, *iteratively reweighted
#   least squares*.
# - **L-BFGS**, from its own lesson, estimates Newton's step from the gradients that it has seen.
#
# ## By hand
#
# Take one feature and no intercept: $x = (1, 2, -1, -2)$ and $y = (1, 1, 1, 0)$. Start at $w = 0$.
#
# 1. Every $p$ is $\frac{1}{2}$, so $L = 4 \log 2 = 2.773$.
# 2. The errors $p - y$ are $(-0.5, -0.5, -0.5, 0.5)$, so $g = -0.5 - 1 + 0.5 - 1 = -2$.
# 3. Gradient descent with $\eta = 0.1$ goes to $w = 0.2$, where $L = 2.422$.
# 4. $H = \frac{1}{4}(1 + 4 + 1 + 4) = 2.5$, so Newton's method goes to $w = 2/2.5 = 0.8$.
# 5. There $p = (0.69, 0.83, 0.31, 0.17)$ and $L = 1.910$. The third row, the odd one out, pays more
#    than the others together.
#
# ## The code
#
# The loss is rearranged so that no exponential can overflow, and no logarithm meets a zero.

# %%
from scratchml.linear.logistic import cross_entropy, hessian
from scratchml.linear.newton import gradient_descent_steps, newton_direction, newton_steps
from scratchml.numerics.softmax import sigmoid

report.code(sigmoid, cross_entropy, hessian, gradient_descent_steps, newton_steps)

tiny_x, tiny_y = np.array([[1.0], [2], [-1], [-2]]), np.array([1.0, 1, 1, 0])
loss, gradient = cross_entropy(np.zeros(1), tiny_x, tiny_y)
report.check("the loss and the gradient", [loss, gradient[0]], [2.773, -2], within=1e-3)
w = newton_direction(gradient, hessian(np.zeros(1), tiny_x))
report.check("Newton's step", w, [0.8])
report.check("the probabilities", sigmoid(tiny_x @ w), [0.69, 0.83, 0.31, 0.17], within=0.005)
after = [cross_entropy(point, tiny_x, tiny_y)[0] for point in (-0.1 * gradient, w)]
report.check("the losses after either step", after, [2.422, 1.910], within=1e-3)

# %% [markdown]
# ## Watch it run
#
# All three start from zero, on the same loss, with the features standardised. Each line on the left
# is a *decision boundary*, where $p = \frac{1}{2}$. Gradient descent has a learning rate that is
# sure to be safe: one over the greatest curvature that the loss can have.

# %%
solvers = {"gradient descent": "gd", "Newton": "newton", "L-BFGS": "lbfgs"}
runs = {
    name: list(LogisticRegression(penalty=None, solver=solver, max_iter=20_000).fit_steps(X, y))
    for name, solver in solvers.items()
}
least = -best.predict_log_proba(X)[np.arange(len(y)), np.searchsorted(best.classes_, y)].mean()
rows = [
    {"method": name, "iterations": run[-1].iteration, "loss": run[-1].loss}
    for name, run in runs.items()
]
report.table("race", "Reaching a gradient of 0.0001", rows, {"loss": 5})
report.animation("race", plots.animate_race(X, y, runs, least))

# %% [markdown]
# The boundary is about right after a few steps of any method. What takes long is to grow sure: the
# weights must lengthen, and as the $p_i$ approach 0 and 1 the loss goes flat in that direction.
# A fixed learning rate then crawls. Newton's method divides by the curvature, and near the end it
# doubles its correct digits with each step. But with $d$ weights its step costs $nd^2 + d^3$
# operations, where a gradient costs $nd$.
#
# So a default `LogisticRegression()` uses Newton's method for up to 40 weights, and L-BFGS for
# more, with Newton's to finish if a hundred iterations were not enough. It never uses gradient
# descent. It also standardises the columns and adds ridge's penalty $\frac{1}{2C}\|w\|^2$, with
# $C = 1$, for a reason that we will see below.
#
# **More classes.** Give each class $k$ its own weights and score, and replace the sigmoid by the
# *softmax*, $p_k = e^{z_k} / \sum_j e^{z_j}$. The gradient keeps its form. On pictures of digits,
# each class's weights are a picture too: ink on blue speaks for that digit, and on red against it.

# %%
from scratchml import GaussianNB
from scratchml.datasets.bundled import load_digits
from scratchml.evaluation import log_loss, train_test_split
from scratchml.linear.logistic import softmax_cross_entropy

report.code(softmax_cross_entropy)

ink, new_ink, digits, new_digits = train_test_split(*load_digits(), random_state=report.seed)
reader = LogisticRegression(C=0.01).fit(ink, digits)  # the pixels already share one unit
rows = [
    {
        "model": name,
        "accuracy": model.score(new_ink, new_digits),
        "cross_entropy": log_loss(new_digits, model.predict_proba(new_ink)),
    }
    for name, model in (("logistic", reader), ("naive Bayes", GaussianNB().fit(ink, digits)))
]
report.table("digits", "On new digits", rows)
report.figure("digits", plots.plot_templates(reader.coef_))

# %% [markdown]
# Naive Bayes counts neighbouring pixels as separate witnesses, and is often sure and wrong.
# Logistic regression fits its weights together, so evidence that is repeated is counted once.
#
# ## Break it
#
# > **Predict.** Gradient descent crawled, so lengthen its step. The safe learning rate here is
# > about 2. What happens at 20, and at 200? The loss is convex, remember.

# %%
from itertools import islice

from scratchml.linear.logistic import Loss

learning_rates = (2.0, 20.0, 200.0)  # the lengths of step to try
Z = np.column_stack([(X - X.mean(axis=0)) / X.std(axis=0), np.ones(len(X))])
mean_loss = Loss(Z, 1.0 * (y == y[-1]), l2=np.zeros(3))
curves, rows = {}, []
for rate in learning_rates:
    steps = islice(gradient_descent_steps(mean_loss, np.zeros(3), rate, 0.0), 151)
    curves[f"learning rate {rate:g}"] = losses = np.array([step.value for step in steps])
    rises = np.sum(np.diff(losses) > 1e-12)
    rows.append({"learning_rate": rate, "rises": rises, "last_loss": losses[-1]})
title = f"After 150 steps. The least loss is {least:.4f}"
report.table("rates", title, rows, {"learning_rate": "g", "last_loss": 4})
report.figure("rates", plots.plot_losses(curves, least))

# %% [markdown]
# Where the curvature is $\lambda$, a step multiplies the distance from the bottom by
# $1 - \eta\lambda$. Beyond $\eta = 2/\lambda$ it lands farther up the other side than it began.
# The safe rate allows for the start, where every $p$ is $\frac{1}{2}$ and the curvature is
# greatest. Near the minimum the loss is much flatter, so a bolder rate may win, until it too is
# past the limit and bounces for ever. Convexity promises one valley, not that you will stay in it.
#
# > **Predict.** Now an easier problem: setosa against the rest. A line separates them with room to
# > spare. Without a penalty, where do the weights settle as we ask for more and more accuracy?

# %%
tolerances = (1e-2, 1e-4, 1e-8, 1e-12)  # the gradients at which to stop
C = 1.0  # the inverse of the penalty's strength
petals, is_setosa, between = flowers[:, 2:], species == species[0], [[2.7, 0.9]]
rows = []
for tol in tolerances:
    free, held = LogisticRegression(penalty=None, tol=tol), LogisticRegression(C=C, tol=tol)
    for step in free.fit_steps(petals, is_setosa):
        if step.converged:  # leave here, before the model warns of what we are about to see
            break
    rows.append(
        {
            "tolerance": tol,
            "length_of_w": np.linalg.norm(free.coef_),
            "probability": free.predict_proba(between)[0, 1],
            "length_with_penalty": np.linalg.norm(held.fit(petals, is_setosa).coef_),
            "probability_with_penalty": held.predict_proba(between)[0, 1],
        }
    )
shown = {"tolerance": ".0e", "probability": ".2g"}
report.table("separable", "Is a petal of 2.7 by 0.9 cm a setosa's?", rows, shown)

# %% [markdown]
# They never settle. Once every row is on its own side, doubling $w$ makes every $p$ better, so the
# loss has no minimum, and only the stopping rule decides the answer. The model grows certain about
# a gap where it has seen no flower at all. A penalty makes the long weights cost something, and
# restores the minimum. With more features than rows, the classes are nearly always separable.
#
# ## Questions
#
# 1. A weight is 0.7. What does one more of that feature do to the odds? And to the probability?
# 2. The model has an intercept, and is at its minimum. What do the $p_i$ add up to?
# 3. Why not minimise the squared error $\sum_i (p_i - y_i)^2$?
# 4. You change a feature from centimetres to metres, without standardising or a penalty. Which of
#    gradient descent and Newton's method notices?
#
# <details><summary>Answers</summary>
#
# 1. It multiplies the odds by $e^{0.7} \approx 2$. That takes a probability from 0.5 to 0.67, but
#    from 0.99 only to 0.995.
# 2. The number of rows in class 1. The gradient's entry for the column of ones is
#    $\sum_i (p_i - y_i)$, and it is zero.
# 3. Its gradient has the further factor $p(1 - p)$, so a row that is sure and wrong hardly pulls.
#    The loss is also no longer convex.
# 4. Gradient descent: that weight's curvature falls ten thousandfold, and so does its progress.
#    In $H^{-1}g$ the unit cancels, and Newton's method makes the same predictions at every step.
#
# </details>
#
# ## References
#
# - Cox, "The regression analysis of binary sequences" (1958).
# - Bishop, *Pattern Recognition and Machine Learning*, sections 4.3.2 to 4.3.4.
# - Hastie, Tibshirani and Friedman, *The Elements of Statistical Learning*, section 4.4.
#
# | here | Bishop | Hastie |
# |---|---|---|
# | the features $X$ and the weights $w$ | $\Phi$ and $w$ | $X$ and $\beta$ |
# | the classes $y$ and the probabilities $p$ | $t$ and $y$ | $y$ and $p$ |
# | the loss $L$ | $E$ | $-\ell$ |
# | the diagonal matrix $S$ | $R$ | $W$ |
#
# ## Exercise
#
# Write it yourself: `scratchml start logistic_regression` gives you the functions without their
# bodies, and `scratchml check logistic_regression.py` marks them. The last is a whole model, scored
# on real handwriting. Then `scratchml run logistic_regression --with logistic_regression.py` runs
# this lesson on your code.

# %%
report.finish()
