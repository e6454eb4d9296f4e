"""The networks' shared layers. Each is given a seed, so none draws a global one."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sklearn.preprocessing import StandardScaler

from skfilm.neural._backend import keras

# Glorot's weights suit inputs of about 1. Indicators, vectors and scaled columns are
# well below this, and years, runtimes and budgets well above.
_LARGEST_PLAIN_SIZE = 10


def scale_large_columns(features: Any, matrix: Any, rows: np.ndarray) -> Any:
    """Standardise the columns whose root mean square, in these rows, is large."""
    if max(matrix.max(), -matrix.min()) <= _LARGEST_PLAIN_SIZE:
        return features
    scaler = StandardScaler(with_mean=False).fit(matrix[rows])
    deviation = np.sqrt(scaler.var_)
    is_large = np.hypot(scaler.mean_, deviation) > _LARGEST_PLAIN_SIZE
    if not is_large.any():
        return features
    # A constant column says nothing of its unit but by its size.
    size = np.abs(scaler.mean_)
    spread = np.where(deviation > size * np.finfo(np.float32).eps, deviation, size)
    scale = 1 / np.where(is_large, spread, 1)
    offset = np.where(is_large, -scaler.mean_ * scale, 0)
    return keras.layers.Rescaling(scale.tolist(), offset.tolist())(features)


def dense_layer(
    units: int, seed: int, l2: float = 0.0, activation: str | None = None
) -> keras.layers.Layer:
    """Return a dense layer whose weights, but not its biases, carry an L2 penalty."""
    return keras.layers.Dense(
        int(units),
        activation,
        kernel_initializer=keras.initializers.GlorotUniform(seed),
        kernel_regularizer=keras.regularizers.L2(float(l2)) if l2 else None,
    )


def hidden_layers(
    features: Any,
    sizes: Sequence[int],
    seeds: Iterator[int],
    *,
    activation: str = "relu",
    batch_norm: bool = False,
    dropout: float = 0.0,
    l2: float = 0.0,
) -> Any:
    """For each size: a dense layer, batch normalisation, the activation, dropout."""
    for size in sizes:
        features = dense_layer(size, next(seeds), l2)(features)
        if batch_norm:
            # Keras's 0.99 needs hundreds of steps to settle, more than a small table
            # gives.
            features = keras.layers.BatchNormalization(momentum=0.9)(features)
        if activation == "prelu":
            features = keras.layers.PReLU()(features)
        else:
            features = keras.layers.Activation(activation)(features)
        if dropout:
            features = keras.layers.Dropout(float(dropout), seed=next(seeds))(features)
    return features


@keras.saving.register_keras_serializable("skfilm")
class WeightedLabelLoss(keras.losses.Loss):
    """Binary cross-entropy with weights for each label's absence and presence."""

    def __init__(
        self, absent: list[float], present: list[float], **options: Any
    ) -> None:
        super().__init__(**options)
        self.absent, self.present = absent, present

    def call(self, y_true: Any, y_pred: Any) -> Any:
        weights = keras.ops.where(y_true > 0, self.present, self.absent)
        return keras.ops.mean(
            weights * keras.ops.binary_crossentropy(y_true, y_pred), axis=-1
        )

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"absent": self.absent, "present": self.present}
