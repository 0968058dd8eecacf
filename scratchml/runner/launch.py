"""Start a chapter: from the `scratchml` command, as a script, or in a notebook."""

import io
import os
import runpy
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TextIO, cast

from scratchml.core.errors import InputError
from scratchml.runner.contents import find_chapter
from scratchml.runner.display import in_notebook
from scratchml.runner.options import Options, add_run_arguments
from scratchml.runner.report import Report

_launched_with: ContextVar[Options | None] = ContextVar("options", default=None)


def begin(chapter: str, takes: Collection[str] = (), **notebook_options: Any) -> Report:
    """Return the chapter's report. This is the first call in every chapter.

    `takes` names the options that it reads, beyond out, seed and quick. In a notebook, give options
    here: `begin("path_loss", takes=["data"], data="nonsan")`.
    """
    options = _launched_with.get()
    if options is None and not in_notebook():
        # Run as a plain script: start again under the launcher, which explains bad input.
        parser = ArgumentParser()
        add_run_arguments(parser)
        given = Options.from_arguments(parser.parse_args())
        sys.exit(exit_status(lambda: run_script(sys.argv[0], given)))
    if "exercise" in notebook_options:
        raise InputError(f"To use an exercise, run: scratchml run {chapter} --with FILE")
    options = options or Options(**notebook_options)
    options.check_taken(chapter, takes)
    return Report(chapter, options)


def run_chapter(name: str, options: Options) -> None:
    run_script(str(find_chapter(name).path), options)


def run_script(path: str, options: Options) -> None:
    token = _launched_with.set(options)
    try:
        with _students_functions(options.exercise):
            runpy.run_path(path)
    finally:
        _launched_with.reset(token)


def _students_functions(exercise: Path | None) -> AbstractContextManager[None]:
    if exercise is None:
        return nullcontext()
    from scratchml.classroom.swap import swapped_in  # most runs need none of the classroom

    return swapped_in(exercise)


class _Output:
    """Standard output whose reader, such as `head`, may leave early. The work still goes on."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    def write(self, text: str) -> int:
        try:
            self.stream.write(text)
            self.stream.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.stream.fileno())
        return len(text)


def exit_status(command: Callable[[], int | None]) -> int:
    """Run a command. Bad input gives one message and the status 2, never a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every console can show σ
    try:
        with redirect_stdout(cast(TextIO, _Output(sys.stdout))):
            return command() or 0
    except (InputError, OSError) as error:
        print(f"scratchml: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
