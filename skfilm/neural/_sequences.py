"""Texts as sequences of word numbers, beside any numeric columns."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import numpy as np

from skfilm.pretrained._word_vectors import check_some_word_matches, find_rows

Vocabulary = dict[str, int]


@dataclass(frozen=True)
class Texts:
    """Each row's words, and its numeric columns."""

    words: list[list[str]]
    numbers: np.ndarray

    def __len__(self) -> int:
        return len(self.words)


@dataclass(frozen=True)
class Sequences:
    """All texts end to end, so that a long one costs the others no padding."""

    words: np.ndarray
    starts: np.ndarray
    lengths: np.ndarray
    numbers: np.ndarray

    def __len__(self) -> int:
        return len(self.lengths)

    def padded(self, rows: np.ndarray) -> np.ndarray:
        """Return these rows' word numbers, with zeros up to the longest of them."""
        lengths = self.lengths[rows, None]
        positions = np.arange(max(lengths.max(), 1))
        real = positions < lengths
        padded = np.zeros(real.shape, dtype=np.int32)
        padded[real] = self.words[(self.starts[rows, None] + positions)[real]]
        return padded


def encode(texts: Texts, vocabulary: Vocabulary, max_length: int) -> Sequences:
    """Look up the first ``max_length`` known words of each text."""
    known = [
        list(islice(filter(None, map(vocabulary.get, text)), max_length))
        for text in texts.words
    ]
    lengths = np.array([len(text) for text in known])
    words = np.fromiter(chain.from_iterable(known), dtype=np.int32)
    return Sequences(words, lengths.cumsum() - lengths, lengths, texts.numbers)


def learn_vocabulary(
    texts: list[list[str]], max_words: int, vectors: Any, *, fill: bool
) -> Vocabulary:
    """Rank the words from 1 by frequency; with vectors, only those that have one.

    With ``fill``, the room that is left goes to the vectors' own first words, their
    commonest, so that a new text's words count even if no training text had them.
    """
    counts = Counter(chain.from_iterable(texts))
    words = sorted(counts, key=lambda word: (-counts[word], word))
    if vectors is not None:
        check_some_word_matches(vectors, words)
        if fill:
            words += [str(word).lower() for word in vectors.index_to_key[:max_words]]
        rows = find_rows(vectors, words)
        words = list(
            dict.fromkeys(
                word for word, row in zip(words, rows, strict=True) if row >= 0
            )
        )
    return {word: number for number, word in enumerate(words[:max_words], start=1)}
