"""Arrange a chapter's executed notebook for the web, without touching what it says.

Outcomes and answers go behind a button. In the live book, empty elements mark where the page's
script is to put the playground, the experiments' fields and the exercises' editors.
"""

import base64
import re
import textwrap
from collections.abc import Iterator
from copy import deepcopy
from html import escape
from itertools import pairwise
from typing import Any

from nbformat.v4 import new_markdown_cell

from scratchml.book.live.calls import to_json
from scratchml.book.live.experiments import changeable_values
from scratchml.book.live.session import has_playground, opening
from scratchml.book.notebooks import as_file
from scratchml.classroom.catalogue import EXERCISES, exercise
from scratchml.classroom.handout.stubs import script
from scratchml.runner.contents import Chapter
from scratchml.runner.report import NARROW

PREDICT = "> **Predict.**"
PIECE = re.compile(rf"(?m)^(?=#+ |{re.escape(PREDICT)})")  # a heading or a prediction starts one
ANSWERS = re.compile(r"(?s)<details>\s*<summary>.*?</summary>(.*?)</details>")
ITEM = re.compile(r"(?m)^\d+\. .*(?:\n+ +\S.*)*")


class Page:
    """`notebook` is what Sphinx is to typeset, and `figures` holds its pictures by file name."""

    def __init__(self, chapter: Chapter, executed: Any, live: bool) -> None:
        self.chapter, self.executed = chapter, executed
        self.live = live and has_playground(chapter.name)
        self.code = [cell.source for cell in executed.cells if cell.cell_type == "code"]
        self.figures: dict[str, bytes] = {}
        self.notebook = deepcopy(executed)
        self.notebook.cells = [
            new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in self._cells()
        ]

    def _cells(self) -> Iterator[Any]:
        asked = hidden = False  # after a prediction; inside its outcome
        for piece in self._pieces():
            if isinstance(piece, str):
                if hidden and PIECE.match(piece):
                    hidden = False
                    yield "</details>"
                asked = PREDICT in piece or (asked and not PIECE.match(piece))
                yield from self._prose(piece)
            elif piece.source != "report.finish()":
                if asked:
                    yield '<details class="outcome"><summary>Reveal the outcome</summary>'
                yield self._with_figures(piece)
                if asked and self.live:
                    yield self._experiment(piece.source)
                asked, hidden = False, hidden or asked
        if hidden:
            yield "</details>"
        if self.live:
            yield '<script src="live/live.js" defer></script>'

    def _pieces(self) -> Iterator[Any]:
        for cell in self.notebook.cells:
            if cell.cell_type == "code":
                yield cell
            else:
                yield from filter(str.strip, PIECE.split(cell.source))

    def _prose(self, text: str) -> Iterator[str]:
        if self.live and text.startswith("## Break it"):
            yield "## Playground"
            yield _mount("playground", opening(self.chapter.name))
        if text.startswith("# "):
            title, _, text = text.partition("\n")
            yield f"{title}\n\n{self._ways_to_run()}"
        yield answers_one_by_one(text)
        if self.live and text.startswith("## Exercise"):
            for name in dict.fromkeys(re.findall(r"`scratchml\s+start\s+(\w+)`", text)):
                if name in EXERCISES:
                    yield f"### {exercise(name).title}"
                    yield _mount("exercise", {"name": name, "stub": script(exercise(name))})

    def _experiment(self, source: str) -> str:
        """The page runs the cells up to this one, and this one with the reader's values."""
        values = [value._asdict() for value in changeable_values(source)]
        cells = self.code[: self.code.index(source) + 1]
        return _mount("experiment", {"cells": cells, "values": values}) if values else ""

    def _ways_to_run(self) -> str:
        """From disk, a browser would show a linked notebook as text. So the link holds it."""
        blank = deepcopy(self.executed)
        for cell in blank.cells:
            if cell.cell_type == "code":
                cell.update(outputs=[], execution_count=None)
        address = (
            f"data:application/x-ipynb+json;base64,{base64.b64encode(as_file(blank)).decode()}"
        )
        return (
            f'<p class="ways">On your own computer: <code>scratchml run {self.chapter.name}</code>'
            f' or <a download="{self.chapter.path.stem}.ipynb" href="{address}">the notebook</a>, '
            'once you have <a href="index.html#install">installed it</a>.</p>'
        )

    def _with_figures(self, cell: Any) -> Any:
        outputs: list[Any] = [*(output.get("data", {}) for output in cell.outputs), {}]
        for forms, following in pairwise(outputs):
            if "image/png" in forms:
                wide, for_phones = self._saved(forms.pop("image/png")), ""
                if NARROW in following:
                    narrow = self._saved(following[NARROW])
                    for_phones = f'<source media="screen and (max-width: 36em)" srcset="{narrow}">'
                width = int.from_bytes(self.figures[wide][16:20], "big")  # in the PNG's header
                forms["text/html"] = (
                    f'<div class="pictures" style="--width: {width}px"><a href="{wide}"><picture>'
                    f'{for_phones}<img src="{wide}" alt="{escape(forms["text/plain"])}">'
                    "</picture></a></div>"
                )
        return cell

    def _saved(self, png: str) -> str:
        name = f"figures/{self.chapter.name}-{len(self.figures) + 1}.png"
        self.figures[name] = base64.b64decode(png)
        return name


def answers_one_by_one(text: str) -> str:
    """Move each answer from the list at the end to a button under its own question."""
    if not (found := ANSWERS.search(text)):
        return text
    questions, answers = text[: found.start()], ITEM.findall(found[1])
    if len(ITEM.findall(questions)) != len(answers):
        return text

    def with_answer(question: re.Match[str]) -> str:
        number, answer = answers.pop(0).split(" ", 1)
        margin = " " * (len(number) + 1)
        button = textwrap.indent('<details class="answer"><summary>Answer</summary>', margin)
        return f"{question[0]}\n\n{button}\n\n{margin}{answer}\n\n{margin}</details>\n"

    return ITEM.sub(with_answer, questions) + text[found.end() :]


def _mount(kind: str, settings: Any) -> str:
    return f'<div class="{kind}" data-settings="{escape(to_json(settings))}"></div>'
