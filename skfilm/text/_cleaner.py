"""The tokenizer as a pipeline step."""

from collections.abc import Collection, Sequence
from typing import Any, Self

import numpy as np
from sklearn.utils import Tags

from skfilm._fitting import all_or_nothing
from skfilm.table._column_step import ColumnStep
from skfilm.table._words import Tokenizer, as_texts


class TextCleaner(ColumnStep):
    """Turn raw text into lower-case words, separated by spaces.

    Unicode is normalised (NFKC), punctuation is removed, and Chinese is segmented, so
    one column may mix languages. A missing text becomes ``""``.

    Follow it with ``TfidfVectorizer(analyzer=str.split)``: the vectorizer's own
    tokenizer would drop Chinese words of one character.

    Parameters
    ----------
    language : str, default="auto"
        Whose stop words to remove: ``"en"``, ``"es"``, ``"zh"`` or another ISO 639-1
        code. ``"auto"`` removes the Chinese ones, and the English or the Spanish ones,
        whichever each text has more of.
    stop_words : bool or list of str, default=True
        Remove the language's stop words, none, or those in the list.
    strip_accents : bool, default=False
        Remove the accents from Latin letters.
    min_length : int, default=2
        Remove words with fewer characters. Chinese words are kept whatever their
        length.
    keep_digits : bool, default=True
        Keep the words that contain a digit.

    Examples
    --------
    >>> from skfilm import TextCleaner
    >>> synopses = ["A thief and his son.", "Un ladrón y su hijo.", "他爱她", None]
    >>> TextCleaner().fit_transform(synopses).tolist()
    ['thief son', 'ladrón hijo', '他 爱 她', '']
    """

    def __init__(
        self,
        language: str = "auto",
        *,
        stop_words: bool | Collection[str] = True,
        strip_accents: bool = False,
        min_length: int = 2,
        keep_digits: bool = True,
    ) -> None:
        self.language = language
        self.stop_words = stop_words
        self.strip_accents = strip_accents
        self.min_length = min_length
        self.keep_digits = keep_digits

    @all_or_nothing
    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the parameters and the column. Nothing is learnt from the texts."""
        self._tokenizer()
        as_texts(X)
        self._note_column(X)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Return the cleaned texts as a 1-D array, which is what vectorizers take."""
        tokenize = self._tokenizer()
        return np.array(
            [" ".join(tokenize(text)) for text in as_texts(X)], dtype=object
        )

    def get_feature_names_out(
        self, input_features: Sequence[str] | None = None
    ) -> np.ndarray:
        """Return the name of the column."""
        return np.array([self._column_name(input_features)], dtype=object)

    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(
            self.language,
            self.stop_words,
            self.strip_accents,
            self.min_length,
            self.keep_digits,
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags
