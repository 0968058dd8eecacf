import subprocess
import sys

import numpy as np
import pytest

from scratchml.cli import main
from scratchml.studies.path_loss.links import lookup
from tests.support import ROOT, csv_rows, needs_data, run_chapter


def write_drive(path, n):
    rng = np.random.default_rng(0)
    distance = rng.uniform(100, 2000, n)
    table = np.column_stack([distance / 1000, rng.normal(40 + 30 * np.log10(distance), 2)])
    np.savetxt(path, table, delimiter=";", fmt="%.4f", header="Distance (km);PL [dB]", comments="")
    return path


def test_the_simulated_study_says_so_and_has_every_row(quick_run):
    results, folder, printed = quick_run("path_loss")
    accuracy, coverage = results["tables"]["accuracy"], results["tables"]["coverage"]
    assert results["simulated"]
    assert printed.count("(simulated)") == len(results["tables"])  # the source, but not the paper's
    assert "Use kriging" in printed[:200]
    assert {(row["split"], row["frequency_mhz"], row["model"]) for row in accuracy} == {
        (split, band, model)
        for split in ("random", "blocked", "regions")
        for band in (450, 1450, 2300, None)
        for model in ("log_distance", "two_ray", "mlp", "gp", "combined", "kriging")
    }
    assert {row["model"] for row in coverage} == {
        "log_distance",
        "paper_combined",
        "combined",
        "kriging",
    }
    *bands, pooled = (r["rmse"] for r in accuracy if (r["split"], r["model"]) == ("blocked", "gp"))
    assert pooled**2 == pytest.approx(np.mean(np.square(bands)))
    assert {*results["files"], "results.json"} == {path.name for path in folder.iterdir()}
    assert {row["data"] for row in csv_rows(folder / "map.csv")} == {"simulated"}
    overall = [row["model"] for row in results["tables"]["overall"] if row["split"] == "random"]
    assert overall == ["alpha_beta_gamma", "mlp", "gp"]


def test_two_masts_each_get_a_law_a_map_and_predictions(tmp_path):
    rng, lines = np.random.default_rng(0), ["site,east_m,north_m,dist_m,pl"]
    for site, east, intercept in ("A", 0, 40), ("B", 3000, 20):
        for angle, d in enumerate(np.geomspace(50, 900, 60)):
            x, y = d * np.sin(angle / 5), d * np.cos(angle / 5)
            lines.append(f"{site},{east + x},{y},{d},{rng.normal(intercept + 35 * np.log10(d))}")
    (tmp_path / "log.csv").write_text("\n".join(lines))
    (tmp_path / "ask.csv").write_text("id,site,east,north\n01,a,0,100\n02,B,3000,1e4\n03,C,0,1\n")
    options = "--data", tmp_path / "log.csv", "--predict", tmp_path / "ask.csv", "--budget", 120
    laws = run_chapter("path_loss", tmp_path, "--quick", *options)["tables"]["laws"]
    assert [row["site"] for row in laws] == ["A", "B"]
    assert [row["exponent"] for row in laws] == pytest.approx([3.5, 3.5], abs=0.1)

    near, far, unknown = csv_rows(tmp_path / "predictions.csv")
    assert float(near["predicted_low_db"]) < 40 + 35 * 2 < float(near["predicted_high_db"])
    assert float(far["predicted_loss_db"]) == pytest.approx(20 + 35 * 4, abs=2)
    assert ["beyond" in row["predicted_by"] for row in (near, far)] == [False, True]
    assert (unknown["id"], unknown["predicted_loss_db"]) == ("03", "")
    for square in csv_rows(tmp_path / "map.csv"):
        east, intercept = (0, 40) if square["site"] == "A" else (3000, 20)
        d = np.hypot(float(square["east"]) - east, float(square["north"]))
        if d > 50 and abs(margin := 120 - intercept - 35 * np.log10(d)) > 4:
            assert float(square["chance_of_coverage"]) == pytest.approx(int(margin > 0), abs=0.05)


@pytest.mark.parametrize("n", [10, 60])
def test_a_users_file_with_only_distance_and_loss(tmp_path, n):
    results = run_chapter(
        "path_loss", tmp_path, "--quick", "--data", write_drive(tmp_path / "a.csv", n)
    )
    assert not results["simulated"]
    assert lookup(results["tables"]["laws"], "exponent") == pytest.approx(3, abs=0.5)
    assert {row["model"] for row in results["tables"]["accuracy"]} == {
        "log_distance",
        "mlp",
        "gp",
        "combined",
    }


@needs_data("nonsan")
def test_nonsan_is_printed_beside_the_paper(tmp_path):
    rows = run_chapter("path_loss", tmp_path, "--quick", "--data", "nonsan")["tables"]["paper"]
    for row in rows:
        if row["model"] == "two_ray":  # it learns nothing, so a quick run is as good as a full one
            assert row["ours_blocked"] == pytest.approx(row["paper"], abs=0.6)
    assert len(rows) == 27


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--data", "absent.csv"], "Cannot read absent.csv"),
        (["--data", "nosan"], "nonsan"),
        (["--data", "indoor-grid"], "nonsan"),
        (["--data", "few.csv"], "needs 10 readings"),
        (["--data", "nonsan", "--data", "few.csv"], "--data nonsan alone"),
        (["--predict", "results.json"], "no column for distance"),
        (["--tx-power", "30"], "--data FILE"),
        (["--data", "few.csv", "--column", "colour=x"], "distance, path_loss"),
    ],
)
def test_bad_input_gives_one_message_and_keeps_the_last_results(
    tmp_path, monkeypatch, capsys, options, message
):
    monkeypatch.chdir(tmp_path)
    write_drive(tmp_path / "few.csv", 5)
    (tmp_path / "results.json").write_text("earlier")
    assert main(["run", "path_loss", "--out", ".", *options]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert (tmp_path / "results.json").read_text() == "earlier"


def test_the_script_behaves_like_the_command(tmp_path):
    script = [sys.executable, ROOT / "chapters" / "15_path_loss.py", "--data", "absent.csv"]
    run = subprocess.run(script, cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode, run.stderr.count("\n")) == (2, 1)
