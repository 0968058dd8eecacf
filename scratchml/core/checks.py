"""Turn what a user passes into clean arrays and parameters, or say exactly what is wrong."""

import math
from collections.abc import Collection, Sized
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from scratchml.core.errors import InputError
from scratchml.numerics.arrays import Floats, Labels, Matrix, Vector

Seed: TypeAlias = int | np.random.Generator | np.random.RandomState | None

LARGEST = 1e150  # the square of anything much larger overflows
SMALLEST = 1e-140  # and below this, the squares of small differences vanish


def as_numbers(values: ArrayLike, name: str) -> Floats:
    """Return finite float64 values of any shape. They may be the caller's own: never write."""
    array = _as_array(values, name)
    if array.dtype.kind == "c":
        raise InputError(
            f"Complex data not supported: pass the real and imaginary parts of {name}."
        )
    if array.dtype.kind in "mM":
        raise InputError(f"{name} holds dates or times. Convert them to numbers, such as seconds.")
    try:
        numbers = np.asarray(array, dtype=float, order="C")
    except (TypeError, ValueError):
        place = next(at for at, cell in np.ndenumerate(array) if not _is_number(cell))
        raise InputError(
            f"{_cell(name, place)} is {array.item(place)!r}, which is not a number. "
            "Correct it, or encode that column as numbers."
        ) from None
    # One dot product finds any NaN, infinity or overflow in a single pass.
    if not math.isfinite(_sum_of_squares(numbers.ravel("K"))):
        place = tuple(np.argwhere(~(np.abs(numbers) < LARGEST / numbers.size))[0])
        if math.isfinite(numbers[place]):
            raise InputError(f"{_cell(name, place)} is too large to square. Use a larger unit.")
        raise InputError(
            f"{_cell(name, place)} is {'NaN' if math.isnan(numbers[place]) else 'infinite'}. "
            "Leave out the rows with such values, or fill them in."
        )
    return numbers


def as_matrix(values: ArrayLike, name: str = "X") -> Matrix:
    """Return a table of numbers with one row per sample and at least one row and column."""
    matrix = as_numbers(values, name)
    if hasattr(values, "to_frame") and matrix.ndim == 1:
        raise InputError(
            f"{name} is a series, but must be a table. Use double brackets: frame[[name]] for one "
            "feature, frame.iloc[[i]] for one row."
        )
    if matrix.ndim != 2:
        raise InputError(
            f"{name} must have two axes (rows, features), but its shape is {matrix.shape}. Reshape "
            f"your data: {name}.reshape(-1, 1) for one feature, {name}.reshape(1, -1) for one row."
        )
    if matrix.size == 0:
        raise InputError(
            f"{name} has 0 {'feature(s)' if len(matrix) else 'row(s)'} (shape={matrix.shape}) "
            "while a minimum of 1 is required. Pass some data."
        )
    return matrix


def as_vector(values: ArrayLike, name: str = "y") -> Vector:
    """Return one number per sample. A single column counts as that."""
    return _one_per_row(as_numbers(values, name), name)


def as_labels(values: ArrayLike, name: str = "y") -> Labels:
    """Return one class name per sample: strings, booleans or whole numbers, as given."""
    labels = _one_per_row(_as_array(values, name), name)
    fractional = labels.dtype.kind == "f" and bool((as_numbers(labels, name) % 1).any())
    # NumPy turns the list ["a", 1, nan] into text, so a list is judged by its own entries.
    if labels.dtype.kind == "O" or (labels.dtype.kind == "U" and isinstance(values, list | tuple)):
        entries = set(np.asarray(values, dtype=object).ravel())
        all_text = all(isinstance(entry, str) for entry in entries)
        if not (all_text or all(isinstance(e, Real | np.bool_) and e == e for e in entries)):
            raise InputError(
                f"{name} has missing labels, mixes text with numbers, or holds other objects, such "
                "as intervals. Give every row a word, or every row a number."
            )
        fractional = not all_text and any(entry % 1 for entry in entries)
    if fractional:
        raise InputError(
            f"Unknown label type: {name} is continuous, but a classifier needs class names. "
            "Use a regressor, or cut the values into classes."
        )
    return labels


