import numpy as np
import pytest

from tests.support import csv_rows, run_chapter

MODELS = ["threshold", "logistic", "tree", "naive_bayes", "svm", "knn", "forest", "mlp"]


def own_file(folder):
    """Ninety paths whose delay gives their order away. A third of them are direct."""
    rng = np.random.default_rng(0)
    lines = ["place,power,delay,azimuth,elevation,order"]
    for i in range(90):
        power, delay = rng.normal([-80, 100 + 100 * (i % 3)], 5)
        lines.append(f"{i // 9},{power},{delay},{4 * i},0,{i % 3}")
    (folder / "paths.csv").write_text("\n".join(lines), encoding="utf-8")
    return folder / "paths.csv"


def test_the_simulated_study(quick_run):
    results, folder, _ = quick_run("multipath")
    tables = results["tables"]
    assert results["simulated"]
    assert [row["model"] for row in tables["classifiers"]] == MODELS
    for row in tables["classifiers"]:
        assert row["mae"] == pytest.approx(1 - row["accuracy"])
        assert row["balanced_accuracy"] == pytest.approx((row["recall"] + 1 - row["homppe"]) / 2)
    threshold, *others = (row["balanced_accuracy"] for row in tables["classifiers"])
    assert max(others) > threshold
    noise = {row["folds"]: row["forest"] for row in tables["leakage"] if "noise" in row["inputs"]}
    assert noise["whole places"] < 0.62
    assert noise["over-sampled, then shuffled"] > 0.8
    assert {"scene.png", "densities.png", "roc.png"} <= {path.name for path in folder.iterdir()}


def test_a_users_paths(tmp_path):
    path = own_file(tmp_path)
    new = tmp_path / "new.csv"
    new.write_text("ray,power,delay,az,el\n001,-80,200,10,0\n002,-80,300,10,0\n003,-80,,10,0\n")
    results = run_chapter("multipath", tmp_path, "--quick", "--data", path, "--predict", new)
    rows = csv_rows(tmp_path / "predictions.csv")
    labels = {row["ray"]: row["predicted_order"] for row in rows}
    assert labels == {"001": "first", "002": "higher", "003": ""}
    assert float(rows[0]["probability_of_first"]) > 0.8
    assert not results["simulated"]
    assert any("30 rows with a direct path" in note for note in results["notes"])
    assert results["tables"]["paths"][0]["places"] == 10
    assert results["tables"]["classifiers"][0]["accuracy"] == 1
    assert max(results["tables"]["importance"], key=lambda row: row["svm"])["feature"] == "delay"
