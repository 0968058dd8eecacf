"""Whole models, and tasks whose values are more than arrays, from release to a mark."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from scratchml.classroom import public_rows
from scratchml.classroom.catalogue import find_assignment
from scratchml.classroom.handout.practice import read_checks
from scratchml.classroom.judging.keys import answer_key
from scratchml.classroom.judging.marking import mark
from scratchml.cli import main

HEAD = """\
from pathlib import Path
import numpy as np
from scratchml.classroom import Assignment, Task, model_task
"""
NEAREST_MEAN = '''
class Model:
    """Predict the class with the nearest mean."""
    def fit(self, X, y):
        """Learn."""
        self.classes = np.unique(y)
        self.means = np.array([X[y == c].mean(axis=0) for c in self.classes])
    def predict(self, X):
        return self.classes[self._distances(X).argmin(axis=1)]
    def _distances(self, X):
        return ((X[:, None] - self.means) ** 2).sum(axis=2)
'''
TABLE = """
TABLE = np.loadtxt(Path(__file__).parent / "data" / "rows.csv", delimiter=",")
X, y = TABLE[:, :-1], np.array(["no", "yes"])[TABLE[:, -1].astype(int)]
"""


def released(text, tasks, options="", zipped=False):
    """Return the key that students check with, and the one that grades. Zipping is slow."""
    line = f"ASSIGNMENT = Assignment('hw', 'Homework', [{tasks}], seed=7, {options})"
    Path("a.py").write_text(f"{HEAD}{text}\n{line}\n", encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        if not zipped:
            patch.setattr("scratchml.classroom.release.autograder_zip", lambda *_: b"")
        if main(["release", "a.py", "--out", "out"]):
            return None
    checks = read_checks(Path("out/handout/hw.checks.json"))
    return checks, answer_key(find_assignment("a.py"), hidden=True)


def verdicts(code, keys, worker):
    """Return one task's verdict in `check`, and at grading."""
    source = f"import numpy as np\n{code}"
    return [next(mark(source, key, worker, diagnose=False)) for key in keys]


@pytest.fixture
def table(folder):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=500)
    rows = np.column_stack([rng.normal(size=(500, 3)) + 2.5 * y[:, None], y]).round(6)
    (folder / "data").mkdir()
    np.savetxt(folder / "data" / "rows.csv", rows, delimiter=",", fmt="%.6f")
    return rows


@pytest.fixture
def model_keys(table):
    return released(NEAREST_MEAN + TABLE, "model_task(Model, (X, y), thresholds={0.3: 1, 0.9: 4})")


def test_a_model_earns_the_points_of_the_threshold_that_it_reaches(model_keys, worker):
    checked, graded = verdicts(NEAREST_MEAN, model_keys, worker)
    assert (checked.score, graded.score) == (4, 4)
    assert "on the public rows" in checked.message
    assert "on the hidden rows" in graded.message
    for result, points in [("['no'] * len(X)", 1), ("['yes']", 0), ("None", 0)]:
        code = f"class Model:\n def fit(self, X, y): pass\n def predict(self, X): return {result}"
        assert [v.score for v in verdicts(code, model_keys, worker)] == [points] * 2


def test_the_handout_holds_neither_the_model_nor_the_hidden_rows(model_keys, table):
    stub = Path("out/handout/hw.py").read_text(encoding="utf-8")
    assert "def predict(self, X):\n    " in stub
    assert "means" not in stub
    assert "_distances" not in stub
    X, y, X_new, y_new = public_rows("Model", "out/handout/hw.py")
    hidden = model_keys[1].questions[0].hidden[0].arguments["X_new"]
    assert (len(X), len(y), len(y_new), len(hidden)) == (300, 300, 100, 100)
    assert sorted(np.vstack([X, X_new, hidden])[:, 0]) == sorted(table[:, 0])


def test_rows_that_are_learnt_by_heart_earn_nothing_more(model_keys, worker):
    y_new = public_rows("Model", "out/handout/hw.py")[-1].tolist()
    code = f"class Model:\n def fit(self, X, y): pass\n def predict(self, X): return {y_new}"
    assert [v.score for v in verdicts(code, model_keys, worker)] == [4, 1]


