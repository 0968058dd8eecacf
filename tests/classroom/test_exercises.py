import ast
import inspect
import json
from copy import deepcopy

import numpy as np
import pytest

from scratchml.classroom.catalogue import EXERCISES
from scratchml.classroom.definitions import in_library
from scratchml.classroom.execution.attempt import result_of
from scratchml.classroom.execution.jobs import Outcome
from scratchml.classroom.execution.source import source_of
from scratchml.classroom.execution.values import decode, encode
from scratchml.classroom.handout.stubs import notebook
from scratchml.classroom.judging.diagnosis import judge
from scratchml.classroom.judging.verdicts import explanation
from tests.classroom.support import ASSIGNMENTS, assignment, failures, key, solution, stub

# Slips typed into the solutions, apart from the declarations: (old, new, part of the diagnosis).
SLIPS = {
    "least_squares": [
        ("alpha * np.eye(X.shape[1])", "alpha", "every entry"),
        ("alpha * np.eye", "0 * np.eye", "left out"),
    ],
    "regularisation": [
        ("len(y) * alpha) / (x @ x)", "alpha) / (x @ x)", "must be nα"),
        ("np.sign(z) * max", "max", "sign of z"),
    ],
    "logistic_regression": [("(sigmoid(z) - y)", "(y - sigmoid(z))", "downhill")],
    "clustering": [(" + np.log(priors)", "", "π are left out"), ("W.T @ W", "W @ W.T", "Wᵀ")],
    "pca": [
        ("(n - 1)", "n", "divides by n"),
        ("[:, i] for i in order", "[i] for i in order", "rows"),
        ("[-eigenvectors[:, i] for i in order]", "eigenvectors.T", "not moved"),
    ],
    "jacobi": [
        ("V = V @ J", "pass", "V is never rotated"),
        ("J[j, i], J[i, j]", "J[i, j], J[j, i]", "the other way"),
    ],
    "backpropagation": [
        (" * activation.slope(outputs[-2])", "", "slope is left out"),
        (" - scores.max(axis=0)", "", "overflows"),
    ],
    "adam": [
        ("x - learning_rate", "x + learning_rate", "uphill"),
        ("[loss] * len(batch)", "[loss]", "short batch"),
    ],
    "line_search": [(" * trial.step", "", "step t is left out"), ("(B + np", "(B - np", "maximum")],
    "lbfgs": [("gamma * q", "q", "scaling γ"), ("len(pairs) - history", "0", "never forgotten")],
    "cholesky": [
        ("i == j and rest <= 0", "False", "must raise"),
        ("X[:i]) / L[i, i]", "X[:i])", "division by the diagonal"),
    ],
    "gaussian_process": [
        ("noise_std**2", "noise_std", "variance σ²"),
        ("noise.T @ L.T", "noise.T @ L", "LᵀL"),
    ],
    "sparse_gaussian_process": [
        ("np.eye(len(Z)) + G", "G", "identity"),
        (" - summary.missed / 2", "", "charge"),
    ],
    "svm": [
        ("gap > 0]", "False]", "through zero"),
        ("(up[i] - low[j]) ** 2 / curvatures[i, j]", "-low[j]", "least `low`"),
    ],
    "autoencoder": [
        ("c + change @ activity.mean", "c", "biases"),
        (") / activity.precision", ") * activity.precision", "multiplies"),
    ],
    "decision_tree": [
        (">= min_leaf", ">= 1", "fewer than min_leaf"),
        ("(~right, right)", "(right, ~right)", "swapped"),
    ],
    "boosting": [
        (" - scores.max(axis=0)", "", "overflows"),
        ("learning_rate * gamma[", "gamma[", "whole step"),
    ],
    "trees_and_forests": [
        ("]] > nodes", "]] >= nodes", "equal to the threshold"),
        ("problem.min_samples_leaf", "1", "min_samples_leaf"),
    ],
    "neighbour_classifier": [
        ("np.sqrt(", "(", "squared"),
        ("max(row, key", "max(sorted(row), key", "lowest class"),
    ],
    "nearest_neighbours": [("np.sqrt(", "(", "squared"), ("1 / row", "1 / row**2", "distance²")],
    "naive_bayes": [
        ("rows.var", "rows.std", "deviations"),
        ("np.log(2", "0 * np.log(2", "missing"),
    ],
    "huber": [
        (" - delta**2 / 2", "", "does not meet"),
        ("np.minimum(abs(r), delta)", "abs(r)", "±δ"),
    ],
    "k_means": [("argmin", "argmax", "farthest"), ("else c ", "else 0 * c ", "origin")],
}


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_the_reference_passes(name, worker):
    helpers = [h for task in assignment(name).tasks for h in task.given if in_library(h)]
    pieces = [f"from {helper.__module__} import {helper.__name__}" for helper in helpers]
    for function in (task.reference for task in assignment(name).tasks):
        if in_library(function):
            pieces += [f"from {function.__module__} import *", inspect.getsource(function)]
        else:
            pieces += [inspect.getsource(function.__code__)]
    given = "import numpy as np\nfrom scratchml.numerics.distances import squared_distances"
    given += "\nfrom scratchml.toolkit import k_fold"
    for question in key(name).questions:  # last in the file, where no `import *` can replace it
        own = next(piece for piece in pieces if piece.startswith(f"def {question.name}("))
        source, alone = "\n".join([given, *pieces, own]), key(name)._replace(questions=[question])
        assert not [explanation(v) for v in failures(source, alone, worker).values()]


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_another_right_answer_passes(name, worker):
    assert not [explanation(v) for v in failures(solution(name), key(name), worker).values()]


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_the_untouched_stub_runs_and_earns_nothing(name, worker):
    namespace = {}
    exec(stub(name), namespace)
    kinds = [verdict.kind for verdict in failures(stub(name), key(name), worker).values()]
    assert kinds == ["unwritten"] * len(assignment(name).tasks)

    cells = notebook(assignment(name))
    from_notebook = source_of("a.ipynb", cells.encode())
    assert ast.dump(ast.parse(from_notebook).body[:-2][-1]) == ast.dump(
        ast.parse(stub(name)).body[-1]
    )
    assert json.loads(cells)["nbformat"] == 4
    for line in ast.parse(solution(name)).body:  # the stub has all that a solution needs
        if isinstance(line, ast.ImportFrom):
            assert {alias.name for alias in line.names} <= namespace.keys()


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_each_named_mistake_gets_its_own_diagnosis(name):
    tasks, questions = assignment(name).tasks, key(name).questions
    assert sum(len(task.mistakes) for task in tasks) >= 2
    for task, question in zip(tasks, questions, strict=True):
        assert task.hints
        for message, mistake in task.mistakes.items():
            with np.errstate(all="ignore"):
                results = [
                    result_of(mistake, deepcopy(case.arguments), question.rules)
                    for case in question.cases
                ]
            outcomes = [Outcome(decode(encode(result))) for result in results]
            assert judge(question, outcomes).kind == message


@pytest.mark.parametrize(
    ("name", "old", "new", "words"), [(name, *slip) for name in ASSIGNMENTS for slip in SLIPS[name]]
)
def test_a_slip_is_named_and_costs_one_function(name, old, new, words, worker):
    functions = key(name)._replace(questions=[q for q in key(name).questions if not q.score])
    [verdict] = failures(solution(name, old, new), functions, worker).values()
    assert words in verdict.message


def test_every_lesson_has_its_exercise():
    lessons = "least_squares pca backpropagation lbfgs gaussian_process svm autoencoder"
    assert {*lessons.split(), "trees_and_forests", "nearest_neighbours", "naive_bayes"} < {
        *EXERCISES
    }
