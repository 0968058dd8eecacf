# %% [markdown]
# # Backpropagation
#
# No straight line parts these two spirals. In the lesson on least squares we made a linear model
# curve by inventing features for it, but which features describe a spiral? A *neural network*
# learns its own. It has hundreds of weights, or billions, and to improve them we must know how the
# error depends on each. How can we get all those derivatives for about the price of two more
# predictions?

# %%
import numpy as np

from scratchml.numerics.arrays import Labels, Matrix
from scratchml.plots.lessons import networks as plots
from scratchml.runner import begin

report = begin("backpropagation")
report.source("two spirals", simulated=True)
rng = np.random.default_rng(report.seed)


def spirals(n: int) -> tuple[Matrix, Labels]:
    arm, radius = np.arange(n) % 2, np.sqrt(rng.uniform(0.03, 1, n))
    angle = np.pi * (2.5 * radius + arm)
    points = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return points + rng.normal(0, 0.04, (n, 2)), np.array(["one arm", "the other"])[arm]


X, y = spirals(200)
report.figure("spirals", plots.plot_spirals(X, y))

# %% [markdown]
# ## The idea
#
# A *layer* takes the vector $z_{l-1}$ from the layer before, forms weighted sums, and passes each
# of them through an *activation* $h$, such as $\tanh$:
#
# $$a_l = W_l z_{l-1} + b_l \qquad z_l = h(a_l)$$
#
# The input is $z_0$. The last layer has no activation, and a *loss* $E$ says how far its output is
# from the target $t$. The layers in between are *hidden*. Their outputs are the learnt features.
#
# We could nudge one weight, run the network again and see how $E$ moved, but that takes a run for
# every weight. Notice instead that a weight acts on $E$ only through the one sum that it feeds. So
# give each sum its share of the blame, the *error* $\delta_l = \partial E / \partial a_l$. If we
# knew those, we would be done:
#
# $$\frac{\partial E}{\partial W_l} = \delta_l z_{l-1}^\top \qquad
# \frac{\partial E}{\partial b_l} = \delta_l$$
#
# The last layer's $\delta$ is easy. For $E = \frac{1}{2} \|a - t\|^2$ it is $a - t$. For classes,
# turn the outputs into probabilities $p_k \propto e^{a_k}$ and let $E$ be $-\log p$ of the true
# class; then it is $p - t$, where $t$ is 1 at the true class and 0 elsewhere. That is the
# softmax and the cross-entropy of logistic regression, on learnt features.
#
# An earlier sum acts only through the next layer, $a_{l+1} = W_{l+1} h(a_l) + b_{l+1}$. By the
# chain rule, with $\odot$ for the product entry by entry,
#
# $$\delta_l = \left(W_{l+1}^\top \delta_{l+1}\right) \odot h'(a_l)$$
#
# That is all of backpropagation. Signals go forwards through $W$, and blame comes back through
# $W^\top$, scaled at each unit by the slope at which that unit stands.
#
# ## By hand
#
# Take two inputs, two hidden units with $h(a) = \max(a, 0)$, called ReLU, and one output. The input
# is $x = (1, 2)$ and the target is 1. The hidden units have the weights $(1, 0.5)$ and $(-1, 0)$
# and no bias. The output has the weights $(2, 1)$ and the bias $-1$.
#
# 1. Forwards: the hidden sums are $(2, -1)$, so $z_1 = (2, 0)$. The output is $4 + 0 - 1 = 3$.
# 2. The loss is $\frac{1}{2}(3 - 1)^2 = 2$, and $\delta_2 = 3 - 1 = 2$.
# 3. Backwards: $W_2^\top \delta_2 = (4, 2)$. The slopes are $(1, 0)$, so $\delta_1 = (4, 0)$. The
#    second unit was off, and takes no blame.
# 4. The output's weights have the gradient $\delta_2 z_1 = (4, 0)$. The first hidden unit's have
#    $4x = (4, 8)$, and the second's $(0, 0)$.
# 5. Move every weight and bias against its gradient, by 0.01 times it. The first hidden sum becomes
#    $0.96 + 0.42 \cdot 2 - 0.04 = 1.76$, and the output $1.96 \cdot 1.76 - 1.02 = 2.4296$: nearer.
#
# ## The code
#
# The library treats many samples at once, one in each column, so the vectors become matrices. The
# product $\delta Z^\top$ then adds up the samples' gradients.

