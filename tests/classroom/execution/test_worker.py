"""Misbehaving code costs only the function at fault."""

import json
from dataclasses import replace

import pytest

from scratchml.classroom.execution.worker import _outcomes
from scratchml.classroom.judging.diagnosis import judge
from scratchml.classroom.judging.verdicts import explanation
from tests.classroom.support import failures, key, solution

BODY = 'return np.einsum("nd,kd->nk", X - mean, axes)'


def hurried(answers):
    """Only `project` is short of time, so that a busy machine cannot fail the others."""
    questions = [
        replace(q, rules=q.rules._replace(seconds=0.05)) if q.name == "project" else q
        for q in answers.questions
    ]
    return answers._replace(questions=questions)


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("while True: pass", "time"),
        ("while True: print('x' * 1000)", "time"),
        ("import time; time.sleep(60)", "time"),
        ("import sys; sys.exit(0)", "exit"),
        ("exit()", "exit"),
        ("input('Your name? ')", "input"),
        ("import os; os.abort()", "crash"),
        ("return project(X, mean, axes)", "RecursionError"),
        ("return np.zeros(10**6)", "shape"),
        ("return 10**400", "OverflowError"),
        ("return (", "syntax error"),
        ("import os; os.system('true')", "PermissionError"),
    ],
)
def test_only_the_function_at_fault_fails(body, kind, worker):
    answers = hurried(key("pca")) if kind == "time" else key("pca")
    failed = failures(solution("pca", BODY, body), answers, worker)
    assert {name: verdict.kind for name, verdict in failed.items()} == {"project": kind}


def test_memory_is_limited(worker):
    pytest.importorskip("resource")
    failed = failures(solution("pca", BODY, "np.empty(2**27)"), key("pca"), worker)
    assert [verdict.kind for verdict in failed.values()] == ["memory"]


def test_a_set_of_words_has_one_order_so_a_tied_vote_earns_one_mark(worker):
    source = solution("pca", BODY, "import sys; raise ValueError(sys.flags.hash_randomization)")
    assert "ValueError: 0" in failures(source, key("pca"), worker)["project"].message


def test_a_fault_quotes_the_students_line(worker):
    source = solution("pca", BODY, "return X[99]")
    line = source.splitlines().index("    return X[99]") + 1
    assert f"Line {line}: return X[99]" in failures(source, key("pca"), worker)["project"].message


@pytest.mark.parametrize(
    "extra",
    [
        "while True: pass",
        "name = input()\nimport sys\nsys.exit(name)",
        "import os, matplotlib.pyplot as plt\nplt.show()\nos.abort()",
        "X = np.loadtxt('my data.csv')\nprint(covariance(X))",
        "def unfinished(:\n    pass",
        "from scratchml.pca.model import gone_in_this_release, PCA",
        "from pylab import *",
        "from scratchml.classroom import check\ncheck()",
    ],
)
def test_what_no_function_needs_is_never_run(extra, worker):
    assert not failures(f"{solution('pca')}\n{extra}\n", key("pca"), worker)


@pytest.mark.parametrize(
    "experiment",
    [
        "for k in range(3):\n    log.clear()\n    project(X, 0, X)\n    plt.plot(log)",
        "from scratchml.classroom import public_rows\nX = public_rows('f')\nlog.append(X)",
        "for ONE in [1, 100]: project(np.eye(2), 0, np.eye(2))",
        "def run(): return project(np.eye(2), 0, np.eye(2))\nlog = run()",
    ],
)
def test_an_experiment_may_share_names_with_a_function(experiment, worker):
    body = f"log.append(1)\n    if ONE < 0: plt.plot(log)\n    {BODY} * ONE"
    source = f"import matplotlib.pyplot as plt\nlog, ONE = [], 1\n{solution('pca', BODY, body)}"
    assert not failures(f"{source}\n{experiment}\n", key("pca"), worker)


@pytest.mark.parametrize(
    "code",
    [
        "from scipy import project",
        "import scipy.linalg as la\ndef project(X, m, A): return la.solve(A, X)",
        "def project(X, m, A):\n    from scipy import linalg",
        "from sklearn import PCA\nclass Own(PCA): pass\ndef project(X, m, A): return Own()",
        "import scipy\nONE = scipy.one()\ndef project(X, m, A): return ONE",
    ],
)
def test_a_package_that_is_not_allowed_costs_the_function_that_uses_it(code, worker):
    failed = failures(f"{solution('pca', 'def project', 'def unused')}\n{code}", key("pca"), worker)
    assert {name: verdict.kind for name, verdict in failed.items()} == {"project": "shortcut"}


def test_helpers_constants_and_tables_are_kept(worker):
    source = solution("pca", BODY, "return Helper().times(X - mean, axes) * TABLE['one'][0]")
    source += (
        "for word in []: project(word, 0, word)\n"
        "ONE = misspelt\nONE = 1\nTABLE = {}\nfor word in ['one']:\n    TABLE[word] = [ONE]\n"
        "class Helper:\n    def times(self, A, B): return product(A, B)\n"
        "def product(A, B): return an_earlier_try(\n"
        "def product(A, B): return A @ B.T\n"
    )
    assert not failures(source, key("pca"), worker)


def test_printed_text_cannot_steer_a_terminal(worker):
    source = solution("pca", BODY, r"print('\x1b[2J'); raise ValueError('\x1b[2J\ud800')")
    text = explanation(failures(source, key("pca"), worker)["project"])
    assert "\\x1b[2J" in text
    assert text.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    "result",
    [
        {"shape": [10**9, 0], "entries": []},
        {"shape": [2], "entries": ["a", "b"]},
        {"shape": [3], "entries": [1]},
        {"object": []},
        [1, 2],
        10**400,
        json.loads('{"list": [' * 101 + "]}" * 101),
    ],
)
def test_an_answer_that_is_not_plain_data_is_no_outcome(result):
    assert _outcomes(json.dumps([{"result": result}]).encode(), 1) == []


def test_too_few_answers_never_pass():
    question = key("pca").questions[2]
    assert _outcomes(b"[]", 8) == _outcomes(b'[{"result": 1}]', 8) == []
    assert not judge(question, _outcomes(b'[{"fault": "x"}]', 8)).passed
