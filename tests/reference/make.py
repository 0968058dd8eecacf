"""Freeze reference values from scikit-learn and SciPy: `python -m tests.reference.make [NAME ...]`.

Each module in recipes/ has a function `make`, which returns inputs and the other library's answers.
They are stored as NAME.json. No recipe imports scratchml.
"""

import json
import sys
from importlib import import_module
from pathlib import Path

import scipy
import sklearn

HERE = Path(__file__).parent


def freeze(name):
    made_with = f"scikit-learn {sklearn.__version__}, SciPy {scipy.__version__}"
    values = {"made_with": made_with, **import_module(f"tests.reference.recipes.{name}").make()}
    entries = (
        f" {json.dumps(key)}: {json.dumps(value, default=lambda array: array.tolist())}"
        for key, value in values.items()
    )
    (HERE / f"{name}.json").write_text("{\n" + ",\n".join(entries) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    for name in sys.argv[1:] or sorted(path.stem for path in HERE.glob("recipes/*.py")):
        freeze(name)
