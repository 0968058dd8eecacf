"""A chapter as a Jupyter notebook: jupytext reads its cells, and nbclient runs them."""

import json
import os
import re
import sys
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jupytext
import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError

from scratchml.core.errors import InputError
from scratchml.runner.contents import Chapter
from scratchml.runner.report import FOR_THE_BOOK, NARROW

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def as_notebook(chapter: Chapter, quick: bool) -> Any:
    """Return the chapter's cells. A quick notebook says so in its call of `begin`."""
    script = chapter.path.read_text(encoding="utf-8")
    if quick:
        script = re.sub(r'(?m)^report = begin\(\s*"\w+"', r"\g<0>, quick=True", script)
    notebook = jupytext.reads(script, fmt="py:percent")
    notebook.metadata = {"kernelspec": KERNEL}
    return notebook


def execute(notebook: Any, name: str) -> None:
    """Run the cells in a fresh kernel and an empty folder, and keep their outputs in `notebook`."""
    advice = f"No book was written. To see more, run: scratchml run {name}"
    with TemporaryDirectory() as folder:
        resources = {"metadata": {"path": folder}}
        client = NotebookClient(notebook, record_timing=False, resources=resources)
        kernel = client.create_kernel_manager()
        # With nowhere to look, Jupyter takes this Python, and not one that lacks scratchml.
        kernel.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
        if os.name == "posix":  # talk through the private folder, and open no port
            kernel.transport, kernel.ip = "ipc", str(Path(folder, "kernel"))
        try:
            client.execute(env=os.environ | {FOR_THE_BOOK: "1"})
        except CellExecutionError as error:
            cause = f"{error.ename}: {error.evalue}"
            raise InputError(f"The chapter {name} failed ({cause}). {advice}") from None
        except DeadKernelError:
            raise InputError(f"Python stopped during the chapter {name}. {advice}") from None
        results = json.loads(Path(folder, "out", name, "results.json").read_bytes())
    if not all(results["checks"].values()):
        raise InputError(f"The text of the chapter {name} differs from its code. {advice}")
    for cell in notebook.cells:  # a warning holds this computer's paths, and is not for readers
        for warning in [out for out in cell.get("outputs", ()) if out.get("name") == "stderr"]:
            print(warning.text, end="", file=sys.stderr)
            cell.outputs.remove(warning)


def as_file(notebook: Any) -> bytes:
    """Leave out the figures for phones, which Jupyter would not show."""
    notebook = deepcopy(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [out for out in cell.outputs if NARROW not in out.get("data", ())]
    return str(nbformat.writes(notebook)).encode()