# %%
from scratchml.mlp.activations import ACTIVATIONS
from scratchml.mlp.backpropagation import Layer, backward, forward, layer_deltas, squared_error

report.code(forward, squared_error, layer_deltas, backward)

# %%
relu = ACTIVATIONS["relu"]
tiny = [
    Layer(np.array([[1, 0.5], [-1, 0]]), np.zeros(2)),
    Layer(np.array([[2.0, 1]]), np.array([-1.0])),
]
outputs = forward(tiny, np.array([[1.0], [2]]), relu)
loss, delta = squared_error(outputs[-1], np.array([[1.0]]))
report.check("the output and the loss", [outputs[-1].sum(), loss], [3, 2])
report.check("the hidden δ", layer_deltas(tiny, outputs, delta, relu)[0].ravel(), [4, 0])

slopes = backward(tiny, outputs, delta, relu)
report.check("the hidden weights' gradient", slopes[0].weights, [[4, 8], [0, 0]])
report.check("the output weights' gradient", slopes[1].weights, [[4, 0]])
moved = [Layer(W - 0.01 * dW, b - 0.01 * db) for (W, b), (dW, db) in zip(tiny, slopes, strict=True)]
report.check("the output after one step", forward(moved, outputs[0], relu)[-1].sum(), 2.4296)

# %% [markdown]
# A wrong gradient often still trains, only badly, so never trust one unchecked. The slow way makes
# a perfect referee: nudge each weight up and down by $\epsilon$, and compare the gradient with
# $(E(w + \epsilon) - E(w - \epsilon)) / 2\epsilon$. To seven places, the gap should be 0.

# %%
from scratchml.mlp.backpropagation import cross_entropy, flatten
from scratchml.mlp.initialisation import random_layers
from scratchml.mlp.training import TrainingProblem

tanh = ACTIVATIONS["tanh"]
targets = (y == np.unique(y)[:, None]).astype(float)  # a column for each point, 1 at its class
problem = TrainingProblem(X.T, targets, [2, 12, 12, 2], tanh, cross_entropy, alpha=0.0)
weights = flatten(random_layers(problem.sizes, rng))
nudged = [
    (problem.objective(weights + nudge)[0] - problem.objective(weights - nudge)[0]) / 2e-6
    for nudge in 1e-6 * np.eye(len(weights))
]
gap = np.abs(problem.objective(weights)[1] - nudged).max()
report.check("the gap between the two gradients, to seven places", gap, 0, within=1e-7)
report.say(
    f"This network has {len(weights)} weights. Nudging took {2 * len(weights)} runs of it, and "
    f"backpropagation one run each way. They differ by at most {gap:.0e}."
)

# %% [markdown]
# ## Watch it run
#
# Training repeats step 5. Each step uses a small batch of the points, and an *epoch* is one pass
# over all of them. The steps here are Adam's, which divides each weight's gradient by its recent
# size. Along the way we look inside the two hidden layers, at how large their $\delta$ is and at
# how often a unit is *saturated*: so far out on the flat of $\tanh$ that its slope is below 0.1.

# %%
from copy import copy

from scratchml.mlp.model import MLPClassifier


def look_inside(layers: list[Layer], inputs: Matrix, name: str) -> tuple[list[float], list[float]]:
    """Return for each hidden layer the size of its δ, and the share of it that is saturated."""
    activation = ACTIVATIONS[name]
    outputs = forward(layers, inputs.T, activation)
    deltas = layer_deltas(layers, outputs, cross_entropy(outputs[-1], targets)[1], activation)
    sizes = [float(np.sqrt(np.mean(delta**2))) for delta in deltas[:-1]]
    return sizes, [float(np.mean(activation.slope(Z) < 0.1)) for Z in outputs[1:-1]]


