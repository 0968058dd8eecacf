# %% [markdown]
# # Gaussian processes
#
# The air on Mauna Loa is sampled for CO₂ every week. Suppose that most of five years' records were
# lost, and among them half a year in a row. We want to fill in the rest, and to say how sure we
# are: quite sure beside a reading, and much less so in the gap. A least-squares curve does not say
# that, and we would first have to guess its formula.

# %%
from typing import Any

import numpy as np

from scratchml.datasets.bundled import load_co2
from scratchml.plots.lessons import gaussian_process as plots
from scratchml.runner import begin

report = begin("gaussian_process")
report.source("Keeling and Whorf's CO₂ at Mauna Loa", simulated=False)
rng = np.random.default_rng(report.seed)

dates, ppm = load_co2()
years = dates[:, 0]
period, gap = (years >= 1992) & (years < 1997), (years >= 1994.2) & (years < 1994.7)
kept = np.sort(rng.choice(np.flatnonzero(period & ~gap), 50, replace=False))
X, y = dates[kept], ppm[kept]
report.figure("readings", plots.plot_readings(X, y))

# %% [markdown]
# ## The idea
#
# Assume no formula, only that nearby points have similar values. Say it with a normal
# distribution: the curve's values at any set of points are jointly normal, with mean zero (we
# subtract the readings' mean first) and a covariance that fades with distance:
#
# $$k(x, x') = s^2 \exp\left(-\frac{(x - x')^2}{2 l^2}\right)$$
#
# This $k$ is the *kernel*. The curve strays about $s$ from its mean, and takes about the *length
# scale* $l$ to change its mind. That is a belief about whole curves, the *prior*, and we can draw
# from it. If $K = LL^\top$ is a covariance matrix with its triangular *Cholesky factor*, and $z$ is
# independent normal noise, then $Lz$ has the covariance $K$.

# %%
from scratchml.gaussian_process.exact import sample_normal
from scratchml.numerics.kernels import RBF

grid, noise = np.linspace(0, 5, 150)[:, None], rng.standard_normal((150, 3))
draws = {
    length: sample_normal(np.zeros(150), RBF(length)(grid, grid), noise) for length in (0.2, 1)
}
report.figure("prior", plots.plot_prior_draws(grid[:, 0], draws), simulated=True)

# %% [markdown]
# To learn is to keep only the curves that pass near the readings. Each reading has noise of its
# own, of size $\sigma$, so the readings $y$ have the covariance $K_{ij} = k(x_i, x_j)$, plus
# $\sigma^2$ on the diagonal. Let $f$ be the curve's value at a new point, and let the vector $k_*$
# hold its covariance with each reading.
#
# Now split $f$ in two: $f = k_*^\top K^{-1} y + r$. The rest, $r$, has the covariance
# $k_*^\top - k_*^\top K^{-1} K = 0$ with the readings, and for jointly normal variables that means
# independent. So seeing $y$ fixes the first part, and tells us nothing about the second:
#
# $$\text{mean} = k_*^\top K^{-1} y$$
#
# $$\text{variance} = s^2 - k_*^\top K^{-1} k_*$$
#
# With $\alpha = K^{-1} y$, the mean is a sum of bumps, one on each reading, with the heights
# $s^2 \alpha_i$. The variance is the prior's, less what the readings explain.
#
# Which $l$, $s$ and $\sigma$? The same normal distribution says how probable our readings were,
# before we saw them. The logarithm of this *marginal likelihood* is a sum of two terms:
#
# $$\text{data fit} = -\frac{1}{2} y^\top K^{-1} y$$
#
# $$\text{complexity} = -\frac{1}{2} \log |K| - \frac{n}{2} \log 2\pi$$
#
# The first is high when these readings are typical of the prior. The second is high when few others
# would be, since $\sqrt{|K|}$ measures the volume over which the prior spreads its bets. A prior
# that can explain anything has little probability left for what happened.
#
# ## By hand
#
# We read 3 at $x = 0$ and $-3$ at $x = 1$. Let $s = 2$ and $\sigma = 1$, and choose $l$ so that
# the kernel is $4 \cdot 2^{-d^2}$ at the distance $d$. What is the curve at $x = -1$?
#
# 1. $K$ has $4 + 1 = 5$ on its diagonal and 2 off it.
# 2. $K\alpha = y$ is solved by $\alpha = (1, -1)$.
# 3. The new point is 1 and 2 away from the readings, so $k_* = (2, 0.25)$. The mean is
#    $k_*^\top \alpha = 1.75$.
# 4. $|K| = 21$, and $21 K^{-1}$ has 5 on its diagonal and $-2$ off it. The readings explain
#    $(20 - 2 + 0.3125)/21 = 0.872$ of the prior's variance of 4, and leave 3.128.
# 5. The data fit is $-\frac{1}{2} y^\top \alpha = -3$, and the complexity is
#    $-\frac{1}{2} \log 21 - \log 2\pi = -3.360$.
#
# ## The code
#
# One factor $L$ serves for everything. Solving with a triangle is mere substitution, and $|K|$ is
# the squared product of its diagonal. A large $K$ is factored in blocks of 48 columns, with the
# first function below for each block on the diagonal. In the code a kernel leaves out the factor
# $s^2$, and a `Prior` holds it together with $s$ and $\sigma$.

