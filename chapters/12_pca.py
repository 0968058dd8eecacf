# %% [markdown]
# # Principal component analysis
#
# A botanist measured four lengths on each of 150 irises. Paper has two dimensions. Which flat
# picture of these four-dimensional points loses the least?
#
# Start with something smaller: two of the lengths, to be squeezed into one number. Choose a
# direction, and keep only each flower's position along it. If the flowers land on top of each
# other, we can no longer tell them apart. So look for the direction along which they spread most.

# %%
import numpy as np

from scratchml.datasets.bundled import IRIS_FEATURES, load_digits, load_iris
from scratchml.plots.lessons import pca as plots
from scratchml.runner import begin

report = begin("pca")
report.source("Anderson's irises, and Alpaydin and Kaynak's digits", simulated=False)

X, species = load_iris()
report.figure("directions", plots.plot_directions(X[:, [2, 0]], IRIS_FEATURES[2::-2]))

# %% [markdown]
# ## The idea
#
# Trying every direction works in a plane, but not in 64 dimensions. Let $m$ be the mean of the $n$
# rows. Along a unit vector $v$, the row $x$ lies at $v^\top (x - m)$, and these positions have the
# variance
#
# $$\frac{1}{n-1} \sum_i \left(v^\top (x_i - m)\right)^2 = v^\top C v$$
#
# where $C$ is the *covariance matrix*:
#
# $$C = \frac{1}{n-1} \sum_i (x_i - m)(x_i - m)^\top$$
#
# To maximise $v^\top C v$ while $v^\top v = 1$, set the gradient of
# $v^\top C v - \lambda (v^\top v - 1)$ to zero. That leaves
#
# $$C v = \lambda v$$
#
# So $v$ is an eigenvector of $C$, and the variance along it is $v^\top C v = \lambda$. The best
# direction is the eigenvector with the largest eigenvalue, the best one at right angles to it is
# the next, and so on. These are the *principal axes*. By Pythagoras, a row's squared distance from
# the mean is the part that we keep plus the part that we lose, so the axes that keep the most
# variance also rebuild the rows with the least squared error.
#
# It remains to find eigenvectors. Along its own eigenvectors $C$ is diagonal, so Jacobi's method
# turns the axes, two at a time, until it is. Turning the axes $p$ and $q$ by $\theta$ changes the
# entry $C_{pq}$ into $C_{pq} \cos 2\theta - \frac{1}{2} (C_{pp} - C_{qq}) \sin 2\theta$, which is
# zero when
#
# $$\tan 2\theta = \frac{2 C_{pq}}{C_{pp} - C_{qq}}$$
#
# ## By hand
#
# Take the five points $(7, 5)$, $(5, 3)$, $(3, 1)$, $(1, 3)$ and $(4, 3)$.
#
# 1. Their mean is $(4, 3)$. Measured from there, they are $(3, 2)$, $(1, 0)$, $(-1, -2)$,
#    $(-3, 0)$ and $(0, 0)$.
# 2. The squares of the first coordinates add up to 20, those of the second to 8, and the products
#    to 8. Dividing by $n - 1 = 4$ gives $C_{11} = 5$, $C_{22} = 2$ and $C_{12} = 2$.
# 3. So $\tan 2\theta = 4/3$, which means $\tan \theta = 1/2$. The turned axes are
#    $(2, 1)/\sqrt{5}$ and $(-1, 2)/\sqrt{5}$.
# 4. $C$ takes $(2, 1)$ to $(12, 6)$ and $(-1, 2)$ to itself, so the variances are 6 and 1.
# 5. The first point lies at $(3 \cdot 2 + 2 \cdot 1)/\sqrt{5} = 8/\sqrt{5}$ along the first axis.
#
# ## The code
#
# These are the library's functions, read from its source as this lesson runs. A default fit runs
# `covariance` and `principal_axes`, but between them it takes the eigenvectors from NumPy's `eigh`,
# which gives the same answer far sooner. So a slip in the two Jacobi functions shows only with
# `solver="jacobi"`, which this lesson asks for.

