"""Pretrained sentence vectors."""

import os
from functools import partial
from typing import Any, Self

import numpy as np
from joblib import Memory
from sklearn.base import ClassNamePrefixFeaturesOutMixin
from sklearn.utils.validation import check_is_fitted

from skfilm._fitting import all_or_nothing
from skfilm.pretrained._network import on_every_core
from skfilm.pretrained._vector_cache import cached_vectors
from skfilm.table._column_step import ColumnStep
from skfilm.table._words import as_texts
from skfilm.text._sentence_files import load_sentence_model


class SentenceEncoder(ClassNamePrefixFeaturesOutMixin, ColumnStep):
    """Represent a text by the vector of a pretrained sentence-transformers model.

    It runs on ONNX Runtime, and needs the ``pretrained`` extra. Give it raw text, not
    cleaned text. A blank text gives zeros, and a long one is cut at the model's limit.
    Vectors are remembered, so a search encodes each text once. A fitted encoder holds
    the weights, and needs no files.

    Parameters
    ----------
    model : str or path, default="sentence-transformers/all-MiniLM-L6-v2"
        A name on huggingface.co, or a folder: a BERT, or any model that has an ONNX
        export. The default reads English. For other languages use
        ``"sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"``. With
        ``"siglip"``, a text's vector lies near those that :class:`ImageEmbedder` gives
        to the pictures that it describes.
    precision : {"int8", "float32"}, default="int8"
        ``"float32"`` gives the model's published vectors. ``"int8"`` gives nearly the
        same ones in about half the time.
    memory : str, path or joblib.Memory, default=None
        A folder in which to keep the vectors, for other processes and later runs.
        Without one, each process remembers the latest 256 MB.
    verbose : bool, default=False
        Show the progress of encoding. A download always shows its own.

    Attributes
    ----------
    model_ : object
        The model's tokenizer and weights.

    Examples
    --------
    >>> from skfilm import SentenceEncoder
    >>> synopses = ["A shark terrorises a beach town."]
    >>> SentenceEncoder().fit_transform(synopses).shape  # doctest: +SKIP
    (1, 384)
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = "sentence-transformers/all-MiniLM-L6-v2",
        *,
        precision: str = "int8",
        memory: str | os.PathLike[str] | Memory | None = None,
        verbose: bool = False,
    ) -> None:
        self.model = model
        self.precision = precision
        self.memory = memory
        self.verbose = verbose

    @all_or_nothing
    def fit(self, X: Any, y: Any = None) -> Self:
        """Load or download the model. Nothing is learnt from the texts."""
        as_texts(X)
        self._note_column(X)
        self.model_ = load_sentence_model(self.model, self.precision)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Return one float32 vector a text."""
        check_is_fitted(self, "model_")
        return cached_vectors(
            [text.strip() for text in as_texts(X)],
            partial(on_every_core, self.model_.encode),
            width=self.model_.width,
            fingerprint=self.model_.fingerprint,
            memory=self.memory,
            progress={"unit": "text", "disable": not self.verbose},
        )

    @property
    def _n_features_out(self) -> int:
        return self.model_.width