# %%
from scratchml.gaussian_process.exact import (
    likelihood_terms,
    posterior_mean,
    posterior_variance,
    reading_covariance,
)
from scratchml.gaussian_process.hyperparameters import Prior
from scratchml.numerics.cholesky import cholesky, cholesky_solve, factor_block, solve_lower

report.code(factor_block, solve_lower, posterior_mean, posterior_variance, likelihood_terms)

# %%
prior = Prior(RBF(1 / np.sqrt(2 * np.log(2))), signal_std=2, noise_std=1)
points, readings, new = np.array([[0.0], [1]]), np.array([3.0, -3]), np.array([[-1.0]])
K = reading_covariance(prior, points)
report.check("K", K, [[5, 2], [2, 5]], within=1e-6)

L, cross = cholesky(K), prior.covariance(points, new)
alpha = cholesky_solve(L, readings)
report.check("α", alpha, [1, -1], within=1e-6)
report.check("the mean", posterior_mean(cross, alpha), [1.75], within=1e-6)
variance = posterior_variance(prior.variance(new), solve_lower(L, cross))
report.check("the variance", variance, [3.128], within=5e-4)
report.check("the data fit and the complexity", likelihood_terms(L, readings), [-3, -3.36], 5e-4)

# %% [markdown]
# ## Watch it run
#
# The marginal likelihood can have several peaks. So a fit scans a grid of length scales and noise
# levels that follows the data's spread, and from the best of them climbs with L-BFGS, on the
# logarithms of $l$, $s$ and $\sigma$. No rows are held out. The band is two standard deviations of
# a new reading, so it includes the noise.
#
# That is the plain search, which we watch here. A default fit runs the same scan, on a sample if
# there are many rows, and climbs by Newton steps, which need fewer factorisations. Both first set
# aside what would ruin $\sigma$: copied rows and, with a warning, wild readings such as $-999$.

# %%
from scratchml.gaussian_process import GaussianProcessRegressor

model = GaussianProcessRegressor(accelerate=False)
rows: list[dict[str, object]] = []
on_the_way = []
for step in model.fit_steps(X, y):
    kernel, s, sigma = step.prior
    assert isinstance(kernel, RBF)
    length = float(np.ravel(kernel.length_scale)[0])
    on_the_way.append(GaussianProcessRegressor("rbf", length, s, sigma).fit(X, y))
    terms = {"data_fit": step.evidence.data_fit, "complexity": step.evidence.complexity}
    values = {"l_years": length, "s_ppm": s, "σ_ppm": sigma}
    rows.append({"iteration": step.iteration, **values, **terms, "sum": step.evidence.value})
report.table("search", "The search for l, s and σ", rows, {"l_years": 3})
report.animation("search", plots.animate_search(on_the_way, X, y))

# %% [markdown]
# Why did it stop there? Hold $s$ and $\sigma$, and move the length scale yourself.

# %%
lengths = model.length_scale_[0] * 2 ** np.linspace(-3, 2, 21)
models = [
    GaussianProcessRegressor("rbf", length, model.signal_std_, model.noise_std_).fit(X, y)
    for length in lengths
]
both_terms = np.array([likelihood_terms(fitted.L_, y - y.mean()) for fitted in models])
report.animation("length_scale", plots.animate_length_scale(models, both_terms, X, y))

