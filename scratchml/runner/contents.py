"""The list of chapters, read from their files."""

from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from scratchml.core.errors import InputError


class Chapter(NamedTuple):
    name: str  # the file's name without its number
    title: str  # its first heading
    path: Path


def chapters() -> list[Chapter]:
    """Return the lessons and then the studies, in reading order."""
    package = find_spec("scratchml.chapters")
    if package is None or package.origin is None:
        raise InputError("The chapters are not installed. In the checkout, run: pip install -e .")
    found = []
    for path in sorted(Path(package.origin).parent.glob("[0-9][0-9]_*.py")):
        lines = path.read_text(encoding="utf-8").splitlines()
        titles = (line.removeprefix("# # ") for line in lines if line.startswith("# # "))
        found.append(Chapter(path.stem[3:], next(titles, path.stem), path))
    return found


def find_chapter(name: str) -> Chapter:
    by_name = {chapter.name: chapter for chapter in chapters()}
    if name not in by_name:
        raise InputError(f"There is no chapter {name!r}. Choose one of: {', '.join(by_name)}.")
    return by_name[name]
