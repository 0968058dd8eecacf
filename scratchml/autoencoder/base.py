"""What both autoencoders share: the corruption, the limits on the width, and the repair of rows."""

import inspect
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from scratchml.autoencoder.corruptions import Corruption, biased_stretches, gaussian_noise, masking
from scratchml.autoencoder.shrinkage import Shrinkage, measure_shrinkage, shrink
from scratchml.core.checks import (
    Seed,
    as_matrix,
    as_numbers,
    check_choice,
    check_count,
    check_number,
)
from scratchml.core.errors import InputError
from scratchml.core.estimator import Transformer
from scratchml.mlp.backpropagation import Layer
from scratchml.numerics.arrays import Matrix, row_blocks
from scratchml.numerics.scales import Scaling, standard_scaling
from scratchml.numerics.softmax import sigmoid

ROWS_TO_SHRINK_BY = 1024


def named_corruption(name: str, strength: float | None, X: Matrix) -> Corruption:
    """Return the corruption of this name. Without a `strength`, it is sized to X's columns."""
    _, scale, varies = standard_scaling(X)
    std = scale * varies
    if name == "gaussian":
        return partial(gaussian_noise, std=std / np.sqrt(10) if strength is None else strength)
    if name == "masking":
        return partial(masking, share=0.25 if strength is None else strength, fill=X.min(axis=0))
    return partial(biased_stretches, largest=2 * std if strength is None else strength)


@dataclass(eq=False, repr=False)
class Autoencoder(Transformer):
    """What the denoising and the streaming autoencoder share: all but the training.

    Parameters:
        width: the number of hidden units, or None to let the width adapt.
        corruption: the damage to undo. A function (X, rng) -> corrupted X, in X's units, or
            "gaussian": normal noise of the standard deviation `strength`. By default it is
                10 dB below each column's variance.
            "masking": the share `strength` of the values, by default a quarter, drops to its
                column's lowest.
            "stretches": two short runs of columns shift by up to ±`strength`, by default twice
                each column's standard deviation.
        initial_width, max_width: where an adaptive width starts, and its cap.
        random_state: the seed of the first weights and of every corruption.

    Learned:
        layers_ (for scaled data), width_, corruption_ (the function (X, rng) that was used), and
        shrinkage_, which is measured on the clean rows check_rows_.
    """

    width: int | None = None
    corruption: str | Corruption = "gaussian"
    strength: float | None = None
    initial_width: int = 1
    max_width: int = 128
    random_state: Seed = 0

    def transform(self, X: ArrayLike) -> Matrix:
        """Return the hidden values (n, width), between 0 and 1. Nothing is corrupted here."""
        return self._encode(self._check_query(X))

    def inverse_transform(self, X: ArrayLike) -> Matrix:
        """Return the rows (n, d) that the hidden values X (n, width) stand for."""
        width, hidden = self.width_, as_matrix(X)
        if hidden.shape[1] != width:
            raise InputError(f"X must have one column for each of the {width} hidden units.")
        return self._decode(hidden)

    def denoise(self, X: ArrayLike) -> Matrix:
        """Return the clean rows (n, d) that the corrupted rows X (n, d) probably came from.

        This moves X towards the network's own answer, `inverse_transform(transform(X))`, as far as
        that can be believed. Rows of a new kind are easier to recognise together than singly.
        """
        X = self._check_query(X)
        return X + shrink(self._correction(X), self.shrinkage_)

    @cached_property
    def shrinkage_(self) -> Shrinkage:
        """How far the network can be believed. Measured when first needed, not after each step."""
        clean = np.resize(self.check_rows_, (ROWS_TO_SHRINK_BY, self.n_features_in_))
        corrupted = self._corrupt(clean, np.random.default_rng(0))
        return measure_shrinkage(corrupted - clean, self._correction(corrupted))

    def _correction(self, X: Matrix) -> Matrix:
        pieces = row_blocks(len(X), max(X.shape[1], self.width_), min_rows=256)
        return np.vstack([self._decode(self._encode(X[rows])) for rows in pieces]) - X

    def _encode(self, X: Matrix) -> Matrix:
        self.input_scaling_: Scaling  # each kind of autoencoder chooses its own
        W, b = self.layers_[0]
        return sigmoid(self.input_scaling_.apply(X) @ W.T + b)

    def _decode(self, hidden: Matrix) -> Matrix:
        raise NotImplementedError

    def _keep(self, layers: list[Layer], check_rows: Matrix) -> None:
        self.layers_, self.width_, self.check_rows_ = layers, len(layers[0].biases), check_rows
        vars(self).pop("shrinkage_", None)

    def _choose_corruption(self, X: Matrix) -> None:
        self.corruption_ = (
            named_corruption(self.corruption, self.strength, X)
            if isinstance(self.corruption, str)
            else self.corruption
        )

    def _corrupt(self, clean: Matrix, rng: np.random.Generator) -> Matrix:
        # A copy, since a user's function may well write into what it is given.
        answer = self.corruption_(clean.copy(), rng)
        if np.shape(answer) != clean.shape:
            raise InputError(
                f"corruption was given rows of the shape {clean.shape}, but returned the shape "
                f"{np.shape(answer)}. It must return the corrupted rows."
            )
        return as_numbers(answer, "corruption(X, rng)")

    def _widths(self) -> tuple[int, range]:
        """Return the first width, and all that are allowed."""
        if self.width is not None:
            return self.width, range(self.width, self.width + 1)
        return self.initial_width, range(1, self.max_width + 1)

    def _check_parameters(self) -> None:
        if self.width is not None:
            check_count("width", self.width)
        check_count("initial_width", self.initial_width)
        check_count("max_width", self.max_width, at_least=self.initial_width)
        if not callable(self.corruption):
            choices = ("gaussian", "masking", "stretches")
            check_choice("corruption, unless a function,", self.corruption, choices)
        elif not _takes_two_arguments(self.corruption):
            raise InputError("A corruption is called with (X, rng). Give it both parameters.")
        if self.strength is not None:
            if callable(self.corruption):
                raise InputError("strength sizes a named corruption. With a function, omit it.")
            below = 1 if self.corruption == "masking" else np.inf
            check_number("strength", self.strength, at_least=0, below=below)


def _takes_two_arguments(function: Corruption) -> bool:
    try:
        inspect.signature(function).bind("X", "rng")
    except (TypeError, ValueError):
        return False
    return True
