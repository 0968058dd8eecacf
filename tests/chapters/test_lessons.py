"""Every lesson runs, has all its parts, and shows what its text says that it shows."""

import re

import pytest

from scratchml.classroom.catalogue import EXERCISES
from scratchml.runner.contents import chapters

LESSONS = [chapter for chapter in chapters() if int(chapter.path.stem[:2]) <= 14]
every_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)


def column(quick_run, lesson, table, key):
    return [row[key] for row in quick_run(lesson).results["tables"][table]]


@every_lesson
def test_the_numbers_in_the_text_are_those_of_the_code(quick_run, lesson):
    results = quick_run(lesson.name).results
    assert results["checks"]
    assert [what for what, agrees in results["checks"].items() if not agrees] == []


@every_lesson
def test_a_run_leaves_tables_and_an_animation_with_its_still(quick_run, lesson):
    results, folder, _ = quick_run(lesson.name)
    assert results["tables"]
    assert all(results["tables"].values())
    animations = list(folder.glob("*.html"))
    assert animations
    for page in animations:
        assert 'type="range"' in page.read_text(encoding="utf-8")
        assert page.with_suffix(".png").read_bytes().startswith(b"\x89PNG")


@every_lesson
def test_a_lesson_has_all_its_parts_and_names_real_exercises(lesson):
    text = lesson.path.read_text(encoding="utf-8")
    parts = ["By hand", "The code", "Watch it run", "Break it", "Questions", "Exercise"]
    assert [title for title in re.findall(r"(?m)^# ## (.*)", text) if title in parts] == parts
    assert "report.code(" in text
    assert "**Predict.**" in text
    named = re.findall(r"`scratchml start (\w+)`", text)
    assert lesson.name in named
    assert set(named) <= set(EXERCISES)


def test_least_squares_overfits_and_leaks(quick_run):
    training = column(quick_run, "least_squares", "degrees", "training")
    new = column(quick_run, "least_squares", "degrees", "new_readings")
    assert training == sorted(training, reverse=True)
    assert min(new[0], new[-1]) > min(new) > training[-1]
    unpenalised, *penalised = column(quick_run, "least_squares", "ridge", "new_readings")
    assert min(penalised) < unpenalised
    leaky, honest = column(quick_run, "least_squares", "leakage", "r2")
    assert leaky > 0.4 > 0.1 > honest
    shuffled = column(quick_run, "least_squares", "forecast", "shuffled_weeks")
    future = column(quick_run, "least_squares", "forecast", "the_future")
    assert shuffled.index(min(shuffled)) == future.index(max(future))


def test_pca_loses_what_it_drops_and_depends_on_units(quick_run):
    off_diagonal = column(quick_run, "pca", "jacobi", "off_diagonal")
    assert off_diagonal == sorted(off_diagonal, reverse=True)
    assert off_diagonal[-1] < 1e-14
    lost = column(quick_run, "pca", "rebuilt", "squared_error")
    assert lost == pytest.approx(column(quick_run, "pca", "rebuilt", "eigenvalues_dropped"))
    cm, mm, standard_cm, standard_mm = column(quick_run, "pca", "units", "sepal_width")
    assert abs(cm) < 0.1 < 0.9 < mm
    assert standard_cm == pytest.approx(standard_mm)


def test_the_network_learns_and_gradients_vanish(quick_run):
    loss = column(quick_run, "backpropagation", "training", "loss")
    assert loss[-1] < loss[0] / 10
    saturated = column(quick_run, "backpropagation", "training", "saturated_2")
    assert saturated[-1] > saturated[0]
    with_tanh, with_sigmoid = column(quick_run, "backpropagation", "depth", "ratio")
    assert with_sigmoid < 1e-3 * with_tanh
    centred, shifted = column(quick_run, "backpropagation", "scaling", "final_loss")
    assert centred < 0.1 < 0.5 < shifted
    clean, noisy = column(quick_run, "backpropagation", "default", "α")
    assert clean < noisy


