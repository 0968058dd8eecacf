"""The denoising autoencoder as an estimator. It scales the data, so that any units will do."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from scratchml.autoencoder.base import Autoencoder
from scratchml.autoencoder.denoising import WidthStep, hold_out, silent_network, train_denoiser
from scratchml.core.checks import check_count, check_number, random_generator
from scratchml.core.errors import DivergenceError
from scratchml.numerics.arrays import Indices, Matrix
from scratchml.numerics.scales import Scaling, standard_scaling, tame_range


def range_scaling(X: Matrix) -> Scaling:
    """Return the scaling that centres X (n, d), equalises its ranges, and leaves mean variance 1.

    Equal variances would not do: they turn a pixel that is nearly always blank into a giant. A
    constant column becomes all zeros.
    """
    mean, std, varies = standard_scaling(X)
    ranges = np.where(varies, np.ptp(X, axis=0), 1.0)
    return Scaling(mean, ranges * (np.sqrt(np.mean(varies * (std / ranges) ** 2)) or 1.0), varies)


@dataclass(eq=False, repr=False)
class DenoisingAutoencoder(Autoencoder):
    """Learn from clean rows to repair corrupted ones. `Autoencoder` has the first parameters.

    Parameters:
        max_decisions: the rounds of training that end with a decision, of one unit at most. A
            sixth as many follow, in which the weights settle. A fixed width trains as long.
        alpha: the L2 penalty in the objective (Σ loss + ½α Σ‖W‖²) / n, on scaled data. It is
            eased when the error is small.
        learning_rate_init: the size of Adam's steps. They shrink at the end, and for wide rows.

    In the steps of `fit_steps`, bias², variance and the thresholds are shares of the clean rows'
    variance: always answering with the mean row has a bias² of about 1.
    """

    max_decisions: int = 300
    alpha: float = 0.3
    learning_rate_init: float = 0.01

    def fit_steps(self, X: ArrayLike, y: Any = None) -> Iterator[WidthStep]:
        """Fit to clean rows X (n, d), yielding each round. The model works after every step."""
        self._check_parameters()
        rng = random_generator(self.random_state)
        clean = self._start_fit(X)
        clean = np.clip(clean, *tame_range(clean))  # a wild value is not a clean one
        n, d = clean.shape
        self._choose_corruption(clean)
        enough = np.resize(clean, (max(n, 1000), d))  # to see how far the corruption reaches
        self.input_scaling_ = range_scaling(self._corrupt(enough, rng))
        self.output_scaling_ = range_scaling(clean)

        def examples(rows: Indices) -> tuple[Matrix, Matrix]:
            chosen = clean[rows]
            corrupted = self._corrupt(chosen, rng)
            return self.input_scaling_.apply(corrupted).T, self.output_scaling_.apply(chosen).T

        # A round may hold the farthest row, so only an error beyond that row's is divergence.
        farthest = float(np.mean(self.output_scaling_.apply(clean) ** 2, axis=1).max())
        training, held_out = hold_out(clean, rng)
        check_rows = clean[held_out]
        first_width, widths = self._widths()
        for step in train_denoiser(
            examples,
            training,
            held_out,
            silent_network(d, first_width, rng),
            widths=widths,
            max_decisions=self.max_decisions,
            alpha=self.alpha,
            learning_rate=self.learning_rate_init,
            rng=rng,
        ):
            self._check_for_divergence(step.loss, limit=farthest + 10)
            self._keep(step.layers, check_rows)
            yield step

    def _decode(self, hidden: Matrix) -> Matrix:
        W, b = self.layers_[1]
        return self.output_scaling_.undo((hidden - 0.5) @ W.T + b)  # trained on centred values

    def _check_for_divergence(self, loss: float, limit: float) -> None:
        if not loss < limit:  # written so that NaN fails too
            raise DivergenceError(
                f"Training diverged: the error is {loss:.3g} times that of the mean row. "
                f"Lower learning_rate_init from {self.learning_rate_init:g}."
            )

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_count("max_decisions", self.max_decisions)
        check_number("alpha", self.alpha, at_least=0)
        check_number("learning_rate_init", self.learning_rate_init, above=0)
