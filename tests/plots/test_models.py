import numpy as np
import pytest

from scratchml import GaussianProcessRegressor, LinearRegression
from scratchml.core.errors import InputError
from scratchml.evaluation import StandardScaler, make_pipeline
from scratchml.plots.models import plot_decision_regions, plot_regression

X = np.linspace(0, 4, 9)[:, None]
CORNERS = np.array([[-1.0, -1], [1, -1], [-1, 1], [1, 1]])


class Corner:
    """A reader's own classifier, with nothing but `predict`."""

    def predict(self, X):
        return np.where((X[:, 0] > 0) & (X[:, 1] < 0), "south-east", "$elsewhere_")


def test_a_model_without_a_band_gets_its_curve():
    y = 2 * X[:, 0] + 1
    model = make_pipeline(StandardScaler(), LinearRegression()).fit(X, y)
    [axes] = plot_regression(model, X[:, 0].tolist(), y, span=(-1, 9)).axes
    x, curve = axes.lines[0].get_data()
    assert (x[0], x[-1], len(axes.collections)) == (-1, 9, 1)
    np.testing.assert_allclose(curve, 2 * x + 1, atol=1e-9)


def test_the_band_is_two_standard_deviations_wide():
    y = np.sin(X[:, 0])
    model = GaussianProcessRegressor(length_scale=1.0, signal_std=3, noise_std=4).fit(X, y)
    [axes] = plot_regression(model, X, y, span=(50, 60)).axes
    band = axes.collections[-1].get_paths()[0].vertices[:, 1]
    np.testing.assert_allclose([band.min(), band.max()], y.mean() + np.array([-10, 10]))


def test_regions_lie_where_the_model_says_in_the_colour_of_their_class():
    figure = plot_decision_regions(Corner(), CORNERS, Corner().predict(CORNERS))
    [axes] = figure.axes
    picture = axes.images[0].get_array()  # row 0 is at the bottom
    tints = [0.75 + 0.25 * dots.get_facecolor()[0, :3] for dots in axes.collections]
    assert axes.images[0].origin == "lower"
    np.testing.assert_allclose(picture[[0, -1, -1, 0], [0, 0, -1, -1]], [*[tints[0]] * 3, tints[1]])
    figure.draw_without_rendering()  # a class's name is not read as mathematics


def test_a_data_frame_names_the_axes_and_reaches_scikit_learn_with_its_columns(recwarn):
    pandas, tree = pytest.importorskip("pandas"), pytest.importorskip("sklearn.tree")
    frame = pandas.DataFrame(CORNERS, columns=["width", "height"])
    y = pandas.Series([0, 1, 1, 0], name="kind")
    [axes] = plot_decision_regions(tree.DecisionTreeClassifier().fit(frame, y), frame, y).axes
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("width", "height")
    one = frame[["width"]]
    [axes] = plot_regression(tree.DecisionTreeRegressor().fit(one, y), one, y).axes
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("width", "kind")
    assert not [warning for warning in recwarn if "feature names" in str(warning.message)]


def test_bad_input_is_explained():
    with pytest.raises(InputError, match=r"shows 2 feature.*X has 3"):
        plot_decision_regions(Corner(), np.ones((4, 3)), [0, 1, 0, 1])
    with pytest.raises(InputError, match="Call fit first"):
        plot_regression(LinearRegression(), X, X[:, 0])
    with pytest.raises(InputError, match="two names"):
        plot_decision_regions(Corner(), CORNERS, Corner().predict(CORNERS), labels=["one"])
