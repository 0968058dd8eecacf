"""Tables as aligned text."""

from collections.abc import Mapping, Sequence
from typing import Any


def format_table(rows: Sequence[Mapping[str, Any]], digits: Mapping[str, int]) -> str:
    """Align rows under their keys: words to the left, numbers to the right, "-" for None."""
    columns = []
    for key in dict.fromkeys(key for row in rows for key in row):
        values = [row.get(key) for row in rows]
        cells = [key, *(_format_cell(value, digits.get(key, 2)) for value in values)]
        align = str.ljust if any(isinstance(value, str) for value in values) else str.rjust
        width = max(map(len, cells))
        columns.append([align(cell, width) for cell in cells])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def printable(text: str) -> str:
    """Return text without the control characters with which a file could steer a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _format_cell(value: Any, digits: int) -> str:
    if value is None:
        return "-"
    return f"{value:.{digits}f}" if isinstance(value, float) else printable(str(value))
