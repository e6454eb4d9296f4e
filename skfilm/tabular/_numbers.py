"""A film's amounts, and the lengths of its lists."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin

from skfilm.tabular._inflation import PriceLevels

_AMOUNTS = ("year", "sequel", "budget", "runtime")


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
