"""Training a network: its loss as one function of its weights, and the optimisers' runs on it.

L-BFGS uses all rows for each step, and is best up to some tens of thousands of them. Adam and
stochastic gradient descent use small batches. Any of them can be stopped early, once the loss on
held-out rows no longer falls.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from scratchml.mlp.activations import Activation
from scratchml.mlp.backpropagation import Layer, Loss, loss_and_gradient, network_output, unflatten
from scratchml.numerics.adam import adam_epoch, adam_start
from scratchml.numerics.arrays import Indices, Matrix, Vector, blocks
from scratchml.numerics.lbfgs import lbfgs_steps

ALL_ROWS = slice(None)


@dataclass(frozen=True)
class TrainingProblem:
    """A network's loss on its data, as a function of one flat vector of weights."""

    inputs: Matrix  # (features, n)
    targets: Matrix  # (outputs, n)
    sizes: Sequence[int]  # of the layers, from input to output
    activation: Activation
    loss: Loss
    alpha: float

    @property
    def n_rows(self) -> int:
        return int(self.inputs.shape[1])

    def layers(self, weights: Vector) -> list[Layer]:
        return unflatten(weights, self.sizes)

    def on(self, rows: Indices) -> "TrainingProblem":
        """Return the same problem on some of the rows."""
        return replace(self, inputs=self.inputs.take(rows, 1), targets=self.targets.take(rows, 1))

    def objective(self, weights: Vector, rows: Indices | slice = ALL_ROWS) -> tuple[float, Vector]:
        """Return the objective and its gradient. A batch of rows bears its share of the penalty."""
        inputs, targets = self.inputs[:, rows], self.targets[:, rows]
        alpha = self.alpha * inputs.shape[1] / self.n_rows
        layers = self.layers(weights)
        return loss_and_gradient(layers, inputs, targets, self.activation, self.loss, alpha)

    def mean_loss(self, layers: Sequence[Layer]) -> float:
        """Return the loss per row, without the penalty."""
        with np.errstate(over="ignore", invalid="ignore"):  # a diverged network is no fault here
            output = network_output(layers, self.inputs, self.activation)
            return self.loss(output, self.targets)[0] / self.n_rows


@dataclass(frozen=True)
class TrainingStep:
    """The network after one iteration of L-BFGS or one epoch of batches. Step 0 is untrained."""

    iteration: int
    layers: list[Layer]
    loss: float  # on the training rows, with the penalty
    validation_loss: float | None  # on the held-out rows, if there are any
    best_layers: list[Layer]  # the network to keep if training ended here
    converged: bool


def train_with_lbfgs(
    problem: TrainingProblem, start: Vector, max_iter: int, tol: float
) -> Iterator[TrainingStep]:
    for step in lbfgs_steps(problem.objective, start, max_iter=max_iter, tol=tol):
        layers = problem.layers(step.x)
        yield TrainingStep(step.iteration, layers, step.value, None, layers, step.converged)


def train_with_adam(
    problem: TrainingProblem, start: Vector, orders: Iterable[Indices], batch_size: int, rate: float
) -> Iterator[tuple[Vector, float]]:
    """Yield the weights and the mean loss met after each epoch: one pass in one of `orders`."""
    state = adam_start(start)
    for order in orders:
        state, loss = adam_epoch(problem.objective, state, order, batch_size, rate)
        yield state.x, loss


def train_with_sgd(
    problem: TrainingProblem,
    start: Vector,
    orders: Iterable[Indices],
    batch_size: int,
    rate: float,
    momentum: float,
) -> Iterator[tuple[Vector, float]]:
    """Yield as `train_with_adam` does, by stochastic gradient descent with Nesterov's momentum."""
    weights, velocity = start, np.zeros_like(start)
    for order in orders:
        total = 0.0
        with np.errstate(over="ignore", invalid="ignore"):  # the caller judges divergence
            for batch in (order[block] for block in blocks(len(order), batch_size)):
                loss, gradient = problem.objective(weights, batch)
                velocity = momentum * velocity - rate * gradient  # v ← μv - ηg
                weights = weights + momentum * velocity - rate * gradient  # a step ahead of v
                total += loss * len(batch)
        yield weights, total / len(order)


def epoch_steps(
    problem: TrainingProblem, start: Vector, epochs: Iterable[tuple[Vector, float]]
) -> Iterator[TrainingStep]:
    """Yield the start and then each of an optimiser's epochs, as steps."""
    first_loss, _ = problem.objective(start)
    for epoch, (weights, loss) in enumerate(chain([(start, first_loss)], epochs)):
        layers = problem.layers(weights)
        yield TrainingStep(epoch, layers, loss, None, layers, False)


def stop_early(
    steps: Iterable[TrainingStep], held_out: TrainingProblem | None, tol: float, patience: int
) -> Iterator[TrainingStep]:
    """Pass steps on until `patience` in a row have gained less than `tol`, and keep the best.

    The gain is judged on the held-out rows or, if there are none, on the training rows.
    """
    best, lowest = None, np.inf
    for step in steps:
        validation_loss = held_out.mean_loss(step.layers) if held_out else None
        watched = step.loss if validation_loss is None else validation_loss
        if best is None or watched < lowest - tol:
            best, lowest = step, watched
        done = step.converged or step.iteration - best.iteration >= patience
        judged = replace(step, validation_loss=validation_loss)
        yield replace(judged, best_layers=best.layers, converged=done)
        if done:
            return
