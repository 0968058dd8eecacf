"""What many tests need."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from scratchml.cli import main

ROOT = Path(__file__).parent.parent


def reference(name):
    """Return the frozen values that tests/reference/recipes/NAME.py made, with lists as arrays."""

    def with_arrays(entries):
        return {key: np.array(v) if isinstance(v, list) else v for key, v in entries.items()}

    text = (ROOT / "tests" / "reference" / f"{name}.json").read_text(encoding="utf-8")
    return json.loads(text, object_hook=with_arrays)


def central_differences(function, x, step=1e-6):
    """Return the gradient of a scalar function of a vector, found numerically."""
    nudges = step * np.eye(len(x))
    return np.array([(function(x + h) - function(x - h)) / (2 * step) for h in nudges])


def needs_data(name):
    """Skip a test unless SCRATCHML_DATA holds these real measurements. Tests never download."""
    folder = os.environ.get("SCRATCHML_DATA")
    present = bool(folder) and Path(folder, name).is_dir()
    return pytest.mark.skipif(not present, reason=f"SCRATCHML_DATA does not hold {name}")


def run_chapter(name, out, *options):
    """Run a chapter through the command, and return its results.json."""
    assert main(["run", name, "--out", str(out), *map(str, options)]) == 0
    return json.loads((out / "results.json").read_text(encoding="utf-8"))
