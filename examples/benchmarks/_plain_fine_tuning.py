"""ResNet50 fine-tuned as in Keras's guides: the whole network runs in every epoch."""

from typing import Self

import keras
import keras_hub
import numpy as np
import tensorflow as tf

from skfilm import ImageFineTuner

# Where ImageFineTuner cuts ResNet50 at frozen=0.83.
LAST_FROZEN = "stack3_block0_out"


class PlainFineTuning:
    """The weights, frozen layers, head and optimiser of an ``ImageFineTuner``."""

    def __init__(self, like: ImageFineTuner) -> None:
        self.like = like

    def fit(self, paths: np.ndarray, emotions: np.ndarray) -> Self:
        like, size = self.like, (self.like.image_size,) * 2
        keras.utils.set_random_seed(like.random_state)
        classes, codes = np.unique(emotions, return_inverse=True)
        body = keras_hub.models.Backbone.from_preset(
            "hf://timm/resnet50.a1_in1k", image_shape=(*size, 3)
        )
        cut = body.layers.index(body.get_layer(LAST_FROZEN))
        for place, layer in enumerate(body.layers):
            is_norm = isinstance(layer, keras.layers.BatchNormalization)
            layer.trainable = place > cut and not is_norm

        mean, deviation = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])
        layers = [
            keras.Input((*size, 3)),
            keras.layers.RandomFlip("horizontal"),
            keras.layers.RandomZoom((-like.zoom, 0)),
            keras.layers.Rescaling(list(1 / 255 / deviation), list(-mean / deviation)),
            body,
            keras.layers.GlobalAveragePooling2D(),
        ]
        for width in like.hidden_layer_sizes:
            layers += [
                keras.layers.Dense(width, "relu"),
                keras.layers.Dropout(like.dropout),
            ]
        self.model = keras.Sequential(
            [*layers, keras.layers.Dense(len(classes), "softmax")]
        )
        self.model.compile(
            keras.optimizers.SGD(like.learning_rate, like.momentum),
            "sparse_categorical_crossentropy",
        )
        rows = tf.data.Dataset.zip(
            read(paths, like.image_size), tf.data.Dataset.from_tensor_slices(codes)
        )
        batches = rows.cache().shuffle(len(paths)).batch(like.batch_size).prefetch(1)
        self.model.fit(batches, epochs=like.epochs, shuffle=False, verbose=0)
        return self

    def predict_proba(self, paths: np.ndarray) -> np.ndarray:
        pictures = read(paths, self.like.image_size)
        return self.model.predict(pictures.batch(self.like.batch_size), verbose=0)


def read(paths: np.ndarray, size: int) -> tf.data.Dataset:
    def decode(path: tf.Tensor) -> tf.Tensor:
        pixels = tf.io.decode_image(tf.io.read_file(path), 3, expand_animations=False)
        return tf.image.resize(pixels, (size, size), "bicubic", antialias=True)

    return tf.data.Dataset.from_tensor_slices(list(paths)).map(decode)
