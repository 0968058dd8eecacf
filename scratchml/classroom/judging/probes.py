"""Run a wrong function on inputs made for the purpose, and say how it differs from a right one."""

import sys
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from itertools import chain
from types import FrameType
from typing import Any

import numpy as np

from scratchml.classroom.declarations import Function
from scratchml.classroom.execution.attempt import result_of
from scratchml.classroom.execution.jobs import Job, Outcome, Runner
from scratchml.classroom.execution.values import (
    Steps,
    agree,
    differences,
    has_floats,
    is_numeric,
    parts,
    recast,
)
from scratchml.classroom.judging.diagnosis import failures
from scratchml.classroom.judging.keys import further_cases
from scratchml.classroom.judging.mutants import is_special, result_or_none
from scratchml.classroom.judging.questions import Case, Question

TRIED = 3  # of the failing inputs
SIMPLER: dict[str, tuple[Sequence[int], Callable[[Any], Any]]] = {  # for arrays with so many axes
    "is not negative": ((0, 1, 2), np.abs),
    "holds equal numbers": ((1,), lambda value: np.full_like(value, value.mean())),
    "holds only ones": ((1,), np.ones_like),
    "is diagonal": ((2,), lambda value: value * np.eye(*value.shape)),
    "has a single 1 in each column": ((2,), lambda value: 1.0 * (value == value.max(axis=0))),
}
POWERS = {0: "does not change", 1: "doubles", 2: "grows fourfold", -1: "halves", 0.5: "grows by √2"}
TRAITS: dict[str, Callable[[Any], Any]] = {  # on which code may go wrong
    "has more than one row": lambda value: value.ndim == 2 and len(value) > 1,
    "has more than one column": lambda value: value.ndim == 2 and len(value.T) > 1,
    "holds a negative number": lambda value: (value < 0).any(),
    "holds a 0": lambda value: (value == 0).any(),
    "holds a huge number": lambda value: (np.abs(value) > 50).any(),
    "repeats a number along its last axis": lambda value: (np.diff(np.sort(value)) == 0).any(),
}


def probed(question: Question, outcomes: Sequence[Outcome], job: Job, worker: Runner) -> str | None:
    """Return one fact that holds on every input that is tried."""
    failed = [pair for pair in failures(question, question.cases, outcomes) if not pair[1].fault]
    if question.task is None or not failed or isinstance(failed[0][0].expected, Steps):
        return None
    probe = _Probe(question, failed[-TRIED:], job._replace(search=0), worker)
    on_several = [probe.halfway(), probe.simpler(), probe.doubled()] if len(failed) > 1 else []
    return next(chain(probe.traits(), *on_several), None)


