import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import get_scorer, log_loss, mean_squared_error
from sklearn.model_selection import PredefinedSplit
from sklearn.pipeline import make_pipeline

from skfilm import (
    KerasDenseClassifier,
    KerasDenseRegressor,
    KerasRNNClassifier,
    KerasRNNRegressor,
)
from skfilm.model_selection import TemporalSplit

rng = np.random.default_rng(0)
X = rng.normal(size=(100, 20))
y = X[:, 0] + rng.normal(size=100)
IS_LATE = np.arange(100) >= 80


def test_early_stopping_keeps_the_best_epoch():
    model = KerasDenseRegressor(
        epochs=200,
        early_stopping=True,
        validation_fraction=0.3,
        patience=3,
        learning_rate=0.01,
        random_state=0,
    ).fit(X, y)
    best = np.argmin(model.history_["val_loss"]) + 1
    assert model.current_epoch == best + 3
    shorter = clone(model).set_params(epochs=best, early_stopping=False).fit(X, y)
    np.testing.assert_allclose(model.predict(X), shorter.predict(X), atol=1e-4)


@pytest.mark.parametrize(
    ("parameters", "n_rows", "holds_out"),
    [
        ({}, 100, True),
        ({}, 49, False),
        ({"epochs": 50}, 100, False),
        ({"early_stopping": False}, 100, False),
    ],
)
def test_the_default_stops_unless_told_how_long_to_train(parameters, n_rows, holds_out):
    model = KerasDenseRegressor(learning_rate=0.05, random_state=0, **parameters)
    model.fit(X[:n_rows], y[:n_rows])
    assert ("val_loss" in model.history_) == holds_out
    assert (model.current_epoch < 50) == holds_out


@pytest.mark.parametrize(
    ("cv", "groups"),
    [
        (5, None),
        (PredefinedSplit(np.where(IS_LATE, 0, -1)), None),
        ([(~IS_LATE, IS_LATE)], None),
        (TemporalSplit(1, test_years=1), np.where(IS_LATE, 2001, 2000)),
    ],
)
def test_a_splitter_chooses_the_held_out_rows(cv, groups):
    model = KerasDenseRegressor(epochs=1, early_stopping=True, learning_rate=0, cv=cv)
    errors = (model.fit(X, y, groups=groups).predict(X) - y) ** 2 / y.var()
    assert model.history_["val_loss"] == pytest.approx([errors[IS_LATE].mean()], 1e-4)
    assert model.history_["loss"] == pytest.approx([errors[~IS_LATE].mean()], 1e-4)


def test_a_split_with_no_weighted_row_is_refused():
    with pytest.raises(ValueError, match="cv=5 leaves no row with a weight"):
        KerasDenseRegressor(cv=5).fit(X, y, sample_weight=~IS_LATE)
    with pytest.raises(ValueError, match="choose the held-out rows with cv"):
        KerasDenseRegressor(early_stopping="latest").fit(X, y)


@pytest.mark.parametrize("task", ["classes", "labels", "numbers"])
def test_the_default_learns_little_from_noise_and_all_of_a_signal(task):
    features = np.random.default_rng(1).normal(size=(3000, 60))
    network = KerasDenseRegressor if task == "numbers" else KerasDenseClassifier

    def loss_over_base_rate(values):
        target = {"classes": values[:, 0] > 1, "labels": values > 1}.get(task, values)
        model = network(learning_rate=0.01, random_state=0)
        model.fit(features[:600], target[:600])
        later = target[600:]
        if task == "numbers":
            return (
                mean_squared_error(later, model.predict(features[600:])) / later.var()
            )
        chances = model.predict_proba(features[600:])
        chances = chances[:, 1] if task == "classes" else chances.ravel()
        flat = np.full(later.size, later.mean())
        return log_loss(later.ravel(), chances) / log_loss(later.ravel(), flat)

    assert loss_over_base_rate(np.random.default_rng(2).normal(size=(3000, 2))) < 1.05
    assert loss_over_base_rate(features[:, :2]) < 0.65


@pytest.mark.data
@pytest.mark.slow
@pytest.mark.parametrize(
    "network",
    [KerasRNNClassifier, KerasRNNRegressor, KerasDenseClassifier, KerasDenseRegressor],
)
def test_each_default_beats_the_base_rate_on_later_films(network, data_dir):
    films = pd.read_csv(data_dir / "films.csv.gz")
    films = films.dropna(subset=["synopsis", "genres", "rating"])
    past = films[films["year"] < 2012].sample(1000, random_state=0)
    later = films[films["year"] >= 2012]
    is_dense = "Dense" in network.__name__
    text = (
        (TfidfVectorizer(), "synopsis") if is_dense else ("passthrough", ["synopsis"])
    )
    model = make_pipeline(make_column_transformer(text), network(random_state=0))
    base, scoring, target = DummyRegressor(), "neg_mean_squared_error", films["rating"]
    if "Classifier" in network.__name__:
        base, scoring = DummyClassifier(), "neg_log_loss"
        target = films["genres"].str.contains("Action")
    ours, flat = (
        get_scorer(scoring)(
            each.fit(past, target[past.index]), later, target[later.index]
        )
        for each in (model, base)
    )
    assert ours > flat
