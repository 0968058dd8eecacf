"""Test the tests: make each classic slip in a reference, and see whether the public inputs show it.

A slip that they do not show may be harmless, as when < and <= come to the same. It is reported only
with an input on which it does change the result.

    python -m scratchml.classroom.judging.mutants EXERCISE_OR_FILE
"""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from scratchml.classroom.catalogue import find_assignment
from scratchml.classroom.declarations import Function
from scratchml.classroom.definitions import definition_of, surroundings
from scratchml.classroom.editing.edits import applied, compiled, slips
from scratchml.classroom.execution.attempt import result_of
from scratchml.classroom.execution.guards import Fault, line_limit
from scratchml.classroom.execution.values import is_numeric
from scratchml.classroom.judging.keys import answer_key, further_cases
from scratchml.classroom.judging.questions import Case, Question
from scratchml.classroom.judging.showing import labelled

# The slips that inputs are held to. The others only serve to diagnose.
CLASSIC = re.compile(
    r"wrong sign|minus sign|equal values|a bound|axis|(sum|mean) is called where (sum|mean)"
    r"|(term|factor|power|condition|case|limit|call of abs) is left out"
)


class Mutant(NamedTuple):
    function: Function
    slip: str
    text: str  # the line as it then reads


class Survivor(NamedTuple):
    mutant: Mutant
    case: Case  # on which it is wrong
    change: str  # what makes that input unlike the task's own

    def __str__(self) -> str:
        return f"{self.mutant.slip} ({self.mutant.text}), which shows {self.change}"


def mutants_of(question: Question) -> list[Mutant]:
    assert question.task
    if "mutants" not in question.memo:
        definition, found = definition_of(question.task.reference)[1], {}
        for edit in slips(definition):
            namespace = surroundings(question.task.reference)
            with applied(edit) as text, suppress(SyntaxError):
                exec(compiled(definition, "<mutant>"), namespace)
                found[edit.line, text()] = Mutant(namespace[definition.name], edit.slip, text())
        question.memo["mutants"] = list(found.values())
    return list(question.memo["mutants"])


def result_or_none(
    function: Function, case: Case, question: Question, errors: Any = "ignore"
) -> Any:
    arguments, lines = deepcopy(case.arguments), _lines_allowed(question, case)
    with suppress(Exception, Fault), np.errstate(all=errors, under="ignore"), line_limit(lines):
        return result_of(function, arguments, question.rules)
    return None


def _lines_allowed(question: Question, case: Case) -> int:
    """A slip may make a loop endless. Allow a few times what the reference needs."""
    assert question.task
    if "lines" not in question.memo:
        needed = {}
        for public in question.cases:
            arguments = deepcopy(public.arguments)
            with line_limit(10**9) as counter:
                result_of(question.task.reference, arguments, question.rules)
            needed[id(public)] = next(counter)
        question.memo["lines"] = needed
    lines: dict[int, int] = question.memo["lines"]
    return 1000 + 3 * lines.get(id(case), max(lines.values()))


def survivors(question: Question) -> list[Survivor]:
    """Return the mutants that pass on the public inputs, and are wrong on some other."""

    def passes(mutant: Mutant, case: Case) -> bool:
        result = result_or_none(mutant.function, case, question)
        return result is not None and question.accepts(result, case.expected, case)

    if question.score or question.is_test:  # many models are good enough
        return []
    classic = (mutant for mutant in mutants_of(question) if CLASSIC.search(mutant.slip))
    alive = [m for m in classic if all(passes(m, case) for case in question.cases)]
    found: list[Survivor] = []
    for case, change in _harder_cases(question) if alive else ():
        found += [Survivor(mutant, case, change) for mutant in alive if not passes(mutant, case)]
        if not (alive := [m for m in alive if all(m is not known.mutant for known in found)]):
            break
    return found


def _harder_cases(question: Question) -> Iterator[tuple[Case, str]]:
    """Yield further inputs, then the public ones with ties, zeros and other signs put in."""
    assert question.task
    for case in further_cases(question):
        yield case, "on another input of the same kind"
    for case in question.cases[:5]:
        for changes, words in _changes(case.arguments):
            harder = case._replace(arguments=case.arguments | changes)
            # Where the reference itself fails, the task is not meant for such an input.
            expected = result_or_none(question.task.reference, harder, question, errors="raise")
            if expected is not None and question.accepts(expected, expected, harder):
                yield harder._replace(expected=expected), f"when {words}"


def _changes(arguments: dict[str, Any]) -> Iterator[tuple[dict[str, Any], str]]:
    floats = {
        name: value
        for name, value in arguments.items()
        if is_numeric(value) and np.asarray(value).dtype.kind == "f" and not is_special(value)
    }
    for name, value in floats.items():
        if np.ndim(value) == 0:
            yield {name: 0.0}, f"{name} is 0"
            for other in (other for other in floats if np.ndim(floats[other]) == 0):
                yield {name: floats[other]}, f"{name} equals {other}"
        else:
            yield {name: -value}, f"the signs of {name} are reversed"
            yield {name: value.round()}, f"{name} holds whole numbers, with ties and zeros"
    for name, value in arguments.items():
        is_symmetric = is_numeric(value) and np.ndim(value) == 2 and np.array_equal(value, value.T)
        if is_symmetric and not np.allclose(value @ value, np.eye(len(value))):  # no set of axes
            yield {name: np.diag(np.diag(value))}, f"{name} is diagonal"
    yield {name: np.round(value) for name, value in floats.items()}, "all numbers are whole"


def is_special(value: Any) -> bool:
    """Shares, and symmetric, triangular or orthogonal matrices, cannot be changed at will."""
    if np.ndim(value) == 0 or not np.size(value):
        return False
    is_square = value.ndim == 2 and len(value) == len(value.T)
    forms = (value.T, np.tril(value), np.triu(value)) if is_square else ()
    with np.errstate(all="ignore"):
        sums = (value.sum(axis=0), value.sum(axis=-1), (value**2).sum(axis=0))
    alike = chain((np.allclose(value, form) for form in forms), (np.allclose(s, 1) for s in sums))
    return any(alike)


if __name__ == "__main__":
    for asked in answer_key(find_assignment(sys.argv[1])).questions:
        for survivor in survivors(asked):
            inputs = (labelled(f"    {n}", v) for n, v in survivor.case.arguments.items())
            print(f"{asked.name}: {survivor}", *inputs, sep="\n")
