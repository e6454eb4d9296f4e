"""TF-IDF of words, of their pieces and of pairs of pieces."""

from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd
import regex
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from skfilm._column_step import ColumnStep
from skfilm._words import as_texts

# A Chinese character, or a word's first five letters: a stem that needs no language.
_PIECE = regex.compile(r"(\p{Han}|\S{1,5})[^\s\p{Han}]*")
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class TermWeights(ColumnStep):
    """Weigh the terms of texts that ``TextCleaner`` has split into words.

    A term is a word, a piece of one, or two neighbouring pieces, seen in at least two
    training texts. Terms are 64-bit hashes, which numpy pairs and counts several times
    faster than ``TfidfVectorizer`` does strings. Weights are that class's, with
    ``sublinear_tf``.
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> sparse.csr_array:
        texts = as_texts(X)
        rows, terms = _find_terms(texts)
        columns, distinct = pd.factorize(terms)
        counts = _count(rows, columns, (len(texts), len(distinct)))
        n_texts = np.bincount(counts.indices, minlength=len(distinct))
        (kept,) = np.nonzero(n_texts >= 2)
        self.terms_ = pd.Index(distinct[kept])
        self.idf_ = (np.log((1 + len(texts)) / (1 + n_texts[kept])) + 1).astype(
            np.float32
        )
        return self._weigh(counts[:, kept])

    def transform(self, X: Any) -> sparse.csr_array:
        check_is_fitted(self)
        texts = as_texts(X)
        rows, terms = _find_terms(texts)
        columns = self.terms_.get_indexer(terms)
        known = columns >= 0
        return self._weigh(
            _count(rows[known], columns[known], (len(texts), len(self.terms_)))
        )

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array([f"{term:016x}" for term in self.terms_], dtype=object)

    def _weigh(self, counts: sparse.csr_array) -> sparse.csr_array:
        counts.data = (1 + np.log(counts.data)) * self.idf_[counts.indices]
        lengths = np.sqrt(counts.power(2).sum(axis=1))
        counts.data /= np.repeat(lengths, np.diff(counts.indptr))
        return counts


def _find_terms(texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Return the row and the hash of every occurrence of a term."""
    word_rows, words = _hash([text.split() for text in texts])
    piece_rows, pieces = _hash([_PIECE.findall(text) for text in texts])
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
