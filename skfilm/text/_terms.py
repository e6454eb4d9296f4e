"""TF-IDF of words, of their pieces and of pairs of pieces."""

from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd
import regex
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from skfilm._fitting import all_or_nothing
from skfilm.table._column_step import ColumnStep
from skfilm.table._words import Document, as_documents

# A Chinese character, or a word's first five letters: a stem that needs no language.
_PIECE = regex.compile(r"(\p{Han}|\S{1,5})[^\s\p{Han}]*")
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class TermWeights(ColumnStep):
    """Turn texts that are split into words, or lists of words, into sparse TF-IDF.

    A term is a word, a piece of one, or two neighbouring pieces. A piece is a Chinese
    character or a word's first five letters. Terms are 64-bit hashes, which numpy pairs
    and counts several times faster than ``TfidfVectorizer`` does strings. The weights
    are that class's, with ``sublinear_tf``. A fold with no terms is not an error.

    Parameters
    ----------
    min_frequency : int, default=2
        The least number of training texts that have a term.
    pieces : bool, default=True
        Whether pieces and their pairs are terms, beside whole words.

    Attributes
    ----------
    terms_ : Index
        The hash of each output column's term.
    idf_ : ndarray
        Its inverse document frequency.

    Examples
    --------
    >>> from skfilm import TermWeights
    >>> texts = ["shark attack", "shark returns", "lovers meet"]
    >>> TermWeights(pieces=False).fit_transform(texts).toarray().tolist()
    [[1.0], [1.0], [0.0]]
    """

    def __init__(self, min_frequency: int = 2, *, pieces: bool = True) -> None:
        self.min_frequency = min_frequency
        self.pieces = pieces

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the terms and how rare each is."""
        self._learn(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> sparse.csr_array:
        """Learn the terms, and return each text's weights."""
        return self._weigh(self._learn(X))

    def transform(self, X: Any) -> sparse.csr_array:
        """Return each text's weights, at unit length."""
        check_is_fitted(self)
        texts = as_documents(X)
        rows, terms = _find_terms(texts, self.pieces)
        columns = self.terms_.get_indexer(terms)
        known = columns >= 0
        return self._weigh(
            _count(rows[known], columns[known], (len(texts), len(self.terms_)))
        )

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return each term's hash, in hexadecimal."""
        check_is_fitted(self)
        return np.array([f"{term:016x}" for term in self.terms_], dtype=object)

    @all_or_nothing
    def _learn(self, X: Any) -> sparse.csr_array:
        texts = as_documents(X)
        rows, terms = _find_terms(texts, self.pieces)
        columns, distinct = pd.factorize(terms)
        counts = _count(rows, columns, (len(texts), len(distinct)))
        n_texts = np.bincount(counts.indices, minlength=len(distinct))
        (kept,) = np.nonzero(n_texts >= self.min_frequency)
        self.terms_ = pd.Index(distinct[kept])
        idf = np.log((1 + len(texts)) / (1 + n_texts[kept])) + 1
        self.idf_ = idf.astype(np.float32)
        return counts[:, kept]

    def _weigh(self, counts: sparse.csr_array) -> sparse.csr_array:
        counts.data = (1 + np.log(counts.data)) * self.idf_[counts.indices]
        lengths = np.sqrt(counts.power(2).sum(axis=1))
        counts.data /= np.repeat(lengths, np.diff(counts.indptr))
        return counts


def _find_terms(
    texts: list[Document], with_pieces: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Return the row and the hash of every occurrence of a term."""
    word_rows, words = _hash([t.split() if isinstance(t, str) else t for t in texts])
    if not with_pieces:
        return word_rows, words
    joined = (text if isinstance(text, str) else " ".join(text) for text in texts)
    piece_rows, pieces = _hash([_PIECE.findall(text) for text in joined])
    pieces = ~pieces  # The piece "spy" is not the word "spy".
    same_text = piece_rows[:-1] == piece_rows[1:]
    pairs = (pieces[:-1] * _MIXER + pieces[1:])[same_text]
    rows = np.concatenate([word_rows, piece_rows, piece_rows[1:][same_text]])
    return rows, np.concatenate([words, pieces, pairs])


def _hash(documents: list[list[str]]) -> tuple[np.ndarray, np.ndarray]:
    lengths = np.fromiter(map(len, documents), dtype=np.intp)
    rows = np.repeat(np.arange(len(documents), dtype=np.int32), lengths)
    strings = np.fromiter(chain.from_iterable(documents), dtype=object)
    return rows, pd.util.hash_array(strings, categorize=False)


def _count(
    rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]
) -> sparse.csr_array:
    ones = np.ones(len(rows), dtype=np.float32)
    return sparse.csr_array((ones, (rows, columns.astype(np.int32))), shape=shape)
