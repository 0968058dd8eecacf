"""The playgrounds as the page calls them, without a browser."""

import json
import re

import numpy as np
import pytest

from scratchml import SVC
from scratchml.book.live import samples, session, tables
from scratchml.book.live.calls import Calls, to_json
from scratchml.core.errors import InputError
from scratchml.runner.contents import chapters

LESSONS = [chapter.name for chapter in chapters() if not chapter.title.startswith("Study")]
every_lesson = pytest.mark.parametrize("name", LESSONS)


def ask(calls, *request):
    return json.loads(calls(to_json([request[0], request[1:]])))


@every_lesson
def test_every_sample_and_each_end_of_every_control_can_be_drawn(name):
    play, calls, states = session.playground(name), Calls(), []
    for key, control in play.controls.items():
        assert control.default in control.options
        is_menu = isinstance(control.default, str)
        for value in control.options if is_menu else (control.options[0], control.options[-1]):
            states.append(state := session.first_state(name))
            state.settings[key] = value
    for which in play.samples:
        states.append(state := session.first_state(name))
        state.points = samples.sample(which, play.kind)
    for state in states:
        for answer in (ask(calls, "start", name, state, None), ask(calls, "show", 0)):
            assert "error" not in answer, (state.settings, answer)
            assert answer["result"]["marks"]
            assert answer["result"]["numbers"]


@every_lesson
@pytest.mark.parametrize(
    "rows",
    [
        [],
        [[0, 0, 0], [1, 1, 0]],
        [[0, 0, 0], [1, 1, 2]],
        [[1, 1, 0], [1, 1, 1], [1, 1, 1]],
        [[0, -1, 1], [0, 0, 2], [0, 1, 1], [0, 2, 2]],
    ],
    ids=["none", "one class", "a class missing", "one place", "one line"],
)
def test_awkward_points_give_a_picture_or_a_sentence(name, rows):
    state = session.first_state(name)
    state.points.rows = [[x, y, k if state.points.classes else 0] for x, y, k in rows]
    answer = ask(Calls(), "start", name, state, None)
    assert not re.match(r"\w+Error: ", answer.get("error", ""))


@every_lesson
def test_the_copied_python_makes_the_same_run_without_the_book(name):
    state, script = session.first_state(name), {}
    text = session.as_python(name, state)
    exec(text, script)
    assert "scratchml.book" not in text
    run = session.Run(name, state)
    shown = run.advance(np.inf)
    run.steps = script["steps"]
    assert to_json(run.show(len(run.steps) - 1)) == to_json(shown)


def test_a_run_shows_every_step_of_the_librarys_fit():
    state = session.first_state("svm")
    rows, run = np.array(state.points.rows), session.Run("svm", state)
    model = SVC(C=10, gamma=0.5, accelerate=False).fit(rows[:, :2], rows[:, 2])
    assert not run.advance(0)["finished"]
    last = run.advance(np.inf)
    assert last["count"] == model.n_iter_[0] + 1
    assert last["numbers"]["support vectors"] == str(len(model.support_))


@pytest.mark.parametrize(
    "damage",
    [
        lambda state: state.pop("points"),
        lambda state: state["settings"].update(C="__import__('os')"),
        lambda state: state["settings"].update(C=1e99),
        lambda state: state["points"].update(rows=[[0, 0, 0]] * 1001),
        lambda state: state["points"].update(rows=[[0, None, 0]]),
        lambda state: state["points"].update(rows=[[0, 0, 7]]),
        lambda state: state["points"].update(limits=[[0, 0], [0, 1]]),
    ],
)
def test_a_damaged_link_is_refused(damage):
    state = json.loads(to_json(session.first_state("svm")))
    assert ask(Calls(), "restore", "svm", state)["result"] == state
    damage(state)
    assert "link is damaged" in ask(Calls(), "restore", "svm", state)["error"]


@pytest.mark.parametrize(
    "text",
    [
        "a,b,kind\n1.5,10,x\n2,30,y\n4,20,x",
        "\ufeffa\tb\tkind\r\n1.5\t10\tx\r\n2\t30\ty\r\n4\t20\tx\r\n\t\t\r\n",
        "a;b;kind\n1,5;10;x\n2;30;y\n4;20;x\n",
        'name, a, b, kind\n"Smith, J",1.5,10,x\nLee,2,30,y\nWu,NA,5,y\nAli,4,20,x\nBo,1,1,',
        ",a,b,kind\n0,1.5,10,x\n1,2,30,y\n2,4,20,x",
        "a,,b,kind,\n1.5,,10,x,\n2,,30,y,\n4,,20,x,",
        "1.5  10 x\n 2 30 y\n4 20 x",
    ],
)
def test_a_table_is_read_however_it_was_saved(text):
    points, note = tables.pasted(text, "classes")
    rows = np.array(points.rows)
    own_units = rows[:, :2] * points.unit + points.origin
    np.testing.assert_allclose(own_units, [[1.5, 10], [2, 30], [4, 20]], atol=1e-3)
    assert [points.classes[int(k)] for k in rows[:, 2]] == ["x", "y", "x"]
    assert ("gap: 2" in note) == ("NA" in text)


def test_a_minus_and_none_are_classes_and_not_gaps():
    points, _ = tables.pasted("1,2,+\n2,1,-\n3,5,None\n4,4,NA", "classes")
    assert points.classes == ["+", "-", "None"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "from 2 to 1,000 rows"),
        ("1,2\n" * 1002, "from 2 to 1,000 rows"),
        ("x,y\n1,2\n3,4,5", "Row 3 has 3 cells"),
        ("x,y\n1,2\n3,four", "under 'y'"),
        ("x\ty\n1,200\t2\n3,400\t5", "two ways"),
    ],
)
def test_a_table_in_doubt_is_refused_with_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        tables.pasted(text, "curve")
