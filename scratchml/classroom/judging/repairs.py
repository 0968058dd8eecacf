"""Diagnose a mistake that nobody listed: by an edit that mends it, or a slip that reproduces it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from scratchml.classroom.editing.rewrites import SHARED
from scratchml.classroom.execution.jobs import Job, Outcome, Runner
from scratchml.classroom.execution.source import place_of
from scratchml.classroom.execution.values import has_floats
from scratchml.classroom.judging.clues import CLUES
from scratchml.classroom.judging.diagnosis import UNKNOWN, WHOLE_FUNCTION, failures
from scratchml.classroom.judging.keys import further_cases
from scratchml.classroom.judging.mutants import mutants_of, result_or_none
from scratchml.classroom.judging.probes import probed
from scratchml.classroom.judging.questions import Question
from scratchml.classroom.judging.verdicts import Verdict

HOPELESS = (*WHOLE_FUNCTION, "", "waiting", "time", "memory", "crash", "exit", "input", "size")


class Change(NamedTuple):
    line: int
    kind: str
    text: str


def is_worth_trying(verdict: Verdict) -> bool:
    """A whole model is not searched, nor are real numbers that a classic mistake explains."""
    question = verdict.question
    is_sure = _is_classic(verdict) and has_floats(question.cases[0].expected)
    return not (verdict.kind in HOPELESS or is_sure or question.rules.tools is not None)


def _is_classic(verdict: Verdict) -> bool:
    return verdict.kind in verdict.question.cases[0].mistaken


def deepened(verdict: Verdict, outcomes: Sequence[Outcome], job: Job, worker: Runner) -> Verdict:
    """Return the verdict with whatever more can be proved."""
    if _is_classic(verdict):  # a few yes-or-no results may match a mistake by chance
        if _fits_further(verdict, job, worker):
            return verdict
        verdict = verdict._replace(kind=UNKNOWN, message="result has wrong values.")
    mends, unused = _search(verdict.question, outcomes, job, worker)
    is_vague = verdict.kind == UNKNOWN or verdict.kind in CLUES
    kind, said, change = verdict.kind, "", ""
    if mends:
        kind, said = f"a small change: {mends[0][0].kind}", _pointed_out(mends, job.source)
        texts = {place_of(e.line, job.source).partition(":")[0]: e.text for e in mends[0]}
        change = ". ".join(f"{at}: {text}" for at, text in texts.items())
    elif is_vague and unused:
        kind = said = f"It never uses its argument {unused[0]}."
    elif is_vague and (slip := _same_slip(verdict.question, outcomes)):
        kind, said = slip, f"Your results are exactly those of a right function in which {slip}."
    elif is_vague and (fact := probed(verdict.question, outcomes, job, worker)):
        kind = said = fact
    message = f"{verdict.message}\n{said}".strip()
    return verdict._replace(kind=kind if is_vague else verdict.kind, message=message, change=change)


def _pointed_out(mends: Sequence[Sequence[Change]], source: str) -> str:
    """Name the lines and what to look at there, but not the change."""
    changes = [change for mend in mends for change in mend]
    lines = sorted(list(dict.fromkeys(change.line for change in changes))[:3])
    which = "this line" if len(lines) == 1 else "any one of these lines"
    said = [f"One small change in {which} would make it pass."]
    if len(mends[0]) > 1:
        said = ["Two small changes together would make it pass."]
    for line in lines:
        kinds = list(dict.fromkeys(change.kind for change in changes if change.line == line))
        kinds = [SHARED] if SHARED in kinds else kinds[:2]  # many edits make a copy by the way
        said += [place_of(line, source), f"  Look at {', or '.join(kinds)}."]
    return "\n".join(said)


def _search(
    question: Question, outcomes: Sequence[Outcome], job: Job, worker: Runner
) -> tuple[list[list[Change]], list[str]]:
    """Return the ways to mend the function, and the arguments that it ignores."""
    first, *wrong = (case for case, _ in failures(question, question.cases, outcomes))
    wrong += question.cases[len(outcomes) :]
    right = [case for case in question.cases if all(case is not bad for bad in [first, *wrong])]
    cases = [first, *right, *wrong]

    def answer(subject: str, values: Any) -> Any:
        if subject == "right before":
            return len(right)
        if subject == "is right":
            number, result = values
            return question.accepts(result, cases[number].expected, cases[number])
        if values == len(cases) == len(question.cases):
            cases.extend(further_cases(question))  # lest an edit fit eight by chance
        return cases[values].arguments, cases[values].calls

    [outcome] = worker.run(job, answer)
    try:
        found, positions = outcome.result
        mends = [[Change(int(n), str(k)[:80], str(t)[:300]) for n, k, t in mend] for mend in found]
        given = list(first.arguments.items())
        ignored = [given[position] for position in positions if position < len(given)]
    except (TypeError, ValueError, LookupError, OverflowError):
        return [], []
    if question.task is None and (question.compare_by or not has_floats(first.expected)):
        mends = []  # shapes, or eight yes-or-no answers, are soon matched by chance
    # A count may follow from the shapes of the other arguments.
    return list(filter(None, mends)), [name for name, value in ignored if type(value) is not int]


def _fits_further(verdict: Verdict, job: Job, worker: Runner) -> bool:
    """Return whether the function goes on to behave as the classic mistake does."""
    question = verdict.question
    if not (question.task and (cases := further_cases(question))):
        return True
    mistake = question.task.mistakes[verdict.kind]
    outcomes = worker.run(job._replace(search=0, inputs=[(case.arguments, []) for case in cases]))
    results = (result_or_none(mistake, case, question) for case in cases)
    return all(
        outcome.fault or result is None or question.accepts(outcome.result, result, case)
        for case, outcome, result in zip(cases, outcomes, results, strict=False)
    )


def _same_slip(question: Question, outcomes: Sequence[Outcome]) -> str | None:
    """Return the slip, or the two, whose mutants give the student's result on every input."""
    if question.task is None or any(outcome.fault for outcome in outcomes):
        return None
    slips = set()
    for mutant in mutants_of(question):
        if "bound" in mutant.slip:  # on a few inputs, that is the same as no comparison at all
            continue
        results = (result_or_none(mutant.function, case, question) for case in question.cases)
        if all(
            result is not None and question.accepts(outcome.result, result, case)
            for case, outcome, result in zip(question.cases, outcomes, results, strict=True)
        ):
            slips.add(mutant.slip)
    return ", or ".join(sorted(slips)) if 0 < len(slips) <= 2 else None
