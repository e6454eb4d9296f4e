"""Reading a model in the layout of sentence-transformers, or SigLIP's text tower."""

import json
import os
from pathlib import Path
from typing import Any

from skfilm._cache import loaded_once
from skfilm.pretrained._architectures import (
    SIGLIP,
    SIGLIP_FILES,
    bert,
    can_build_bert,
    read_weights,
    siglip_config,
    siglip_text,
)
from skfilm.pretrained._hub import ModelFiles
from skfilm.pretrained._network import Network, check_precision
from skfilm.table._validation import import_extra
from skfilm.text._sentence_model import SentenceModel, SentenceSettings

_WEIGHTS = "model.safetensors"
_EXPORTS = ("onnx/model.onnx", "model.onnx")
_SENTENCE_FILES = (
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "1_Pooling/config.json",
)
_USUAL_FILES = (*SIGLIP_FILES, "modules.json", *_SENTENCE_FILES)
# Before sentence-transformers 5.4 a pooling was a flag, such as pooling_mode_cls_token.
_POOLING_OF_FLAG = {"mean_tokens": "mean", "cls_token": "cls"}
# These number their positions from 2.
_OFFSET_POSITIONS = ("roberta", "xlm-roberta", "camembert", "mpnet")


def load_sentence_model(model: str | os.PathLike[str], precision: str) -> SentenceModel:
    """Return the model of a hub name or a folder, which is built once in a process."""
    check_precision(precision)
    model = SIGLIP if model == "siglip" else model
    files = ModelFiles(
        model, SIGLIP_FILES if model == SIGLIP else _USUAL_FILES, "model"
    )
    config = files.settings("config.json")
    if config.get("model_type") == "siglip":
        settings, weights = _siglip_settings(files, config), _WEIGHTS
    else:
        settings, weights = _settings(files, config), _choose_weights(files, config)
    # The weights come last, as they take longest.
    for name in ("config.json", "tokenizer.json", weights):
        files.path(name)
    return _build(files.folder, weights, settings, precision)


def _siglip_settings(files: ModelFiles, config: dict[str, Any]) -> SentenceSettings:
    tokenizer = json.loads(files.path("tokenizer_config.json").read_bytes())
    return SentenceSettings(
        max_tokens=siglip_config(config, "text")["max_position_embeddings"],
        unit_length=True,
        lower_case=True,
        # Its tokenizer.json would keep "/", "<" and ">", which transformers drops.
        drop_punctuation=tokenizer.get("tokenizer_class") == "SiglipTokenizer",
        pad_token=tokenizer["pad_token"],
    )


def _settings(files: ModelFiles, config: dict[str, Any]) -> SentenceSettings:
    # Without the list of modules, a sentence model would silently lose its scaling.
    if not files.has("modules.json") and any(map(files.has, _SENTENCE_FILES)):
        files.path("modules.json")
    modules = {
        module["type"].rpartition(".")[2]: module.get("path", "")
        for module in files.settings("modules.json")
    }
    if "Pooling" in modules:
        name = f"{modules['Pooling'] or '1_Pooling'}/config.json"
        pooling = json.loads(files.path(name).read_bytes())
    else:
        pooling = files.settings("1_Pooling/config.json")
    modes = _pooling_modes(pooling)
    supported = {"Transformer", "Pooling", "Normalize"}
    supported.add("cls" if modes == {"cls"} else "mean")
    if unsupported := (set(modules) | modes) - supported:
        raise ValueError(
            f"The model {files.name!r} needs {sorted(unsupported)}. SentenceEncoder "
            "runs a transformer with mean or first-token pooling and no further layer, "
            "such as 'sentence-transformers/all-MiniLM-L6-v2'."
        )
    transformer = files.settings("sentence_bert_config.json")
    whole = files.settings("config_sentence_transformers.json")
    limit = transformer.get("max_seq_length") or files.settings(
        "tokenizer_config.json"
    ).get("model_max_length")
    positions = config.get("max_position_embeddings", 512)
    positions -= 2 * (config.get("model_type") in _OFFSET_POSITIONS)
    return SentenceSettings(
        max_tokens=min(limit or positions, positions),
        first_token_only="cls" in modes,
        unit_length="Normalize" in modules,
        prompt=(whole.get("prompts") or {}).get(whole.get("default_prompt_name")) or "",
        pool_prompt=pooling.get("include_prompt", True),
        lower_case=transformer.get("do_lower_case", False),
        max_width=whole.get("truncate_dim"),
    )


def _pooling_modes(pooling: dict[str, Any]) -> set[str]:
    if modes := pooling.get("pooling_mode"):
        return {modes} if isinstance(modes, str) else set(modes)
    flags = (
        name.removeprefix("pooling_mode_")
        for name, is_on in pooling.items()
        if name.startswith("pooling_mode_") and is_on
    )
    return {_POOLING_OF_FLAG.get(flag, flag) for flag in flags}


def _choose_weights(files: ModelFiles, config: dict[str, Any]) -> str:
    # A BERT's export gives the same vectors as our own graph, but more slowly.
    for name in [_WEIGHTS] * can_build_bert(config) + [*_EXPORTS]:
        if files.has(name):
            if name in _EXPORTS and files.has(f"{name}_data"):
                raise ValueError(
                    f"The model {files.name!r} has {name}_data, as do models of over "
                    "2 GB, which SentenceEncoder can't hold. Choose a smaller one."
                )
            return name
    if can_build_bert(config):
        return _WEIGHTS  # Asking for it gives the error that names it.
    raise ValueError(
        f"The model {files.name!r} is a {config.get('model_type')!r}, and has no "
        f"{_EXPORTS[0]}. SentenceEncoder runs a plain BERT, SigLIP, or any model that "
        "has that export. sentence-transformers writes one, with backend='onnx'."
    )


@loaded_once
def _build(
    folder: Path, weights: str, settings: SentenceSettings, precision: str
) -> SentenceModel:
    config, file = json.loads((folder / "config.json").read_bytes()), folder / weights
    if weights in _EXPORTS:
        model = import_extra("onnx", "pretrained").load(file)
    elif config["model_type"] == "siglip":
        tower = siglip_config(config, "text")
        model = siglip_text(tower, read_weights(file, "text_model."))
    else:
        model = bert(config, read_weights(file))
    tokenizer = (folder / "tokenizer.json").read_text(encoding="utf-8")
    built = SentenceModel(Network(model, precision), tokenizer, settings)
    built.encode("a")  # So that fit, not transform, meets an export that can't run.
    return built
