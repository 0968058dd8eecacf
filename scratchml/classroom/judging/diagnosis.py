"""Judge what a student's function did, and say what the mistake is if the results prove it.

The most particular explanation comes first: a fault, an altered argument, one of the task's own
classic mistakes, then a general pattern. Failing those, it shows the smallest input that goes
wrong, and does not guess.
"""

import re
from collections.abc import Sequence

from scratchml.classroom.execution.jobs import Outcome
from scratchml.classroom.execution.values import (
    Difference,
    Steps,
    agree,
    differences,
    recast,
)
from scratchml.classroom.judging.clues import clue, clue_among_valid, compared_as_they_are
from scratchml.classroom.judging.patterns import PATTERNS, Finding, Miss
from scratchml.classroom.judging.questions import Case, Question
from scratchml.classroom.judging.showing import labelled
from scratchml.classroom.judging.verdicts import Verdict

WHOLE_FUNCTION = ("unwritten", "missing", "syntax error", "shortcut")  # no input is to blame
UNKNOWN = "wrong values"
CHANGED = (
    "It changes its argument {}, which the caller still needs. Work on a copy: "
    "`a -= b` and `a[i] = b` alter a itself."
)
STEP = re.compile(r"result\[(\d+)\]\.?(.*)")


def failures(
    question: Question, cases: Sequence[Case], outcomes: Sequence[Outcome]
) -> list[tuple[Case, Outcome]]:
    return [
        (case, outcome)
        for case, outcome in zip(cases, outcomes, strict=False)  # a fault ends the outcomes early
        if outcome.fault or outcome.changed or not _is_right(question, case, outcome)
    ]


def share_right(question: Question, cases: Sequence[Case], outcomes: Sequence[Outcome]) -> float:
    return (len(outcomes) - len(failures(question, cases, outcomes))) / len(cases)


def judge(question: Question, outcomes: Sequence[Outcome]) -> Verdict:
    """Return the verdict on the public inputs."""
    failed = failures(question, question.cases, outcomes)
    if not failed:
        return Verdict(question)
    case, outcome = failed[0]
    if outcome.fault in WHOLE_FUNCTION:
        return Verdict(question, outcome.fault, outcome.message)
    if outcome.fault:
        return Verdict(question, outcome.fault, outcome.message, _evidence(case, outcome))
    if outcome.changed:
        return Verdict(question, "changed input", CHANGED.format(outcome.changed[0]))

    misses = [
        _miss(question, case, outcome)
        for case, outcome in failed
        if not (outcome.fault or _is_right(question, case, outcome))
    ]
    first = misses[0].difference
    unknown = Finding(UNKNOWN, f"{first.place} has wrong values.")
    findings = [pattern(misses) for pattern in PATTERNS]
    if len(failed) < len(outcomes):  # then "always" would be untrue
        some = f"It is right on {len(outcomes) - len(failed)} of the inputs. On the rest: "
        findings = [f and f._replace(message=some + f.message) for f in findings]
    is_close = agree(misses[0].result, case.expected, question.tolerance)
    has_one_answer = any(part is case.expected for part in compared_as_they_are(question, case))
    if is_close or not has_one_answer:  # a difference may be one that is allowed
        first = Difference("result", misses[0].result, case.expected)
        unknown = Finding(UNKNOWN, "Several answers are valid, but this is none of them.")
        findings = [f for f in findings if f and f.kind != "sign" and not is_close]
        findings.append(clue_among_valid(question, [case for case, _ in failed], misses))
    elif len(outcomes) == len(question.cases):
        passed = [c.arguments for c in question.cases if all(c is not bad for bad, _ in failed)]
        findings.append(clue(misses, passed))
    kind, message = _classic_mistake(question, outcomes) or next(filter(None, findings), unknown)
    if isinstance(case.expected, Steps) and (step := STEP.fullmatch(first.place)):
        quantity = f", in {step[2]}" if step[2] else ""
        message += f"\nYour run first leaves the reference's at step {step[1]}{quantity}."
    return Verdict(question, kind, message, _evidence(case, outcome, first))


def _is_right(question: Question, case: Case, outcome: Outcome) -> bool:
    return question.accepts(outcome.result, case.expected, case)


def _classic_mistake(question: Question, outcomes: Sequence[Outcome]) -> Finding | None:
    """Return the known mistake that gives the student's every result, if there is one."""
    returned = [pair for pair in zip(question.cases, outcomes, strict=False) if not pair[1].fault]
    for message in question.cases[0].mistaken if 2 * len(returned) > len(question.cases) else ():
        if all(_is_like(question, case, outcome, message) for case, outcome in returned):
            return Finding(message, message)
    return None


def _is_like(question: Question, case: Case, outcome: Outcome, mistake: str) -> bool:
    """compare_by may see what rounding hides. That counts only if the mistake is as slight."""
    mistaken, tolerance = case.mistaken[mistake], question.tolerance
    return question.accepts(outcome.result, mistaken, case) or (
        agree(recast(outcome.result, mistaken), mistaken, tolerance)
        and not agree(mistaken, case.expected, tolerance)
    )


def _miss(question: Question, case: Case, outcome: Outcome) -> Miss:
    result = recast(outcome.result, case.expected)
    whole = Difference("result", result, case.expected)  # compare_by may see what rounding hides
    first = next(differences(result, case.expected, question.tolerance), whole)
    return Miss(case.arguments, first, result, case.expected)


def _evidence(case: Case, outcome: Outcome, difference: Difference | None = None) -> str:
    lines = ["The smallest input that fails:"]
    lines += [labelled(name, value) for name, value in case.arguments.items()]
    if difference and not isinstance(difference.expected, Steps):
        place, got, expected = difference
        lines += [
            labelled(f"expected {place}", expected),
            labelled(f"    your {place}", got)[:2000],
        ]
    if outcome.printed.strip():
        lines += ["It printed:", outcome.printed.rstrip()]
    return "\n".join(lines)
