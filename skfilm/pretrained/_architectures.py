"""BERT and SigLIP's two towers as ONNX models, from their configs and weights."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from skfilm.pretrained._graph import ACTIVATIONS, BlockNames, Transformer
from skfilm.table._validation import import_extra

Config: TypeAlias = Mapping[str, Any]
Weights: TypeAlias = Mapping[str, np.ndarray]

SIGLIP = "google/siglip-base-patch16-224"
SIGLIP_FILES = (
    "config.json",
    "model.safetensors",
    "tokenizer.json",
    "tokenizer_config.json",
)
# A config leaves out what equals the defaults of transformers' SiglipConfig.
_SIGLIP_DEFAULTS = {
    "hidden_size": 768,
    "hidden_act": "gelu_pytorch_tanh",
    "layer_norm_eps": 1e-6,
    "num_attention_heads": 12,
    "num_hidden_layers": 12,
    "max_position_embeddings": 64,
    "image_size": 224,
}
_BERT_BLOCK = BlockNames(
    query="attention.self.query",
    key="attention.self.key",
    value="attention.self.value",
    attended="attention.output.dense",
    attention_norm="attention.output.LayerNorm",
    widen="intermediate.dense",
    narrow="output.dense",
    feed_forward_norm="output.LayerNorm",
    norm_first=False,
)
_SIGLIP_BLOCK = BlockNames(
    query="self_attn.q_proj",
    key="self_attn.k_proj",
    value="self_attn.v_proj",
    attended="self_attn.out_proj",
    attention_norm="layer_norm1",
    widen="mlp.fc1",
    narrow="mlp.fc2",
    feed_forward_norm="layer_norm2",
    norm_first=True,
)


def read_weights(file: Path, prefix: str = "") -> dict[str, np.ndarray]:
    """Return, in float32 and without the prefix, the weights whose names have it."""
    import_extra("onnx", "pretrained")  # It teaches NumPy bfloat16.
    with import_extra("safetensors", "pretrained").safe_open(file, "np") as tensors:
        return {
            name.removeprefix(prefix): np.asarray(tensors.get_tensor(name), np.float32)
            for name in tensors.offset_keys()
            if name.startswith(prefix)
        }


def can_build_bert(config: Config) -> bool:
    """Tell whether a config is that of a plain BERT."""
    return (
        config.get("model_type") == "bert"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and config.get("hidden_act") in ACTIVATIONS
    )


def siglip_config(config: Config, tower: str) -> dict[str, Any]:
    """Return the whole config of the ``"text"`` or the ``"vision"`` tower."""
    return _SIGLIP_DEFAULTS | config.get(f"{tower}_config", {})


def bert(config: Config, weights: Weights) -> Any:
    """Return a model from ``input_ids`` to one vector a token."""
    weights = {_usual_name(name): values for name, values in weights.items()}
    graph = Transformer({"layer_norm_eps": 1e-12, **config}, weights)
    ids = graph.input("input_ids", np.int64, "tokens")
    first_segment = graph.weight("embeddings.token_type_embeddings.weight")[0]
    positions = graph.weight("embeddings.position_embeddings.weight") + first_segment
    x = graph.apply(
        "Add",
        graph.apply("Gather", graph.weight("embeddings.word_embeddings.weight"), ids),
        graph.apply("Slice", positions, [0], graph.apply("Shape", ids, start=1)),
    )
    x = graph.norm(x, "embeddings.LayerNorm")
    return graph.finish(graph.blocks(x, "encoder.layer", _BERT_BLOCK))


def _usual_name(name: str) -> str:
    """Drop the prefix of a BERT under a head, and TensorFlow's words in early ones."""
    name = name.removeprefix("bert.")
    return name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")


def siglip_text(config: Config, weights: Weights) -> Any:
    """Return a model from ``input_ids``, padded to its full length, to one token."""
    graph = Transformer(config, weights)
    positions = graph.weight("embeddings.position_embedding.weight")
    ids = graph.input("input_ids", np.int64, len(positions))
    words = graph.apply(
        "Gather", graph.weight("embeddings.token_embedding.weight"), ids
    )
    x = graph.apply("Add", words, positions)
    x = graph.blocks(x, "encoder.layers", _SIGLIP_BLOCK)
    last = graph.norm(graph.apply("Gather", x, [-1], axis=1), "final_layer_norm")
    return graph.finish(graph.dense(last, "head"))


def siglip_vision(config: Config, weights: Weights, size: int) -> Any:
    """Return a model from ``pixels``, channels first and from -1 to 1, to one token."""
    graph = Transformer(config, weights)
    kernel = graph.weight("embeddings.patch_embedding.weight")
    patches = graph.apply(
        "Conv",
        graph.input("pixels", np.float32, 3, size, size),
        kernel,
        graph.weight("embeddings.patch_embedding.bias"),
        strides=kernel.shape[2:],
    )
    width, side = len(kernel), config["image_size"] // kernel.shape[2]
    grid = graph.weight("embeddings.position_embedding.weight").T.reshape(
        1, -1, side, side
    )
    shape = [1, width, *[size // kernel.shape[2]] * 2]
    positions = graph.apply("Resize", grid, "", "", shape, mode="cubic")
    x = graph.apply("Reshape", graph.apply("Add", patches, positions), [1, width, -1])
    x = graph.apply("Transpose", x, perm=[0, 2, 1])
    x = graph.norm(graph.blocks(x, "encoder.layers", _SIGLIP_BLOCK), "post_layernorm")

    # The head is one learnt query, which attends to the patches.
    query, key, value = zip(
        np.split(graph.weight("head.attention.in_proj_weight"), 3),
        np.split(graph.weight("head.attention.in_proj_bias"), 3),
        strict=True,
    )
    probe = graph.apply("Identity", graph.weight("head.probe") @ query[0].T + query[1])
    x = graph.attend(probe, graph.affine(x, *key), graph.affine(x, *value))
    x = graph.dense(x, "head.attention.out_proj")
    change = graph.feed_forward(
        graph.norm(x, "head.layernorm"), "head.mlp.fc1", "head.mlp.fc2"
    )
    return graph.finish(graph.apply("Add", x, change))
