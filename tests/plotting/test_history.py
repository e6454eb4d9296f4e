import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from skfilm import KerasDenseRegressor, make_box_office_regressor
from skfilm.datasets import make_films
from skfilm.plotting import plot_history


def test_both_losses_of_a_pipelines_network_are_drawn():
    X = np.arange(20.0)[:, None]
    network = KerasDenseRegressor(epochs=4, validation_fraction=0.2)
    pipeline = make_pipeline(StandardScaler(), network).fit(X, X[:, 0])
    ax = Figure().subplots()
    training, validation, best = plot_history(pipeline, ax=ax).lines
    assert list(training.get_xdata()) == [1, 2, 3, 4]
    assert list(training.get_ydata()) == network.history_["loss"]
    assert list(validation.get_ydata()) == network.history_["val_loss"]
    assert best.get_xdata()[0] == np.argmin(network.history_["val_loss"]) + 1


@pytest.mark.slow
def test_the_paper_regressors_network_is_found():
    films = make_films(60)[["year", "budget", "revenue"]]
    model = make_box_office_regressor(recipe="paper")
    model.set_params(model__learner__epochs=2).fit(films, films["revenue"])
    assert list(plot_history(model).lines[0].get_xdata()) == [1, 2]


def test_an_unfitted_network_is_an_error():
    with pytest.raises(ValueError, match="fitted Keras estimator"):
        plot_history(KerasDenseRegressor())
