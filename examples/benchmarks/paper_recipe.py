"""Time the paper recipe beside the same system on the node2vec package and scikeras.

The base network, pre-production, nine classes, the first box-office fold. Both sides
have the same graph, walks and layers, and share the other branches. One network's
accuracy varies by a point or so, so each side's is the mean over several, on its own
features.
"""

from typing import Any, Self

import keras
import networkx as nx
import numpy as np
import pandas as pd
from _protocol import Timer, argument_parser, box_office_films, box_office_folds
from node2vec import Node2Vec
from scikeras.wrappers import KerasClassifier
from sklearn.base import BaseEstimator, TransformerMixin, clone

from skfilm import (
    GraphNode2Vec,
    RevenueDiscretizer,
    make_box_office_classifier,
    make_box_office_regressor,
)

LINKS = ("genres", "writers", "studios", "countries", "languages", "directors", "cast")
N_NETWORKS = 5


class PackageGraph(TransformerMixin, BaseEstimator):
    """Film vectors made as ``like`` makes them, but by the node2vec package."""

    def __init__(self, like: GraphNode2Vec) -> None:
        self.like = like

    def fit(self, films: pd.DataFrame, y: Any = None) -> Self:
        like = self.like
        graph = nx.Graph(
            (f"film {row}", name)
            for row, names in enumerate(names_of(films))
            for name in names
        )
        graph.remove_nodes_from(
            [node for node, degree in graph.degree if degree < like.min_frequency]
        )
        walks = Node2Vec(
            graph,
            like.n_components,
            like.walk_length,
            like.n_walks,
            like.p,
            like.q,
            quiet=True,
            seed=0,
        )
        self.vectors_ = walks.fit(
            window=like.window, negative=like.n_negatives, min_count=1, epochs=1
        ).wv
        return self

    def transform(self, films: pd.DataFrame) -> np.ndarray:
        return np.array(
            [
                self.vectors_.get_mean_vector(names, pre_normalize=False)
                for names in names_of(films)
            ]
        )


def names_of(films: pd.DataFrame) -> list[list[str]]:
    return [
        [f"{column} {name}" for column in LINKS for name in film[column]]
        + [f"budget {3 * np.log10(film['budget']):.0f}"]
        for film in films.to_dict("records")
    ]


def plain_scikeras(like: Any) -> KerasClassifier:
    """Return scikeras's classifier with the layers and training of ``like``."""

    def build(meta: dict[str, Any]) -> keras.Model:
        penalty = keras.regularizers.L2(like.l2)
        layers = [keras.Input((meta["n_features_in_"],))]
        for size in like.hidden_layer_sizes:
            layers += [
                keras.layers.Dense(size, kernel_regularizer=penalty),
                keras.layers.BatchNormalization(momentum=0.9),
                keras.layers.PReLU(),
                keras.layers.Dropout(like.dropout),
            ]
        output = keras.layers.Dense(
            meta["n_classes_"], "softmax", kernel_regularizer=penalty
        )
        return keras.Sequential([*layers, output])

    stop = keras.callbacks.EarlyStopping(
        patience=like.patience, restore_best_weights=True
    )
    return KerasClassifier(
        build,
        loss="sparse_categorical_crossentropy",
        optimizer="adam",
        epochs=like.epochs,
        batch_size=like.batch_size,
        validation_split=0.1,
        callbacks=[stop],
        verbose=0,
    )


def score_regressor(films: pd.DataFrame) -> None:
    """Print the error and the 80% range's coverage of the recipe as a regressor."""
    rows = []
    for train, test in box_office_folds(films):
        model = make_box_office_regressor(recipe="paper").fit(train, train["revenue"])
        quantiles = model.predict(test, quantiles=[0.1, 0.5, 0.9])
        rows.append(np.log(quantiles / test[["revenue"]].to_numpy()))
    low, median, high = np.vstack(rows).T
    print(
        f"regressor: error {np.abs(median).mean():.3f}, coverage "
        f"{np.mean((low < 0) & (high > 0)):.1%}"
    )


def time_classifiers(films: pd.DataFrame) -> None:
    train, test = next(box_office_folds(films))
    train = train.sample(frac=1, random_state=0)  # Keras validates on the last rows.
    classes = RevenueDiscretizer(9).fit(train["revenue"])
    y, y_test = classes.transform(train["revenue"]), classes.transform(test["revenue"])
    keras.utils.set_random_seed(0)

    ours = make_box_office_classifier(recipe="paper")
    clone(ours).fit(train[:100], y[:100])  # Load TensorFlow's and numba's kernels.
    theirs = clone(ours).set_params(
        features__graph=PackageGraph(ours.get_params()["features__graph"])
    )
    sides = {
        "skfilm": (
            ours[:-1],
            lambda seed: clone(ours["model"]).set_params(random_state=seed),
        ),
        "node2vec and scikeras": (
            theirs[:-1],
            lambda seed: plain_scikeras(ours["model"]),
        ),
    }
    for name, (steps, make_network) in sides.items():
        with Timer() as features:
            X, X_test = steps.fit_transform(train, y), steps.transform(test)
        with Timer() as networks:
            forecasts = np.array(
                [
                    make_network(seed).fit(X, y).predict(X_test)
                    for seed in range(N_NETWORKS)
                ]
            )
        network = networks.cpu / N_NETWORKS
        accuracy = 100 * (forecasts == y_test).mean(axis=1)
        print(
            f"{name}: {features.cpu + network:.1f} CPU s (features {features.cpu:.1f}, "
            f"network {network:.1f}), accuracy {accuracy.mean():.1f} "
            f"({accuracy.min():.1f} to {accuracy.max():.1f})",
            flush=True,
        )


if __name__ == "__main__":
    films = box_office_films(argument_parser(__doc__).parse_args().data)
    time_classifiers(films)
    score_regressor(films)
