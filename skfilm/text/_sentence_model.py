"""A sentence-transformers model: its files, its tokenizer and its pooling."""

import json
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

import joblib
import numpy as np
from sklearn.preprocessing import normalize

from skfilm.pretrained._hub import model_folder
from skfilm.table._validation import import_extra

_FILES = ("config.json", "model.safetensors", "tokenizer.json")
_SETTINGS = ("modules.json", "sentence_bert_config.json", "1_Pooling/config.json")
# Enough to keep the matrix products busy, and few enough to fit the CPU's cache.
_TOKENS_PER_BATCH = 512


@dataclass(eq=False, repr=False)
class SentenceModel:
    """All that encoding needs, in memory, so that a pickle works without the files."""

    config: dict[str, Any]
    weights: dict[str, np.ndarray]
    tokenizer_json: str
    max_tokens: int
    first_token_only: bool
    unit_length: bool

    @property
    def width(self) -> int:
        """The number of dimensions of a vector."""
        return self.config["hidden_size"]

    @cached_property
    def fingerprint(self) -> str:
        """A hash of everything that a vector depends on, apart from its text."""
        return joblib.hash(
            [getattr(self, field) for field in self.__dataclass_fields__]
        )

    def encode(self, texts: Sequence[str]) -> Iterator[tuple[list[str], np.ndarray]]:
        """Yield batches of the texts, in any order, each with its vectors."""
        truncation = import_extra("tokenizers", "pretrained").Truncation(
            self.max_tokens
        )
        by_length: defaultdict[int, dict[str, list[int]]] = defaultdict(dict)
        for text in texts:
            ids = self._tokenizer.encode(text, padding=None, truncation=truncation).ids
            by_length[len(ids)][text] = ids
        for length, ids_of in by_length.items():
            group, size = list(ids_of), max(1, _TOKENS_PER_BATCH // length)
            for start in range(0, len(group), size):
                batch = group[start : start + size]
                batch_ids = np.array([ids_of[text] for text in batch], dtype=np.int32)
                tokens = np.asarray(self._network(batch_ids))
                vectors = (
                    tokens[:, 0].copy()
                    if self.first_token_only
                    else tokens.mean(axis=1)
                )
                yield batch, normalize(vectors) if self.unit_length else vectors

    @cached_property
    def _tokenizer(self) -> Any:
        tokenizers = import_extra("tokenizers", "pretrained")
        return tokenizers.Tokenizer.from_str(self.tokenizer_json).compile()

    @cached_property
    def _network(self) -> Callable[[np.ndarray], Any]:
        from skfilm.text._bert import build_bert

        return build_bert(self.config, self.weights)

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in vars(self).items()
            if not name.startswith("_")
        }

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # It never changes, and may weigh half a gigabyte.


def load_sentence_model(model: str | os.PathLike[str], verbose: bool) -> SentenceModel:
    """Return the model of a hub name or a folder, which is read once in a process."""
    folder = model_folder(model, _FILES, optional=_SETTINGS, verbose=verbose).resolve()
    paths = [folder / name for name in (*_FILES, *_SETTINGS)]
    return _read(
        folder, tuple(path.stat().st_mtime_ns for path in paths if path.exists())
    )


@lru_cache(maxsize=2)
def _read(folder: Path, version: tuple[int, ...]) -> SentenceModel:
    """Read a folder, and read it again only if its ``version`` changes."""

    def settings(name: str, default: Any = None) -> Any:
        return (
            json.loads((folder / name).read_bytes())
            if (folder / name).exists()
            else default
        )

    config = settings("config.json")
    modules = {
        module["type"].rpartition(".")[2] for module in settings("modules.json", [])
    }
    pooling = {
        name.removeprefix("pooling_mode_")
        for name, chosen in settings("1_Pooling/config.json", {}).items()
        if name.startswith("pooling_mode_") and chosen
    }
    needs = {
        config.get("model_type"),
        config.get("position_embedding_type", "absolute"),
    }
    supported = {"bert", "absolute", "Transformer", "Pooling", "Normalize"}
    supported.add("cls_token" if pooling == {"cls_token"} else "mean_tokens")
    if unsupported := (needs | modules | pooling) - supported:
        raise ValueError(
            f"The model in {str(folder)!r} needs {sorted(map(str, unsupported))}. "
            "SentenceEncoder runs BERT models with mean or first-token pooling, such "
            "as 'sentence-transformers/all-MiniLM-L6-v2'."
        )
    weights = import_extra("safetensors.numpy", "pretrained").load_file(
        folder / _FILES[1]
    )
    longest = config["max_position_embeddings"]
    return SentenceModel(
        config,
        {
            name.removeprefix("bert."): values
            for name, values in sorted(weights.items())
        },
        (folder / "tokenizer.json").read_text(encoding="utf-8"),
        max_tokens=settings("sentence_bert_config.json", {}).get("max_seq_length")
        or longest,
        first_token_only="cls_token" in pooling,
        unit_length="Normalize" in modules,
    )
