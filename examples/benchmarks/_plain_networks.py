"""Our networks as Keras's and scikeras's guides would write them, at their quickest."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from skfilm import KerasRNNRegressor
from skfilm.neural._sequence_layers import TrimPadding

# isort: split
# skfilm has by now imported these without their start-up messages.
import keras
from scikeras.wrappers import BaseWrapper

layers = keras.layers


def plain_scikeras(
    make_layers: Callable[[], list],
    loss: str,
    epochs: int,
    batch_size: int,
    **options: Any,
) -> BaseWrapper:
    """Return ``Model.fit`` under scikeras; ``options`` are for ``compile``."""

    def build() -> keras.Model:
        model = keras.Sequential(make_layers())
        model.compile("adam", loss, **options)
        return model

    # scikeras's classifier and regressor add only label encoding to BaseWrapper.
    return BaseWrapper(build, epochs=epochs, batch_size=batch_size, verbose=0)


def dense_layers() -> list[keras.Layer]:
    return [keras.Input((600,)), layers.Dense(200, "relu"), layers.Dense(39, "sigmoid")]


def recurrent_layers(cell: str, n_words: int) -> list[keras.Layer]:
    return [
        layers.Embedding(n_words, 64, mask_zero=True),
        layers.SpatialDropout1D(0.2),
        layers.Bidirectional(getattr(layers, cell.upper())(64)),
        layers.Dense(64, "relu"),
        layers.Dense(1),
    ]


@dataclass(eq=False, repr=False)
class WithKerasCells(KerasRNNRegressor):
    """Our loop and batches of like length, with Keras's own GRU or LSTM."""

    def _build_model(self, examples: Any, seeds: Any) -> keras.Model:
        self._learn_vocabulary(examples.inputs.words)
        words = keras.Input((None,), dtype="int32")
        features, _ = TrimPadding()(words)
        for layer in recurrent_layers(self.cell, len(self.vocabulary_) + 1):
            features = layer(features)
        return keras.Model(words, features)
