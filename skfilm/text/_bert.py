"""A BERT encoder in Keras, built from a Hugging Face model's files."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from skfilm.neural._backend import keras, tf


def build_bert(
    config: Mapping[str, Any], weights: Mapping[str, np.ndarray]
) -> Callable[[np.ndarray], Any]:
    """Return a function from token ids, texts by tokens, to one vector a token.

    There is no attention mask: the texts of a batch have the same length, and so no
    padding.
    """
    width, n_heads = config["hidden_size"], config["num_attention_heads"]

    def load(layer: Any, x: Any, *values: np.ndarray) -> Any:
        output = layer(x)
        layer.set_weights(values)
        return output

    def embed(ids: Any, table: np.ndarray) -> Any:
        return load(
            keras.layers.Embedding(*table.shape, embeddings_initializer="zeros"),
            ids,
            table,
        )

    def dense(x: Any, name: str, activation: str | None = None) -> Any:
        kernel, bias = weights[f"{name}.weight"].T, weights[f"{name}.bias"]
        layer = keras.layers.Dense(len(bias), activation, kernel_initializer="zeros")
        return load(layer, x, kernel, bias)

    def norm(x: Any, name: str) -> Any:
        layer = keras.layers.LayerNormalization(epsilon=config["layer_norm_eps"])
        return load(
            layer,
            x,
            weights[f"{name}.LayerNorm.weight"],
            weights[f"{name}.LayerNorm.bias"],
        )

    def heads(x: Any, name: str) -> Any:
        return keras.layers.Reshape((-1, n_heads, width // n_heads))(dense(x, name))

    ids = keras.Input((None,), dtype="int32")
    positions = keras.ops.cumsum(keras.ops.ones_like(ids), axis=1) - 1
    first_segment = weights["embeddings.token_type_embeddings.weight"][0]
    x = embed(ids, weights["embeddings.word_embeddings.weight"])
    x += embed(
        positions, weights["embeddings.position_embeddings.weight"] + first_segment
    )
    x = norm(x, "embeddings")
    for index in range(config["num_hidden_layers"]):
        block = f"encoder.layer.{index}"
        query, key, value = (
            heads(x, f"{block}.attention.self.{part}")
            for part in ("query", "key", "value")
        )
        context = keras.layers.Reshape((-1, width))(
            keras.ops.dot_product_attention(query, key, value)
        )
        x = norm(
            x + dense(context, f"{block}.attention.output.dense"),
            f"{block}.attention.output",
        )
        hidden = dense(x, f"{block}.intermediate.dense", config["hidden_act"])
        x = norm(x + dense(hidden, f"{block}.output.dense"), f"{block}.output")

    # One trace serves every batch size and length.
    signature = [tf.TensorSpec((None, None), tf.int32)]
    return tf.function(keras.Model(ids, x), input_signature=signature, autograph=False)
