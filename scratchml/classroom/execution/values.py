"""Results as trees of arrays: carried as JSON, put back into form, and compared leaf by leaf.

JSON holds only data, so a student's result cannot bring code into the process that judges it.
"""

import base64
import json
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

MAX_ENTRIES = 100_000  # in one array of a result
MAX_WRITTEN_OUT = 200  # larger arrays travel as bytes
DTYPES = {"b": "?", "i": "<i8", "u": "<i8", "f": "<f8"}
MAX_DEPTH = 100  # of lists within lists. A dict takes two levels.
ROUNDING = 1e-9  # differences this small never count
ZERO = 1e-14  # a result this small is 0 but for rounding


class Steps(list[Any]):
    """What a generator yielded."""


class Difference(NamedTuple):
    place: str  # such as "result[1].weights"
    got: Any
    expected: Any


def parts(value: Any) -> dict[str, Any] | None:
    """Return the parts of a record or a sequence, keyed as Python would reach them."""
    if is_dataclass(value):
        return {f".{field.name}": getattr(value, field.name) for field in fields(value)}
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return {f".{name}": part for name, part in zip(value._fields, value, strict=True)}
    if isinstance(value, Mapping):  # in any order, and with 1 and np.int64(1) as one key
        keyed = {f"[{_key(key)!r}]": part for key, part in value.items()}
        return {key: keyed[key] for key in sorted(keyed)}
    if isinstance(value, tuple | list | deque | range):
        return {f"[{index}]": part for index, part in enumerate(value)}
    return None


def _key(key: Any) -> Any:
    if isinstance(key, tuple):
        return tuple(map(_key, key))
    key = key.item() if isinstance(key, np.generic) else key
    return int(key) if isinstance(key, float) and key.is_integer() else key


def is_numeric(value: Any) -> bool:
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.kind in "biuf"
    return isinstance(value, Real)


def is_plain(value: Any) -> bool:
    """Return whether a value comes back from `encode` and `decode` as it was."""
    if type(value) in (tuple, list, Steps):
        return all(map(is_plain, value))
    if isinstance(value, dict):
        return all(map(is_plain, value.items()))
    if is_numeric(value) or _is_text(value):
        return bool(np.size(value) <= MAX_ENTRIES)
    return isinstance(value, str | np.random.Generator | None)


def _is_text(value: Any) -> bool:
    return isinstance(value, np.ndarray) and all(isinstance(entry, str) for entry in value.flat)


def drawn_out(result: Any, steps: int) -> Any:
    """Steps are kept as they are, so one that the solver later overwrites is seen to be wrong."""
    if isinstance(result, Iterator):
        return Steps(islice(result, steps))
    if type(result) is dict:
        return {key: drawn_out(part, steps) for key, part in result.items()}
    return tuple(drawn_out(part, steps) for part in result) if type(result) is tuple else result


def has_floats(value: Any) -> bool:
    if (inside := parts(value)) is not None:
        return any(map(has_floats, inside.values()))
    return is_numeric(value) and np.asarray(value).dtype.kind == "f"


def fingerprint(value: Any) -> Any:
    """Return something small that changes if the value is changed."""
    if isinstance(value, np.ndarray):
        return value.shape, hash(value.tobytes())
    if (inside := parts(value)) is not None:
        return [(key, fingerprint(part)) for key, part in inside.items()]
    return repr(value) if isinstance(value, Real | str) else None


def encode(value: Any) -> Any:
    """Return a value as JSON can hold it. Records become tuples, and anything odd a description."""
    if isinstance(value, np.random.Generator):
        return f"a generator at {json.dumps(value.bit_generator.state, default=list)}"
    if isinstance(value, Mapping) and len(value) <= MAX_ENTRIES:
        return {"dict": [encode((_key(key), part)) for key, part in value.items()]}
    if isinstance(value, np.ndarray) and not is_numeric(value):
        if 0 < value.size <= MAX_ENTRIES and _is_text(value):
            return {"shape": value.shape, "text": [str(entry) for entry in value.flat]}
        return f"an array of {value.dtype.name}"
    if is_numeric(value):
        array = np.asarray(value)
        if array.size > MAX_ENTRIES:
            return describe(array)
        if array.size > MAX_WRITTEN_OUT:
            dtype = DTYPES[array.dtype.kind]
            packed = base64.b64encode(array.astype(dtype).tobytes()).decode()
            return {"shape": array.shape, "dtype": dtype, "bytes": packed}
        entries = array.astype(array.dtype if array.dtype.kind in "biu" else float).ravel().tolist()
        is_array = isinstance(value, np.ndarray)
        return {"shape": array.shape, "entries": entries} if is_array else entries[0]
    if (inside := parts(value)) is not None:
        if len(inside) > MAX_ENTRIES:
            return describe(value)
        is_list = isinstance(value, list | deque | range)
        kind = "steps" if isinstance(value, Steps) else "list" if is_list else "tuple"
        return {kind: [encode(part) for part in inside.values()]}
    return value if value is None or isinstance(value, str) else f"a {type(value).__name__}"


