"""The published box-office system: variables, text and a graph into a network."""

from typing import Any

from sklearn.pipeline import FeatureUnion, Pipeline, make_pipeline
from sklearn.preprocessing import Normalizer, RobustScaler

from skfilm.compose._features import FilmFeatures
from skfilm.compose._revenue_regressor import RevenueRegressor
from skfilm.compose._select_by_class import SelectByClass
from skfilm.graph._node2vec import GraphNode2Vec
from skfilm.neural._dense import KerasDenseClassifier, KerasDenseRegressor
from skfilm.neural._recurrent import KerasRNNClassifier, KerasRNNRegressor
from skfilm.systems._branches import (
    encoder_branches,
    label_columns,
    own_branch,
)
from skfilm.table._present import Present
from skfilm.table._schema import LIST_COLUMNS, PREPRODUCTION_COLUMNS
from skfilm.tabular._calendar import ReleaseCalendar
from skfilm.tabular._labels import MultiLabelBinarizer
from skfilm.tabular._numbers import FilmNumbers
from skfilm.text._cleaner import TextCleaner
from skfilm.text._topics import TextTopics
from skfilm.text._word2vec import Word2VecMean

NETWORKS = ("base", "rnn", "base+rnn")

# A few thousand films against hundreds of variables: it takes this much to hold the
# network back.
_TRAINING: dict[str, Any] = {
    "activation": "prelu",
    "batch_norm": True,
    "dropout": 0.7,
    "l2": 1e-3,
    "epochs": 100,
    "batch_size": 64,
    "early_stopping": True,
}
_BASE: dict[str, Any] = {"hidden_layer_sizes": (128, 64), "patience": 10}
_RNN: dict[str, Any] = {
    "max_words": 2000,
    "max_length": 60,
    "embedding_size": 16,
    "spatial_dropout": 0.0,
    "word_dropout": 0.5,
    "units": 16,
    "pooling": "mean",
    "branch_layer_sizes": (128,),
    "hidden_layer_sizes": (64,),
    "patience": 8,
}
_PLAIN_MEAN: dict[str, Any] = {
    "refine": False,
    "stop_words": False,
    "window": 5,
    "learning_rate": 0.025,
}


def paper_steps(
    *,
    task: str,
    network: str,
    text_encoder: Any,
    poster_encoder: Any,
    memory: Any,
    n_jobs: int | None,
    random_state: Any,
    verbose: bool,
    include: Any = (),
    **regressor_options: Any,
) -> list[tuple[str, Any]]:
    """Return the steps that follow ``columns``."""
    if network not in NETWORKS:
        raise ValueError(f"network must be one of {NETWORKS}, not {network!r}.")
    common = {"random_state": random_state, "verbose": verbose}
    branches = [] if network == "rnn" else _variables(common)
    # At unit length, as nothing rescales the branches: a wide one would drown the
    # budget.
    branches += [
        (name, Pipeline([("encoder", encoder), ("scale", Normalizer())]), column)
        for name, encoder, column in encoder_branches(text_encoder, poster_encoder)
    ]
    read = ["synopsis"] if network == "rnn" else PREPRODUCTION_COLUMNS
    branches.append(own_branch(include, read))
    if network == "base":
        classifier, regressor, layers = KerasDenseClassifier, KerasDenseRegressor, _BASE
    else:
        classifier, regressor, layers = KerasRNNClassifier, KerasRNNRegressor, _RNN
        branches.append(("synopsis", "passthrough", _synopsis))
    features = FilmFeatures(
        branches, transformer_weights={"numbers": 3}, memory=memory, n_jobs=n_jobs
    )

    if task == "classification":
        model = classifier(**layers, **_TRAINING, **common)
        return [("features", features), ("select", SelectByClass(75)), ("model", model)]
    learner = regressor(loss="huber", **layers, **_TRAINING, **common)
    model = RevenueRegressor(
        features,
        learner=learner,
        half_life=None,
        undecided=False,
        verbose=verbose,
        **regressor_options,
    )
    return [("model", model)]


def _variables(common: dict[str, Any]) -> list[tuple[str, Any, Any]]:
    """Return the base network's branches. One that finds no column is skipped."""
    numbers = make_pipeline(FilmNumbers(), RobustScaler())
    mean_vector = Word2VecMean(32, min_count=2, epochs=20, **_PLAIN_MEAN, **common)
    vectors = make_pipeline(TextCleaner(), mean_vector)
    text = FeatureUnion([("topics", TextTopics(32)), ("vectors", vectors)])
    graph = GraphNode2Vec(min_frequency=2, n_walks=10, **common)
    return [
        ("numbers", numbers, Present("year", "sequel", "budget", "runtime")),
        ("labels", MultiLabelBinarizer(10), label_columns),
        (
            "names",
            MultiLabelBinarizer(5, max_labels=100),
            Present("studios", "writers", "directors", "cast"),
        ),
        ("calendar", ReleaseCalendar(), Present("release_date")),
        ("text", text, Present("synopsis")),
        ("graph", graph, _linked_columns),
    ]


def _synopsis(films: Any) -> list[str]:
    """Select the text that the recurrent networks can't do without."""
    if "synopsis" not in films:
        raise ValueError(
            "The recurrent networks read a 'synopsis' column, but the table has none, "
            "or only blanks. Add it, or use network='base'."
        )
    return ["synopsis"]


def _linked_columns(films: Any) -> list[str]:
    """Select the graph's links, if there are any, and what tells a sequel."""
    links = Present(*LIST_COLUMNS, "budget")(films)
    return links and [*links, *Present("collection", "sequel")(films)]
