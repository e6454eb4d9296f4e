"""The mean word vector of a text."""

from __future__ import annotations

from itertools import chain
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from scipy import sparse
from sklearn.base import ClassNamePrefixFeaturesOutMixin
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted
from tqdm.auto import tqdm

from skfilm.pretrained._word_vectors import (
    SharedVectorsMixin,
    VectorSource,
    find_rows,
    load_vectors,
)
from skfilm.table._column_step import ColumnStep
from skfilm.table._gc import collector_paused
from skfilm.table._words import Tokenizer

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


class Word2VecMean(SharedVectorsMixin, ClassNamePrefixFeaturesOutMixin, ColumnStep):
    """Represent a text by the mean of its words' vectors.

    A cell is raw text, which is split into lower-case words, or a list of words, which
    is used as it is. No word is removed: put a :class:`TextCleaner` first for that.
    Unknown words are ignored, and a text with no known word gives zeros.

    Parameters
    ----------
    vector_size : int, default=100
        Width of the vectors to train.
    vectors : KeyedVectors, path or str, default=None
        Pretrained vectors to use in place of training: a gensim ``KeyedVectors``, a
        word2vec or GloVe file (a binary one has ``.bin`` in its name), or a gensim-data
        name such as ``"glove-wiki-gigaword-100"``. They are loaded once in a process,
        and clones share them.
    weighting : {"uniform", "idf"}, default="uniform"
        A plain mean, or one weighted by inverse document frequency in the training
        texts.
    algorithm : {"cbow", "skipgram"}, default="cbow"
        What to train. Both use negative sampling.
    window : int, default=5
        Greatest distance between a word and its context.
    min_count : int, default=1
        Words seen fewer times get no vector.
    negative : int, default=5
        Negative samples for each word.
    epochs : int, default=10
        Passes over the texts.
    n_jobs : int, default=None
        Training threads. With more than one, the result is not reproducible.
    random_state : int, RandomState or None, default=None
        Seed for training.
    verbose : bool, default=False
        Show a progress bar while training.

    Attributes
    ----------
    vectors_ : gensim.models.KeyedVectors
        The word vectors.
    idf_ : ndarray of shape (n_words,) or None
        The weight of each word of ``vectors_``, if ``weighting="idf"``.

    Examples
    --------
    >>> from skfilm import Word2VecMean
    >>> synopses = ["A thief in Paris", "A spy in Rome"]
    >>> encoder = Word2VecMean(8, random_state=0).fit(synopses)
    >>> encoder.transform(["The spy and the thief"]).shape
    (1, 8)
    """

    def __init__(
        self,
        vector_size: int = 100,
        *,
        vectors: VectorSource | None = None,
        weighting: str = "uniform",
        algorithm: str = "cbow",
        window: int = 5,
        min_count: int = 1,
        negative: int = 5,
        epochs: int = 10,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        verbose: bool = False,
    ) -> None:
        self.vector_size = vector_size
        self.vectors = vectors
        self.weighting = weighting
        self.algorithm = algorithm
        self.window = window
        self.min_count = min_count
        self.negative = negative
        self.epochs = epochs
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any = None) -> Self:
        """Train or load the vectors, and count the documents that each word is in."""
        self._check_parameters()
        documents = Tokenizer().split_column(X)
        self._note_column(X)
        pretrained = self.vectors is not None
        self.vectors_ = (
            load_vectors(self.vectors) if pretrained else self._train(documents)
        )
        self.idf_ = self._idf(documents) if self.weighting == "idf" else None
        return self

    @collector_paused()
    def transform(self, X: Any) -> np.ndarray:
        """Return one float32 vector a text."""
        check_is_fitted(self, "vectors_")
        weights = self._count(Tokenizer().split_column(X))
        if self.idf_ is not None:
            weights.data *= self.idf_[weights.indices]
        totals = weights.sum(axis=1)
        sums = (weights @ self.vectors_.vectors).astype(np.float32, copy=False)
        sums /= np.where(totals > 0, totals, 1)[:, None]
        return sums

    @property
    def _n_features_out(self) -> int:
        return self.vectors_.vector_size

    def _check_parameters(self) -> None:
        choices = {"weighting": ("uniform", "idf"), "algorithm": ("cbow", "skipgram")}
        for name, allowed in choices.items():
            if (value := getattr(self, name)) not in allowed:
                raise ValueError(
                    f"{name}={value!r} is not known. Use one of {allowed}."
                )
        # gensim would fail on these in a worker thread, where no caller sees it.
        for name in ("vector_size", "window", "negative", "epochs"):
            check_scalar(getattr(self, name), name, Integral, min_val=1)

    def _train(self, documents: list[list[str]]) -> KeyedVectors:
        from gensim.models import Word2Vec
        from gensim.models.callbacks import CallbackAny2Vec

        model = Word2Vec(
            vector_size=self.vector_size,
            sg=int(self.algorithm == "skipgram"),
            window=self.window,
            min_count=self.min_count,
            negative=self.negative,
            workers=effective_n_jobs(self.n_jobs or 1),
            seed=check_random_state(self.random_state).randint(np.iinfo(np.int32).max),
        )
        model.build_vocab(documents)
        if len(model.wv):
            with tqdm(
                total=self.epochs, desc="Word2Vec", disable=not self.verbose
            ) as bar:
                progress = CallbackAny2Vec()
                progress.on_epoch_end = lambda _: bar.update()
                model.train(
                    documents,
                    total_examples=len(documents),
                    epochs=self.epochs,
                    callbacks=[progress],
                )
        return model.wv

    def _count(self, documents: list[list[str]]) -> sparse.csr_array:
        """Return texts by words, with a 1 for each occurrence of a known word."""
        words = np.array(list(chain.from_iterable(documents)), dtype=object)
        codes, distinct = pd.factorize(words)
        rows = find_rows(self.vectors_, distinct)[codes]
        known = rows >= 0
        word_ends = np.cumsum([0, *map(len, documents)])
        known_ends = np.concatenate([[0], np.cumsum(known)])[word_ends]
        return sparse.csr_array(
            (np.ones(known_ends[-1], dtype=np.float32), rows[known], known_ends),
            shape=(len(documents), len(self.vectors_.vectors)),
        )

    def _idf(self, documents: list[list[str]]) -> np.ndarray:
        """Return the smoothed weights that ``TfidfVectorizer`` uses."""
        counts = self._count(documents)
        counts.sum_duplicates()
        frequency = np.bincount(counts.indices, minlength=counts.shape[1])
        return (np.log((1 + len(documents)) / (1 + frequency)) + 1).astype(np.float32)
