from functools import partial

import pandas as pd
from sklearn.datasets import make_classification, make_regression

import skfilm
from tests.common.cases import Case, films_and

QUICK = {"epochs": 15, "learning_rate": 0.02, "random_state": 0}
SMALL_RNN = {"units": 4, "embedding_size": 4, "epochs": 1, "random_state": 0}
network = partial(Case, tolerance=1e-4)


def labelled_rows(folder):
    return make_classification(60, n_features=8, random_state=0)


def measured_rows(folder):
    return make_regression(60, n_features=8, random_state=0)


def binary_rows(folder):
    return labelled_rows(folder)[0] > 0, None


def paper_classifier(**options):
    model = skfilm.make_box_office_classifier(recipe="paper", **options)
    return model.set_params(model__epochs=2)


def paper_regressor():
    model = skfilm.make_box_office_regressor(recipe="paper")
    return model.set_params(model__learner__epochs=2)


hits = films_and(lambda films: films["revenue"] > films["revenue"].median())


def ranked_rows(folder):
    X, y = labelled_rows(folder)
    return pd.DataFrame(X).add_prefix("x"), y


CASES = [
    Case("SelectByClass", lambda: skfilm.SelectByClass(), ranked_rows),
    network(
        "KerasDenseClassifier",
        lambda: skfilm.KerasDenseClassifier((16,), **QUICK),
        labelled_rows,
    ),
    network(
        "KerasDenseRegressor",
        lambda: skfilm.KerasDenseRegressor((16,), **QUICK),
        measured_rows,
    ),
    network(
        "Autoencoder",
        lambda: skfilm.Autoencoder(2, epochs=2, random_state=0),
        binary_rows,
    ),
    network(
        "KerasRNNClassifier",
        lambda: skfilm.KerasRNNClassifier(**SMALL_RNN),
        films_and(lambda films: films["rating"] > 6, "synopsis", 40),
    ),
    network(
        "KerasRNNRegressor",
        lambda: skfilm.KerasRNNRegressor(**SMALL_RNN),
        films_and("rating", ["synopsis", "year"], 40),
        slow=True,
    ),
    network("make_box_office_classifier-paper", paper_classifier, hits, slow=True),
    network(
        "make_box_office_classifier-paper-rnn",
        partial(paper_classifier, network="base+rnn"),
        hits,
        slow=True,
    ),
    network(
        "make_box_office_regressor-paper",
        paper_regressor,
        films_and("revenue"),
        slow=True,
    ),
]
