# %% [markdown]
# # Least squares, and an honest test
#
# A phone's signal fades as you walk away from the mast. Engineers measure the fading in decibels
# (dB), a logarithmic unit in which each further 10 dB leaves a tenth of the power, and call it
# *path loss*. Here are a few readings. What will the loss be at a distance where nobody measured,
# and how wrong should we expect that answer to be?
#
# The first question takes one linear solve. The second is harder, and it comes back in every
# lesson of this book. We simulate the readings, so that we know the truth and can always get more.

# %%
from operator import itemgetter

import numpy as np

from scratchml.linear.least_squares import least_squares
from scratchml.linear.model import LinearRegression
from scratchml.numerics.arrays import Matrix, Vector
from scratchml.plots.lessons import least_squares as plots
from scratchml.runner import begin

report = begin("least_squares")
report.source("path loss", simulated=True, notes=["The CO₂ is Keeling and Whorf's, and is real."])
rng = np.random.default_rng(report.seed)
NOISE_DB = 4.0


def measure(lg_distance: Vector) -> Vector:
    """Return noisy readings. Ten times as far costs 20 dB at first, and 45 dB further out."""
    true_loss: Vector = 32 + 20 * lg_distance + 25 * np.maximum(lg_distance - 2.4, 0)
    return true_loss + rng.normal(0, NOISE_DB, len(lg_distance))


x = np.linspace(1.3, 3.5, 20)
y = measure(x)
line = LinearRegression().fit(x[:, None], y)
report.figure("residuals", plots.plot_residuals(x, y, line.predict(x[:, None])))

# %% [markdown]
# ## The idea
#
# Put the $n$ inputs in the rows of a matrix $X$, with a column for each *feature*, and the readings
# in a vector $y$. A linear model predicts $Xw$. What it gets wrong, $r = y - Xw$, are the
# *residuals*, and we choose the weights $w$ that make their squares smallest:
#
# $$J(w) = \|y - Xw\|^2$$
#
# The gradient is $-2 X^\top (y - Xw)$. Setting it to zero gives the *normal equations*:
#
# $$X^\top X w = X^\top y$$
#
# They say that $X^\top r = 0$. The residuals stand at right angles to every column, so nothing is
# left in them that a column could explain. An intercept is a column of ones, and then the residuals
# add up to zero: the line passes through the mean of the data. So we may subtract the means, solve
# for the slopes alone, and find the intercept afterwards.
#
# *Ridge* regression adds $\alpha \|w\|^2$ to $J$, which makes large weights expensive:
#
# $$(X^\top X + \alpha I)\, w = X^\top y$$
#
# ## By hand
#
# Fit a line through $(0, 1)$, $(1, 3)$, $(2, 2)$ and $(3, 6)$.
#
# 1. The means are 1.5 and 3. Without them, $x = (-1.5, -0.5, 0.5, 1.5)$ and $y = (-2, 0, -1, 3)$.
# 2. Then $x^\top x = 5$ and $x^\top y = 7$, so the slope is $7/5 = 1.4$.
# 3. The intercept is $3 - 1.4 \cdot 1.5 = 0.9$.
# 4. The residuals are $(0.1, 0.7, -1.7, 0.9)$. Check that they add up to zero, and that their dot
#    product with $x$ is zero too.
# 5. With $\alpha = 2$, the slope shrinks to $7/(5 + 2) = 1$.
#
# ## The code
#
# This is the library's function, read from its source as the lesson runs. It never forms
# $X^\top X$. That would square the *condition number*, the factor by which a solve can magnify
# rounding errors, and so double the digits lost. NumPy's `lstsq` works on $X$ itself. The penalty
# becomes extra rows, each of which asks one weight to be zero. A fit subtracts the means, calls
# this function, and works out the intercept. To save time on a large table, it does form
# $X^\top X$, and where that has digits to spare it hands the function a few rows that stand for
# them all. A ridge penalty lowers the condition number, and where it is large enough the fit simply
# solves the normal equations. With `accelerate=False` it takes neither short cut.

# %%
report.code(least_squares)

tiny_x, tiny_y = np.array([[0.0], [1], [2], [3]]), np.array([1.0, 3, 2, 6])
tiny = LinearRegression().fit(tiny_x, tiny_y)
report.check("the slope and the intercept", [tiny.coef_[0], tiny.intercept_], [1.4, 0.9])
report.check("the residuals", tiny_y - tiny.predict(tiny_x), [0.1, 0.7, -1.7, 0.9])
report.check("the slope with α = 2", least_squares(tiny_x - 1.5, tiny_y - 3, alpha=2), [1])

