"""The chapters' quick runs take a third of the time, so a second core makes them meanwhile."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

# Threads of the linear algebra would only wait for that core. NumPy reads this as it is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


class Run(NamedTuple):
    results: dict
    folder: Path
    printed: str


def run_quickly(name, folder):
    command = [sys.executable, "-m", "scratchml", "run", name, "--quick", "--out", folder]
    settings = os.environ | {"PYTHONUTF8": "1"}
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=settings)
    assert done.returncode == 0, done.stderr
    assert "Warning:" not in done.stderr
    results = json.loads((folder / "results.json").read_text(encoding="utf-8"))
    return Run(results, folder, done.stdout)


def pytest_collection_modifyitems(items):
    """Put last the tests that wait for those runs."""
    items.sort(key=lambda item: "quick_run" in item.fixturenames)


@pytest.fixture(scope="session", autouse=True)
def _begin_early(request):
    if any("quick_run" in item.fixturenames for item in request.session.items):
        request.getfixturevalue("quick_run")


@pytest.fixture(scope="session")
def quick_run(tmp_path_factory):
    """Give a function from a chapter's name to its `Run` with no options but --quick."""
    from scratchml.runner.contents import chapters

    folders = {chapter.name: tmp_path_factory.mktemp(chapter.name) for chapter in chapters()}
    pool = ThreadPoolExecutor(1)
    jobs = {name: pool.submit(run_quickly, name, folder) for name, folder in folders.items()}

    @cache
    def run(name):  # one that is still queued need not wait its turn
        return run_quickly(name, folders[name]) if jobs[name].cancel() else jobs[name].result()

    yield run
    pool.shutdown(cancel_futures=True)
