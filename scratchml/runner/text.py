"""Tables as aligned text and as HTML."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any, TypeAlias

Digits: TypeAlias = Mapping[str, int | str]  # for a column: decimal places, or a format like ".1e"


def format_table(rows: Sequence[Mapping[str, Any]], digits: Digits) -> str:
    """Align rows under their keys: words to the left, numbers to the right, "-" for None."""
    columns = []
    for cells, has_words in _columns(rows, digits):
        align = str.ljust if has_words else str.rjust
        width = max(map(len, cells))
        columns.append([align(cell, width) for cell in cells])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def html_table(title: str, rows: Sequence[Mapping[str, Any]], digits: Digits) -> str:
    """Return the same table under its title, in a box that scrolls if the page is too narrow."""
    columns = []
    for (heading, *cells), has_words in _columns(rows, digits):
        style = f'style="text-align: {"left" if has_words else "right"}"'
        head = f"<th {style}>{escape(heading.replace('_', ' '))}</th>"
        columns.append([head, *(f"<td {style}>{escape(cell)}</td>" for cell in cells)])
    lines = [f"<tr>{''.join(line)}</tr>" for line in zip(*columns, strict=True)]
    return (
        f'<p class="table-title"><b>{escape(printable(title))}</b></p>'
        '<div class="table" style="overflow-x: auto" tabindex="0">'
        f"<table><thead>{''.join(lines[:1])}</thead><tbody>{''.join(lines[1:])}</tbody></table></div>"
    )


def printable(text: str) -> str:
    """Return text without the control characters with which a file could steer a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def format_number(value: float, digits: int | str) -> str:
    """Round a number for print. One that rounds to zero loses its minus sign."""
    text = format(value, digits if isinstance(digits, str) else f".{digits}f")
    return text.removeprefix("-") if float(text.removesuffix("%").replace(",", "")) == 0 else text


def _columns(rows: Sequence[Mapping[str, Any]], digits: Digits) -> Iterator[tuple[list[str], bool]]:
    """Yield each column's heading and cells, and whether any of its values is a word."""
    for key in dict.fromkeys(key for row in rows for key in row):
        values = [row.get(key) for row in rows]
        cells = [printable(key), *(_format_cell(value, digits.get(key, 2)) for value in values)]
        yield cells, any(isinstance(value, str) for value in values)


def _format_cell(value: Any, digits: int | str) -> str:
    if value is None:
        return "-"
    return format_number(value, digits) if isinstance(value, float) else printable(str(value))
