"""Start a chapter: from the `scratchml` command, as a script, or in a notebook."""

import io
import runpy
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Collection
from contextvars import ContextVar
from typing import Any

from scratchml.core.errors import InputError
from scratchml.runner.contents import find_chapter
from scratchml.runner.options import Options, add_run_arguments
from scratchml.runner.report import Report, in_notebook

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
    options = options or Options(**notebook_options)
    options.check_taken(chapter, takes)
    return Report(chapter, options)


def run_chapter(name: str, options: Options) -> None:
    run_script(str(find_chapter(name).path), options)


def run_script(path: str, options: Options) -> None:
    token = _launched_with.set(options)
    try:
        runpy.run_path(path)
    finally:
        _launched_with.reset(token)


def exit_status(command: Callable[[], int | None]) -> int:
    """Run a command. Bad input gives one message and the status 2, never a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every console can show σ
    try:
        return command() or 0
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        return 141
    except (InputError, OSError) as error:
        print(f"scratchml: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