# %%
from scratchml.pca.axes import covariance, principal_axes, project
from scratchml.pca.jacobi import jacobi_steps, rotation_angles
from scratchml.pca.model import PCA

report.code(covariance, rotation_angles, jacobi_steps, principal_axes, project)

# %% [markdown]
# They should agree with our arithmetic.

# %%
points = np.array([[7.0, 5], [5, 3], [3, 1], [1, 3], [4, 3]])
mean, C = covariance(points)
report.check("the mean", mean, [4, 3])
report.check("the covariance", C, [[5, 2], [2, 2]])

turned = list(jacobi_steps(C))[-1]
variances, axes = principal_axes(np.diag(turned.matrix), turned.vectors)
axes = axes * np.sign(axes[:, 1:])  # v and -v are the same axis, and the text's point upwards
report.check("the variances", variances, [6, 1])
report.check("the axes times √5", axes * np.sqrt(5), [[2, 1], [-1, 2]])
report.check("the first point's position", project(points, mean, axes)[0, 0], 8 / np.sqrt(5))

# %% [markdown]
# ## Watch it run
#
# With two axes, one rotation is all it takes. With the irises' four, each rotation spoils zeros
# that earlier ones made. It still makes progress: it moves $2 C_{pq}^2$ out of the off-diagonal's
# sum of squares, and nothing moves back. Pairs that share no axis are turned in the same step, and
# a *sweep* ends when every pair has had its turn.

# %%
model = PCA(n_components=2, solver="jacobi")
steps = list(model.fit_steps(X))
rows = [
    {
        "sweep": step.sweep,
        "axes_turned": ", ".join(f"{p} and {q}" for p, q in zip(step.p, step.q, strict=True)),
        "largest_angle_deg": np.degrees(np.abs(step.angles).max(initial=0)),
        "off_diagonal": step.off_diagonal,
        "largest_variance": np.diag(step.matrix).max(),
    }
    for step in steps
]
title = "Jacobi's method on the irises' covariance"
report.table("jacobi", title, rows, {"off_diagonal": ".1e", "largest_variance": 6})
report.animation("jacobi", plots.animate_jacobi(steps, X - model.mean_, species))

# %% [markdown]
# Move the slider one step at a time. The red zeros are the newest; watch them fill again at the
# next step, with something smaller. Once the off-diagonal is small, a sweep squares it, or better.

# %%
first, second = model.explained_variance_ratio_
report.say(
    f"After {steps[-1].sweep} sweeps the matrix is diagonal to within rounding. The first axis "
    f"holds {first:.1%} of the variance and the second {second:.1%}, so the flat picture loses "
    f"{1 - first - second:.1%}. PCA was never told the species: it drew them apart only because "
    "the flowers happen to vary most in the ways in which the species differ."
)

# %% [markdown]
# ## Sixty-four dimensions
#
# A picture of 8 × 8 pixels is a point in 64 dimensions. Keep its position along the first $k$
# axes, and rebuild it from those $k$ numbers. The derivation makes a promise: the squared error,
# summed and divided by $n - 1$, equals the sum of the eigenvalues that were dropped.

# %%
from scratchml.plots.autoencoder import plot_pictures

pictures, _ = load_digits()
eigenvalues = PCA().fit(pictures).explained_variance_
shown, rows = {"original": pictures[:10]}, []
for k in (2, 8, 16, 32):
    squeezer = PCA(n_components=k).fit(pictures)
    rebuilt = squeezer.inverse_transform(squeezer.transform(pictures))
    shown[f"{k} numbers"] = rebuilt[:10]
    rows.append(
        {
            "components": k,
            "variance_kept": squeezer.explained_variance_ratio_.sum(),
            "squared_error": np.sum((pictures - rebuilt) ** 2) / (len(pictures) - 1),
            "eigenvalues_dropped": eigenvalues[k:].sum(),
        }
    )
report.table("rebuilt", "What is lost is what was dropped", rows, {"variance_kept": ".1%"})
report.figure("digits", plot_pictures(shown, (8, 8), title="Digits rebuilt from a few components"))