@pytest.mark.parametrize(
    "code",
    [
        "from scratchml import GaussianNB as Model",
        "from scratchml import GaussianNB\nclass Model(GaussianNB): pass",
        "import scratchml\nfrom scratchml.evaluation import make_pipeline\n"
        "def Model(): return make_pipeline(scratchml.KNeighborsClassifier())",
        "from scratchml.naive_bayes import class_moments\n"
        + NEAREST_MEAN.replace('"""Learn."""', "class_moments(X, (y == y[0]) * 1, 2)"),
    ],
)
def test_a_ready_made_model_earns_nothing(code, model_keys, worker):
    assert [(v.kind, v.score) for v in verdicts(code, model_keys, worker)] == [("shortcut", 0)] * 2


def test_a_model_may_scale_its_rows_with_the_library(model_keys, worker):
    code = NEAREST_MEAN.replace('"""Learn."""', "StandardScaler().fit(X)")
    code = f"from scratchml.evaluation import StandardScaler\n{code}"
    assert all(verdict.passed for verdict in verdicts(code, model_keys, worker))


def test_an_unseeded_model_earns_the_same_every_time(model_keys, worker):
    guess = "np.random.default_rng().choice(['no', 'yes'], len(X))"
    code = f"class Model:\n def fit(self, X, y): pass\n def predict(self, X): return {guess}"
    first, second = (verdicts(code, model_keys, worker)[1].message for _ in range(2))
    assert first == second


def test_data_files_go_to_gradescope_and_only_those_named_to_students(table, folder):
    (folder / "notes.txt").write_text("for students")
    task = "model_task(Model, (X, y), thresholds={0.9: 4})"
    assert released(NEAREST_MEAN + TABLE, task, "files=['notes.txt']", zipped=True)
    shutil.unpack_archive("out/gradescope.zip", "source")
    assert Path("source/private/data/rows.csv").read_bytes() == Path("data/rows.csv").read_bytes()
    assert [path.name for path in Path("out/handout").glob("[!h]*")] == ["notes.txt"]


def test_the_table_with_the_hidden_rows_is_not_handed_out(folder, capsys):
    rows = np.random.default_rng(0).normal(size=(100, 3))
    np.savetxt("rows.csv", rows)
    np.save("rows.npy", rows)
    for file, load in {"rows.csv": "np.loadtxt", "rows.npy": "np.load"}.items():
        table = f"X = {load}({file!r})\ny = X[:, 0] > 0\n"
        task = "model_task(Model, (X, y), thresholds={0.5: 4})"
        assert not released(NEAREST_MEAN + table, task, f"files=[{file!r}]")
        assert f"{file} holds the hidden rows" in capsys.readouterr().err
    assert not Path("out").exists()


def saved(rows, delimiter=",", mark="."):
    return "\n".join(delimiter.join(f"{x:.9g}".replace(".", mark) for x in row) for row in rows)


@pytest.mark.parametrize("scale", [1, 16])
@pytest.mark.parametrize(
    ("edit", "leaks"),
    [
        (lambda rows: ("a;b;c;y\r\n" + saved(rows, ";", ",")).encode("utf-8-sig"), True),
        (lambda rows: saved(rows[:0:-1, ::-1], "\t").encode("utf-16"), True),
        (lambda rows: saved(np.column_stack([np.arange(500), rows])[20:]).encode(), True),
        (lambda rows: saved(rows + 0.5).encode(), False),
        (lambda rows: saved(rows[:3]).encode(), False),
    ],
    ids=["saved again", "reversed", "numbered and trimmed", "other rows", "three examples"],
)
def test_nor_is_an_edited_copy(edit, leaks, scale, table, capsys):
    Path("copy.csv").write_bytes(edit(table))
    task = f"model_task(Model, (X / {scale}, y), thresholds={{0.5: 4}})"
    assert bool(released(NEAREST_MEAN + TABLE, task, "files=['copy.csv']")) != leaks
    assert ("copy.csv holds the hidden rows" in capsys.readouterr().err) == leaks


def test_nor_is_a_sample_that_lies_in_the_handouts_folder(table):
    Path("out/handout").mkdir(parents=True)
    np.savetxt("out/handout/sample.csv", table[:100])
    assert not released(NEAREST_MEAN + TABLE, "model_task(Model, (X, y), thresholds={0.5: 4})")


