"""The mean word vector of a text."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from joblib import effective_n_jobs
from scipy import sparse
from sklearn.base import ClassNamePrefixFeaturesOutMixin
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted
from tqdm.auto import tqdm

from skfilm._fitting import all_or_nothing, plain_output
from skfilm.pretrained._word_vectors import (
    SharedVectorsMixin,
    VectorSource,
    check_some_word_matches,
    find_rows,
    load_vectors,
)
from skfilm.table._column_step import ColumnStep
from skfilm.table._words import Tokenizer, as_documents
from skfilm.text._refine import refine_vectors, unit_rows

if TYPE_CHECKING:
    from gensim.models import Word2Vec


class Word2VecMean(SharedVectorsMixin, ClassNamePrefixFeaturesOutMixin, ColumnStep):
    """Represent a text by the mean of its words' vectors.

    A cell is raw text, which is split into lower-case words, or a list of words, which
    is used as it is. Unknown words are ignored, and a text with no known word gives
    zeros. The defaults learn from as few as several hundred synopses.

    Parameters
    ----------
    vector_size : int, default=100
        Width of the vectors to train.
    vectors : KeyedVectors, path or str, default=None
        Pretrained vectors to use in place of training: a gensim ``KeyedVectors``, a
        word2vec or GloVe file (a binary one has ``.bin`` in its name), or a gensim-data
        name such as ``"glove-wiki-gigaword-100"``. They are loaded once in a process,
        and clones share them. It is an error if they have none of the texts' words.
    refine : bool, default=True
        Centre the trained vectors, let words of one stem share what they learnt, and
        scale each text's mean to unit length. False gives the plain mean of word2vec's
        own vectors. Pretrained vectors are never refined.
    stop_words : bool or list of str, default=True
        The words to leave out of raw text, as in :class:`TextCleaner`. Pretrained
        vectors read every word.
    weighting : {"auto", "uniform", "idf"}, default="auto"
        A plain mean, or one weighted by inverse document frequency in the training
        texts. "auto" is "idf" for refined vectors, and otherwise "uniform".
    algorithm : {"cbow", "skipgram"}, default="cbow"
        What to train. Both use negative sampling.
    window : int, default=15
        Greatest distance between a word and its context.
    min_count : int, default=1
        Words seen fewer times get no vector.
    negative : int, default=5
        Negative samples for each word.
    epochs : int or "auto", default="auto"
        Passes over the texts. "auto" makes more of them over less text.
    learning_rate : float, default=0.1
        The first step size. gensim's own 0.025 suits millions of words.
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
        The weight of each word of ``vectors_``, if the mean is weighted.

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
        refine: bool = True,
        stop_words: bool | Collection[str] = True,
        weighting: str = "auto",
        algorithm: str = "cbow",
        window: int = 15,
        min_count: int = 1,
        negative: int = 5,
        epochs: int | str = "auto",
        learning_rate: float = 0.1,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        verbose: bool = False,
    ) -> None:
        self.vector_size = vector_size
        self.vectors = vectors
        self.refine = refine
        self.stop_words = stop_words
        self.weighting = weighting
        self.algorithm = algorithm
        self.window = window
        self.min_count = min_count
        self.negative = negative
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    @all_or_nothing
    @plain_output
    def fit(self, X: Any, y: Any = None) -> Self:
        """Train or load the vectors, and count the texts that each word is in."""
        self._check_parameters()
        documents = self._tokenizer.split_column(X)
        self._note_column(X)
        if self.vectors is None:
            model = self._train(documents)
            self.vectors_ = model.wv
        else:
            self.vectors_ = load_vectors(self.vectors)
            check_some_word_matches(self.vectors_, chain.from_iterable(documents))

        self.idf_ = None
        if self.weighting == "idf" or (self.weighting == "auto" and self._is_refined):
            self.idf_ = _idf(self._weigh(documents))
        if self._is_refined and len(self.vectors_):
            self.vectors_.vectors = refine_vectors(
                model, documents, self._weigh(documents)
            )
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Return one float32 vector a text."""
        check_is_fitted(self, "vectors_")
        split = self._tokenizer
        # One text at a time: all their words at once would overflow the cache.
        weights = self._weigh(
            split(text) if isinstance(text, str) else text for text in as_documents(X)
        )
        sums = (weights @ self.vectors_.vectors).astype(np.float32, copy=False)
        if self._is_refined:
            return unit_rows(sums)
        totals = weights.sum(axis=1)
        sums /= np.where(totals > 0, totals, 1)[:, None]
        return sums

    @property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(stop_words=self.stop_words if self.vectors is None else False)

    @property
    def _is_refined(self) -> bool:
        return self.refine and self.vectors is None

    @property
    def _n_features_out(self) -> int:
        return self.vectors_.vector_size

    def _check_parameters(self) -> None:
        choices = {
            "weighting": ("auto", "uniform", "idf"),
            "algorithm": ("cbow", "skipgram"),
        }
        for name, allowed in choices.items():
            if (value := getattr(self, name)) not in allowed:
                raise ValueError(
                    f"{name}={value!r} is not known. Use one of {allowed}."
                )
        # gensim would fail on these in a worker thread, where no caller sees it.
        for name in ("vector_size", "window", "negative"):
            check_scalar(getattr(self, name), name, Integral, min_val=1)
        if self.epochs != "auto":
            check_scalar(self.epochs, "epochs", Integral, min_val=1)
        bounds = {"min_val": 0, "max_val": 1, "include_boundaries": "right"}
        check_scalar(self.learning_rate, "learning_rate", Real, **bounds)

    def _train(self, documents: list[list[str]]) -> Word2Vec:
        from gensim.models import Word2Vec
        from gensim.models.callbacks import CallbackAny2Vec
        from gensim.models.word2vec import MAX_WORDS_IN_BATCH

        # gensim drops whatever a text has past this length.
        passages = [
            words[start : start + MAX_WORDS_IN_BATCH]
            for words in documents
            for start in range(0, len(words) or 1, MAX_WORDS_IN_BATCH)
        ]
        model = Word2Vec(
            vector_size=self.vector_size,
            sg=int(self.algorithm == "skipgram"),
            window=self.window,
            min_count=self.min_count,
            negative=self.negative,
            alpha=self.learning_rate,
            workers=effective_n_jobs(self.n_jobs or 1),
            seed=check_random_state(self.random_state).randint(np.iinfo(np.int32).max),
        )
        model.build_vocab(passages)
        n_words = model.corpus_total_words
        if not n_words:  # A fold of blank texts.
            return model
        if not len(model.wv):
            raise ValueError(
                f"No word of the texts appears min_count={self.min_count} times, so "
                "none would get a vector. Lower min_count."
            )
        epochs = _epochs_for(n_words) if self.epochs == "auto" else self.epochs
        with tqdm(total=epochs, desc="Word2Vec", disable=not self.verbose) as bar:
            progress = CallbackAny2Vec()
            progress.on_epoch_end = lambda _: bar.update()
            model.train(
                passages,
                total_examples=len(passages),
                epochs=epochs,
                callbacks=[progress],
            )
        return model

    def _weigh(self, documents: Iterable[list[str]]) -> sparse.csr_array:
        """Return texts by words, with an entry for each occurrence of a known word."""
        lengths = [0]

        def measured() -> Iterator[list[str]]:
            for words in documents:
                lengths.append(len(words))
                yield words

        rows = find_rows(self.vectors_, chain.from_iterable(measured()))
        ends = np.cumsum(lengths)
        ends -= np.searchsorted(np.flatnonzero(rows < 0), ends)
        rows = rows[rows >= 0]
        weights = np.ones(len(rows), "f4") if self.idf_ is None else self.idf_[rows]
        shape = len(ends) - 1, len(self.vectors_.vectors)
        return sparse.csr_array((weights, rows, ends), shape=shape)


def _epochs_for(n_words: int) -> int:
    # From genre AUC on validation films: 40 passes suit 11,000 words, and 15 55,000.
    return min(max(round(4000 / math.sqrt(n_words)), 5), 50)


def _idf(counts: sparse.csr_array) -> np.ndarray:
    """Return the smoothed weights that ``TfidfVectorizer`` uses."""
    counts.sum_duplicates()
    frequency = np.bincount(counts.indices, minlength=counts.shape[1])
    return (np.log((1 + counts.shape[0]) / (1 + frequency)) + 1).astype(np.float32)
