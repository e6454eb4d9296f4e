"""Time the Keras estimators beside plain scikeras, on the same networks.

Each time is a whole ``fit``, from building the network to its last epoch, in CPU
seconds.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from _protocol import Timer, argument_parser
from sklearn.metrics import log_loss, mean_squared_error

from skfilm import KerasDenseClassifier, KerasRNNRegressor

# isort: split
# skfilm has by now imported these without their start-up messages.
import keras
from scikeras.wrappers import BaseWrapper

layers = keras.layers


def plain_scikeras(
    build: Callable[[], keras.Model], loss: str, epochs: int
) -> BaseWrapper:
    # scikeras's classifier and regressor add only label encoding to BaseWrapper.
    return BaseWrapper(
        build, loss=loss, optimizer="adam", epochs=epochs, batch_size=32, verbose=0
    )


def seconds(work: Callable[..., Any], *arguments: Any, repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        with Timer() as timer:
            work(*arguments)
        times.append(timer.cpu)
    return float(np.median(times))


def report(
    task: str, plain: float, ours: float, losses: list[float] | None = None
) -> None:
    line = f"{task:<46} {plain:8.4f} s {ours:8.4f} s {plain / ours:6.1f}x"
    print(
        line + ("   test loss {:.4f}, {:.4f}".format(*losses) if losses else ""),
        flush=True,
    )


def dense(data: Path) -> None:
    """Time a 600-200-39 network for 20 epochs, on generated multi-label rows."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(25_000, 600)).astype(np.float32)
    odds = X[:, :50] @ rng.normal(scale=0.3, size=(50, 39)) - 3
    y = (odds + rng.logistic(size=odds.shape) > 0).astype(int)
    X_test, y_test = X[20_000:], y[20_000:]

    def build() -> keras.Model:
        return keras.Sequential(
            [
                keras.Input((600,)),
                layers.Dense(200, "relu"),
                layers.Dense(39, "sigmoid"),
            ]
        )

    plain = plain_scikeras(build, "binary_crossentropy", epochs=20)
    ours = KerasDenseClassifier((200,), epochs=20, random_state=0)
    for model in (plain, ours):  # TensorFlow starts up on its first fit.
        model.fit(X[:64], y[:64])
    for n_rows, batch_size, repeats in (
        (500, 32, 5),
        (20_000, 256, 3),
        (20_000, 32, 1),
    ):
        plain.batch_size = ours.batch_size = batch_size
        times = [
            seconds(model.fit, X[:n_rows], y[:n_rows], repeats=repeats)
            for model in (plain, ours)
        ]
        outputs = plain.predict(X_test), ours.predict_proba(X_test)
        losses = [
            log_loss(y_test.ravel(), output.ravel().astype(float)) for output in outputs
        ]
        report(f"dense fit, {n_rows:,} x 600, batches of {batch_size}", *times, losses)
        print(
            f"  training loss {plain.history_['loss'][-1]:.4f}, "
            f"{ours.history_['loss'][-1]:.4f}"
        )
    for n_rows, repeats in ((1, 51), (5000, 5)):
        times = [
            seconds(model.predict, X_test[:n_rows], repeats=repeats)
            for model in (plain, ours)
        ]
        report(f"dense prediction, {n_rows:,} row(s)", *times)


def recurrent(data: Path) -> None:
    """Time a two-way GRU or LSTM that learns the rating from the synopsis."""
    films = pd.read_csv(data / "films.csv.gz").dropna(subset=["synopsis", "rating"])
    films = films.sample(6000, random_state=0)
    texts = films["synopsis"].to_numpy()
    y = ((films["rating"] - films["rating"].mean()) / films["rating"].std()).to_numpy()
    for cell, max_length in (("gru", 200), ("gru", 50), ("lstm", 50)):
        ours = KerasRNNRegressor(
            cell=cell, pooling="last", max_length=max_length, epochs=2, random_state=0
        )
        our_time = seconds(ours.fit, texts[:5000], y[:5000])

        # The peer is given its word numbers for nothing; skfilm's time includes its
        # own.
        vectorizer = layers.TextVectorization(
            len(ours.vocabulary_), output_sequence_length=max_length
        )
        vectorizer.adapt(texts[:5000])
        words = vectorizer(texts).numpy()

        def build(
            cell: str = cell, n_words: int = len(ours.vocabulary_)
        ) -> keras.Model:
            return keras.Sequential(
                [
                    keras.Input((None,), dtype="int32"),
                    layers.Embedding(n_words, 64, mask_zero=True),
                    layers.SpatialDropout1D(0.2),
                    layers.Bidirectional(getattr(layers, cell.upper())(64)),
                    layers.Dense(64, "relu"),
                    layers.Dense(1),
                ]
            )

        plain = plain_scikeras(build, "mse", epochs=2)
        plain_time = seconds(plain.fit, words[:5000], y[:5000])
        outputs = plain.predict(words[5000:]), ours.predict(texts[5000:])
        losses = [mean_squared_error(y[5000:], output) for output in outputs]
        name = f"{cell.upper()}, up to {max_length} words"
        report(f"{name}, 5,000 texts, 2 epochs", plain_time, our_time, losses)
        report(
            f"{name}, 1 row",
            seconds(plain.predict, words[:1], repeats=31),
            seconds(ours.predict, texts[:1], repeats=31),
        )


if __name__ == "__main__":
    parts = {"dense": dense, "recurrent": recurrent}
    parser = argument_parser(__doc__)
    parser.add_argument("--part", choices=parts, help="by default, both")
    arguments = parser.parse_args()
    keras.utils.set_random_seed(0)
    print(f"{'':<46} {'scikeras':>10} {'skfilm':>10}")
    for name in [arguments.part] if arguments.part else parts:
        parts[name](arguments.data)