# %% [markdown]
# ## Watch it run
#
# The line's residuals have a pattern: the readings tend to lie above it at the ends and below it
# in the middle. A linear model need only be linear in $w$, so give it $x, x^2, x^3, \ldots$ as
# features, and it can bend. How many?
#
# One solve has no steps, so we step through the degrees, and measure the root mean squared error
# (RMSE) of each in three ways:
#
# - on the **training** readings, to which it was fitted;
# - on thousands of **new readings**. This is what we care about, and real life does not offer it;
# - by **cross-validation**, which imitates new readings. Deal the rows into *folds*, predict each
#   fold with a model that was fitted to the others, and collect the errors.

# %%
from scratchml.evaluation import cross_val_predict, k_fold, rmse


def powers(values: Vector, degree: int, known: Vector) -> Matrix:
    """Return the columns u, u², ..., where u runs from -1 to 1 over the `known` values."""
    u: Vector = 2 * (values - known.min()) / (known.max() - known.min()) - 1
    return u[:, None] ** np.arange(1, degree + 1)


new_x = np.linspace(x.min(), x.max(), 4000)
new_y = measure(new_x)
folds = k_fold(len(x), 10, report.seed)
curves, errors = {}, []
for degree in range(1, 16):
    features = powers(x, degree, x)
    model = LinearRegression().fit(features, y)
    curves[degree] = model.predict(powers(new_x, degree, x))
    held_out = cross_val_predict(LinearRegression(), features, y, cv=folds)
    errors.append(
        {
            "degree": degree,
            "training": rmse(y, model.predict(features)),
            "cross_validated": rmse(y, held_out),
            "new_readings": rmse(new_y, curves[degree]),
            "largest_weight": np.abs(model.coef_).max(),
        }
    )
report.table("degrees", "The RMSE in dB, three ways", errors, {"largest_weight": 0})
report.animation("degrees", plots.animate_degrees(x, y, new_x, curves, errors))

# %%
for judge, verb in (("training", "The training error"), ("cross_validated", "Cross-validation")):
    chosen = min(errors, key=itemgetter(judge))
    report.say(
        f"{verb} would choose degree {chosen['degree']}, and promises {chosen[judge]:.1f} dB. "
        f"On new readings that model is off by {chosen['new_readings']:.1f} dB."
    )
report.say(f"No model can expect to beat the noise itself, which is {NOISE_DB:.0f} dB.")

# %% [markdown]
# The training error can never rise with the degree, because the larger model could always set its
# new weight to zero. Past some point it falls only because the curve is learning the noise. That
# is *overfitting*. Cross-validation is rough on so few rows, and it overstates the harm of high
# degrees, since it must sometimes predict an end point from the others. But it sees the danger.
#
# Look at the last column: the wild curves need huge weights that nearly cancel. Ridge regression
# tames them without removing a single feature.

# %%
highest = max(curves)
rows = []
for alpha in (0.0, 0.001, 0.1, 10.0):
    model = LinearRegression(alpha=alpha).fit(powers(x, highest, x), y)
    error = rmse(new_y, model.predict(powers(new_x, highest, x)))
    rows.append({"alpha": alpha, "new_readings": error, "largest_weight": abs(model.coef_).max()})
report.table("ridge", f"Degree {highest} with a penalty", rows, {"alpha": "g", "largest_weight": 0})

# %% [markdown]
# ## Break it
#
# A test is honest only if nothing about the held-out rows reached the model. When something does,
# it is called *leakage*. No error is raised, and the scores look better, so nobody goes looking.
#
# > **Predict.** Make a target of pure noise, and thousands of features of pure noise. Keep the ten
# > features that agree best with the target, and then cross-validate properly. $R^2$ is 1 for a
# > perfect model and 0 for always answering the mean. What will it be?

# %%
from scratchml.evaluation import r2
from scratchml.numerics.arrays import Indices

n_rows = 50  # rows
n_features = 5000  # features of noise

noise, target = rng.normal(size=(n_rows, n_features)), rng.normal(size=n_rows)