# %% [markdown]
# With a short length scale, the curve reaches every reading and forgets it at once. It would have
# fitted any readings, and the complexity term charges for that. With a long one it is too stiff to
# follow the seasons, and the data fit collapses. The sum peaks in between.
#
# ## Break it
#
# > **Predict.** The process has seen five summers. What does it forecast for the next three? And
# > how often does its band hold the truth, in the lost weeks and in the future?

# %%
from scratchml.evaluation import interval_coverage, rmse

years_ahead = 3  # the length of the forecast, in years

future = (years >= 1997) & (years < 1997 + years_ahead)
lost = period & ~gap & ~np.isin(np.arange(len(years)), kept)
rows = []
for name, weeks in {"scattered": lost, "the gap": gap, "the future": future}.items():
    mean, std = model.predict(dates[weeks], return_std=True)
    inside = interval_coverage(ppm[weeks], mean, std)
    errors = {"rmse_ppm": rmse(ppm[weeks], mean), "mean_std_ppm": std.mean()}
    rows.append({"weeks": name, **errors, "inside_the_band": inside})
report.table("held_out", "Weeks that the process never saw", rows, {"inside_the_band": ".0%"})
shown = period | future
report.figure("forecast", plots.plot_forecast({"one RBF": model}, X, y, years[shown], ppm[shown]))

# %% [markdown]
# A few length scales past the last reading, $k_*$ is all but zero, and the forecast is the prior
# again. This kernel knows nothing of seasons or trends. Two standard deviations should hold about
# 95% of new readings, but the band is only as honest as the kernel's assumptions.
#
# So assume better. A sum of independent curves has the sum of their kernels, and the record looks
# like three: a smooth trend, the seasons, and some rough wandering. For the seasons take the
# *periodic* kernel, under which weeks a whole number of periods $p$ apart are perfectly alike:
#
# $$k(x, x') = s^2 \exp\left(-\frac{2}{l^2} \sin^2 \frac{\pi (x - x')}{p}\right)$$
#
# For the wandering take a *Matérn* kernel, whose curves are less smooth than those of our first,
# the *radial basis function* (RBF). We give only a guess at the period. The marginal likelihood
# refines it, and finds each term's size and length scale.
#
# > **Predict.** Give the process every eighth week from 1958 to 1991, and ask for the next ten
# > years. How far off is the sum of three kernels? Would the marginal likelihood have told you to
# > prefer it, without a look at those years?

# %%
from scratchml.gaussian_process import Matern32, Periodic

guess = 1.0  # the first guess at the period, in years
first_unseen = 1992  # the year in which the forecast begins

seen, unseen = np.flatnonzero(years < first_unseen)[::8], years >= first_unseen
kernels = {"one RBF": RBF(), "the sum": RBF() + Periodic(period=guess) + Matern32()}
fits = {
    name: GaussianProcessRegressor(k).fit(dates[seen], ppm[seen]) for name, k in kernels.items()
}
rows = []
for name, fitted in fits.items():
    mean, std = fitted.predict(dates[unseen], return_std=True)
    inside = interval_coverage(ppm[unseen], mean, std)
    scores = {"rmse_ppm": rmse(ppm[unseen], mean), "inside_the_band": inside}
    rows.append({"kernel": name, "log_likelihood": fitted.log_marginal_likelihood_value_, **scores})
report.table("sum", f"Forecasts from {first_unseen} on", rows, {"inside_the_band": ".0%"})
learnt: Any = fits["the sum"].kernel_  # (trend + seasons) + wandering
trend, seasons, wandering = learnt.left.left, learnt.left.right, learnt.right
report.say(
    f"The seasons get the period {seasons.kernel.period:.3f} years and the size "
    f"{seasons.variance**0.5:.1f} ppm. The trend gets the length scale "
    f"{np.mean(trend.kernel.length_scale):.0f} years, and the wandering "
    f"{np.mean(wandering.kernel.length_scale):.1f}."
)
shown = years >= first_unseen - 6
recent = seen[shown[seen]]
figure = plots.plot_forecast(fits, dates[recent], ppm[recent], years[shown], ppm[shown])
report.figure("sum", figure)

# %% [markdown]
# One RBF has one length scale, so on these few rows it follows the trend and calls the seasons
# noise. With the right period, the sum carries both forward, and the marginal likelihood prefers
# it by far, from the training rows alone. Its narrow band holds less than 95%: no kernel knows
# what people will burn. Now guess 0.9 years. The climb cannot get from there to 1, because the
# periods in between drift out of step with the readings.
#
# > **Predict.** Suppose that the readings are exact, so $\sigma = 0$. Put more and more of them on
# > the same interval. Surely more data can only help?

