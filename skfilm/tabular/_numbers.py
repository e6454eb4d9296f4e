"""A film's amounts, and the lengths of its lists."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from skfilm._fitting import all_or_nothing
from skfilm.table._names import read_credits
from skfilm.table._validation import TableInputMixin, as_amounts, as_frame, as_numbers

_AMOUNTS = ("year", "sequel", "budget", "runtime")


class FilmNumbers(TableInputMixin, TransformerMixin, BaseEstimator):
    """Give a table's amounts, which of them are blank, and the length of its lists.

    The amounts are ``year``, ``sequel``, ``runtime`` and the logarithm of ``budget``. A
    blank one takes the training median, and a blank year the latest. Any other column
    is read as a list.

    Attributes
    ----------
    amounts_, lists_ : list of str
        The columns of either kind.
    fills_ : ndarray
        What stands for a blank in each amount.

    Examples
    --------
    >>> import pandas as pd
    >>> from skfilm import FilmNumbers
    >>> films = pd.DataFrame({"runtime": [90, None], "cast": ["A|B", None]})
    >>> FilmNumbers().set_output(transform="pandas").fit_transform(films)
       runtime  runtime_blank  cast_count
    0     90.0            0.0         2.0
    1     90.0            1.0         0.0
    """

    @all_or_nothing
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn what to fill blanks with."""
        films = as_frame(X)
        self.amounts_ = [column for column in _AMOUNTS if column in films]
        self.lists_ = [column for column in films if column not in _AMOUNTS]
        amounts = pd.DataFrame(self._amounts(films), columns=self.amounts_)
        fills = amounts.median().mask(amounts.columns == "year", amounts.max())
        self.fills_ = fills.fillna(0).to_numpy(dtype=float)
        return self

    def transform(self, X: Any) -> NDArray[np.float64]:
        """Return the amounts, their blank flags and the lengths."""
        check_is_fitted(self)
        films = as_frame(X)
        amounts = self._amounts(films)
        is_blank = np.isnan(amounts)
        lengths = [_lengths(films[name]) for name in self.lists_]
        filled = np.where(is_blank, self.fills_, amounts)
        return np.column_stack([filled, is_blank, *lengths])

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return the names of the output columns."""
        check_is_fitted(self)
        blanks = [f"{column}_blank" for column in self.amounts_]
        counts = [f"{column}_count" for column in self.lists_]
        return np.array([*self.amounts_, *blanks, *counts], dtype=object)

    def _amounts(self, films: pd.DataFrame) -> NDArray[np.float64]:
        amounts = [
            np.log(as_amounts(films[name]))
            if name == "budget"
            else as_numbers(films[name])
            for name in self.amounts_
        ]
        return np.reshape(amounts, (len(amounts), len(films))).T


def _lengths(column: pd.Series) -> Any:
    cells = column.tolist()
    if set(map(type, cells)) == {list}:  # As FilmColumns gives them.
        return np.fromiter(map(len, cells), np.intp)
    return read_credits(cells).sizes