def check_not_tiny(values: Floats, name: str) -> None:
    """Refuse a column that is too small to square: it would pass for a constant."""
    columns = values.reshape(len(values), -1)
    sample = np.abs(columns[:: 1 + len(columns) // 100]).max(axis=0)
    for j in np.flatnonzero((sample > 0) & (sample < SMALLEST)):
        if np.abs(columns[:, j]).max() < SMALLEST:
            place = f"Column {j} of {name}" if values.ndim == 2 else name
            raise InputError(f"{place} is too small to square. Use a smaller unit.")


def check_same_length(**arrays: Sized) -> None:
    if len({len(array) for array in arrays.values()}) > 1:
        lengths = " and ".join(f"{name} has {len(array)}" for name, array in arrays.items())
        raise InputError(f"The numbers of rows must agree, but {lengths}.")


def check_number(
    name: str,
    value: Any,
    *,
    above: float = -math.inf,
    at_least: float = -math.inf,
    below: float = math.inf,
) -> None:
    """Insist that a parameter is a finite number within the limits given."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and above < float(value) < below and float(value) >= at_least):
        limits = {"above": above, "of at least": at_least, "below": below}
        wanted = " and".join(f" {word} {x:g}" for word, x in limits.items() if math.isfinite(x))
        raise InputError(f"{name} must be a number{wanted}, not {value!r}.")


def check_count(name: str, value: Any, *, at_least: int = 1) -> None:
    """Insist that a parameter is a whole number."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < at_least:
        raise InputError(f"{name} must be a whole number of at least {at_least}, not {value!r}.")


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    """Insist that a parameter is one of a few names, or of (False, True)."""
    if isinstance(value, np.ndarray) or value not in list(choices):
        raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def check_threads(n_jobs: int | None) -> None:
    if n_jobs not in (None, -1):
        check_count("n_jobs, unless -1,", n_jobs)


def check_seed(random_state: Seed) -> None:
    if not isinstance(random_state, np.random.Generator | np.random.RandomState | None):
        check_count("random_state", random_state, at_least=0)


def random_generator(random_state: Seed) -> np.random.Generator:
    """Return the source of randomness for a seed. None gives different numbers every time."""
    if isinstance(random_state, np.random.RandomState):
        return np.random.default_rng(random_state.randint(2**31 - 1))
    check_seed(random_state)
    return np.random.default_rng(random_state)


def _sum_of_squares(values: Vector) -> float:
    """BLAS would wake its threads even for a small table, which can cost more than a whole fit."""
    return float(
        np.vdot(values, values) if len(values) > 500_000 else np.einsum("i,i", values, values)
    )


def _as_array(values: ArrayLike | None, name: str) -> Labels:
    if values is None:
        raise InputError(f"This requires {name} to be passed, but the target {name} is None.")
    if hasattr(values, "toarray"):
        raise InputError(f"{name} is a sparse matrix, which is not supported. Use .toarray().")
    if isinstance(values, np.ma.MaskedArray) and np.any(values.mask):
        raise InputError(f"{name} has masked values. Leave out those rows, or fill them in.")
    try:
        return np.asarray(values)
    except ValueError:
        raise InputError(f"The rows of {name} differ in length. Make them all alike.") from None


def _one_per_row(array: Labels, name: str) -> Labels:
    if array.ndim == 0 or array.shape[1:] not in ((), (1,)) or array.size == 0:
        raise InputError(f"{name} must hold one value per row, but its shape is {array.shape}.")
    return array.ravel()


def _is_number(cell: Any) -> bool:
    try:
        float(cell)
    except (TypeError, ValueError):
        return False
    return True


def _cell(name: str, place: tuple[int, ...]) -> str:
    return f"{name}[{', '.join(map(str, place))}]" if place else name
