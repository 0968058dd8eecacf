"""Release an assignment: test it, then write its handout and its Gradescope autograder."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any

from scratchml.classroom.catalogue import EXERCISES, find_assignment
from scratchml.classroom.course.gradescope import autograder_zip
from scratchml.classroom.declarations import Assignment
from scratchml.classroom.execution.attempt import result_of
from scratchml.classroom.execution.guards import seeded
from scratchml.classroom.execution.jobs import Outcome
from scratchml.classroom.execution.program import is_outside, modules_imported, statements
from scratchml.classroom.execution.source import read_source
from scratchml.classroom.execution.values import fingerprint
from scratchml.classroom.execution.worker import PACKAGES, folders_of
from scratchml.classroom.handout.leaks import keep_rows_hidden
from scratchml.classroom.handout.practice import checks_name, checks_text
from scratchml.classroom.handout.stubs import notebook, script
from scratchml.classroom.judging.keys import answer_key, blaming
from scratchml.classroom.judging.mutants import survivors
from scratchml.classroom.judging.questions import Key, Question
from scratchml.classroom.judging.scores import judge_score
from scratchml.classroom.student import say
from scratchml.core.errors import InputError
from scratchml.datasets.files import check_can_be_folder, check_can_be_replaced, write_atomically

DATA_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".data", ".json", ".npy", ".npz", ".gz", ".zip")


def release(name_or_file: str, out: Path) -> None:
    """Write the handout, which is for students, and the Gradescope zip, which is private."""
    check_can_be_folder(out)
    with _noting_files() as opened:
        assignment = find_assignment(name_or_file)
        key = answer_key(assignment, hidden=True)
    notes = list(_tried(assignment, key))
    name, handout = assignment.name, out / "handout"
    texts = {f"{name}.py": script(assignment), f"{name}.ipynb": notebook(assignment)}
    files, data, packages = {}, dict[str, bytes](), set(assignment.packages)
    if name_or_file not in EXERCISES:
        path = Path(name_or_file).resolve()
        if path.is_relative_to(handout.resolve()):
            raise InputError(f"{name_or_file} is private, but lies in {handout}. Change --out.")
        texts[checks_name(name)] = checks_text(assignment, key)
        files = {Path(file).name: _content(path, file) for file in assignment.files}
        imported = modules_imported(statements(read_source(path)))
        packages |= {module.partition(".")[0] for module in imported if is_outside(module)}
        packages.discard("scratchml")
        data = _data_files(path, opened, packages)
        left = (file for file in handout.glob("*") if file.is_file() and file.name not in texts)
        earlier = {file.name: file.read_bytes() for file in left}  # which would go out too
        keep_rows_hidden(assignment, earlier | files, data.values())
    files |= {file: text.encode() for file, text in texts.items()}
    written = {handout / file: content for file, content in files.items()}
    written[out / "gradescope.zip"] = autograder_zip(name_or_file, data, packages)
    for path in written:
        check_can_be_replaced(path)
    for path, content in written.items():
        write_atomically(path, content)
    say(f"For students, in {handout}: {', '.join(files)}")
    packed = f", with {', '.join(data)}" if data else ""
    say(f"For Gradescope, and private: {out / 'gradescope.zip'}{packed}")
    for note in notes:
        say(note)


def _tried(assignment: Assignment, key: Key) -> Iterator[str]:
    """Refuse a task that its own reference would fail. Yield what else is worth knowing."""
    again = answer_key(assignment).questions
    for question, twin in zip(key.questions, again, strict=True):
        inputs = [[fingerprint(case.arguments) for case in q.cases] for q in (question, twin)]
        if inputs[0] != inputs[1]:
            raise InputError(
                f"The inputs of {question.name} differ from run to run, so `check` and `grade` "
                "would disagree. Take all random numbers from `draw`."
            )
        yield from _reference_tried(question)
        for message in question.cases[0].mistaken:
            if all(question.accepts(c.mistaken[message], c.expected, c) for c in question.cases):
                yield f"{question.name}: no public input shows the mistake {message!r}"
        for survivor in survivors(question):
            yield f"{question.name}: the public inputs miss a slip: {survivor}."


def _reference_tried(question: Question) -> Iterator[str]:
    assert question.task
    name, reference, seconds = question.name, question.task.reference, question.rules.seconds
    for cases in (question.cases, question.hidden):
        start = time.process_time()
        with blaming(f"The reference {name}"), seeded():
            results = [result_of(reference, deepcopy(c.arguments), question.rules) for c in cases]
        if (taken := time.process_time() - start) > seconds * (os.cpu_count() or 1):  # BLAS's too
            raise InputError(f"The reference {name} takes {taken:.1f} s. Allow it more `seconds`.")
        if all(result is None for result in results):
            raise InputError(f"The reference {name} returns nothing.")
        if question.score:
            verdict = judge_score(question, cases, [Outcome(result) for result in results])
            if not verdict.passed:
                raise InputError(f"The reference {name} misses full marks. {verdict.message}")
            yield f"{name}: the reference {verdict.message.removeprefix('It ').split('. ')[0]}."
    if question.is_test and question.compare_by:
        cases = [*question.cases, *question.hidden]
        missed = sum(not question.compare_by(c.expected, *c.arguments.values()) for c in cases)
        if missed == len(cases):
            raise InputError(f"The reference {name} fails its own compare_by on every input.")
        if missed:
            yield (
                f"{name}: the reference fails its compare_by on {missed} of {len(cases)} inputs, "
                "where any answer will be accepted. `score` and `thresholds` suit this task better."
            )


@contextmanager
def _noting_files() -> Iterator[set[Path]]:
    """Note each file that is opened. An audit hook cannot be removed, so it is switched off."""
    opened: set[Path] = set()
    is_on = True

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if is_on and event == "open" and not isinstance(arguments[0], int):
            opened.add(Path(os.fsdecode(arguments[0])).absolute())

    sys.addaudithook(hook)
    try:
        yield opened
    finally:
        is_on = False


def _data_files(assignment: Path, opened: set[Path], packages: set[str]) -> dict[str, bytes]:
    """Return the files that the assignment reads, by their paths from its folder."""
    homes = [sys.prefix, sys.base_prefix, *PACKAGES, *folders_of(sorted(packages)), "/proc", "/sys"]
    installed = [Path(str(home)).resolve() for home in homes] + [PACKAGES[0].with_name("data")]
    data = {}
    for file in sorted(Path(os.path.normpath(path)) for path in opened):
        is_installed = any(file.resolve().is_relative_to(home) for home in installed)
        if is_installed or not file.is_file() or file.suffix == ".pyc" or file.samefile(assignment):
            continue
        folders = (folder for folder in file.parents if folder.samefile(assignment.parent))
        if folder := next(folders, None):
            data[file.relative_to(folder).as_posix()] = file.read_bytes()
        elif file.suffix.lower() in DATA_SUFFIXES:
            raise InputError(
                f"{assignment.name} reads {file}, which Gradescope would not have. Put it in the "
                "assignment's folder, and name it as Path(__file__).parent / NAME."
            )
    return data


def _content(assignment: Path, name: str) -> bytes:
    file = assignment.parent / name
    if not file.is_file() or file.samefile(assignment):
        raise InputError(f"{name} cannot be handed out: it is no data file in {assignment.parent}.")
    return file.read_bytes()