@pytest.mark.parametrize("scale", [1, 16])
def test_of_a_table_in_two_files_only_the_public_one_is_handed_out(scale, table):
    np.savetxt("train.csv", table[:400])
    np.savetxt("test.csv", table[400:])
    text = f"A, B = (np.loadtxt(name) / {scale} for name in ('train.csv', 'test.csv'))\n"
    data = "(A[:, :3], A[:, 3] > 0, B[:, :3], B[:, 3] > 0)"
    task = f"model_task(Model, {data}, thresholds={{0.5: 4}})"
    assert not released(NEAREST_MEAN + text, task, "files=['test.csv']")
    assert released(NEAREST_MEAN + text, task, "files=['train.csv']")


DESCEND = '''
def descend(f, x):
    """Return a point where f is low."""
    for _ in range(30):
        x = x - [(f(x + h) - f(x - h)) / 2e-3 / 4 for h in 1e-3 * np.eye(len(x))]
    return x
def bowl(draw):
    centre = draw.normal(draw.d)
    return lambda x, power=2: ((x - centre) ** power).sum(), np.zeros(draw.d)
'''


def test_a_rule_of_the_instructors_with_lower_scores_better(folder, worker):
    task = "Task(descend, bowl, score=lambda x, f, _: f(x), thresholds={1e-6: 3, 0.5: 1})"
    keys = released(DESCEND, task)
    for rounds, points in [(30, 3), (3, 1), (0, 0)]:
        code = DESCEND.replace("range(30)", f"range({rounds})")
        assert [v.score for v in verdicts(code, keys, worker)] == [points] * 2


@pytest.mark.parametrize(
    ("signature", "options", "right", "also_right", "wrong"),
    [
        (
            "X, d",
            "lambda draw: (draw.normal(draw.n, 2), {'w': draw.normal(2), 3: 'a'})",
            "{'z': X @ d['w'], 1: d[3]}",
            "{np.int64(1): 'a', 'z': list(X @ d['w'])}",
            "{'Z': X @ d['w'], 1: d[3]}",
        ),
        (
            "g, h, x",
            "lambda draw: (draw.pick(np.sin, lambda a: a+1, lambda a: a*3), abs, draw.normal(3))",
            "h(g(x))",
            "[abs(g(a)) for a in x]",
            "g(h(x))",
        ),
        (
            "n, rng",
            "lambda draw: (draw.n, draw.rng)",
            "rng.integers(n, size=n)",
            "rng.choice(n, n)",
            "rng.permutation(n)",
        ),
        (
            "stream",
            "lambda draw: (iter(draw.normal(draw.n)),)",
            "next(stream), (2 * a for a in stream)",
            "next(stream), [a + a for a in stream]",
            "0, (2 * a for a in stream)",
        ),
        (
            "width",
            "lambda draw: (draw.pick(1.0, 2.0),), use=lambda k, _: k(np.arange(3.0))",
            "lambda r: np.exp(-r / width)",
            "lambda r: 1 / np.exp(r / width)",
            "lambda r: np.exp(-r)",
        ),
        ("x", "lambda draw: (1.0,)", "0", "1e-12", "1e-7"),
        (
            "n",
            "lambda draw: (draw.n,)",
            "{'left': f(n - 1)} if n else 1",
            "dict(left=f(n - 1)) if n else 1.0",
            "{'left': f(n - 1)} if n else 2",
        ),
    ],
    ids=["dicts", "functions", "random numbers", "iterators", "a function", "0", "a deep tree"],
)
def test_values_of_other_kinds(signature, options, right, also_right, wrong, folder, worker):
    text = f"def f({signature}):\n    'Do it.'\n    return {{}}\n"
    keys = released(text.format(right), f"Task(f, {options})")
    assert [v.passed for v in verdicts(text.format(also_right), keys, worker)] == [True] * 2
    assert [v.passed for v in verdicts(text.format(wrong), keys, worker)] == [False] * 2


def test_a_class_without_data_is_tried_on_two_clouds(folder, worker):
    keys = released(NEAREST_MEAN, "Task(Model, lambda draw: ())")
    assert all(verdict.passed for verdict in verdicts(NEAREST_MEAN, keys, worker))
    wrong = NEAREST_MEAN.replace("argmin", "argmax")
    assert not any(verdict.passed for verdict in verdicts(wrong, keys, worker))


