import numpy as np

from tests.support import needs_data, run_chapter


def rmse_by_model(results, table):
    return {row["model"]: row["rmse"] for row in results["tables"][table]}


def test_the_simulated_cabin(quick_run):
    results, folder, _ = quick_run("cabin")
    assert results["simulated"]
    accuracy, cases = rmse_by_model(results, "accuracy"), rmse_by_model(results, "cases")
    assert list(accuracy) == ["svr", "b_spline", "neighbour_mean", "gp"]
    assert accuracy["svr"] < min(accuracy["b_spline"], accuracy["neighbour_mean"])
    assert cases["paper_svr_same_layer"] < cases["paper_svr_other_layer"]
    assert len(results["tables"]["ten_cells"]) == 7
    assert all((folder / name).stat().st_size > 5000 for name in results["files"])


def test_a_small_file_with_holes(tmp_path):
    rng = np.random.default_rng(0)
    cells = [(row, seat) for row in range(12) for seat in "ABC" if (row, seat) != (5, "B")]
    lines = [f"{row},{seat},{60 + row + rng.normal():.1f}" for row, seat in cells]
    (tmp_path / "own.csv").write_text("\n".join(["row,seat,path loss", *lines]), encoding="utf-8")
    results = run_chapter("cabin", tmp_path, "--quick", "--data", tmp_path / "own.csv")
    assert not results["simulated"]
    filled = (tmp_path / "filled.csv").read_text(encoding="utf-8-sig").splitlines()
    [predicted] = [line.split(",") for line in filled if line.endswith("predicted")]
    assert predicted[1:3] == ["5", "B"]
    assert abs(float(predicted[3]) - 65) < 2


@needs_data("indoor-grid")
def test_the_svr_beats_the_spline_and_the_mean_on_real_measurements(tmp_path):
    accuracy = rmse_by_model(run_chapter("cabin", tmp_path, "--data", "indoor-grid"), "accuracy")
    assert accuracy["svr"] < min(accuracy["b_spline"], accuracy["neighbour_mean"])