def decode(data: Any, depth: int = 0) -> Any:
    """Undo `encode`. The data may be anybody's, so what it would not have written is an error."""
    match data:
        case None | str():
            return data
        case int() | float() if is_numeric(np.asarray(data)):
            return data
        case {"shape": shape, "entries": entries} if is_numeric(array := np.array(entries)):
            if all(0 <= length <= MAX_ENTRIES for length in shape):
                return array.reshape(shape)
        case {"shape": shape, "dtype": dtype, "bytes": packed} if dtype in DTYPES.values():
            if all(0 < length <= MAX_ENTRIES for length in shape):
                return np.frombuffer(base64.b64decode(packed), dtype).reshape(shape).copy()
        case {"shape": shape, "text": list(entries)}:
            if len(entries) * max(map(len, entries)) <= 100 * MAX_ENTRIES:
                return np.array(entries, dtype=str).reshape(shape)
        case dict() if depth < MAX_DEPTH:
            [(kind, inside)] = data.items()
            sequence = {"steps": Steps, "list": list, "tuple": tuple, "dict": dict}[kind]
            return sequence(decode(part, depth + 1) for part in inside)
    raise ValueError("This is not an encoded value.")


def recast(value: Any, like: Any) -> Any:
    """Give a value the types of `like` where it fits them: a list for an array is no mistake."""
    if is_numeric(like):
        numbers = _as_numbers(value, np.asarray(like).dtype)
        is_single = np.ndim(like) == 0 and is_numeric(numbers) and np.size(numbers) == 1
        return numbers.flat[0] if is_single else numbers  # vᵀv of a column is (1, 1)
    if isinstance(like, np.ndarray) and isinstance(value, list | tuple):
        return np.array(value) if all(isinstance(entry, str) for entry in value) else value
    if isinstance(like, Mapping) or isinstance(value, Mapping):
        if not (isinstance(like, Mapping) and isinstance(value, Mapping)):
            return value
        return {key: recast(part, like.get(key)) for key, part in value.items()}
    models = list((parts(like) or {}).values())
    is_array = isinstance(value, np.ndarray) and value.ndim > 0
    inside = list(value) if is_array else list((parts(value) or {}).values())
    if isinstance(like, list) and models and inside:  # of any length
        models += models[-1:] * len(inside)
        return type(like)(map(recast, inside, models))
    if not models or len(inside) != len(models):
        return value
    inside = list(map(recast, inside, models))
    return tuple(inside) if type(like) is tuple else type(like)(*inside)


def _as_numbers(value: Any, dtype: np.dtype[Any]) -> Any:
    try:
        array = np.asarray(value)
    except ValueError:  # rows of different lengths
        return value
    if not is_numeric(array):
        return value
    with np.errstate(all="ignore"):
        cast = array.astype(dtype, copy=False)
    return (cast if cast is array or np.array_equal(cast, array) else array)[()]


def differences(
    got: Any, expected: Any, tolerance: float, place: str = "result"
) -> Iterator[Difference]:
    """Yield, in order, each place at which `got` is not `expected`."""
    ours, theirs = parts(expected), parts(got)
    if ours is None or theirs is None:
        if not _close(got, expected, tolerance):
            yield Difference(place, got, expected)
        return
    if (isinstance(got, Mapping) or isinstance(expected, Mapping)) and [*ours] != [*theirs]:
        yield Difference(place, got, expected)
        return
    if len(ours) == len(theirs) or isinstance(expected, Steps):
        for (key, right), answer in zip(ours.items(), theirs.values(), strict=False):
            yield from differences(answer, right, tolerance, place + key)
    if len(ours) != len(theirs):
        yield Difference(place, got, expected)


def agree(got: Any, expected: Any, tolerance: float) -> bool:
    return next(differences(got, expected, tolerance), None) is None


def _close(got: Any, expected: Any, tolerance: float) -> bool:
    if not (is_numeric(got) and is_numeric(expected)):
        return is_plain(got) and is_plain(expected) and encode(got) == encode(expected)
    if np.shape(got) != np.shape(expected):
        return False
    if np.equal(got, expected).all():
        return True
    if not has_floats(expected):  # a reference's `return 0` may well stand for 0.0
        return has_floats(got) and bool(np.all(np.abs(got - expected) <= ROUNDING))
    size = np.abs(expected).max(initial=0.0, where=np.isfinite(expected))
    if size < ZERO:  # which has no size of its own for the error to be a share of
        size = 1.0
    with np.errstate(all="ignore"):
        near = np.abs(got - expected) <= tolerance * size + ROUNDING
    return bool(np.all(near | (got == expected) | (np.isnan(expected) & (got != got))))


def describe(value: Any) -> str:
    """Return what kind of thing a value is, in a few words."""
    if isinstance(value, np.ndarray) and value.ndim:
        return f"an array of shape {value.shape}"
    if is_numeric(value):
        return "a single number"
    if isinstance(value, Mapping):
        return f"a dict with the keys {', '.join(sorted(map(repr, value)))}"[:200]
    if (inside := parts(value)) is not None:
        noun = "step" if isinstance(value, Steps) else "item"
        return f"1 {noun}" if len(inside) == 1 else f"{len(inside)} {noun}s"
    return str(value)[:200]
