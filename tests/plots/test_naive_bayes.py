import numpy as np
import pytest

from scratchml.core.errors import InputError
from scratchml.datasets.bundled import load_digits
from scratchml.naive_bayes import GaussianNB
from scratchml.plots.naive_bayes import animate_evidence, plot_bell_curves, plot_pixel_evidence

X = np.array([[1.0, 2], [3, 4], [4, 1], [8, 3]])
MODEL = GaussianNB(var_smoothing=0).fit(X, ["a", "a", "b", "b"])


def test_the_dots_are_the_densities_at_the_row():
    first = plot_bell_curves(MODEL, [4, 3]).axes[0]
    dots = [line.get_ydata()[0] for line in first.lines if line.get_marker() == "o"]
    assert dots == pytest.approx(np.array([np.exp(-2), np.exp(-0.5) / 2]) / np.sqrt(2 * np.pi))


def test_the_bars_are_the_evidence_worked_by_hand():
    ledger, belief = animate_evidence(MODEL, [4, 3]).frame(-1).axes
    assert [bar.get_width() for bar in ledger.patches] == pytest.approx([0, 1.5 - np.log(2), -0.5])
    assert belief.patches[1].get_width() == pytest.approx(np.e / (np.e + 2))
    assert ledger.get_xlabel() == "log odds of b to a"


def test_of_many_features_none_is_lost_and_the_rival_is_the_runner_up():
    pictures, digits = load_digits()
    model = GaussianNB().fit(pictures, digits)
    second, best = np.sort(model.predict_joint_log_proba(pictures[:1])[0])[-2:]
    ledger, _ = animate_evidence(model, pictures[0]).frame(-1).axes
    assert sum(bar.get_width() for bar in ledger.patches) == pytest.approx(best - second)
    assert ledger.get_yticklabels()[-1].get_text() == "the other 56"
    assert len(plot_bell_curves(model, pictures[0]).axes) == 4


def test_each_pixel_is_shaded_by_its_evidence():
    [image] = plot_pixel_evidence(MODEL, [4, 3], (1, 2)).axes[3].images
    assert image.get_array().tolist()[0] == pytest.approx([1.5 - np.log(2), -0.5])


def test_a_data_frame_names_the_axes():
    frame = pytest.importorskip("pandas").DataFrame(X, columns=["$ in", "$ out"])
    figure = plot_bell_curves(GaussianNB().fit(frame, [0, 0, 1, 1]), frame.iloc[0])
    assert [axes.get_xlabel() for axes in figure.axes] == [r"\$ in", r"\$ out"]


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: animate_evidence(GaussianNB().fit(X, [0] * 4), X[0]), "at least two"),
        (lambda: plot_bell_curves(GaussianNB().fit(0 * X, [0, 0, 1, 1]), X[0]), "No feature"),
        (lambda: plot_bell_curves(MODEL, X[0], labels=["one"]), "one for each feature"),
        (lambda: plot_pixel_evidence(MODEL, X[0], (8, 8)), "2 pixels"),
    ],
)
def test_what_cannot_be_drawn_is_explained(draw, message):
    with pytest.raises(InputError, match=message):
        draw()
