"""Run the cell after a **Predict** again, with the reader's values in place of its first lines."""

import ast
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import cache
from html import escape
from itertools import dropwhile, takewhile
from types import CodeType
from typing import Any, NamedTuple

import numpy as np

import scratchml.runner
from scratchml.book.live.sketch import Sketch, stand_in_for_matplotlib
from scratchml.core.errors import InputError
from scratchml.runner.options import Options
from scratchml.runner.report import Report
from scratchml.runner.text import html_table

PICTURES = ("report.figure", "report.animation")


class Value(NamedTuple):
    name: str
    text: str  # as the lesson writes it
    label: str  # the comment beside it


class PageReport(Report):
    """Keeps sentences and tables as HTML, and figures as panels for the page to draw."""

    def __init__(self, chapter: str, takes: Any = (), **options: Any) -> None:
        super().__init__(chapter, Options(**options))
        self.shown: list[Any] = []
        self.draws = False

    def show_paragraph(self, prose: str, kind: str = "result") -> None:
        self.shown.append({"html": f'<p class="{kind}">{escape(prose)}</p>'})

    def show_table(self, title: str, rows: Any, digits: Any) -> None:
        self.shown.append({"html": html_table(title, rows, digits)})

    def code(self, *functions: Any) -> None:
        """The reader has seen these."""

    def figure(self, name: str, figure: Any, simulated: bool | None = None) -> None:
        """Here `figure` is a function that draws it, as `_compiled` has arranged."""
        if not self.draws:
            return
        with suppress(Exception):  # the stand-in lacks something that the drawing relies on
            if isinstance(sketch := figure(), Sketch) and sketch.is_whole:
                title = sketch.get_suptitle() + self._mark(simulated)
                self.shown.append({"title": title, "panels": sketch.panels()})
                return
        self.say("This picture needs matplotlib. To redraw it, use the notebook.")

    def animation(self, name: str, animation: Any, simulated: bool | None = None) -> None:
        self.figure(name, animation)


def changeable_values(cell: str) -> list[Value]:
    """Return the assignments of literals with which a cell begins, after any imports."""
    lines, values = cell.splitlines(), []
    for node in _leading_assignments(ast.parse(cell)):
        comment = lines[node.end_lineno - 1].encode()[node.end_col_offset :].decode().strip(" #")
        text = " ".join(str(ast.get_source_segment(cell, node.value)).split())
        values.append(Value(ast.unparse(node).partition(" ")[0].rstrip(":"), text, comment))
    return values


def rerun(cells: Sequence[str], values: Mapping[str, str]) -> list[Any]:
    """Return what the last of the cells shows. `values` holds the reader's text, by name."""
    tree = ast.parse(cells[-1])
    for node, value in zip(_leading_assignments(tree), changeable_values(cells[-1]), strict=True):
        node.value = _like(ast.literal_eval(node.value), values[value.name], value.name)
    stand_in_for_matplotlib()
    namespace, before = _after(tuple(cells[:-1]))
    namespace.update(before, **deepcopy(_mutable(before)))
    report: PageReport = namespace["report"]
    report.shown, report.draws = [], True
    exec(_compiled(tree), namespace)
    return report.shown


@cache
def _after(cells: tuple[str, ...]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Run the earlier cells once, without their pictures. Return their globals, and a copy.

    The lesson's functions hold on to the first, so each try resets it from the second.
    """
    namespace: dict[str, Any] = {"__name__": "__main__"}
    begin, scratchml.runner.begin = scratchml.runner.begin, PageReport
    try:
        exec(_compiled(ast.parse("\n".join(cells))), namespace)
    finally:
        scratchml.runner.begin = begin
    return namespace, dict(namespace)


def _compiled(tree: ast.Module) -> CodeType:
    """Put `lambda:` before each picture, so that the report decides whether it is drawn."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in PICTURES:
            delayed: Any = ast.parse("lambda: None", mode="eval").body
            delayed.body, node.args[1] = node.args[1], delayed
    return compile(ast.fix_missing_locations(tree), "<lesson>", "exec")


def _mutable(namespace: Mapping[str, Any]) -> dict[str, Any]:
    """Each try starts from the same arrays and the same random numbers."""
    kinds = (np.random.Generator, np.ndarray, list)
    return {name: value for name, value in namespace.items() if isinstance(value, kinds)}


def _leading_assignments(tree: ast.Module) -> list[Any]:
    def is_changeable(node: Any) -> bool:
        try:
            is_named = isinstance(getattr(node, "target", None) or node.targets[0], ast.Name)
            return is_named and ast.literal_eval(node.value) not in ([], {}, None)
        except (AttributeError, ValueError):
            return False

    body = dropwhile(lambda node: isinstance(node, ast.Import | ast.ImportFrom), tree.body)
    return list(takewhile(is_changeable, body))


def _like(original: Any, text: str, name: str) -> ast.expr:
    """Read the reader's text as a value of the same kind as the lesson's."""
    if isinstance(original, str):
        return ast.Constant(text.strip().strip("\"'"))
    try:
        value = ast.literal_eval(text.strip().replace("−", "-"))
    except (ValueError, SyntaxError):
        value = None
    is_several = isinstance(original, tuple | list)
    several = list(value) if isinstance(value, tuple | list) else [value]
    kinds = {type(item) for item in (original if is_several else [original])}
    kinds |= {int} if float in kinds else set()
    count_fits = len(several) > 0 if is_several else len(several) == 1
    if not count_fits or any(type(v) not in kinds for v in several):
        whole = " Its numbers are whole." if kinds == {int} else ""
        raise InputError(f"{name} needs a value like {original!r}, not {text!r}.{whole}")
    several = [float(v) if float in kinds and type(v) is int else v for v in several]
    value = type(original)(several) if is_several else several[0]
    return ast.parse(repr(value), mode="eval").body