def best_ten(rows: Indices) -> Indices:
    """Return the columns that vary most with the target, judged on these rows."""
    agreement = (target[rows] - target[rows].mean()) @ noise[rows]
    return np.argsort(-np.abs(agreement))[:10]


rows = []
for chosen_on in ("all rows", "training rows"):
    predicted = np.empty(len(target))
    for train, test in k_fold(len(target), 5, report.seed):
        kept = noise[:, best_ten(np.arange(len(target)) if chosen_on == "all rows" else train)]
        predicted[test] = LinearRegression().fit(kept[train], target[train]).predict(kept[test])
    rows.append({"features_chosen_on": chosen_on, "r2": r2(target, predicted)})
report.table("leakage", "Predicting noise from noise, cross-validated", rows)

# %% [markdown]
# There is nothing to find, so an honest score is zero or worse. But among so many features some
# agree with the target by luck, and we picked those whose luck extends to the test rows. Choosing
# is fitting. So is scaling, and so is filling gaps: every such step belongs inside the fold, which
# is what `scratchml.evaluation.Pipeline` is for.
#
# > **Predict.** Now real data: the CO₂ in the air, week by week. We want a forecast, so we compare
# > three degrees by cross-validation on the years before 1992. Will the winner forecast best?

# %%
from scratchml.datasets.bundled import load_co2

degrees = (1, 2, 8)  # degrees to compare
first_unseen_year = 1992  # the forecast begins in

dates, ppm = load_co2()
years = dates[:, 0]
past = years < first_unseen_year
forecasts, rows = {}, []
for degree in degrees:
    features = powers(years, degree, years[past])
    shuffled = cross_val_predict(LinearRegression(), features[past], ppm[past])
    forecasts[degree] = LinearRegression().fit(features[past], ppm[past]).predict(features)
    rows.append(
        {
            "degree": degree,
            "shuffled_weeks": rmse(ppm[past], shuffled),
            "the_future": rmse(ppm[~past], forecasts[degree][~past]),
        }
    )
report.table("forecast", "The RMSE in ppm", rows, simulated=False)
report.figure("forecast", plots.plot_forecasts(years, ppm, past, forecasts), simulated=False)

# %% [markdown]
# A shuffled test week has training weeks on both sides, so that test measures filling gaps. The
# future has neighbours on one side only. **Hold rows out in the way that new data will arrive:**
# the latest stretch for a forecast, whole roads for a new town, whole patients for a new patient.
# `blocked_k_fold` and `group_k_fold` hold out stretches and groups.
#
# ## Questions
#
# 1. What is the training error of a polynomial of degree $n - 1$ through $n$ distinct points?
# 2. Two columns of $X$ are equal. What happens to $X^\top X$, and what does ridge do about it?
# 3. You change a feature from metres to kilometres. Do the predictions change? And with ridge?
# 4. You try a thousand models and report the best cross-validated score. Is it honest?
#
# <details><summary>Answers</summary>
#
# 1. Zero, whatever the readings are, so it says nothing about the model.
# 2. It is singular: only the sum of the two weights is determined. Adding $\alpha I$ makes it
#    invertible, and the cheapest way to make that sum is with two equal halves.
# 3. Without ridge, no: the weight grows a thousandfold. With ridge, yes: that weight now costs a
#    million times as much. So before a penalty, *standardise*: divide each feature by its
#    standard deviation.
# 4. No. The winner was chosen on the test folds, like the lucky features above. Keep some rows
#    aside, and use them once, at the very end.
#
# </details>
#
# ## References
#
# - Hastie, Tibshirani and Friedman, *The Elements of Statistical Learning*: sections 3.2 (least
#   squares), 3.4.1 (ridge) and 7.10 (cross-validation, with the wrong way to do it).
# - Bishop, *Pattern Recognition and Machine Learning*, sections 1.1 and 3.1.
#
# | here | Hastie | Bishop |
# |---|---|---|
# | the features $X$ and the readings $y$ | $X$ and $y$ | $\Phi$ and $t$ |
# | the weights $w$ | $\beta$ | $w$ |
# | the penalty $\alpha$ | $\lambda$ | $\lambda$ |
#
# ## Exercise
#
# Write it yourself: `scratchml start least_squares` gives you the functions without their bodies,
# and `scratchml check least_squares.py` marks them. Then
# `scratchml run least_squares --with least_squares.py` runs this lesson on your code.

# %%
report.finish()