# %%
from scratchml.numerics.cholesky import cholesky_with_jitter

counts = (5, 10, 20, 40)  # the numbers of readings between 0 and 3
length = 1.0  # the length scale

rows = []
for n in counts:
    close = np.linspace(0, 3, n)[:, None]
    K = RBF(length)(close, close)
    try:
        cholesky(K)
        outcome = "works"
    except np.linalg.LinAlgError:
        outcome = "fails"
    exact = GaussianProcessRegressor("rbf", length, signal_std=1, noise_std=0)
    added = exact.fit(close, np.sin(close[:, 0])).jitter_
    jitters = {"jitter_needed": cholesky_with_jitter(K)[1], "jitter_in_a_fit": added}
    eigenvalues = np.linalg.eigvalsh(K)
    is_known = eigenvalues[0] > n * np.finfo(float).eps * eigenvalues[-1]
    least = f"{eigenvalues[0]:.1e}" if is_known else "lost in rounding"
    rows.append({"points": n, "least_eigenvalue": least, "cholesky": outcome, **jitters})
digits = {"jitter_needed": "g", "jitter_in_a_fit": "g"}
report.table("jitter", "A kernel matrix without noise", rows, digits)

# %% [markdown]
# On so smooth a curve, each point is all but determined by its neighbours. In exact arithmetic the
# smallest eigenvalue stays positive, but it falls below the rounding error, and the factorisation
# meets the square root of a negative number. The cure is *jitter*: a trace of noise on the
# diagonal, which lifts every eigenvalue. A matrix that works as it is needs none, but a fit does
# not wait to find out. It always adds $10^{-10} s^2$, so that the likelihood does not jump during
# the climb, and adds more only if the factorisation still fails.
#
# ## Questions
#
# 1. Double every reading, and keep $l$, $s$ and $\sigma$. What happens to the mean and the band?
# 2. With $\sigma = 0$, what are the mean and the variance at one of the readings?
# 3. Ten times as many readings take how much more time and memory?
# 4. The seasons grow a little stronger over the decades. Which kernel would allow for that?
# 5. Someone pastes twenty of the rows into the table twice. What would that do to $\sigma$?
#
# <details><summary>Answers</summary>
#
# 1. The mean doubles. The band keeps its width, because the variance has no $y$ in it. It depends
#    on where you measured, so you can plan an experiment before you run it.
# 2. $k_*$ is then a column of $K$, so $K^{-1} k_*$ picks out that reading. The mean is the reading
#    and the variance is zero.
# 3. A thousand times the time for the factor, and a hundred times the memory.
#    The sparse process sums up the readings at a few *inducing points* instead.
# 4. A product of the periodic kernel and an RBF with a length scale of decades. Two weeks are then
#    alike if they fall in the same season *and* are not too many years apart.
# 5. Two readings that agree exactly are infinitely probable if there is no noise, so $\sigma$ would
#    fall to zero and the curve would chase every reading. That is why a fit leaves copies out.
#
# </details>
#
# ## References
#
# - Williams and Rasmussen, "Gaussian processes for regression" (1996).
# - Rasmussen and Williams, *Gaussian Processes for Machine Learning* (2006). Algorithm 2.1 is our
#   code, section 4.2 has the kernels, and section 5.4.3 models this same record.
# - Titsias, "Variational learning of inducing variables in sparse Gaussian processes" (2009).
# - Bishop, *Pattern Recognition and Machine Learning*, sections 6.4.2 and 6.4.3.
#
# | here | Rasmussen and Williams |
# |---|---|
# | $l$, $s$, $\sigma$ | $\ell$, $\sigma_f$, $\sigma_n$ |
# | $K$, with the noise | $K + \sigma_n^2 I$ |
# | $L^{-1} k_*$, `explained` | $v$ |
# | data fit + complexity | $\log p(y \mid X)$ |
#
# ## Exercise
#
# Write it yourself: `scratchml start gaussian_process` gives you the functions without their
# bodies, and `scratchml check gaussian_process.py` marks them. Then
# `scratchml run gaussian_process --with gaussian_process.py` runs this lesson on your code. The
# factor and its solves are in `scratchml start cholesky`, and inducing points are in
# `scratchml start sparse_gaussian_process`.

# %%
report.finish()
