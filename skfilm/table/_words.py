"""Text to words: the one tokenizer behind every text step."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd
import regex
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from stop_words import LANGUAGE_MAPPING, get_stop_words

from skfilm.table._validation import as_column

LANGUAGES = frozenset({"auto", *LANGUAGE_MAPPING})

_HAN = regex.compile(r"\p{Han}")
_HAN_RUN_OR_WORD = regex.compile(r"(\p{Han}+)|([^\W\p{Han}]+)")
_WORD = regex.compile(r"\w+")
_LATIN_ACCENT = regex.compile(r"(?<=\p{Latin})\p{Mn}+")
# Soft hyphens, joiners, byte-order marks and emoji variants: pasted in, and never seen.
_INVISIBLE = regex.compile(r"[\u00ad\u200c\u200d\u2060\ufeff\ufe00-\ufe0f]")
_ASCII_SEPARATORS = bytes(
    code if _WORD.match(chr(code)) else ord(" ") for code in range(256)
)
# The library counts these as stop words, but they say who a story is about.
_CHINESE_PERSONS = frozenset("我你您他她它人")

Document = str | list[str]


def as_documents(X: Any) -> list[Document]:
    """Read one column of text, or of lists of words; a missing cell is ``""``."""
    cells = as_column(X).tolist()
    if isinstance(X, list) and all(
        isinstance(row, list) and len(row) == 1 for row in X
    ):
        cells = [row[0] for row in X]  # A table of one column, as nested lists.
    return [cell if isinstance(cell, str) else _as_document(cell) for cell in cells]


def as_texts(X: Any) -> list[str]:
    """Read one column as one string a row; a missing cell is ``""``."""
    return [
        cell if isinstance(cell, str) else " ".join(cell) for cell in as_documents(X)
    ]


def _as_document(cell: Any) -> Document:
    if isinstance(cell, list | tuple | np.ndarray):
        return [str(word) for word in cell]
    if isinstance(cell, bytes) or not pd.api.types.is_scalar(cell):
        raise TypeError(
            f"Expected text or a list of words, but got the {type(cell).__name__} "
            f"{cell!r:.60}. Convert it to str first."
        )
    return "" if pd.isna(cell) else str(cell)


@dataclass(frozen=True)
class Tokenizer:
    """Split text into lower-case words. The defaults keep every word.

    The fields are ``TextCleaner``'s parameters, and are described there.

    Examples
    --------
    >>> Tokenizer()("A café, 他爱她")
    ['a', 'café', '他', '爱', '她']
    """

    language: str = "auto"
    stop_words: bool | Collection[str] | None = False
    strip_accents: bool = False
    min_length: int = 1
    keep_digits: bool = True

    def __post_init__(self) -> None:
        if self.language not in LANGUAGES:
            raise ValueError(
                f"language={self.language!r} is not known. "
                f"Use one of {sorted(LANGUAGES)}."
            )
        if isinstance(self.stop_words, str):
            raise ValueError(
                f"stop_words={self.stop_words!r} is not valid. Pass True, False or a "
                "list of words, and choose the built-in list with language=."
            )

    def __call__(self, text: str) -> list[str]:
        """Return the words of one text."""
        words = _split(_normalise(text, self.strip_accents))
        if unwanted := self._stop_words_for(words):
            words = [word for word in words if word not in unwanted]
        if (shortest := self.min_length) > 1:
            words = [
                word
                for word in words
                if len(word) >= shortest or (not word.isascii() and _HAN.match(word))
            ]
        if not self.keep_digits:
            words = [
                word
                for word in words
                if word.isalpha() or not any(map(str.isdigit, word))
            ]
        return words

    def split_column(self, X: Any) -> list[list[str]]:
        """Return the words of each row. A list of words stays as it is."""
        return [
            self(cell) if isinstance(cell, str) else cell for cell in as_documents(X)
        ]

    def _stop_words_for(self, words: list[str]) -> frozenset[str]:
        if self.stop_words is not True:
            return self._own_stop_words
        if self.language != "auto":
            return _stop_words(self.strip_accents, self.language)
        # The lists can't be merged: "son", "sin" and "era" are Spanish stop words.
        english = _stop_words(self.strip_accents, "en", "zh")
        spanish = _stop_words(self.strip_accents, "es", "zh")
        is_spanish = len(spanish.intersection(words)) > len(english.intersection(words))
        return spanish if is_spanish else english

    @cached_property
    def _own_stop_words(self) -> frozenset[str]:
        words = self.stop_words if isinstance(self.stop_words, Collection) else ()
        return frozenset(_normalise(word, self.strip_accents) for word in words)


# The words that say what a synopsis is about.
CONTENT_WORDS = Tokenizer(stop_words=True, min_length=2)


@cache
def _stop_words(strip_accents: bool, *languages: str) -> frozenset[str]:
    words: set[str] = set()
    for language in languages:
        # The library's English list would drop "man", "young" and "home".
        words.update(
            ENGLISH_STOP_WORDS if language == "en" else get_stop_words(language)
        )
    return frozenset(
        _normalise(word, strip_accents) for word in words - _CHINESE_PERSONS
    )


def _normalise(text: str, strip_accents: bool) -> str:
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).lower()
    if strip_accents:
        bare = _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", text))
        return unicodedata.normalize("NFC", bare)
    return text


def _split(text: str) -> list[str]:
    if text.isascii():  # Several times faster than the pattern, with the same result.
        return text.encode().translate(_ASCII_SEPARATORS).decode().split()
    if not _HAN.search(text):
        return _WORD.findall(text)
    import rjieba

    # Only Chinese goes to the segmenter, which would cut "café" in two.
    words: list[str] = []
    for chinese, other in _HAN_RUN_OR_WORD.findall(text):
        words += rjieba.cut(chinese) if chinese else [other]
    return words
