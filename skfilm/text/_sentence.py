"""Pretrained sentence vectors."""

import os
from typing import Any, Self

import numpy as np
from joblib import Memory
from sklearn.base import ClassNamePrefixFeaturesOutMixin
from sklearn.utils.validation import check_is_fitted

from skfilm.pretrained._vector_cache import open_cache
from skfilm.table._column_step import ColumnStep
from skfilm.table._words import as_texts
from skfilm.text._sentence_model import load_sentence_model


class SentenceEncoder(ClassNamePrefixFeaturesOutMixin, ColumnStep):
    """Represent a text by the vector of a pretrained sentence-transformers model.

    It runs on Keras, and needs the ``pretrained`` extra. Give it raw text, not cleaned
    text. A blank text gives zeros, and a long one is cut at the model's limit. Vectors
    are remembered, so a search encodes each text once. A fitted encoder holds the
    weights, and needs no files.

    Parameters
    ----------
    model : str or path, default="sentence-transformers/all-MiniLM-L6-v2"
        A BERT sentence model, by its name on huggingface.co or its folder. The default
        reads English. For other languages use
        ``"sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"``.
    memory : str, path or joblib.Memory, default=None
        A folder in which to keep the vectors, for other processes and later runs.
        Without one, each process remembers the latest 256 MB.
    verbose : bool, default=False
        Show progress bars.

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
        memory: str | os.PathLike[str] | Memory | None = None,
        verbose: bool = False,
    ) -> None:
        self.model = model
        self.memory = memory
        self.verbose = verbose

    def fit(self, X: Any, y: Any = None) -> Self:
        """Load or download the model. Nothing is learnt from the texts."""
        as_texts(X)
        self._note_column(X)
        self.model_ = load_sentence_model(self.model, self.verbose)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Return one float32 vector a text."""
        check_is_fitted(self, "model_")
        texts = [text.strip() for text in as_texts(X)]
        model, progress = self.model_, {"desc": "Encoding", "disable": not self.verbose}
        with open_cache(model.fingerprint, self.memory) as cache:
            return cache.vectors(texts, model.width, model.encode, progress)

    @property
    def _n_features_out(self) -> int:
        return self.model_.width
