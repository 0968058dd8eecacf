"""What both networks share: the parameters, the standardising of X, and the steps of a fit."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from scratchml.core.checks import Seed, check_choice, check_count, check_number, random_generator
from scratchml.core.errors import DivergenceError
from scratchml.core.estimator import Estimator
from scratchml.core.scores import accuracy, r2
from scratchml.mlp.activations import ACTIVATIONS
from scratchml.mlp.backpropagation import Layer, Loss, flatten, network_output
from scratchml.mlp.initialisation import initial_layers
from scratchml.mlp.penalty import PENALTIES, choose_penalty
from scratchml.mlp.training import (
    TrainingProblem,
    TrainingStep,
    epoch_steps,
    stop_early,
    train_with_adam,
    train_with_lbfgs,
    train_with_sgd,
)
from scratchml.numerics.arrays import Matrix, Vector
from scratchml.numerics.equal_rows import shuffled_groups
from scratchml.numerics.outliers import input_limits
from scratchml.numerics.scales import robust_scaling

FEWEST_TO_STOP_BY = 20  # held-out rows. With fewer, the best epoch is a matter of luck.


@dataclass(eq=False, repr=False)
class MLP(Estimator):
    """What the regressor and the classifier share: everything but the loss.

    Parameters:
        hidden_layer_sizes: the number of units in each hidden layer.
        activation: "tanh", "sigmoid" (or "logistic"), "relu" or "identity".
        solver: "lbfgs", "adam" or "sgd".
        alpha: the L2 penalty in the objective (Σ loss + ½α Σ‖W‖²) / n, on standardised data.
            With None it is chosen on held-out rows, unless stopping early does its job.
        max_iter: the most iterations of L-BFGS, or epochs of the other two.
        tol: L-BFGS stops at a gradient this small; otherwise, a smaller gain is no progress.
        learning_rate_init, batch_size, momentum: for batches. Only "sgd" has a momentum.
        early_stopping: judge progress on a held-out `validation_fraction` of the rows. With None,
            Adam and SGD do so if that is at least 20 rows.
        n_iter_no_change: stop after this many steps without progress, and keep the best.
        random_state: the seed of the first weights, the held-out rows and the batches.

    Learned:
        coefs_ and intercepts_ (in the data's units), layers_ (for standardised data), alpha_,
        loss_, loss_curve_, validation_scores_, n_iter_, and converged_, which is False if training
        was still making progress at `max_iter`.
    """

    hidden_layer_sizes: int | Sequence[int] = (32,)
    activation: str = "tanh"
    solver: str = "lbfgs"
    alpha: float | None = None
    max_iter: int = 500
    tol: float = 1e-5
    learning_rate_init: float = 0.01
    batch_size: int | str = 200
    early_stopping: bool | None = None
    validation_fraction: float = 0.1
    n_iter_no_change: int = 50
    random_state: Seed = 0
    momentum: float = 0.9

    def _train(self, X: Matrix, targets: Matrix, loss: Loss) -> Iterator[TrainingStep]:
        """Fit to X (n, d) and targets (n, outputs). The model can predict after every step."""
        self.x_scaling_, self.activation_ = robust_scaling(X), self.activation
        self.input_limits_ = input_limits(self.x_scaling_.apply(X))
        sizes = [X.shape[1], *self._hidden_sizes(), targets.shape[1]]
        problem = TrainingProblem(
            inputs=self._inputs(X),
            targets=targets.T.copy(),
            sizes=sizes,
            activation=ACTIVATIONS[self.activation],
            loss=loss,
            alpha=min(PENALTIES) if self.alpha is None else self.alpha,
        )
        rng = random_generator(self.random_state)
        start = flatten(initial_layers(sizes, np.asarray(self.x_scaling_.varies), rng))
        problem, held_out = self._hold_out(problem, rng)
        if self.alpha is None and not held_out:
            problem = replace(problem, alpha=choose_penalty(problem, start, rng))
        self.alpha_ = problem.alpha

        steps = self._optimise(problem, start, rng)
        if held_out or self.solver != "lbfgs":
            steps = stop_early(steps, held_out, self.tol, self.n_iter_no_change)
        self.loss_curve_: list[float] = []
        self.validation_scores_: list[float] | None = [] if held_out else None
        for step in steps:
            self.layers_, self.loss_ = step.best_layers, step.loss
            self.n_iter_, self.converged_ = step.iteration, step.converged
            self.loss_curve_.append(step.loss)
            if held_out and self.validation_scores_ is not None:
                self.validation_scores_.append(self._held_out_score(step, held_out))
            yield step
        self._check_for_divergence()

    def _hold_out(
        self, problem: TrainingProblem, rng: np.random.Generator
    ) -> tuple[TrainingProblem, TrainingProblem | None]:
        """Return the problem on the rows to train on, and on those to stop early by, if any."""
        wanted = self.solver != "lbfgs" if self.early_stopping is None else self.early_stopping
        if not wanted:
            return problem, None
        groups = shuffled_groups(problem.inputs.T, rng)
        count = int(self.validation_fraction * (groups.max() + 1))
        if count < (2 if self.early_stopping else FEWEST_TO_STOP_BY):  # one row has no R²
            return problem, None
        held_out = groups < count
        return problem.on(np.flatnonzero(~held_out)), problem.on(np.flatnonzero(held_out))

    def _optimise(
        self, problem: TrainingProblem, start: Vector, rng: np.random.Generator
    ) -> Iterator[TrainingStep]:
        if self.solver == "lbfgs":
            return train_with_lbfgs(problem, start, self.max_iter, self.tol)
        orders = (rng.permutation(problem.n_rows) for _ in range(self.max_iter))
        size = 200 if self.batch_size == "auto" else int(self.batch_size)
        rate = self.learning_rate_init
        if self.solver == "adam":
            epochs = train_with_adam(problem, start, orders, size, rate)
        else:
            epochs = train_with_sgd(problem, start, orders, size, rate, self.momentum)
        return epoch_steps(problem, start, epochs)

    def _held_out_score(self, step: TrainingStep, held_out: TrainingProblem) -> float:
        """Return the accuracy or R² on the held-out rows, or NaN if the network has diverged."""
        if not np.sqrt(step.validation_loss or 0) < 1e100:
            return np.nan
        output = network_output(step.layers, held_out.inputs, held_out.activation)
        if self.kind == "classifier":
            return accuracy(held_out.targets.argmax(axis=0), output.argmax(axis=0))
        return r2(held_out.targets.T, output.T)

    @property
    def coefs_(self) -> list[Matrix]:
        """Each layer's weights (inputs, units), from X as it is given to y as it was given."""
        return [W.T for W, _ in self._unscaled_layers()]

    @property
    def intercepts_(self) -> list[Vector]:
        return [b for _, b in self._unscaled_layers()]

    @property
    def n_layers_(self) -> int:
        return len(self.layers_) + 1  # the inputs count as one

    @property
    def best_validation_score_(self) -> float | None:
        return max(self.validation_scores_) if self.validation_scores_ else None

    def _unscaled_layers(self) -> list[Layer]:
        """Return the layers with the standardisation inside them: W(x - m)/s + b is linear in x."""
        (W, b), *rest = self.layers_
        W = W / self.x_scaling_.scale
        *hidden, last = Layer(W, b - W @ self.x_scaling_.mean), *rest
        return [*hidden, self._unscaled_output(last)]

    def _unscaled_output(self, layer: Layer) -> Layer:
        raise NotImplementedError

    def _check_for_divergence(self) -> None:
        first, last = self.loss_curve_[0], self.loss_curve_[-1]
        if not last <= 2 * first + 1:  # written so that NaN fails too
            raise DivergenceError(
                f"Training diverged: the loss went from {first:.3g} to {last:.3g}. Lower "
                f"learning_rate_init from {self.learning_rate_init:g}, or use solver='lbfgs'."
            )

    def _inputs(self, X: Matrix) -> Matrix:
        """Return X (n, d) as the first layer takes it: standardised, and one sample a column."""
        return np.clip(self.x_scaling_.apply(X), *self.input_limits_).T

    def _output(self, X: ArrayLike) -> Matrix:
        """Return the last layer's output (n, outputs) for X (n, d)."""
        inputs = self._inputs(self._check_query(X))
        return network_output(self.layers_, inputs, ACTIVATIONS[self.activation_]).T

    def _hidden_sizes(self) -> list[int]:
        sizes = self.hidden_layer_sizes
        return list(sizes) if isinstance(sizes, Iterable) else [sizes]

    def _check_parameters(self) -> None:
        for size in self._hidden_sizes():
            check_count("Each of hidden_layer_sizes", size)
        check_choice("activation", self.activation, ACTIVATIONS)
        check_choice("solver", self.solver, ("lbfgs", "adam", "sgd"))
        if self.alpha is not None:
            check_number("alpha", self.alpha, at_least=0)
        check_count("max_iter", self.max_iter)
        check_number("tol", self.tol, at_least=0)
        check_number("learning_rate_init", self.learning_rate_init, above=0)
        if self.batch_size != "auto":
            check_count("batch_size", self.batch_size)
        check_number("momentum", self.momentum, at_least=0, below=1)
        check_choice("early_stopping", self.early_stopping, (None, False, True))
        check_number("validation_fraction", self.validation_fraction, above=0, below=1)
        check_count("n_iter_no_change", self.n_iter_no_change)
