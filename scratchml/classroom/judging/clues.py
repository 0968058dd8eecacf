"""Where no cause can be proved, say where the result is wrong and where it is right."""

from collections.abc import Iterator, Sequence
from itertools import starmap
from typing import Any

import numpy as np

from scratchml.classroom.execution.values import Difference, agree, has_floats, is_numeric, parts
from scratchml.classroom.judging.patterns import TOLERANCE, Finding, Miss, comparable, factor_of
from scratchml.classroom.judging.questions import Case, Question
from scratchml.classroom.judging.showing import show

PART, SCALE, ORDER = "wrong in part", "wrong in scale", "wrong in order"
SOME_ARGUMENTS, ONE_SIDE = "wrong for some arguments", "too large or too small"
CLUES = (PART, SCALE, ORDER, SOME_ARGUMENTS, ONE_SIDE)


def clue(misses: Sequence[Miss], passed: Sequence[dict[str, Any]]) -> Finding | None:
    """`passed` holds the arguments for which the function is right."""
    place, pairs = misses[0].difference.place, [miss.difference[1:] for miss in misses]
    if any(miss.difference.place != place for miss in misses) or not all(
        starmap(comparable, pairs)
    ):
        return _for_some_arguments(misses, passed)
    return (
        _shared_fact(place, pairs) or _for_some_arguments(misses, passed) or _one_side(place, pairs)
    )


def _shared_fact(place: str, pairs: Sequence[tuple[Any, Any]]) -> Finding | None:
    """Return the most telling fact that holds for every wrong array. One alone proves little."""
    if not all(np.ndim(got) for got, _ in pairs):
        return None
    with np.errstate(all="ignore"):
        shared = set.intersection(*(set(_facts(got + 0.0, right + 0.0)) for got, right in pairs))
    for rank, kind, words in sorted(shared):
        if len(pairs) > 1 or rank == 0:
            return Finding(kind, f"{place} {words}.")
    return None


def _for_some_arguments(misses: Sequence[Miss], passed: Sequence[dict[str, Any]]) -> Finding | None:
    """Find an argument whose kind alone decides whether the function is right."""
    for name in misses[0].arguments if len(passed) > 1 and len(misses) > 1 else ():
        right = {_kind_of(arguments[name]) for arguments in passed}
        wrong = {_kind_of(miss.arguments[name]) for miss in misses}
        if right & wrong or None in right | wrong:
            continue
        for kinds, one, other in [(right, "right", "wrong"), (wrong, "wrong", "right")]:
            if len(kinds) == 1:
                words = f"It is {one} whenever {name} is {kinds.pop()}, and {other} otherwise."
                return Finding(SOME_ARGUMENTS, words)
    return None


def _one_side(place: str, pairs: Sequence[tuple[Any, Any]]) -> Finding | None:
    if not all(has_floats(right) for _, right in pairs):
        return None
    got, right = (np.concatenate([np.ravel(a) for a in side]) for side in zip(*pairs, strict=True))
    wrong = ~np.isclose(got, right)
    for words, is_beyond in {"large": got >= right, "small": got <= right}.items():
        if wrong.sum() > 5 and is_beyond[wrong].all():
            return Finding(ONE_SIDE, f"{place} is too {words} wherever it is wrong.")
    return None


def clue_among_valid(
    question: Question, cases: Sequence[Case], misses: Sequence[Miss]
) -> Finding | None:
    """Where several answers are valid, blame only a part whose replacement mends the whole."""
    if all(agree(miss.result, miss.expected, question.tolerance) for miss in misses):
        words = "It is within rounding of the right values, but breaks a rule in its docstring."
        return Finding(PART, words)
    names = list(parts(misses[0].expected) or ()) if len(cases) == len(misses) else []
    for at, name in enumerate(names if len(names) > 1 else ()):
        pairs, mended = [], True
        for case, miss in zip(cases, misses, strict=False):
            got, right = (list((parts(v) or {}).values()) for v in (miss.result, miss.expected))
            if len(got) != len(names) or len(right) != len(names):
                return None
            pairs.append(Miss(miss.arguments, Difference("", got[at], right[at]), None, None))
            got[at] = right[at]
            mended &= question.accepts(got, case.expected, case)
        if mended:
            detail = clue(pairs, [])
            where = detail.message if detail and "should be" in detail.message else " is wrong."
            return Finding(PART, f"result{name}{where} The rest is right.")
    return _clue_in_a_fixed_part(question, cases, misses)