model = MLPClassifier((12, 12), solver="adam", max_iter=60, random_state=report.seed)
model.set_params(alpha=0.01, learning_rate_init=0.02, batch_size=50, early_stopping=False)
epochs = []
for step in model.fit_steps(X, y):
    if step.iteration % 3 == 0:
        snapshot = copy(model)
        snapshot.layers_ = step.layers
        inside = look_inside(step.layers, model.x_scaling_.apply(X), "tanh")
        epochs.append(plots.Epoch(step.iteration, snapshot, step.loss, *inside))

rows = [
    {"epoch": epoch.number, "loss": epoch.loss}
    | dict(zip(("δ_1", "δ_2"), epoch.deltas, strict=True))
    | dict(zip(("saturated_1", "saturated_2"), epoch.saturated, strict=True))
    for epoch in epochs[::2]
]
shares = {"saturated_1": ".0%", "saturated_2": ".0%"}
report.table("training", "Inside the network", rows, {"loss": 3, "δ_1": 3, "δ_2": 3, **shares})
report.animation("training", plots.animate_training(epochs, X, y))
report.say(
    f"The trained network is right about {model.score(X, y):.0%} of its own points, and about "
    f"{model.score(*spirals(2000)):.0%} of new ones."
)

# %% [markdown]
# Near zero, $\tanh$ is almost straight, and a network that stayed there would be a linear model.
# That is why the first layer is made steep from the start, as the next section explains. To curl
# the boundary and sharpen it, the weights grow, and more units saturate. That is harmless so long
# as every unit is on its slope for some of the points. Two things pull at $\delta$: larger weights
# carry more of it back, and there is less to carry as the errors run out.
#
# ## What a default fit does
#
# We asked for Adam and for a penalty, to have epochs to watch. With no arguments, `MLPClassifier`
# and `MLPRegressor` have one hidden layer of 32 $\tanh$ units, and take four steps.
#
# 1. **Standardise** the features, and the targets if they are numbers. A wild value, such as -999
#    for "missing", does not count in a feature's scale. If it is a target that the features do
#    not explain, its row is left out, with a warning.
# 2. **Draw the first weights** with Glorot's variance, $2 / (\text{inputs} + \text{units})$. On few
#    features that makes every unit nearly the same straight line. So the first layer's units are
#    made steeper and spread over the data, after Nguyen and Widrow.
# 3. **Choose the weight decay** $\alpha$ in $\sum E + \frac{1}{2} \alpha \sum \|W\|^2$, the penalty
#    of ridge regression. Try 20, 5, 1, 0.1 and 0.01 in turn, each in a short training, until the
#    loss on held-out rows clearly rises, and keep the best. A small table is held out fold by fold.
#    With over 25 rows for each weight, or under 8 rows in all, $\alpha$ is simply 0.01.
# 4. **Train on all the rows with L-BFGS**, for at most 500 iterations.

# %%
from scratchml.mlp.initialisation import nguyen_widrow

report.code(random_layers, nguyen_widrow)

rows = []
for share in (0.0, 0.3):
    labels = np.where(rng.random(len(y)) < share, np.roll(y, 1), y)  # the arms alternate
    default = MLPClassifier(random_state=report.seed).fit(X, labels)
    scores = {"own_points": default.score(X, labels), "new_points": default.score(*spirals(2000))}
    rows.append({"labels_swapped": share, "α": default.alpha_, **scores})
formats = dict.fromkeys(("labels_swapped", "own_points", "new_points"), ".0%")
report.table("default", "The default fit, and the share that it gets right", rows, formats)

# %% [markdown]
# Clean labels need little decay. With wrong ones among them, a network that is free to curl round
# each does worse on the held-out rows, so a larger $\alpha$ wins, at the cost of detail.
#
# ## Break it
#
# > **Predict.** Stack ten hidden layers, and swap $\tanh$ for the sigmoid $1/(1 + e^{-a})$, whose
# > slope is at most $1/4$. How much of the blame reaches the first layer?

# %%
depth = 10  # hidden layers
activation = "sigmoid"  # to set beside tanh: "sigmoid" or "relu"

