"""All that the page can ask of Python. A request and its answer are JSON."""

import io
import json
import math
import warnings
from contextlib import ExitStack, redirect_stdout
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from scratchml.book.live import samples, session, tables
from scratchml.core.errors import FitWarning, InputError

FIRST_SECONDS, LATER_SECONDS = 0.02, 0.1  # of fitting between one picture and the next


class Calls:
    """The classroom is imported only when it is asked for, so that a playground starts soon."""

    def __init__(self) -> None:
        self.run: session.Run
        self.swap = ExitStack()
        self.swapped: Any = None  # the exercise whose functions stand in for the library's
        self.said = ""  # which of them those are, and which are wrong

    def sample(self, name: str, which: str) -> samples.Points:
        return samples.sample(which, session.playground(name).kind)

    def paste(self, name: str, text: str) -> tuple[samples.Points, str]:
        return tables.pasted(text, session.playground(name).kind)

    def restore(self, name: str, state: Any) -> session.State:
        return session.checked_state(name, state)

    def start(self, name: str, state: Any, work: Any) -> dict[str, Any]:
        self.use(name, work)
        self.run = session.Run(name, session.checked_state(name, state))
        return self.run.advance(FIRST_SECONDS)

    def advance(self) -> dict[str, Any]:
        return self.run.advance(LATER_SECONDS)

    def show(self, position: int) -> dict[str, Any]:
        return self.run.show(position)

    def export(self, name: str, state: Any) -> str:
        return session.as_python(name, session.checked_state(name, state))

    def use(self, name: str, work: Any) -> str:
        """Run on an exercise's functions from now on, or with None on the library's."""
        if work == self.swapped:
            return self.said
        from scratchml.book.live.exercises import swap_in

        session.playground(name)  # its own imports are to be swapped too
        self.swapped = None
        self.swap.close()
        self.said = swap_in(self.swap, **work) if work else ""
        self.swapped = work
        return self.said

    def check(self, name: str, source: str) -> str:
        from scratchml.book.live.exercises import check

        return check(name, source)

    def hint(self, name: str, source: str, level: int) -> str:
        from scratchml.book.live.exercises import hint

        return hint(name, source, level)

    def experiment(self, cells: list[str], values: dict[str, str]) -> list[Any]:
        from scratchml.book.live.experiments import rerun

        return rerun(cells, values)

    def __call__(self, request: str) -> str:
        name, arguments = json.loads(request)
        with warnings.catch_warnings(record=True) as warned, redirect_stdout(io.StringIO()):
            warnings.simplefilter("ignore")
            warnings.simplefilter("always", FitWarning)
            try:
                answer = {"result": getattr(self, name)(*arguments)}
            except Exception as error:
                answer = {"error": self._explained(error, name)}
        return to_json(answer | {"warning": str(warned[0].message) if warned else ""})

    def _explained(self, error: Exception, call: str) -> str:
        """If a student's function is at fault, the swap can quote its line."""
        if call in ("start", "advance", "show"):
            self.swapped = None
            try:
                self.swap.__exit__(type(error), error, error.__traceback__)
            except InputError as better:
                error = better
        return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"


def to_json(value: Any) -> str:
    return json.dumps(_plain(value), allow_nan=False, separators=(",", ":"))


def _plain(value: Any) -> Any:
    """JSON has no arrays of NumPy's, no records, and only null for what is not a finite number."""
    if isinstance(value, np.ndarray | np.generic):
        is_clean = value.dtype.kind != "f" or np.isfinite(value).all()
        return value.tolist() if is_clean else _plain(value.tolist())
    if isinstance(value, dict) or is_dataclass(value):
        items = value if isinstance(value, dict) else vars(value)
        return {key: _plain(item) for key, item in items.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
