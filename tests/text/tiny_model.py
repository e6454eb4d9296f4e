"""Models with random weights, in the layouts that Hugging Face publishes."""

import json

import numpy as np
from safetensors.numpy import save_file

WORDS = ["[UNK]", "[CLS]", "[SEP]", "a", "spy", "love", "war", "young", "town", "night"]
WIDTH = 8
_SHAPE = {
    "hidden_size": WIDTH,
    "max_position_embeddings": 32,
    "num_attention_heads": 2,
    "num_hidden_layers": 1,
}
_TOKENIZER = {
    "version": "1.0",
    "added_tokens": [],
    "pre_tokenizer": {"type": "WhitespaceSplit"},
    "post_processor": {
        "type": "BertProcessing",
        "cls": ["[CLS]", 1],
        "sep": ["[SEP]", 2],
    },
    "model": {
        "type": "WordPiece",
        "unk_token": "[UNK]",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 100,
        "vocab": {word: index for index, word in enumerate(WORDS)},
    },
}


def write_tiny_model(
    folder, *, seed=0, pooling="mean_tokens", modules=("Normalize",), **config
):
    """Write a BERT sentence model."""
    shapes = {
        "embeddings.word_embeddings": (len(WORDS), WIDTH),
        "embeddings.position_embeddings": (32, WIDTH),
        "embeddings.token_type_embeddings": (2, WIDTH),
        "embeddings.LayerNorm": (WIDTH,),
    }
    block = {
        "attention.self.query": (WIDTH, WIDTH),
        "attention.self.key": (WIDTH, WIDTH),
        "attention.self.value": (WIDTH, WIDTH),
        "attention.output.dense": (WIDTH, WIDTH),
        "attention.output.LayerNorm": (WIDTH,),
        "intermediate.dense": (16, WIDTH),
        "output.dense": (WIDTH, 16),
        "output.LayerNorm": (WIDTH,),
    }
    shapes |= {f"encoder.layer.0.{name}": shape for name, shape in block.items()}
    bert = {"model_type": "bert", "hidden_act": "gelu", "layer_norm_eps": 1e-12}
    files = {
        "config.json": _SHAPE | bert | config,
        "tokenizer.json": _TOKENIZER,
        "modules.json": [
            {"type": f"sentence_transformers.models.{name}"} for name in modules
        ],
        "sentence_bert_config.json": {"max_seq_length": 16},
        "1_Pooling/config.json": {f"pooling_mode_{pooling}": True},
    }
    return _write(folder, files, _layers(shapes, seed))


def write_tiny_siglip(folder):
    """Write a SigLIP for pictures of 16 pixels a side."""
    square, norm = (WIDTH, WIDTH), (WIDTH,)
    mlp = {"mlp.fc1": (16, WIDTH), "mlp.fc2": (WIDTH, 16)}
    block = {f"self_attn.{part}_proj": square for part in ("q", "k", "v", "out")}
    block |= mlp | {"layer_norm1": norm, "layer_norm2": norm}
    head = mlp | {"attention.out_proj": square, "layernorm": norm}
    shapes = {
        "text_model.embeddings.token_embedding": (len(WORDS), WIDTH),
        "text_model.embeddings.position_embedding": (32, WIDTH),
        "text_model.final_layer_norm": norm,
        "text_model.head": square,
        "vision_model.embeddings.patch_embedding": (WIDTH, 3, 8, 8),
        "vision_model.embeddings.position_embedding": (4, WIDTH),
        "vision_model.post_layernorm": norm,
    }
    shapes |= {f"vision_model.head.{name}": shape for name, shape in head.items()}
    for tower in ("text_model", "vision_model"):
        shapes |= {f"{tower}.encoder.layers.0.{n}": shape for n, shape in block.items()}
    weights = _layers(shapes | {"in_proj": (3 * WIDTH, WIDTH)}, seed=0)
    for part in ("weight", "bias"):
        name = f"vision_model.head.attention.in_proj_{part}"
        weights[name] = weights.pop(f"in_proj.{part}")
    weights["vision_model.head.probe"] = np.ones((1, 1, WIDTH), dtype=np.float32)
    files = {
        "config.json": {
            "model_type": "siglip",
            "text_config": _SHAPE,
            "vision_config": _SHAPE | {"image_size": 16},
        },
        "tokenizer.json": _TOKENIZER,
        "tokenizer_config.json": {
            "pad_token": "[SEP]",
            "tokenizer_class": "SiglipTokenizer",
        },
    }
    return _write(folder, files, weights)


def write_json(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    return folder


def _layers(shapes, seed):
    """Return weights that keep the values near 1, as a trained model's do."""
    rng, weights = np.random.default_rng(seed), {}
    for name, shape in shapes.items():
        is_table = name.endswith(("_embeddings", "token_embedding"))
        scale = 1 if is_table else np.prod(shape[1:]) ** -0.5
        weights[f"{name}.weight"] = rng.normal(0, scale, shape).astype(np.float32)
        weights[f"{name}.bias"] = rng.normal(0, 0.1, shape[0]).astype(np.float32)
    return weights


def _write(folder, files, weights):
    save_file(weights, write_json(folder, files) / "model.safetensors")
    return folder