# %% [markdown]
# ## Break it
#
# > **Predict.** Forget to subtract the mean, and take the eigenvectors of $X^\top X$ instead.
# > Longer petals go with slightly narrower sepals, so the true first axis slopes down. Where does
# > the first axis point now?

# %%
origin = (0.0, 0.0)  # the lengths are measured from here

pair = X[:, [2, 1]] - origin
centred = PCA(n_components=1).fit(pair)
_, uncentred_axes = principal_axes(*np.linalg.eigh(pair.T @ pair))
lines = {
    "centred": (centred.mean_, centred.components_[0]),
    "not centred": (np.zeros(2), uncentred_axes[0]),
}
report.figure("centring", plots.plot_first_axes(pair, lines))

right, wrong, to_mean = (
    np.degrees(np.arctan(v[1] / v[0]))
    for v in (centred.components_[0], uncentred_axes[0], centred.mean_)
)
report.say(
    f"The true axis lies at {right:.0f}°. Without centring it lies at {wrong:.0f}°, and the mean, "
    f"seen from the origin, lies at {to_mean:.0f}°."
)

# %% [markdown]
# Since $X^\top X = (n-1)\,C + n\,m m^\top$, the second term wins whenever the data lie far from the
# origin. The "axis" then tells where the cloud is, and not what shape it has.
#
# > **Predict.** Now centre properly, but write the sepal's width in millimetres. The flowers are
# > the same. Is the first axis?

# %%
from scratchml.evaluation import StandardScaler

factor = 10  # the sepal width is multiplied by

converted = X * [1, factor, 1, 1]
versions = {
    "all in cm": X,
    f"sepal width times {factor:g}": converted,
    "cm, standardised": StandardScaler().fit_transform(X),
    "converted, standardised": StandardScaler().fit_transform(converted),
}
names = [feature.removesuffix(" (cm)").replace(" ", "_") for feature in IRIS_FEATURES]
rows = [
    {"units": units} | dict(zip(names, PCA().fit(table).components_[0], strict=True))
    for units, table in versions.items()
]
report.table("units", "The first principal axis", rows)

# %% [markdown]
# Ten times the numbers is a hundred times the variance, and the feature that counted least takes
# over. PCA cannot know that a unit is arbitrary. When the features' units differ, *standardise*
# first: divide each feature by its standard deviation.
#
# ## Questions
#
# 1. The diagonal of the matrix changes at every step of the animation. Why does its sum not?
# 2. What are the principal axes of points spread evenly round a circle?
# 3. Draw two classes that are easy to tell apart, but not from their first component.
# 4. With 10 rows of 1,000 features, how many eigenvalues can be above zero?
#
# <details><summary>Answers</summary>
#
# 1. The sum is the rows' squared distance from their mean, divided by $n - 1$. Turning the axes
#    changes no distance.
# 2. Any two at right angles. $C$ is a multiple of $I$, so every vector is an eigenvector.
# 3. Two long, thin, parallel clouds, side by side. The first axis runs along them, and the classes
#    differ only across. PCA never sees the labels.
# 4. Nine. The ten centred rows add up to zero, so they span at most nine directions.
#
# </details>
#
# ## References
#
# - Pearson, "On lines and planes of closest fit to systems of points in space" (1901).
# - Bishop, *Pattern Recognition and Machine Learning*, section 12.1.
# - Golub and Van Loan, *Matrix Computations*, 4th edition, section 8.5, for Jacobi's method.
#
# | here | Bishop |
# |---|---|
# | the covariance $C$, divided by $n - 1$ | $S$, divided by $N$ |
# | the mean $m$ | $\bar{x}$ |
# | an axis $v$, and the number $k$ that are kept | $u_i$ and $M$ |
#
# ## Exercise
#
# Write PCA yourself: `scratchml start pca` gives you the functions without their bodies, and
# `scratchml check pca.py` marks them. Then `scratchml run pca --with pca.py` runs this lesson on
# your code. For the rotations, go on to `scratchml start jacobi`.

# %%
report.finish()