def _clue_in_a_fixed_part(
    question: Question, cases: Sequence[Case], misses: Sequence[Miss]
) -> Finding | None:
    """A part that compare_by hands on as it is has only one right value."""
    fixed = compared_as_they_are(question, cases[0])
    for name, part in (parts(cases[0].expected) or {}).items():
        if any(part is other for other in fixed):
            both = [[(parts(v) or {}).get(name) for v in (m.result, m.expected)] for m in misses]
            wrong = [
                miss._replace(difference=Difference(f"result{name}", *pair))
                for miss, pair in zip(misses, both, strict=True)
                if not agree(pair[0], pair[1], question.tolerance)
            ]
            if wrong:
                return clue(wrong, []) or Finding(PART, f"result{name} is wrong.")
    return None


def compared_as_they_are(question: Question, case: Case) -> list[Any]:
    if question.compare_by is None:
        return [case.expected]
    compared = question.compare_by(case.expected, *case.arguments.values())
    return [compared, *(parts(compared) or {}).values()]


def _facts(got: Any, right: Any) -> Iterator[tuple[int, str, str]]:
    """Yield what is true of one wrong array: a rank (0 tells most), its kind, and the words."""
    size = np.abs(right).max(initial=0, where=np.isfinite(right))
    wrong = ~np.isclose(got, right, rtol=0, atol=TOLERANCE * size + 1e-9, equal_nan=True)
    if not wrong.all():
        special = {"0": right == 0, "-∞": right == -np.inf, "NaN": np.isnan(right)}
        for value, where in (special | {"negative": right < 0}).items():
            if not (where.all() or wrong[~where].any()):
                yield value == "negative", PART, f"is wrong only where it should be {value}"
        row = "entry" if right.ndim == 1 else "row"
        places: dict[str, Any] = {f"first {row}": np.s_[0], f"last {row}": np.s_[-1]}
        if right.ndim == 2:
            places |= {"first column": np.s_[:, 0], "last column": np.s_[:, -1]}
            places["diagonal"] = np.eye(*right.shape, dtype=bool)
        for name, index in places.items() if len(np.unique(right)) > right.size / 2 else ():
            if wrong[index].sum() == wrong.sum():
                yield 2, PART, f"is wrong only in its {name}"
            if not wrong[index].any() and right[index].any() and wrong.mean() > 0.25:
                yield 5, PART, f"is right in its {name}, but not in all the rest"
    if np.ptp(right) > 0 and np.ptp(got) == 0:
        yield 1, PART, "has the same value in every entry"
    if right.size > 2 and agree(np.sort(got, axis=None), np.sort(right, axis=None), TOLERANCE):
        yield 3, ORDER, "holds the right numbers in the wrong places"
    if np.ptp(right) > 0 and factor_of(Difference("", got, right)):
        yield 3, SCALE, "is right but for one factor, which changes with the input"
    if right.size > 1 and agree(got - np.mean(got - right), right, TOLERANCE):
        yield 3, SCALE, "is right but for one amount added to every entry"
    for axis, line in enumerate(["column", "row"] if right.ndim == 2 else []):
        ratio = (got * right).sum(axis, keepdims=True) / (right**2).sum(axis, keepdims=True)
        if right.shape[axis] > 1 and agree(got, np.nan_to_num(ratio) * right, TOLERANCE):
            yield 4, SCALE, f"is right but for one factor in each {line}"
        shift = (got - right).mean(axis, keepdims=True)
        if right.shape[axis] > 1 and agree(got - shift, right, TOLERANCE):
            yield 4, SCALE, f"is right but for one amount added to each {line}"


def _kind_of(value: Any) -> str | None:
    """Return what sets an argument apart, if it is of a kind on which code may branch."""
    if isinstance(value, np.ndarray) and value.ndim:
        return f"an array with {value.ndim} ax{'i' if value.ndim == 1 else 'e'}s"
    if isinstance(value, list):
        return {0: "empty", 1: "of length 1"}.get(len(value), "longer than 1")
    if is_numeric(value) and not isinstance(value, bool):
        return "0" if value == 0 else "negative" if value < 0 else "positive"
    return (
        show(value) if isinstance(value, str | bool | None) or hasattr(value, "__name__") else None
    )
