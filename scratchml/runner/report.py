"""What a chapter shows: prose, tables and figures on the way, and files at the end."""

from __future__ import annotations

import base64
import io
import json
import math
import os
import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from scratchml.core.errors import InputError
from scratchml.datasets.files import check_can_be_folder, write_atomically
from scratchml.runner.display import (
    in_notebook,
    show_in_notebook,
    show_paragraph,
    show_source,
    show_table,
)
from scratchml.runner.options import Options
from scratchml.runner.text import Digits, format_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from scratchml.plots.animation import Animation

Item = TypeVar("Item")
FOR_THE_BOOK = "SCRATCHML_BOOK"  # if this is set, each figure is followed by a version for phones
NARROW = "application/vnd.scratchml.narrow"


class Report:
    """Collects a chapter's results. Nothing is written before `finish`, so a run that fails or is
    interrupted leaves the last one's files as they were."""

    show_paragraph = staticmethod(show_paragraph)  # a web page has other ways to show these
    show_table = staticmethod(show_table)

    def __init__(self, chapter: str, options: Options) -> None:
        self.chapter, self.options = chapter, options
        self.seed, self.quick = options.seed, options.quick
        self.folder = Path(options.out or Path("out", chapter))
        check_can_be_folder(self.folder)
        self.data, self.simulated = "built-in", False
        self.notes: list[str] = []
        self.tables: dict[str, list[dict[str, Any]]] = {}
        self.checks: dict[str, bool] = {}
        self.files: dict[str, bytes] = {}

    def source(self, data: str, *, simulated: bool, notes: Sequence[str] = ()) -> None:
        """Say what the run is based on. If that is simulated, every table and figure says so."""
        self.data, self.simulated, self.notes = data, simulated, list(notes)
        self.say(f"Data: {data}{self._mark(None)}. " + " ".join(notes))

    def say(self, prose: str) -> None:
        """Print a paragraph. Use it for every sentence that depends on a result."""
        self.show_paragraph(prose)

    def code(self, *functions: Callable[..., Any]) -> None:
        """Show functions from their live source, so that a lesson never retypes one."""
        for function in functions:
            show_source(function)

    def check(
        self, what: str, computed: ArrayLike, stated: ArrayLike, within: float = 1e-9
    ) -> None:
        """Compare numbers that the text states with those that the code gives.

        A difference is reported and the lesson goes on, since the code may be the reader's own.
        """
        ours, theirs = np.asarray(computed, dtype=float), np.asarray(stated, dtype=float)
        agrees = ours.shape == theirs.shape and bool(np.all(np.abs(ours - theirs) <= within))
        self.checks[what] = agrees and self.checks.get(what, True)
        if agrees:
            self.show_paragraph(f"As in the text, {what}: {_numbers(theirs)}.", "agrees")
        else:
            both = f"the code gives {_numbers(ours)}, and the text says {_numbers(theirs)}"
            self.show_paragraph(f"NOT as in the text, {what}: {both}.", "differs")

    def table(
        self,
        name: str,
        title: str,
        rows: Sequence[Mapping[str, Any]],
        digits: Digits | None = None,
        simulated: bool | None = None,
    ) -> None:
        """Print rows and keep them, unrounded, for results.json.

        `digits` gives a column its decimal places (by default 2), or a format such as ".1e".
        """
        self.tables[name] = [{key: _plain(value) for key, value in row.items()} for row in rows]
        self.show_table(title + self._mark(simulated), self.tables[name], digits or {})

    def figure(self, name: str, figure: Figure, simulated: bool | None = None) -> None:
        """Keep a figure as NAME.png. A notebook also shows it."""
        figure.suptitle(figure.get_suptitle() + self._mark(simulated), wrap=True)
        self.files[f"{name}.png"] = picture = _png(figure)
        show_in_notebook("image/png", picture, figure.get_suptitle())
        if os.environ.get(FOR_THE_BOOK):
            from scratchml.plots.style import stacked

            if narrow := stacked(figure):
                small = _png(narrow, bbox_inches="tight")
                show_in_notebook(NARROW, base64.b64encode(small).decode(), "")

    def animation(
        self, name: str, animation: Animation[Any], simulated: bool | None = None
    ) -> None:
        """Keep an animation as NAME.html, and its still as NAME.png. A notebook plays it.

        A quick run keeps only the first step and the last.
        """
        figure, frames = animation.figure, {"most_frames": 2} if self.quick else {}
        figure.suptitle(figure.get_suptitle() + self._mark(simulated), wrap=True)
        if in_notebook():
            show_in_notebook("text/html", animation.to_html(**frames), figure.get_suptitle())
        else:
            self.files[f"{name}.html"] = animation.to_page(**frames).encode()
            self.say(f"To step through this, open {self.folder / name}.html once the run ends.")
        self.files[f"{name}.png"] = _png(animation.frame(animation.still))

    def progress(self, items: Collection[Item], label: str) -> Iterator[Item]:
        """Yield the items, counting them on a terminal."""
        for done, item in enumerate(items):
            _status(f"{label}: {done} of {len(items)}")
            yield item
        _status("")

    def finish(self) -> None:
        """Write the figures, and results.json last."""
        for path in (self.folder / name for name in self.files):
            if path.exists() and any(map(path.samefile, self.options.given_files)):
                raise InputError(f"The results would replace your own {path}. Change --out.")
        results = {
            "chapter": self.chapter,
            "data": self.data,
            "simulated": self.simulated,
            "seed": self.seed,
            "quick": self.quick,
            "with": self.options.exercise and self.options.exercise.name,
            "notes": self.notes,
            "files": list(self.files),
            "checks": self.checks,
            "tables": self.tables,
        }
        text = json.dumps(results, indent=1, allow_nan=False) + "\n"
        for name, content in {**self.files, "results.json": text.encode()}.items():
            write_atomically(self.folder / name, content)
        if differing := [what for what, agrees in self.checks.items() if not agrees]:
            self.show_paragraph(
                f"The code and the text differ on {'; '.join(differing)}.", "differs"
            )
        if not in_notebook():
            print(f"Figures and results.json are in {self.folder}")

    def _mark(self, simulated: bool | None) -> str:
        return " (simulated)" if (self.simulated if simulated is None else simulated) else ""


def _plain(value: Any) -> Any:
    """Return a value that JSON can hold. It has no NaN, so that becomes null."""
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _numbers(values: Any) -> str:
    """Write a number, or an array of them in brackets, to five significant digits."""
    if np.ndim(values) == 0:
        return format_number(float(values), ".5g")
    return f"[{', '.join(map(_numbers, values))}]"


def _png(figure: Figure, **options: Any) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", **options)
    return picture.getvalue()


def _status(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{text:<70}\r", end="", file=sys.stderr, flush=True)
