"""Mark one student's file, a function at a time."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from scratchml.classroom.definitions import names_used
from scratchml.classroom.execution.guards import Fault, line_limit
from scratchml.classroom.execution.jobs import Job, Outcome, Runner
from scratchml.classroom.execution.values import drawn_out, is_numeric, parts, recast
from scratchml.classroom.judging import repairs
from scratchml.classroom.judging.diagnosis import judge, share_right
from scratchml.classroom.judging.questions import Case, Key, Question
from scratchml.classroom.judging.scores import judge_score
from scratchml.classroom.judging.verdicts import Verdict

HIDDEN = "It is right on the inputs of `scratchml check`, but not on others like them."
NO_HIDDEN_SCORE = "It runs on the inputs of `scratchml check`, but not on the hidden ones."
WAITING = (
    "It calls {0}, which does not pass, in a way that cannot be checked here. Mend {0} first. "
    "When your work is graded, a right {0} stands in for yours."
)
SEARCH_SECONDS = 1.4  # for a whole file
ASKING_COSTS = 5  # a call that the judge answers is allowed so many times as long


def mark(source: str, key: Key, worker: Runner, *, diagnose: bool = True) -> Iterator[Verdict]:
    """Yield a verdict for each function.

    Hidden inputs come last, and nothing that the code says after meeting one is ever shown.
    """
    marker = _Marker(source, key, worker)
    runs = {q.name: marker.run(q, q.cases) for q in key.questions}
    verdicts = {q.name: _verdict(q, q.cases, runs[q.name]) for q in key.questions}

    failing = {name for name, verdict in verdicts.items() if not verdict.passed}
    for question in (q for q in key.questions if q.name in failing):  # one fault costs once
        if to_blame := sorted(failing & _leaned_on(runs[question.name])):
            if question.task is None:
                verdicts[question.name] = Verdict(question, "waiting", WAITING.format(to_blame[0]))
            else:
                runs[question.name] = marker.run(question, question.cases, asking=True)
                verdicts[question.name] = _verdict(question, question.cases, runs[question.name])

    unclear = [v.question for v in verdicts.values() if diagnose and repairs.is_worth_trying(v)]
    for question in unclear:
        job = marker.job(question, [])._replace(search=SEARCH_SECONDS / len(unclear))
        verdict, outcomes = verdicts[question.name], runs[question.name]
        with suppress(Exception):  # a diagnosis that breaks must not cost a class its marks
            verdicts[question.name] = repairs.deepened(verdict, outcomes, job, worker)

    for verdict in verdicts.values():
        yield marker.on_hidden_inputs(verdict) if verdict.question.hidden else verdict


class _Marker:
    def __init__(self, source: str, key: Key, worker: Runner) -> None:
        self.source, self.key, self.worker = source, key, worker

    def job(self, question: Question, cases: Sequence[Case]) -> Job:
        private = [name for name in self.key.private if name != question.name]
        inputs = [(case.arguments, case.calls) for case in cases]
        return Job(self.source, question.rules, self.key.stand_ins, inputs, private)

    def run(self, question: Question, cases: Sequence[Case], asking: bool = False) -> list[Outcome]:
        """With `asking`, the private references answer whatever the function asks of them."""
        job = self.job(question, cases)
        if not asking:
            return self.worker.run(job)
        helpers = self.helpers_of(question)
        limit = 1000 + 4 * max(_largest(case.arguments) for case in cases)

        def answer(name: str, arguments: Any) -> list[Any] | None:
            return _asked(helpers[name], arguments) if _largest(arguments) <= limit else None

        rules = job.rules._replace(seconds=ASKING_COSTS * job.rules.seconds)
        return self.worker.run(job._replace(rules=rules, answered=list(helpers)), answer)

    def helpers_of(self, question: Question) -> dict[str, Question]:
        """Return the private tasks that may stand in: all but those that would do its own work."""
        private = {q.name: q for q in self.key.questions if q.name in self.key.private and q.task}
        uses = {name: names_used(q.task.reference) for name, q in private.items() if q.task}
        excluded = {question.name}
        while users := {name for name in uses if uses[name] & excluded} - excluded:
            excluded |= users
        return {name: helper for name, helper in private.items() if name not in excluded}

    def on_hidden_inputs(self, public: Verdict) -> Verdict:
        question, hidden = public.question, public.question.hidden
        if not (public.passed or public.earned or public.kind == "score not reached"):
            return public
        outcomes = self.run(question, hidden)
        verdict = _verdict(question, hidden, outcomes)
        if not verdict.passed and _leaned_on(outcomes):
            again = _verdict(question, hidden, self.run(question, hidden, asking=True))
            verdict = max(verdict, again, key=lambda v: v.score)
        if question.score:
            is_scored = verdict.passed or verdict.kind == "score not reached"
            return verdict if is_scored else Verdict(question, "fails on hidden", NO_HIDDEN_SCORE)
        if verdict.passed:
            return public
        if public.passed:
            return Verdict(question, "wrong on hidden inputs", HIDDEN, earned=verdict.earned)
        return public._replace(earned=min(public.earned, verdict.earned))


def _verdict(question: Question, cases: Sequence[Case], outcomes: Sequence[Outcome]) -> Verdict:
    if question.score:
        return judge_score(question, cases, outcomes)
    share = share_right(question, cases, outcomes)
    if share == 1:
        return Verdict(question)
    verdict = judge(question, outcomes) if cases is question.cases else Verdict(question, "wrong")
    is_partial = question.rules.partial and verdict.kind != "shortcut"
    return verdict._replace(earned=round(question.points * share, 2) if is_partial else 0)


def _leaned_on(outcomes: Sequence[Outcome]) -> set[str]:
    return set(outcomes[-1].leaned_on)


def _asked(helper: Question, arguments: Any) -> list[Any] | None:
    """Return the reference's result for a student's arguments, in a list, unless it fails."""
    assert helper.task
    like = helper.cases[0].arguments
    given = dict(zip(like, map(recast, arguments, like.values()), strict=False))
    if len(arguments) <= len(like):
        with suppress(Exception, Fault), np.errstate(all="ignore"), line_limit(1_000_000):
            return [drawn_out(helper.task.reference(**given), helper.rules.steps)]
    return None


def _largest(value: Any) -> int:
    """Return the largest array's size, or the largest count, which says how much work is asked."""
    if (inside := parts(value)) is not None:
        return max(map(_largest, inside.values()), default=0)
    if isinstance(value, int | np.integer):
        return abs(int(value))
    return int(np.size(value)) if is_numeric(value) else 0
