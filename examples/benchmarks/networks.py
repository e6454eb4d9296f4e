"""Time the networks beside Keras's own loop and layers, and score their defaults.

Each time is a whole ``fit``, from building the network to its last epoch, in CPU
seconds.
"""

import math
import pickle
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from _plain_networks import (
    WithKerasCells,
    dense_layers,
    keras,
    plain_scikeras,
    recurrent_layers,
)
from _protocol import argument_parser, best_times
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import get_scorer, log_loss, mean_squared_error
from sklearn.pipeline import make_pipeline

from skfilm import (
    KerasDenseClassifier,
    KerasDenseRegressor,
    KerasRNNClassifier,
    KerasRNNRegressor,
)


def report(task: str, works: dict[str, partial], repeats: int = 1) -> None:
    """Print each work's time, and its ratio to the last's."""
    times = best_times(*works.values(), repeats=repeats)
    cells = [
        f"{name} {time:.4g} s ({time / times[-1]:.1f}x)"
        for name, time in zip(works, times, strict=True)
    ]
    print(f"{task}: {', '.join(cells)}", flush=True)


def dense(data: Path) -> None:
    """Time a 600-200-39 network for 20 epochs, on generated multi-label rows."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(25_000, 600)).astype(np.float32)
    odds = X[:, :50] @ rng.normal(scale=0.3, size=(50, 39)) - 3
    y = (odds + rng.logistic(size=odds.shape) > 0).astype(int)
    X_test, y_test = X[20_000:], y[20_000:]

    plain = partial(plain_scikeras, dense_layers, "binary_crossentropy", 20)
    for model in (plain(32), KerasDenseClassifier(epochs=1)):  # TensorFlow starts up.
        model.fit(X[:8], y[:8])
    for n_rows, batch_size, repeats in (
        (500, 32, 3),
        (20_000, 256, 1),
        (20_000, 32, 1),
    ):
        ours = KerasDenseClassifier((200,), epochs=20, batch_size=batch_size)
        steps = math.ceil(n_rows / batch_size)
        models = {
            "Model.fit": plain(batch_size),
            "with steps_per_execution": plain(batch_size, steps_per_execution=steps),
            "skfilm": ours.set_params(random_state=0),
        }
        fits = {n: partial(m.fit, X[:n_rows], y[:n_rows]) for n, m in models.items()}
        report(f"dense, {n_rows:,} rows, batches of {batch_size}", fits, repeats)
        theirs = models["with steps_per_execution"]
        losses = [
            log_loss(y_test.ravel(), chances.ravel().astype(float))
            for chances in (theirs.predict(X_test), ours.predict_proba(X_test))
        ]
        print("  test loss {:.3f}, {:.3f}".format(*losses))
    for n_rows in (1, 5000):
        works = {n: partial(m.predict, X_test[:n_rows]) for n, m in models.items()}
        report(f"dense, predicting {n_rows:,}", works, 5)
    works = {
        n: partial(copy_by_pickle, m)
        for n, m in (("scikeras", theirs.model_), ("skfilm", ours))
    }
    report("dense, pickling and loading", works, 3)


def copy_by_pickle(model: object) -> object:
    return pickle.loads(pickle.dumps(model))


def recurrent(cell: str, data: Path) -> None:
    """Time a two-way GRU or LSTM that learns the rating from the synopsis."""
    films = pd.read_csv(data / "films.csv.gz").dropna(subset=["synopsis", "rating"])
    films = films.sample(6000, random_state=0)
    texts = films["synopsis"].to_numpy()
    y = ((films["rating"] - films["rating"].mean()) / films["rating"].std()).to_numpy()
    # Model.fit is given its word numbers for nothing; skfilm's time includes its own.
    vectorizer = keras.layers.TextVectorization(20_000, output_sequence_length=50)
    vectorizer.adapt(texts[:5000])
    words = vectorizer(texts).numpy()
    network = partial(recurrent_layers, cell, vectorizer.vocabulary_size())
    plain = plain_scikeras(network, "mse", 2, 32, steps_per_execution=157)
    settings = {"cell": cell, "pooling": "last", "max_length": 50, "epochs": 2}
    models = {
        "Model.fit with steps_per_execution": (plain, words),
        "our loop with Keras's cells": (WithKerasCells(**settings), texts),
        "skfilm": (KerasRNNRegressor(**settings, random_state=0), texts),
    }
    fits = {n: partial(m.fit, X[:5000], y[:5000]) for n, (m, X) in models.items()}
    report(f"{cell.upper()}, 5,000 texts, 2 epochs", fits)
    losses = [
        mean_squared_error(y[5000:], model.predict(X[5000:]))
        for model, X in models.values()
    ]
    print("  test loss {:.3f}, {:.3f}, {:.3f}".format(*losses))
    works = {n: partial(m.predict, X[:1]) for n, (m, X) in models.items()}
    report(f"{cell.upper()}, predicting 1", works, 5)


def defaults(data: Path) -> None:
    """Score each network, with no argument but a seed, on later films' synopses."""
    films = pd.read_csv(data / "films.csv.gz")
    films = films.dropna(subset=["synopsis", "genres", "rating"])
    past = films[films["year"] < 2012].sample(1000, random_state=0)
    later = films[films["year"] >= 2012]
    classifiers = DummyClassifier, KerasDenseClassifier, KerasRNNClassifier
    regressors = DummyRegressor, KerasDenseRegressor, KerasRNNRegressor
    tasks = {
        genre: (films["genres"].str.contains(genre), "neg_log_loss", classifiers)
        for genre in ("Action", "Comedy", "Horror")
    }
    tasks["rating"] = films["rating"], "neg_mean_squared_error", regressors
    for task, (y, scoring, (Base, Dense, Recurrent)) in tasks.items():
        models = {
            "base rate": Base(),
            "dense": make_pipeline(TfidfVectorizer(), Dense(random_state=0)),
            "recurrent": Recurrent(random_state=0),
        }
        for name, model in models.items():
            model.fit(past["synopsis"], y[past.index])
            loss = -get_scorer(scoring)(model, later["synopsis"], y[later.index])
            print(f"{task}, {name}: {loss:.3f}", flush=True)


if __name__ == "__main__":
    cells = {cell: partial(recurrent, cell) for cell in ("gru", "lstm")}
    parts = {"dense": dense, **cells, "defaults": defaults}
    parser = argument_parser(__doc__)
    parser.add_argument("--part", choices=parts, help="by default, all")
    arguments = parser.parse_args()
    keras.utils.set_random_seed(0)
    for name in [arguments.part] if arguments.part else parts:
        parts[name](arguments.data)
