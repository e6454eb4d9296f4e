"""A sentence model with random weights, in the layout that Hugging Face publishes."""

import json

import numpy as np
from safetensors.numpy import save_file

WORDS = ["[UNK]", "[CLS]", "[SEP]", "a", "spy", "love", "war", "young", "town", "night"]
WIDTH = 8


def write_tiny_model(
    folder, *, seed=0, pooling="mean_tokens", modules=("Normalize",), **config
):
    rng = np.random.default_rng(seed)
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
    weights = {}
    for name, shape in shapes.items():
        weights[f"{name}.weight"] = rng.normal(size=shape).astype(np.float32)
        weights[f"{name}.bias"] = rng.normal(size=shape[0]).astype(np.float32)

    files = {
        "config.json": {
            "model_type": "bert",
            "hidden_size": WIDTH,
            "hidden_act": "gelu",
            "layer_norm_eps": 1e-12,
            "max_position_embeddings": 32,
            "num_attention_heads": 2,
            "num_hidden_layers": 1,
        }
        | config,
        "tokenizer.json": {
            "version": "1.0",
            "added_tokens": [],
            "pre_tokenizer": {"type": "Whitespace"},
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
        },
        "modules.json": [
            {"type": f"sentence_transformers.models.{name}"} for name in modules
        ],
        "sentence_bert_config.json": {"max_seq_length": 16},
        "1_Pooling/config.json": {f"pooling_mode_{pooling}": True},
    }
    (folder / "1_Pooling").mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    save_file(weights, folder / "model.safetensors")
    return folder