@pytest.mark.parametrize(("partial", "points"), [(True, 3), (False, 0)])
def test_partial_credit_is_the_instructors_choice(partial, points, folder, worker):
    text = "def f(x):\n    'Return 1/x, or 0.'\n    return 1 / x if x else 0.0\n"
    task = f"Task(f, lambda draw: (draw.pick(0.0, 1.0, 2.0, 4.0),), points=4, partial={partial})"
    keys = released(text, task)
    assert [v.score for v in verdicts("def f(x): return 1 / x", keys, worker)] == [points] * 2


def test_a_further_package_may_be_allowed(folder, worker):
    text = "def f(x):\n    'Return x.'\n    return x\n"
    code = "def f(x):\n    import pytest\n    return pytest.approx(x).expected"
    for options, kind in [("packages=['pytest']", ""), ("", "shortcut")]:
        keys = released(text, "Task(f, lambda draw: (draw.n,))", options)
        assert [v.kind for v in verdicts(code, keys, worker)] == [kind] * 2


SIGNS = """
def guess(X):
    'Return for nine rows in ten whether the first feature is positive.'
    return X[:, 0] + 0.2 * X[:, 1] > 0
def inputs(draw):
    return (draw.normal(20, 2),)
"""


def test_a_model_better_than_the_reference_passes_a_yes_or_no_test(folder, worker, capsys):
    test = "lambda result, X: np.mean(result == (X[:, 0] > 0)) >= 0.9"
    _, key = released(SIGNS, f"Task(guess, inputs, compare_by={test})")
    assert "the reference fails its compare_by on" in capsys.readouterr().out
    assert verdicts("def guess(X): return X[:, 0] > 0", [key], worker)[0].passed
    assert not verdicts("def guess(X): return X[:, 1] > 0", [key], worker)[0].passed


def test_a_yes_or_no_that_is_no_test_must_still_agree(folder, worker):
    text = "def f(x):\n    'Return a number with the sign of x.'\n    return x\n"
    task = "Task(f, lambda draw: (draw.pick(1.0, -2.0),), compare_by=lambda r, x: r > 0)"
    assert not verdicts("def f(x): return 1.0", released(text, task)[1:], worker)[0].passed


@pytest.mark.parametrize(
    ("body", "options", "words"),
    [
        ("x * np.random.rand()", "lambda draw: (1.0,)", "different results for the same input"),
        ("x", "lambda draw: (np.random.rand(),)", "differ from run to run"),
        ("None", "lambda draw: (1.0,)", "returns nothing"),
        ("x", "lambda draw: (1.0,), score=lambda r, x: r, thresholds={2: 1}", "misses full marks"),
        ("x", "lambda draw: (1.0,), score=lambda r, x: r", "both a score and thresholds"),
        ("x", "lambda draw: (1.0,), compare_by=lambda r, x: r > 5", "on every input"),
        ("x(1)", "lambda draw: (lambda a: f(abs),)", "would give away f"),
        ("x", "lambda draw: (0,), score=lambda r, x: Y[r], thresholds={1: 1}", "its score uses Y"),
    ],
)
def test_release_refuses_what_would_give_wrong_marks_or_leak(body, options, words, folder, capsys):
    text = f"Y = np.ones(3)\ndef f(x):\n    'Do it.'\n    return {body}\n"
    assert not released(text, f"Task(f, {options})")
    assert words in capsys.readouterr().err
    assert not Path("out").exists()


def test_release_reports_the_slips_that_its_inputs_miss(folder, capsys):
    text = "def f(x):\n    'Return |x|.'\n    return np.abs(x)\n"
    assert released(text, "Task(f, lambda draw: (draw.positive(draw.n),))")
    assert "miss a slip: a call of abs is left out" in capsys.readouterr().out


def test_many_calls_of_a_helper_do_not_swell_the_handout(folder):
    text = (
        "def g(X):\n    'Shrink.'\n    return 0.99 * X\n"
        "def f(X):\n    'Shrink often.'\n    for _ in range(30): X = g(X)\n    return X\n"
    )
    inputs = "lambda draw: (draw.normal(100, 5),)"
    assert released(text, f"Task(g, {inputs}), Task(f, {inputs})")
    assert Path("out/handout/hw.checks.json").stat().st_size < 200_000
