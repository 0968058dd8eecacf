"""What lessons ask of the report, as a terminal shows it."""

import inspect
import json
import subprocess
import sys
import textwrap

import numpy as np
import pytest

from scratchml.core.errors import InputError
from scratchml.pca.axes import project
from scratchml.runner.options import Options
from scratchml.runner.report import Report
from scratchml.runner.text import format_number


@pytest.fixture
def report(tmp_path):
    return Report("lesson", Options(out=tmp_path))


def test_code_is_the_live_source(report, capsys):
    report.code(project)
    assert textwrap.indent(inspect.getsource(project), "    ") in capsys.readouterr().out


def test_a_readers_function_without_a_file_is_named_as_theirs(report, capsys):
    namespace = {}
    exec("def project(X, mean, axes): return X", namespace)
    report.code(namespace["project"])
    assert "yours to write" in capsys.readouterr().out


@pytest.mark.parametrize("wrong", [[1, 3], [1, np.nan], [[1, 2]], 1])
def test_a_check_that_fails_is_reported_and_the_lesson_goes_on(report, capsys, tmp_path, wrong):
    report.check("the pair", wrong, [1, 2])
    report.check("the pair", [1, 2], [1, 2])
    report.check("the third", 1 / 3, 0.333, within=1e-3)
    report.finish()
    assert "NOT as in the text, the pair" in capsys.readouterr().out
    checks = json.loads((tmp_path / "results.json").read_bytes())["checks"]
    assert checks == {"the pair": False, "the third": True}


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [
        (-0.004, 2, "0.00"),
        (-0.0, ".1e", "0.0e+00"),
        (-1e-5, ".1%", "0.0%"),
        (-0.4, 0, "0"),
        (-0.006, 2, "-0.01"),
        (-1e-12, ".0e", "-1e-12"),
        (-1234.0, ",.0f", "-1,234"),
    ],
)
def test_only_a_zero_loses_its_minus_sign(value, digits, text):
    assert format_number(value, digits) == text


@pytest.mark.parametrize("option", ["data", "predict"])
def test_a_run_never_writes_over_a_file_that_it_read(tmp_path, option):
    (mine := tmp_path / "filled.csv").write_bytes(b"mine")
    report = Report("study", Options(out=tmp_path, **{option: str(mine)}))
    report.files = {"map.png": b"", "filled.csv": b"ours"}
    with pytest.raises(InputError, match="would replace"):
        report.finish()
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"mine"]


def test_a_run_writes_its_results_after_its_reader_has_left(tmp_path):
    command = [sys.executable, "-m", "scratchml", "run", "least_squares", "--quick"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, "--out", tmp_path], **pipes) as run:
        run.stdout.close()
        assert b"Error" not in run.stderr.read()
    assert run.returncode == 0
    assert (tmp_path / "results.json").exists()
