"""`scratchml book`: run the chapters, and only when all have run, write the book."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from scratchml.core.errors import InputError
from scratchml.runner.contents import Chapter, chapters

EXTRA = (
    "ipykernel",
    "jinja2",
    "jupytext",
    "latex2mathml",
    "markdown_it",
    "mdit_py_plugins",
    "nbclient",
    "nbformat",
    "pygments",
)


def add_book_command(commands: Any) -> None:
    """Add the command to an argument parser's subcommands."""
    command = commands.add_parser("book", help="build the book's web pages and notebooks")
    add = command.add_argument
    add("--out", type=Path, default=Path("out", "book"), metavar="DIR", help="default: out/book")
    add("--quick", action="store_true", help="from smaller, rougher runs")
    command.set_defaults(action=lambda arguments: build_book(arguments.out, arguments.quick))


def build_book(folder: Path, quick: bool = False, contents: Sequence[Chapter] = ()) -> None:
    """Build `contents`, by default every chapter, into `folder`."""
    if missing := [module for module in EXTRA if find_spec(module) is None]:
        raise InputError(
            f"The book needs more packages ({', '.join(missing)}). "
            'In the checkout, run: pip install -e ".[book]"'
        )
    from scratchml.book.folder import check_replaceable, publish
    from scratchml.book.notebooks import as_file, as_notebook, execute
    from scratchml.book.pages import FRONT_PAGE, Site, notebook_name, page_name

    contents = contents or chapters()
    names = [name(chapter) for chapter in contents for name in (page_name, notebook_name)]
    check_replaceable(folder, [FRONT_PAGE, *names])  # now, and not after minutes of work

    site = Site(contents, quick)
    for number, chapter in enumerate(contents, start=1):
        print(f"{number} of {len(contents)}: {chapter.name}", flush=True)
        notebook = as_notebook(chapter, quick)
        execute(notebook, chapter.name)
        site.add_chapter(chapter, notebook)
        site.files[notebook_name(chapter)] = as_file(notebook)
    publish(folder, site.files)
    print(f"Open {folder / FRONT_PAGE}. The notebooks are in {folder / 'notebooks'}.")
