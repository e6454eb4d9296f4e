"""Columns of the user's own, each encoded by what it holds."""

from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from skfilm._fitting import all_or_nothing, plain_output
from skfilm.table._names import name_key, read_credits
from skfilm.table._time import parse_dates
from skfilm.table._validation import TableInputMixin, as_frame, as_numbers
from skfilm.tabular._labels import MultiLabelBinarizer

_N_QUANTILES = 101


class _Ranks(NamedTuple):
    values: NDArray[np.float64]
    ranks: NDArray[np.float64]
    are_dates: bool


class OwnColumns(TableInputMixin, TransformerMixin, BaseEstimator):
    """Encode any columns: numbers or dates with blanks, categories, or lists.

    A number or a date becomes its rank among the training films, from -1 to 1, so that
    its unit and its outliers don't matter. Categories and lists become an indicator
    for each common label, whatever its case or punctuation. A blank is 0, and flagged.
    ``include=`` on a system adds this step.

    Parameters
    ----------
    min_frequency : int or float, default=3
        The least number of films with a label or, as a float, their least share.
    max_labels : int, default=50
        Keep at most this many labels of each column, the commonest.

    Attributes
    ----------
    encoders_ : dict
        What was learnt of each column.

    Examples
    --------
    >>> import pandas as pd
    >>> from skfilm import OwnColumns
    >>> films = pd.DataFrame({"screens": [10, None, 4000], "tags": ["a|b", "A", None]})
    >>> OwnColumns(2).set_output(transform="pandas").fit_transform(films)
       screens  screens_is_blank  tags_a  tags_is_blank
    0     -0.5               0.0     1.0            0.0
    1      0.0               1.0     1.0            0.0
    2      0.5               0.0     0.0            1.0
    """

    def __init__(self, min_frequency: float = 3, *, max_labels: int = 50) -> None:
        self.min_frequency = min_frequency
        self.max_labels = max_labels

    @all_or_nothing
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn what each column holds."""
        films = as_frame(X)
        self.encoders_ = {name: self._fit_column(films[name]) for name in films}
        return self

    @plain_output
    def transform(self, X: Any) -> NDArray[np.float64]:
        """Return each column's features."""
        check_is_fitted(self)
        films = as_frame(X)
        blocks: list[Any] = []
        for name, encoder in self.encoders_.items():
            if isinstance(encoder, _Ranks):
                values = _values(films[name], encoder.are_dates)
                is_blank = np.isnan(values)
                ranks = np.interp(values, encoder.values, encoder.ranks)
                blocks += [np.where(is_blank, 0, ranks), is_blank]
            else:
                labels = _keys(films[name])
                blocks += [encoder.transform(labels), [not cell for cell in labels]]
        return np.column_stack(blocks).astype(float)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return names like ``screens``, ``screens_is_blank`` and ``tags_heist``."""
        check_is_fitted(self)
        names = []
        for name, encoder in self.encoders_.items():
            if isinstance(encoder, _Ranks):
                names.append(f"{name}")
            else:
                names += [f"{name}_{label}" for label in encoder.classes_]
            names.append(f"{name}_is_blank")
        return np.array(names, dtype=object)

    def _fit_column(self, cells: pd.Series) -> Any:
        for are_dates in (cells.dtype.kind == "M", True):
            try:
                values = _values(cells, are_dates)
            except (ValueError, TypeError):
                if cells.dtype.kind == "f":
                    raise
                continue
            values = np.sort(values[~np.isnan(values)])
            if not len(values):
                return _Ranks(np.zeros(1), np.zeros(1), are_dates)
            levels = np.linspace(0, 1, _N_QUANTILES)
            knots = np.unique(np.quantile(values, levels, method="nearest"))
            below = np.searchsorted(values, knots)
            up_to = np.searchsorted(values, knots, side="right")
            return _Ranks(knots, (below + up_to) / len(values) - 1, are_dates)
        labels = MultiLabelBinarizer(self.min_frequency, max_labels=self.max_labels)
        return labels.fit(_keys(cells))


def _values(cells: pd.Series, are_dates: bool) -> NDArray[np.float64]:
    if not are_dates:
        return as_numbers(cells)
    days = parse_dates(cells)
    return np.where(np.isnat(days), np.nan, days.astype(np.int64))


def _keys(cells: pd.Series) -> list[list[str]]:
    credits = read_credits(cells)
    return credits.renamed([name_key(name) for name in credits.names]).lists()
