"""What a chapter shows: prose, tables and figures on the way, and files at the end."""

from __future__ import annotations

import io
import json
import math
import sys
import textwrap
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from scratchml.core.errors import InputError
from scratchml.datasets.files import write_atomically
from scratchml.runner.options import Options
from scratchml.runner.text import format_table, printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Item = TypeVar("Item")


def in_notebook() -> bool:
    return "ipykernel" in sys.modules


class Report:
    """Collects a chapter's results. Nothing is written before `finish`, so a run that fails or is
    interrupted leaves the last one's files as they were."""

    def __init__(self, chapter: str, options: Options) -> None:
        self.chapter, self.options = chapter, options
        self.seed, self.quick = options.seed, options.quick
        self.folder = Path(options.out or Path("out", chapter))
        self.data, self.simulated = "built-in", False
        self.notes: list[str] = []
        self.tables: dict[str, list[dict[str, Any]]] = {}
        self.files: dict[str, bytes] = {}
        nearest = next(path for path in (self.folder, *self.folder.parents) if path.exists())
        if not nearest.is_dir():
            raise InputError(f"{nearest} is a file, so results cannot go there. Change --out.")

    def source(self, data: str, *, simulated: bool, notes: Sequence[str] = ()) -> None:
        """Say what the run is based on. If that is simulated, every table and figure says so."""
        self.data, self.simulated, self.notes = data, simulated, list(notes)
        self.say(f"Data: {data}{self._mark(None)}. " + " ".join(notes))

    def say(self, prose: str) -> None:
        """Print a paragraph. Use it for every sentence that depends on a result."""
        print(textwrap.fill(printable(prose), 100, break_on_hyphens=False), end="\n\n", flush=True)

    def table(
        self,
        name: str,
        title: str,
        rows: Sequence[Mapping[str, Any]],
        digits: Mapping[str, int] | None = None,
        simulated: bool | None = None,
    ) -> None:
        """Print rows and keep them, unrounded, for results.json. `digits` defaults to 2."""
        self.tables[name] = [{key: _plain(value) for key, value in row.items()} for row in rows]
        print(printable(title) + self._mark(simulated))
        print(format_table(self.tables[name], digits or {}), end="\n\n", flush=True)

    def figure(self, name: str, figure: Figure, simulated: bool | None = None) -> None:
        """Keep a figure as NAME.png. A notebook also shows it."""
        figure.suptitle(figure.get_suptitle() + self._mark(simulated), wrap=True)
        picture = io.BytesIO()
        figure.savefig(picture, format="png")
        self.files[f"{name}.png"] = picture.getvalue()
        if in_notebook():
            from IPython.display import Image, display

            display(Image(picture.getvalue(), alt=figure.get_suptitle()))

    def progress(self, items: Collection[Item], label: str) -> Iterator[Item]:
        """Yield the items, counting them on a terminal."""
        for done, item in enumerate(items):
            _status(f"{label}: {done} of {len(items)}")
            yield item
        _status("")

    def finish(self) -> None:
        """Write the figures, and results.json last."""
        results = {
            "chapter": self.chapter,
            "data": self.data,
            "simulated": self.simulated,
            "seed": self.seed,
            "quick": self.quick,
            "notes": self.notes,
            "files": list(self.files),
            "tables": self.tables,
        }
        text = json.dumps(results, indent=1, allow_nan=False) + "\n"
        for name, content in {**self.files, "results.json": text.encode()}.items():
            write_atomically(self.folder / name, content)
        if not in_notebook():
            print(f"Figures and results.json are in {self.folder}")

    def _mark(self, simulated: bool | None) -> str:
        return " (simulated)" if (self.simulated if simulated is None else simulated) else ""


def _plain(value: Any) -> Any:
    """Return a value that JSON can hold. It has no NaN, so that becomes null."""
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _status(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{text:<70}\r", end="", file=sys.stderr, flush=True)
