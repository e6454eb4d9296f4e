"""InceptionV3 from timm's weights, which keras-hub does not read."""

from pathlib import Path
from typing import Any

import numpy as np

from skfilm.neural._backend import keras
from skfilm.table._validation import import_extra


def load_inception(weights_file: Path, size: int) -> keras.Model:
    """Return the network up to its last feature map."""
    weights = import_extra("safetensors.numpy", "pretrained").load_file(weights_file)
    network = keras.applications.InceptionV3(
        include_top=False, weights=None, input_shape=(size, size, 3)
    )
    # Keras builds the units in the order of timm's names, but for the 5x5 branches.
    units = sorted(
        (
            name.removesuffix(".conv.weight")
            for name in weights
            if name.endswith(".conv.weight") and not name.startswith("AuxLogits")
        ),
        key=lambda unit: unit.replace("5x5", "2x2"),
    )
    convolutions = _as_built(network, keras.layers.Conv2D)
    norms = _as_built(network, keras.layers.BatchNormalization)
    for unit, convolution, norm in zip(units, convolutions, norms, strict=True):
        scale, shift, mean, variance = (
            weights[f"{unit}.bn.{name}"]
            for name in ("weight", "bias", "running_mean", "running_var")
        )
        # Keras's batch normalisation has no scale here, so the kernel takes it.
        kernel = np.transpose(weights[f"{unit}.conv.weight"], (2, 3, 1, 0))
        convolution.set_weights([kernel * scale])
        norm.set_weights([shift, mean * scale, variance])
    return keras.models.clone_model(
        network, clone_function=lambda layer: layer, call_function=_pool_like_timm
    )


def _as_built(network: keras.Model, kind: type) -> list[keras.layers.Layer]:
    """Return the layers of one kind, in the order of the numbers in their names."""
    layers = [layer for layer in network.layers if isinstance(layer, kind)]
    return sorted(layers, key=lambda layer: (len(layer.name), layer.name))


def _pool_like_timm(layer: keras.layers.Layer, *args: Any, **kwargs: Any) -> Any:
    """Count the zeros beyond the border in an average, as in training."""
    if isinstance(layer, keras.layers.AveragePooling2D):
        padded = keras.layers.ZeroPadding2D(1)(*args)
        return keras.layers.AveragePooling2D(3, strides=1)(padded)
    return layer(*args, **kwargs)