class _Probe:
    def __init__(
        self, question: Question, failed: list[tuple[Case, Outcome]], job: Job, worker: Runner
    ) -> None:
        assert question.task
        self.question, self.job, self.worker = question, job, worker
        self.reference, self.cases = question.task.reference, [case for case, _ in failed]
        self.before = [(recast(o.result, case.expected), case.expected) for case, o in failed]
        names = self.cases[0].arguments
        self.reals = [
            name for name in names if all(_is_real(c.arguments[name]) for c in self.cases)
        ]

    def traits(self) -> Iterator[str]:
        """Find what the inputs that fail have in common, and that no input has that passes."""
        pairs = self.run([*self.question.cases, *further_cases(self.question)])
        wrong = [not self.question.accepts(got, case.expected, case) for got, case in pairs]
        for name in self.cases[0].arguments if 4 <= sum(wrong) <= len(wrong) - 4 else ():
            values = [case.arguments[name] for _, case in pairs]
            for words, trait in TRAITS.items() if all(map(is_numeric, values)) else ():
                holds = [bool(trait(np.atleast_1d(value) + 0.0)) for value in values]
                if wrong == holds:
                    yield f"It is wrong when {name} {words}, and right otherwise."
                elif wrong == [not is_so for is_so in holds]:
                    yield f"It is right when {name} {words}, and wrong otherwise."

    def halfway(self) -> Iterator[str]:
        """See whether the result is a value that the reference only passes on its way."""
        shared = []
        for case, (got, right) in zip(self.cases, self.before, strict=True):
            place, part, _ = next(differences(got, right, 1e-6), ("", None, None))
            variables = _variables(self.reference, case, self.question)
            is_varied = is_numeric(part) and _is_varied(part)
            shared.append(
                {(place, n) for n, v in variables.items() if is_varied and agree(part, v, 1e-9)}
            )
        for place, name in sorted(set.intersection(*shared)):
            yield f"{place} is the wrong quantity: it is what a right function calls `{name}`."

    def simpler(self) -> Iterator[str]:
        """Find a simpler argument that hides the fault. Indices would often agree by chance."""
        for name in self.reals if has_floats(self.cases[0].expected) else ():
            shapes = [np.shape(case.arguments[name]) for case in self.cases]
            for words, (axes, change) in SIMPLER.items():
                fits = all(len(shape) in axes for shape in shapes)
                if not fits or (words == "is diagonal" and any(n != m for n, m in shapes)):
                    continue
                pairs = self.changed(name, change)
                if pairs and all(
                    _is_varied(case.expected) and self.question.accepts(got, case.expected, case)
                    for got, case in pairs
                ):
                    yield f"It becomes right if {name} {words}."

    def doubled(self) -> Iterator[str]:
        for name in self.reals if self.question.compare_by is None else ():
            if is_special(self.cases[0].arguments[name]):
                continue
            after = [(got, case.expected) for got, case in self.changed(name, lambda v: 2 * v)]
            facts = [
                set(_responses(*two, "result")) for two in zip(self.before, after, strict=False)
            ]
            if facts and (shared := set.intersection(*facts)):
                yield f"When {name} is doubled, {min(shared)}."

    def changed(self, name: str, change: Callable[[Any], Any]) -> list[tuple[Any, Case]]:
        cases = []
        for case in self.cases:
            case = case._replace(arguments=case.arguments | {name: change(case.arguments[name])})
            expected = result_or_none(self.reference, case, self.question, errors="raise")
            cases.append(case._replace(expected=expected))
        return [] if any(case.expected is None for case in cases) else self.run(cases)

    def run(self, cases: Sequence[Case]) -> list[tuple[Any, Case]]:
        """Return the student's result beside each case, or nothing if any ends in a fault."""
        outcomes = self.worker.run(self.job._replace(inputs=[(c.arguments, []) for c in cases]))
        pairs = [] if outcomes[-1].fault else zip(outcomes, cases, strict=False)
        return [(recast(outcome.result, case.expected), case) for outcome, case in pairs]


def _variables(reference: Function, case: Case, question: Question) -> dict[str, Any]:
    """Return the reference's own variables as they are when it returns."""
    variables: dict[str, Any] = {}

    def on_event(frame: FrameType, event: str, _: Any) -> None:
        if event == "return" and frame.f_code is getattr(reference, "__code__", None):
            variables.update(frame.f_locals)

    before = sys.getprofile()
    sys.setprofile(on_event)
    try:
        result_of(reference, deepcopy(case.arguments), question.rules)
    finally:
        sys.setprofile(before)
    return {
        name: v for name, v in variables.items() if name not in case.arguments and is_numeric(v)
    }


def _responses(before: tuple[Any, Any], after: tuple[Any, Any], place: str) -> Iterator[str]:
    """Yield each simple way in which the right result responds and the student's does not."""
    if isinstance(before[1], tuple):
        inside = [list((parts(value) or {}).values()) for value in (*before, *after)]
        for key, *four in zip(parts(before[1]) or {}, *inside, strict=False):
            yield from _responses((four[0], four[1]), (four[2], four[3]), place + key)
    elif all(map(is_numeric, (*before, *after))) and _is_varied(before[1]):
        theirs, ours = (
            next((w for p, w in POWERS.items() if agree(new, old * 2.0**p, 1e-6)), None)
            for old, new in zip(before, after, strict=True)
        )
        if ours != theirs and ours:
            yield f"the right {place} {ours}, but yours {theirs or 'does otherwise'}"
        elif ours != theirs:
            does = "does" if theirs == POWERS[0] else "does not"
            yield f"your {place} {theirs}, but the right one {does}"


def _is_real(value: Any) -> bool:
    return is_numeric(value) and np.asarray(value).dtype.kind == "f" and np.size(value) > 0


def _is_varied(value: Any) -> bool:
    """A result of zeros, or of equal entries, is soon matched by any function."""
    if (inside := parts(value)) is not None:
        return all(map(_is_varied, inside.values()))
    if not is_numeric(value):
        return False
    spread = np.ptp(value + 0.0) if np.size(value) > 1 else np.abs(value + 0.0).sum()
    return bool(spread > 1e-6)
