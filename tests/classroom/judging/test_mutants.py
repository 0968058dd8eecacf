"""The public inputs are themselves tested, by small slips in the references."""

import numpy as np
import pytest

from scratchml.classroom import Assignment, Task
from scratchml.classroom.judging.keys import answer_key
from scratchml.classroom.judging.mutants import mutants_of, survivors
from tests.classroom.support import ASSIGNMENTS, key

# Survivors that differ only on inputs that their task rules out: function -> parts of their text.
OUTSIDE_THE_TASK = {
    "components_for_share": ["all numbers are whole"],  # ratios that do not add up to 1
}


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_the_public_inputs_catch_every_slip_that_changes_a_result(name):
    missed = [
        f"{question.name}: {survivor}"
        for question in key(name).questions
        for survivor in survivors(question)
        if not any(text in str(survivor) for text in OUTSIDE_THE_TASK.get(question.name, []))
    ]
    assert not missed, "\n".join(missed)


def hinge(a, margin):
    """Return the mean of |a| - margin along the rows where that is positive, and how many are."""
    if margin <= 0:
        return np.zeros(len(a)), 0
    excess = np.abs(a) - margin
    return np.maximum(excess, 0).mean(axis=1), (excess > 0).sum()


def question_with(inputs):
    return answer_key(Assignment("a", "", [Task(hinge, inputs)])).questions[0]


def test_each_kind_of_slip_is_made():
    texts = {m.text for m in mutants_of(question_with(lambda draw: (draw.normal(2, 3), 1.0)))}
    assert {
        "excess = np.abs(a) + margin",
        "if margin < 0:",
        "return (np.maximum(excess, 0).mean(axis=0), (excess > 0).sum())",
        "return (np.maximum(excess, 0).sum(axis=1), (excess > 0).sum())",
        "excess = np.abs(a)",
        "remove `if margin <= 0:`",
        "return (excess.mean(axis=1), (excess > 0).sum())",
        "excess = a - margin",
    } <= texts


def test_weak_inputs_let_slips_through_and_strong_ones_do_not():
    weak = survivors(question_with(lambda draw: (draw.positive(draw.n, draw.d) + 1, 1.0)))
    assert {"excess = a - margin", "if margin < 0:"} <= {s.mutant.text for s in weak}
    strong = question_with(lambda draw: (draw.normal(draw.n, draw.d).round(), draw.pick(1.0, 0.0)))
    assert not survivors(strong)
