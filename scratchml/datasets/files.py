"""Write results safely: a file is whole or not there, and a user's text stays text."""

import csv
import io
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from scratchml.core.errors import InputError


def check_can_be_folder(out: Path) -> None:
    """Refuse an `--out` that cannot be made, before any work is done."""
    nearest = next(path for path in (out, *out.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise InputError(f"{nearest} is a file, so results cannot go there. Change --out.")


def check_can_be_replaced(path: Path) -> None:
    """On Windows, a file that another program has open cannot be. Find that out beforehand."""
    try:
        if path.exists():
            path.open("r+b").close()
    except OSError:
        raise InputError(
            f"{path} cannot be replaced. Close any program that has it open, and try again."
        ) from None


def write_atomically(path: Path, content: bytes) -> None:
    """Write beside the target and rename, so that an interruption leaves any earlier file alone."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def csv_bytes(rows: Iterable[Sequence[str]], delimiter: str = ",") -> bytes:
    """Return a CSV file that a spreadsheet opens as UTF-8, and in which no cell is a formula."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(map(_inert, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _inert(cell: str) -> str:
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@"))
    return (
        f"'{cell}"
        if is_formula and not re.fullmatch(r"[-+][\d.,]*(\d[eE][-+]?\d+)?", cell)
        else cell
    )
