import numpy as np
import pytest

from scratchml.radio.traces import simulate_traces
from tests.support import csv_rows, needs_data, run_chapter

MODELS = {"input", "mean_trace", "moving_average", "median", "pca", "linear", "devdan"}
MODELS |= {"fixed_4", "fixed_16", "fixed_64", "adaptive", "adaptive_from_128", "adaptive_unshrunk"}


def by_model(results, case, table="denoising"):
    return {row["model"]: row for row in results["tables"][table] if row["case"] == case}


def test_the_simulated_study(quick_run):
    results = quick_run("denoising").results
    assert results["simulated"]
    assert {"width_noise.png", "unseen_traces.png", "drift.png"} <= set(results["files"])
    for case in ("noise", "distortion"):
        rows = by_model(results, case)
        assert set(rows) == MODELS | {"3gpp"}
        adaptive, untouched = rows["adaptive"], rows["input"]
        assert adaptive["rmse"] < 0.5 * rows["3gpp"]["rmse"]
        gain = 20 * np.log10(untouched["rmse"] / adaptive["rmse"])
        assert adaptive["snr_improvement"] == pytest.approx(gain)
        assert (rows["fixed_16"]["width"], untouched["width"]) == (16, None)
        unseen = {name: row["rmse"] for name, row in by_model(results, case, "unseen").items()}
        assert 1.5 * adaptive["rmse"] < unseen["adaptive"] < unseen["adaptive_unshrunk"]
        assert max(unseen[name] for name in ("adaptive", "fixed_4", "devdan")) < unseen["input"]


def test_a_users_file(tmp_path, capsys):
    traces = simulate_traces(30)[:, :8]
    lines = [f"{name},{reading:.1f}" for name, trace in enumerate(traces) for reading in trace]
    (tmp_path / "mine.csv").write_text("\n".join(["drive,rsrp", *lines]), encoding="utf-8")
    noisy = traces[0] + [0, 0, 0, 15, 0, 0, 0, 0]
    (tmp_path / "new.csv").write_text("\n".join(["rsrp", *map(str, noisy)]), encoding="utf-8")
    options = "--data", tmp_path / "mine.csv", "--predict", tmp_path / "new.csv"
    results = run_chapter("denoising", tmp_path, "--quick", *options)
    rows = csv_rows(tmp_path / "predictions.csv")
    cleaned = np.array([float(row["rsrp cleaned of distortion"]) for row in rows])
    assert np.linalg.norm(cleaned - traces[0]) < 0.8 * np.linalg.norm(noisy - traces[0])
    assert not results["simulated"]
    assert set(by_model(results, "noise")) == MODELS
    assert "unseen" not in results["tables"]
    assert "quarter by quarter (simulated)" in capsys.readouterr().out


@needs_data("nonsan")
def test_the_real_drive(tmp_path):
    rows = by_model(run_chapter("denoising", tmp_path, "--quick", "--data", "nonsan"), "distortion")
    assert rows["linear"]["rmse"] < rows["input"]["rmse"] < rows["3gpp"]["rmse"]
