"""Keras backbones: networks from RGB pixels, 0 to 255, to one vector a picture."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils import check_scalar

from skfilm.image._inception import load_inception
from skfilm.image._weights import (
    KERAS_SIZES,
    Backbone,
    Weights,
    check_size,
    find_weights,
)
from skfilm.neural._backend import keras
from skfilm.neural._storage import pack, unpack
from skfilm.table._validation import import_extra

_SIMPLE_SIZE = 64
_IMAGENET_COLOURS = {"mean": (0.485, 0.456, 0.406), "std": (0.229, 0.224, 0.225)}


def build_backbone(
    backbone: Backbone,
    size: int | None,
    seed: int,
    *,
    mean_colour: Any = 127.5,
    style_blocks: int = 0,
) -> keras.Model:
    """Return a new network, which shares no weights with the user's model.

    ``mean_colour`` is for the simple network, and ``style_blocks`` for DINOv2.
    """
    check_size(size)
    weights = find_weights(backbone, KERAS_SIZES)
    with _own_random_state(seed):
        if weights:
            return _pretrained(weights, size, style_blocks)
        if isinstance(backbone, keras.Model):
            return _users(unpack(pack(backbone)), size)
        return _simple(size or _SIMPLE_SIZE, mean_colour)


@contextmanager
def _own_random_state(seed: int) -> Iterator[None]:
    """Keras seeds new layers from Python's generator: lend it ours for the while."""
    state = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(state)


def _simple(size: int, mean_colour: Any) -> keras.Model:
    pixels = keras.Input((size, size, 3))
    features = _standardise(pixels, mean_colour, 64)
    for filters in (32, 64, 128):
        features = keras.layers.Conv2D(filters, 3, padding="same", activation="relu")(
            features
        )
        features = keras.layers.MaxPooling2D()(features)
    return keras.Model(pixels, _pool(features))


def _users(model: keras.Model, size: int | None) -> keras.Model:
    shape = getattr(model, "input_shape", (None, None, None, 3))
    if not isinstance(shape, tuple) or len(shape) != 4 or shape[3] != 3:
        raise ValueError(
            f"The backbone takes input of shape {shape}. It must take one input, of "
            "shape (batch, height, width, 3)."
        )
    pixels = keras.Input((*(side or size or 224 for side in shape[1:3]), 3))
    return keras.Model(pixels, _pool(model(pixels)))


def _pretrained(weights: Weights, size: int | None, style_blocks: int) -> keras.Model:
    architecture, config, file = weights
    size = size or KERAS_SIZES[architecture]
    if architecture == "inception_v3":
        body = load_inception(file, size)
    else:
        loader = import_extra("keras_hub", "pretrained").models.Backbone
        body = loader.from_preset(str(file.parent), image_shape=(size, size, 3))
    for layer in body.layers:
        # Small batches of a few pictures would spoil what ImageNet taught these.
        if isinstance(layer, keras.layers.BatchNormalization):
            layer.trainable = False

    colours = config.get("pretrained_cfg", _IMAGENET_COLOURS)
    pixels = keras.Input((size, size, 3))
    scaled = _standardise(pixels, *np.multiply([colours["mean"], colours["std"]], 255))
    if architecture == "dinov2":
        return keras.Model(pixels, _dinov2_vector(body, scaled, style_blocks))
    return keras.Model(pixels, _pool(body(scaled)))


def _dinov2_vector(body: keras.Model, pixels: Any, style_blocks: int) -> Any:
    """Join the class token and the mean patch, and for style the patches' spread."""
    blocks = body.encoder.layers
    check_scalar(style_blocks, "style_blocks", Integral, min_val=0, max_val=len(blocks))
    # keras-hub would save changed positions at another size, and blur them.
    body.embeddings.interpolated_position_embeddings.trainable = False
    tokens, parts = body.embeddings(pixels), []
    for block in blocks:
        tokens = block(tokens)
        if block in blocks[-max(style_blocks, 1) :]:
            normalised = body.layernorm(tokens)
            patches = normalised[:, 1:]
            parts += [normalised[:, 0], _pool(patches)]
            if style_blocks:
                parts.append(keras.ops.std(patches, axis=1))
    return keras.layers.Concatenate()(parts)


def _standardise(pixels: Any, mean: Any, deviation: Any) -> Any:
    scale = np.ones(3) / deviation
    return keras.layers.Rescaling(scale.tolist(), (-scale * mean).tolist())(pixels)


def _pool(features: Any) -> Any:
    """Average a feature map, or a sequence of tokens, into a vector."""
    poolings = {
        2: keras.layers.Identity,
        3: keras.layers.GlobalAveragePooling1D,
        4: keras.layers.GlobalAveragePooling2D,
    }
    if (rank := len(getattr(features, "shape", ()))) not in poolings:
        raise ValueError(
            f"The backbone returns {features}. It must return one vector, sequence or "
            "feature map for each picture."
        )
    return poolings[rank]()(features)
