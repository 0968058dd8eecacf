"""What a student does: start an exercise, check it, and ask for a hint."""

import inspect
import sys
import textwrap
import unicodedata
from contextlib import suppress
from pathlib import Path
from time import sleep
from typing import Any, NamedTuple

from scratchml.classroom import moved
from scratchml.classroom.catalogue import EXERCISES, exercise
from scratchml.classroom.execution.source import (
    exercise_named_in,
    helpers_beside,
    join_cells,
    read_source,
    with_helpers,
)
from scratchml.classroom.execution.worker import Worker
from scratchml.classroom.handout.practice import checks_name, read_checks, shapes
from scratchml.classroom.handout.stubs import notebook, script
from scratchml.classroom.judging.keys import answer_key
from scratchml.classroom.judging.marking import mark
from scratchml.classroom.judging.questions import Key
from scratchml.classroom.judging.verdicts import Verdict, feedback, plain_text
from scratchml.core.errors import InputError

SPELLINGS = "≤ <=, ≥ >=, ≠ !=, ≈ ~, ‖ ||, √ sqrt, ← <-, → ->, ∞ inf, − -, ∂ d, ∇ grad, ⊙ *, Σ sum"
SPELT = dict(pair.split() for pair in SPELLINGS.split(", "))


class Work(NamedTuple):
    source: str
    key: Key

    def verdicts(self, diagnose: bool = True) -> list[Verdict]:
        with Worker() as worker:
            return list(mark(self.source, self.key, worker, diagnose=diagnose))


def start(name: str, as_notebook: bool = False) -> Path:
    """Write an exercise into the current folder."""
    assignment, path = exercise(name), Path(f"{name}.ipynb" if as_notebook else f"{name}.py")
    write_new(path, notebook(assignment) if as_notebook else script(assignment))
    return path


def write_new(path: Path, text: str) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise InputError(f"{path} exists, and is left as it is. Rename it to start anew.") from None


def check(file: str | Path | None = None) -> bool:
    """Mark a file, or the notebook that calls this. Print why, and return whether all passes."""
    verdicts = (open_work(Path(file)) if file else _callers_work()).verdicts()
    say(feedback(verdicts))
    for verdict in verdicts:
        if verdict.passed and verdict.question.compare_by is shapes:
            say(f"{verdict.question.name} has many valid answers. Only its shape is checked here.")
    return all(verdict.passed for verdict in verdicts)


def hint(file: str | Path | None = None, function: str | None = None, level: int = 1) -> None:
    """Print the hints up to `level` for a function, by default the first that does not pass."""
    work = open_work(Path(file)) if file else _callers_work()
    verdicts = {verdict.question.name: verdict for verdict in work.verdicts()}
    unsolved = (name for name, v in verdicts.items() if v.kind not in ("", "waiting"))
    function = function or next(unsolved, None)
    if function is None:
        print("Every function passes.")
        return
    if function not in verdicts:
        raise InputError(f"There is no function {function!r} here, only: {', '.join(verdicts)}.")
    if level < 1:
        raise InputError("The level of a hint is counted from 1.")
    hints = [*verdicts[function].question.hints]
    if change := verdicts[function].change:
        hints.append(plain_text(f"This change makes yours pass. {change}"))
    say(f"{function}:" if hints else f"{function} comes with no hints.")
    for number, text in enumerate(hints[:level], start=1):
        say(textwrap.fill(f"  {number}. {text}", 100, subsequent_indent=" " * 5))
    if level < len(hints):
        more = f"--level {level + 1}" if file else f"level={level + 1}"
        print(f"That is {level} of {len(hints)}. For the next, ask again with {more}.")


def public_rows(task: str, file: str | Path | None = None) -> tuple[Any, ...]:
    """Return what `check` tries a model on: X and y to fit to, then X_new and its true y.

    There is no first y if the task is unsupervised.
    """
    work = open_work(Path(file)) if file else _callers_work()
    for question in work.key.questions:
        if question.name == task and (case := question.cases[0]).truth is not None:
            return tuple(array.copy() for array in [*case.arguments.values(), case.truth])
    raise InputError(f"There is no task {task!r} here that is scored on rows.")


def say(text: str) -> None:
    """Print, spelling out what the stream cannot hold. A pipe on Windows has no Greek."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"

    def spelt(letter: str) -> str:
        words = unicodedata.name(letter, "?").lower().split()
        plain = unicodedata.normalize("NFKD", letter).replace("−", "-").replace("⁄", "/")
        if {"superscript", "subscript", "modifier"}.intersection(words):
            plain = ("_" if "subscript" in words else "^") + plain
        plain = SPELT.get(letter, words[-1] if words[0] == "greek" else plain)
        return plain.encode(encoding, "replace").decode(encoding)

    print("".join(c if c.encode(encoding, "ignore") else spelt(c) for c in text))


def watch(path: Path) -> None:
    """Check the file whenever it is saved, until interrupted."""
    checked = path.stat().st_mtime_ns
    check(path)
    while True:
        print(f"\nWatching {path}. Press Ctrl+C to stop.\n", flush=True)
        saved = checked
        while saved == checked:
            sleep(0.2)
            with suppress(FileNotFoundError):  # some editors save by deleting and renaming
                saved = path.stat().st_mtime_ns
        checked = saved
        try:
            check(path)
        except InputError as error:
            print(error)


def open_work(path: Path) -> Work:
    return _work(read_source(path), path)


def _work(source: str, path: Path) -> Work:
    name = exercise_named_in(source) or path.stem
    if name in EXERCISES:
        return Work(source, answer_key(exercise(name)))
    if (checks := path.parent / checks_name(name)).is_file():
        return Work(source, read_checks(checks))
    if exercise_named_in(source):
        raise InputError(f"{name} is no library exercise, so it needs {checks} from its handout.")
    raise InputError(f'{path} does not say what it is. Put back its line EXERCISE = "NAME".')


def _callers_work() -> Work:
    """Return the cells that a notebook has run so far, or the script that is running."""
    caller: dict[str, Any] = inspect.stack(0)[2].frame.f_globals
    if "_ih" in caller:  # IPython's input history
        moved.follow()
        shell = caller.get("get_ipython")  # which also keeps the cells as they were typed
        cells = shell().history_manager.input_hist_raw if shell else caller["_ih"]
        here = Path("This notebook")
        return _work(with_helpers(join_cells(cells), helpers_beside(here)), here)
    if "__file__" not in caller:
        raise InputError('Outside a notebook, name the file: check("pca.py").')
    return open_work(Path(caller["__file__"]))
