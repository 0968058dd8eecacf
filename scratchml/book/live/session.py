"""Run a playground for the page: a little at a time, so that it can draw while a fit goes on."""

import ast
import inspect
import math
import textwrap
import time
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from itertools import islice
from typing import Any

import numpy as np

from scratchml.book.live.marks import Axis
from scratchml.book.live.playground import Playground, Scene
from scratchml.book.live.samples import MAX_CLASSES, MAX_ROWS, SIMULATED, Points, sample
from scratchml.core.errors import DivergenceError, FitWarning, InputError

PACKAGE = "scratchml.chapters.playgrounds"
MAX_STEPS = 5000


@dataclass
class State:
    """All that the reader has chosen. The page keeps it in the address."""

    points: Points
    settings: Mapping[str, Any]
    query: list[float] | None


def has_playground(name: str) -> bool:
    return name.isidentifier() and find_spec(f"{PACKAGE}.{name}") is not None


def playground(name: str) -> Playground:
    found: Playground = import_module(f"{PACKAGE}.{name}").PLAYGROUND
    return found


def first_state(name: str) -> State:
    play = playground(name)
    settings = {key: control.default for key, control in play.controls.items()}
    query = [0.2, -0.1] if "query" in inspect.signature(play.fit).parameters else None
    return State(sample(play.samples[0], play.kind), settings, query)


def opening(name: str) -> dict[str, Any]:
    """Return what the page shows before it has any Python: the controls, and a finished run."""
    play, state = playground(name), first_state(name)
    return {
        "name": name,
        "advice": " ".join(str(import_module(f"{PACKAGE}.{name}").__doc__).split()),
        "kind": play.kind,
        "samples": {s: "simulated" if s in SIMULATED else "measured" for s in play.samples},
        "controls": play.controls,
        "exercises": play.exercises,
        "state": state,
        "frame": Run(name, state).advance(math.inf),
    }


def checked_state(name: str, given: Any) -> State:
    """Read a state that came from an address, where anyone may have written anything."""
    play, first = playground(name), first_state(name)
    try:
        points = Points(**given["points"])
        points.columns = [str(points.columns[0]), str(points.columns[1])]
        points.classes = [str(label) for label in points.classes]
        rows = np.array(points.rows, dtype=float).reshape(len(points.rows), 3)
        query = first.query and np.array(given["query"], dtype=float).reshape(2).tolist()
        frame = np.array([*points.limits, points.origin, points.unit], dtype=float).reshape(4, 2)
        settings = {k: given["settings"].get(k, default) for k, default in first.settings.items()}
        if (
            np.isfinite([*rows.flat, *frame.flat, *(query or ())]).all()
            and (frame[:2, 0] < frame[:2, 1]).all()
            and (frame[3] > 0).all()
            and len(rows) <= MAX_ROWS
            and len(points.classes) <= MAX_CLASSES
            and set(rows[:, 2]) <= set(range(max(len(points.classes), 1)))
        ):
            points.rows, points.limits = rows.tolist(), frame[:2].tolist()
            points.origin, points.unit = frame[2:].tolist()
            options = {key: control.options for key, control in play.controls.items()}
            settings = {k: options[k][options[k].index(value)] for k, value in settings.items()}
            return State(points, settings, query)
    except (ValueError, TypeError, LookupError, AttributeError):
        pass
    raise InputError(
        f"This link is damaged, is for another playground, or has over {MAX_ROWS:,} points."
    )