def test_lbfgs_beats_descent_and_needs_its_search_and_a_true_gradient(quick_run):
    descent, _, lbfgs = column(quick_run, "lbfgs", "memory", "evaluations")
    assert descent > 5 * lbfgs
    assert column(quick_run, "lbfgs", "no_search", "with_search")[-1] == pytest.approx(2, abs=0.01)
    assert column(quick_run, "lbfgs", "no_search", "without")[-1] > 1000
    assert column(quick_run, "lbfgs", "slip", "converged") == [True, False]
    usual, careful = column(quick_run, "lbfgs", "stopping", "from_the_bottom")
    assert careful < 1e-6 < 0.5 < usual


def test_the_process_fills_gaps_forecasts_with_a_sum_and_needs_jitter(quick_run):
    evidence = column(quick_run, "gaussian_process", "search", "sum")
    assert evidence == sorted(evidence)
    scattered, _, future = column(quick_run, "gaussian_process", "held_out", "inside_the_band")
    assert scattered > 0.85 > 0.6 > future
    beside, in_the_gap, _ = column(quick_run, "gaussian_process", "held_out", "mean_std_ppm")
    assert in_the_gap > 2 * beside
    alone, summed = quick_run("gaussian_process").results["tables"]["sum"]
    assert summed["rmse_ppm"] < 2 < alone["rmse_ppm"]
    assert summed["log_likelihood"] > alone["log_likelihood"] + 100
    assert 0.5 < summed["inside_the_band"] < 0.95
    assert column(quick_run, "gaussian_process", "jitter", "jitter_needed")[0] == 0
    assert column(quick_run, "gaussian_process", "jitter", "jitter_in_a_fit") == [1e-10] * 4
    outcomes = column(quick_run, "gaussian_process", "jitter", "cholesky")
    assert (outcomes[0], outcomes[-1]) == ("works", "fails")


def test_the_lasso_drops_features_depends_on_units_and_picks_among_twins(quick_run):
    excess, gap = (column(quick_run, "regularisation", "sweeps", key) for key in ("excess", "gap"))
    assert excess == sorted(excess, reverse=True)
    assert all(above <= bound for above, bound in zip(excess, gap, strict=True))
    plane, *lassos = quick_run("regularisation").results["tables"]["chosen"]
    assert all(row["r2"] > plane["r2"] and row["features"] < 10 for row in lassos)
    before, after = quick_run("regularisation").results["tables"]["units"]
    assert before["weight"] > after["weight"] == 0
    assert before["r2_by_default"] == pytest.approx(after["r2_by_default"])
    apart, *_, twins = quick_run("regularisation").results["tables"]["twins"]
    assert twins["most_sweeps"] > 20 * apart["most_sweeps"]
    assert twins["keeps_both"] < apart["keeps_both"]
    assert twins["spread_of_first"] > 3 * twins["spread_of_sum"]


def test_newton_wins_a_long_step_bounces_and_separable_weights_never_settle(quick_run):
    descent, newton, lbfgs = column(quick_run, "logistic_regression", "race", "iterations")
    assert newton < lbfgs < descent / 10
    logistic, bayes = column(quick_run, "logistic_regression", "digits", "cross_entropy")
    assert logistic < bayes / 3
    safe, bold, too_long = quick_run("logistic_regression").results["tables"]["rates"]
    assert bold["last_loss"] < safe["last_loss"]
    assert too_long["rises"] > 3 > safe["rises"]
    free = column(quick_run, "logistic_regression", "separable", "length_of_w")
    held = column(quick_run, "logistic_regression", "separable", "length_with_penalty")
    assert free[-1] > 1.5 * free[-2]
    assert held[-1] == pytest.approx(held[-2])


def test_the_mixture_finds_the_species_but_starts_matter_and_components_collapse(quick_run):
    _, two, three, _ = quick_run("clustering").results["tables"]["species"]
    assert three["mixture_agrees"] > three["k_means_agrees"]
    assert two["bic"] == min(column(quick_run, "clustering", "species", "bic"))
    at_random, spread_out = column(quick_run, "clustering", "starts", "found")
    assert at_random < 30 < 90 < spread_out
    likelihoods = column(quick_run, "clustering", "collapse", "log_likelihood")
    assert likelihoods == sorted(likelihoods)
    assert column(quick_run, "clustering", "collapse", "its_flowers")[-1] == pytest.approx(
        29, abs=0.1
    )