deep = random_layers([2, *[12] * depth, 2], np.random.default_rng(report.seed))
by_depth = {name: look_inside(deep, X, name)[0] for name in ("tanh", activation)}
report.figure("depth", plots.plot_deltas_by_depth(by_depth))
rows = [
    {"first_δ": sizes[0], "last_δ": sizes[-1], "ratio": sizes[0] / sizes[-1]}
    for sizes in by_depth.values()
]
named = [{"activation": name, **row} for name, row in zip(by_depth, rows, strict=True)]
report.table(
    "depth", f"{depth} hidden layers, before any training", named, dict.fromkeys(rows[0], ".1e")
)

# %% [markdown]
# Every layer multiplies the blame by its slopes, so the shrinking is exponential in the depth. This
# *vanishing gradient* is one reason why deep networks use ReLU, whose slope is 1 wherever it is on.
#
# > **Predict.** Go back to two layers of $\tanh$, but move the origin, so that both coordinates lie
# > near 100. The biases could undo that exactly. Will they?
# > (The classifier standardises its inputs, so we go round it and call the optimiser ourselves.)

# %%
from dataclasses import replace

from scratchml.numerics.minimize import minimize

shift = 100.0  # added to both coordinates
iterations = 50  # of L-BFGS

rows = []
for offset in (0.0, shift):
    deltas, saturated = look_inside(problem.layers(weights), X + offset, "tanh")
    shifted = replace(problem, inputs=X.T + offset)
    trained = minimize(shifted.objective, weights, max_iter=iterations)
    at_first = {"saturated_1": saturated[0], "δ_1": deltas[0]}
    rows.append({"inputs_near": offset, **at_first, "final_loss": trained.value})
title = f"The first layer at the start, and the loss after {iterations} iterations"
report.table("scaling", title, rows, {"inputs_near": 0, "δ_1": ".1e", **shares})
report.say(f"Tossing a coin has the loss log 2 = {np.log(2):.2f}.")

# %% [markdown]
# Large inputs make large sums, and a unit on the flat gives the same output for every point. The
# good weights exist, but hardly any slope leads to them. Standardise the inputs.
#
# ## Questions
#
# 1. What can a network of ten layers compute if $h(a) = a$?
# 2. Why not start with all the weights of a layer equal, and its biases too?
# 3. In the example by hand, suppose that the second unit is off for every input. Can it recover?
# 4. Why does `forward` return every layer's output, and not only the last?
#
# <details><summary>Answers</summary>
#
# 1. Only what one layer can. A product of matrices is a matrix.
# 2. Its units would give equal outputs. If their outgoing weights are equal too, they get equal
#    blame and equal updates, and stay copies of one unit for ever. Random weights break the tie.
# 3. Not by its own gradient: its slope is zero everywhere, so its weights never move. It is dead.
# 4. The way back needs them, both for $\delta z^\top$ and for the slopes. Backpropagation buys its
#    speed with memory.
#
# </details>
#
# ## References
#
# - Rumelhart, Hinton and Williams, "Learning representations by back-propagating errors" (1986).
# - Bishop, *Pattern Recognition and Machine Learning*, sections 5.3 and 5.5.
# - Glorot and Bengio, "Understanding the difficulty of training deep feedforward neural networks"
#   (2010), and Nguyen and Widrow, "Improving the learning speed of 2-layer neural networks by
#   choosing initial values of the adaptive weights" (1990).
# - Kingma and Ba, "Adam: a method for stochastic optimization" (2015).
#
# | here | Bishop |
# |---|---|
# | $a$, $z$, $h$, $\delta$, $t$ and $E$ | the same |
# | row $j$ of $W$, and $b$ | $w_{ji}$ and $w_{j0}$ |
# | the weight decay $\alpha$ | $\lambda$ |
#
# ## Exercise
#
# Write it yourself: `scratchml start backpropagation` gives you the functions without their bodies,
# and `scratchml check backpropagation.py` marks them. Then
# `scratchml run backpropagation --with backpropagation.py` runs this lesson on your code. For the
# optimiser, go on to `scratchml start adam`.

# %%
report.finish()
