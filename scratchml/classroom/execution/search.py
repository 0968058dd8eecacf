"""Look for one small edit, or two, that make a student's function pass.

This runs in the child process. It asks the judge for each input and whether a result is right, and
is only ever given inputs that the student may see.
"""

import ast
import dis
import inspect
import json
import pickle
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from copy import deepcopy
from itertools import chain, combinations, count, takewhile
from math import inf
from operator import attrgetter
from typing import Any, TypeAlias

import numpy as np

from scratchml.classroom.editing.edits import Edit, applied, compiled, rounds_of_edits
from scratchml.classroom.editing.rewrites import BOUNDARY
from scratchml.classroom.execution.attempt import Work
from scratchml.classroom.execution.guards import Fault, line_limit, refusing_shortcuts, time_limit
from scratchml.classroom.execution.program import FILENAME, modules_imported, needed_for, statements
from scratchml.classroom.execution.source import files_in

Mend: TypeAlias = list[tuple[int, str, str]]  # each edit's line, kind and new text

HARMLESS = {"numpy", "scratchml", "__future__", "bisect", "collections", "copy", "dataclasses"}
HARMLESS |= {"functools", "heapq", "itertools", "math", "operator", "statistics", "typing"}
FIRST_EDITS = 8  # on which a second is tried
SIMPLE_ROUNDS = 3  # whose edits are also tried in pairs
FEW = 8  # edits that are alike, whose pairs are tried early
BROKEN = -1  # it raises an error on the first input
CALL_SECONDS = 0.1
FIRST_LINES, LATER_LINES = 20_000, 300_000  # that may run on the first input, and on a larger one


def ignored_arguments(work: Work) -> list[int]:
    """Return the position of each argument that the function never mentions."""
    function = work.namespace[work.job.rules.name]
    if not inspect.isfunction(function):
        return []
    code, steps = function.__code__, dis.get_instructions(function)
    read = [step.argval for step in steps if "LOAD_FAST" in step.opname]
    used = {*code.co_cellvars, *(n for v in read for n in (v if isinstance(v, tuple) else [v]))}
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return [position for position, name in enumerate(names) if name not in used]


def mending_edits(work: Work) -> list[Mend]:
    """Return the smallest mends that pass."""
    files = files_in(work.job.source)
    program = statements(files[""], (*work.job.rules.packages, *files))
    needed = needed_for([work.job.rules.name], program, work.provided)
    packages = {module.partition(".")[0] for module in modules_imported(needed)}
    if packages - HARMLESS or any("open" in statement.reads for statement in needed):
        return []  # code that reaches outside itself is not to be run with changes made at random
    definitions = [s.node for s in needed if isinstance(s.node, ast.FunctionDef | ast.ClassDef)]
    work.namespace.setdefault("np", np)
    trial, simple = _Trial(work), list[Edit]()

    for number, edits in enumerate(rounds_of_edits(deepcopy(definitions))):
        tried = [(edit, trial.fails_at(edit)) for edit in takewhile(trial.has_time, edits)]
        if found := [[_described(edit)] for edit, fails_at in tried if fails_at is None]:
            return found
        if number < SIMPLE_ROUNDS:
            simple += [e for e, at in tried if at != BROKEN and not isinstance(e.new, list)]
        # The same slip is often made twice. Build on an edit that mends an input and spoils none.
        helpful = [
            (edit, max(at or 0, 0))
            for edit, at in tried
            if number == 0 and ((at or 0) > trial.right_before or edit.slip == BOUNDARY)
        ]
        for first, fails_at in sorted(helpful, key=lambda pair: -pair[1])[:FIRST_EDITS]:
            with applied(first):
                seconds = takewhile(trial.has_time, next(rounds_of_edits([first.definition])))
                alike = (edit for edit in seconds if edit.kind == first.kind)
                second = next((e for e in alike if trial.fails_at(e, fails_at) is None), None)
                last = second and _described(second)
            if last:
                return [[_described(first), last]]
        if number == 0 and (found := _mending_pair(simple, trial, _likeness, FEW)):
            return found
    of_one_kind = _mending_pair(simple, trial, attrgetter("line", "kind"))
    return of_one_kind or _mending_pair(simple, trial, attrgetter("line"))


def _likeness(edit: Edit) -> object:
    """Return what two edits share if they mend the same slip in different places."""
    return edit.kind, *(type(getattr(node, "op", node)) for node in (edit.site.node, edit.new))


def _mending_pair(
    edits: Sequence[Edit], trial: "_Trial", shared: Callable[[Edit], object], largest: float = inf
) -> list[Mend]:
    """Try every two edits that have this in common, beginning with the smallest such group."""
    groups = defaultdict[Any, list[Edit]](list)
    for edit in edits:
        groups[edit.definition, shared(edit)].append(edit)
    for group in sorted((group for group in groups.values() if len(group) <= largest), key=len):
        for first, second in takewhile(trial.has_time, combinations(group, 2)):
            with applied(first):
                mends = first.site is not second.site and trial.fails_at(second) is None
                last = _described(second) if mends else None
            if last:
                return [[_described(first), last]]
    return []


def _described(edit: Edit) -> tuple[int, str, str]:
    with applied(edit) as text:
        return edit.line, edit.kind, text()


class _Trial:
    """The judge lists an input that fails first, then those that pass, then all the rest."""

    def __init__(self, work: Work) -> None:
        self.work, self.deadline = work, time.process_time() + work.job.search
        self.right_before: int = work.ask("right before", None)
        self.inputs: dict[int, bytes | None] = {}
        self.verdicts: dict[tuple[int, str], bool] = {}  # most edits repeat an earlier result

    def has_time(self, _: object) -> bool:
        return time.process_time() < self.deadline

    def fails_at(self, edit: Edit, start: int = 0) -> int | None:
        """Return the first input on which the edited function fails, trying `start` before all."""
        namespace, rules, number = self.work.namespace, self.work.job.rules, start
        unedited = namespace.get(edit.definition.name)
        try:
            with applied(edit):
                exec(compiled(edit.definition, FILENAME), namespace)
            for order, number in enumerate(chain([start] if start else [], count())):
                if not (case := self._input(number)):
                    break
                with time_limit(CALL_SECONDS), line_limit(LATER_LINES if order else FIRST_LINES):
                    outcome = self.work.call(*pickle.loads(case))
                if outcome["changed"] or not self._is_right(number, outcome["result"]):
                    return number
            with refusing_shortcuts(self.work.reference, rules):
                self.work.call(*pickle.loads(self._input(0) or b""))
        except (Exception, Fault):
            return number or BROKEN
        finally:
            namespace[edit.definition.name] = unedited
        return None

    def _input(self, number: int) -> bytes | None:
        if number not in self.inputs:
            case = self.work.ask("input", number)
            self.inputs[number] = case and pickle.dumps(case)  # the quickest way to fresh copies
        return self.inputs[number]

    def _is_right(self, number: int, result: Any) -> bool:
        key = number, json.dumps(result)
        if key not in self.verdicts:
            self.verdicts[key] = bool(self.work.ask("is right", {"tuple": [number, result]}))
        return self.verdicts[key]
