"""The feature branches of the default film systems."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.pipeline import Pipeline

from skfilm._schema import LIST_COLUMNS
from skfilm._words import CONTENT_WORDS, as_texts
from skfilm.systems._branches import Present
from skfilm.systems._inflation import PriceLevels
from skfilm.tabular._svd import SVD
from skfilm.tabular._track_record import CREDIT_COLUMNS

_BROAD_LABELS = ("genres", "countries", "languages")
_AMOUNTS = ("year", "sequel", "budget", "runtime")
number_columns = Present(*_AMOUNTS, *LIST_COLUMNS, "certificate")
label_columns = Present(*_BROAD_LABELS, "certificate")


def dated_credits(films: pd.DataFrame) -> list[str]:
    """Select what ``TrackRecord`` reads, or nothing without both names and dates."""
    names = Present(*CREDIT_COLUMNS)(films)
    times = Present("year", "release_date")(films)
    return [*names, *times, *Present("sequel")(films)] if names and times else []


def dated_makers(films: pd.DataFrame) -> list[str]:
    """Select the same, less the labels that many unrelated films share."""
    return dated_credits(films.drop(columns=list(_BROAD_LABELS), errors="ignore"))


class FilmNumbers(TransformerMixin, BaseEstimator):
    """A clean table's amounts, which of them are blank, and the length of its lists.

    The budget is on the log scale. A blank amount takes the training median, and a
    blank year the latest.

    Parameters
    ----------
    constant_dollars : bool, default=False
        Whether to take US inflation out of the budget.
    """

    def __init__(self, constant_dollars: bool = False) -> None:
        self.constant_dollars = constant_dollars

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        """Learn what to fill blanks with."""
        self.amounts_ = [column for column in _AMOUNTS if column in X]
        self.lists_ = [column for column in X if column not in _AMOUNTS]
        self._prices = PriceLevels(X)
        amounts = pd.DataFrame(self._amounts(X), columns=self.amounts_)
        fills = amounts.median().mask(amounts.columns == "year", amounts.max())
        self.fills_ = fills.fillna(0).to_numpy()
        return self

    def transform(self, X: pd.DataFrame) -> NDArray[np.float64]:
        """Return the amounts, their blank flags and the lengths."""
        amounts = self._amounts(X)
        is_blank = np.isnan(amounts)
        lengths = [
            [len(cell) if isinstance(cell, list) else bool(cell) for cell in X[column]]
            for column in self.lists_
        ]
        filled = np.where(is_blank, self.fills_, amounts)
        return np.column_stack([filled, is_blank, *lengths])

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return the names of the output columns."""
        blanks = [f"{column}_blank" for column in self.amounts_]
        counts = [f"{column}_count" for column in self.lists_]
        return np.array([*self.amounts_, *blanks, *counts], dtype=object)

    def _amounts(self, films: pd.DataFrame) -> NDArray[np.float64]:
        amounts = films[self.amounts_].to_numpy(dtype=float, copy=True)
        if "budget" in self.amounts_:
            position = self.amounts_.index("budget")
            prices = self._prices(films) if self.constant_dollars else 1
            amounts[:, position] = np.log(amounts[:, position] * prices)
        return amounts


class HashedWords(HashingVectorizer, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Word counts of one column. Hashing can't fail on a fold with no words."""

    def transform(self, X: Any) -> Any:
        """Return each text's counts."""
        return super().transform(as_texts(X))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return a name for each bucket."""
        return np.array([f"hash{n}" for n in range(self.n_features)], dtype=object)


def synopsis_topics(n_topics: int) -> Pipeline:
    """Return the steps from a synopsis to the SVD of its TF-IDF."""
    counts = HashedWords(
        analyzer=CONTENT_WORDS, n_features=2**14, alternate_sign=False, norm=None
    )
    return Pipeline(
        [
            ("words", counts),
            ("tfidf", TfidfTransformer(sublinear_tf=True)),
            ("svd", SVD(n_topics)),
        ]
    )