class Run:
    """One fit, and the steps that it has yielded so far."""

    def __init__(self, name: str, state: State) -> None:
        self.play, self.points = playground(name), state.points
        self.scene = _scene(self.play, state)
        if len(self.scene.X) < 2:
            raise InputError("Add at least two points.")
        steps = self.play.fit(**_arguments(self.play, self.scene))
        self.steps, self.remaining = (steps, iter(())) if isinstance(steps, list) else ([], steps)
        self.finished = False

    def advance(self, seconds: float) -> dict[str, Any]:
        """Take steps for about this long, and at least one. Return the latest, drawn."""
        deadline = time.monotonic() + seconds
        try:
            for step in islice(self.remaining, MAX_STEPS - len(self.steps)):
                self.steps.append(step)
                if time.monotonic() > deadline:
                    return self.show(len(self.steps) - 1)
        except DivergenceError as error:  # the steps that led to it are worth seeing
            if not self.steps:
                raise
            warnings.warn(str(error), FitWarning, stacklevel=1)
        self.finished, self.remaining = True, iter(())
        return self.show(len(self.steps) - 1)

    def show(self, position: int) -> dict[str, Any]:
        view = self.play.draw(self.scene, self.steps[: position + 1])
        if position + 1 == MAX_STEPS:
            view.note += f" The page stops a run after {MAX_STEPS:,} steps."
        view.numbers = {name: _in_words(value) for name, value in view.numbers.items()}
        place = {"position": position, "count": len(self.steps), "finished": self.finished}
        return vars(view) | place | {"x": self._axis(0), "y": self._axis(1)}

    def _axis(self, k: int) -> Axis:
        """Put the ticks at round values of the column's own unit."""
        origin, unit, limits = self.points.origin[k], self.points.unit[k], self.points.limits[k]
        low, high = (origin + unit * limit for limit in limits)
        has_short_labels = high - low > 0.1 and abs(low) + abs(high) < 1e5
        most = 6 if has_short_labels else 3
        decade = 10.0 ** math.floor(math.log10((high - low) / most))
        gap = next(decade * m for m in (1, 2, 5, 10) if (high - low) / (decade * m) <= most + 0.01)
        values = gap * np.arange(math.ceil(low / gap), math.floor(high / gap) + 1.0)
        ticks = [((value - origin) / unit, f"{value:.12g}") for value in values]
        return Axis(self.points.columns[k], limits, ticks=ticks)


def as_python(name: str, state: State) -> str:
    """Return a script that makes the same run: the playground's own `fit`, and the points."""
    play = playground(name)
    above = inspect.getsource(import_module(f"{PACKAGE}.{name}")).partition("\ndef draw(")[0]
    lines = above.splitlines()
    for node in reversed(ast.parse(above).body):
        if isinstance(node, ast.Expr) or getattr(node, "module", "").startswith("scratchml.book"):
            del lines[node.lineno - 1 : node.end_lineno]
    if "import numpy as np" not in lines:
        lines.insert(0, "import numpy as np")
    arguments = _arguments(play, _scene(play, state))
    data = [
        textwrap.fill(f"{key} = np.array({value.tolist()})", 100, subsequent_indent=" " * 4)
        for key, value in arguments.items()
        if isinstance(value, np.ndarray)
    ]
    if list(state.points.unit) != [1, 1]:
        origin, unit = state.points.origin, state.points.unit
        data.insert(0, f"# The table's two columns, less {origin}, over {unit}.")
    call = ", ".join(f"{k}={v!r}" if k in state.settings else k for k, v in arguments.items())
    ending = [f"steps = list(fit({call}))", 'print(len(steps), "steps. The last:", steps[-1])']
    return "\n".join(lines).strip() + "\n\n\n" + "\n".join(data + ending) + "\n"


def _scene(play: Playground, state: State) -> Scene:
    rows = np.reshape(state.points.rows, (-1, 3)).astype(float)
    X, y = (rows[:, :1], rows[:, 1]) if play.kind == "curve" else (rows[:, :2], rows[:, 2])
    y = y if play.kind == "curve" else y.astype(int)
    query, limits = np.array(state.query or (0.0, 0.0)), np.array(state.points.limits, dtype=float)
    return Scene(X, y, query, state.settings, limits, state.points.classes)


def _arguments(play: Playground, scene: Scene) -> dict[str, Any]:
    offered = {"X": scene.X, "y": scene.y, "query": scene.query, **scene.settings}
    return {name: offered[name] for name in inspect.signature(play.fit).parameters}


def _in_words(value: Any) -> str:
    if np.ndim(value):
        return ", ".join(map(_in_words, value))
    return f"{value + 0:.4g}" if isinstance(value, float) else str(value)
