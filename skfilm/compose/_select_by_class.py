"""The published box-office system's selection of variables."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin, SelectPercentile, f_regression
from sklearn.utils import check_array, check_consistent_length
from sklearn.utils.validation import check_is_fitted, validate_data

from skfilm._fitting import all_or_nothing, check_weights
from skfilm.compose._film_regressor import FEWEST_FILMS
from skfilm.compose._revenue_classifier import check_classes
from skfilm.table._text_columns import holds_text
from skfilm.table._validation import TableInputMixin


class SelectByClass(TableInputMixin, SelectorMixin, BaseEstimator):
    """Keep the variables that best follow the order of the classes, and any text.

    It is scikit-learn's ``SelectPercentile(f_regression)`` on the classes' ranks, less
    the constant columns. A column of text passes through, for a recurrent network.

    Parameters
    ----------
    percentile : float, default=75
        The percentage of the variables to keep.

    Attributes
    ----------
    support_ : ndarray of bool
        Whether each column is kept.

    Examples
    --------
    >>> import pandas as pd
    >>> from skfilm import SelectByClass
    >>> X = pd.DataFrame({"budget": range(40), "noise": [0, 1] * 20, "plot": "A heist"})
    >>> SelectByClass(50).fit(X, X["budget"] // 10).get_feature_names_out().tolist()
    ['budget', 'plot']
    """

    __metadata_request__fit: ClassVar = {"sample_weight": True}

    def __init__(self, percentile: float = 75) -> None:
        self.percentile = percentile

    @all_or_nothing
    def fit(self, X: Any, y: ArrayLike, sample_weight: Any = None) -> Self:
        """Rank the variables. Of the weights, only the zeros count: as absent rows."""
        cells = validate_data(self, X, dtype=None, ensure_all_finite=False)
        classes = check_classes(y)
        check_consistent_length(cells, classes)
        rows = np.flatnonzero(check_weights(sample_weight, len(cells)))
        if len(rows) < FEWEST_FILMS:
            raise ValueError(
                f"Got {len(rows)} films, too few. Give at least {FEWEST_FILMS}."
            )
        self.support_ = holds_text(cells)
        columns = np.flatnonzero(~self.support_)
        variables = check_array(
            cells[np.ix_(rows, columns)], dtype=float, ensure_min_features=0
        )
        is_kept = np.ptp(variables, axis=0) > 0
        if is_kept.sum() > 1:
            ranks = np.unique(classes[rows], return_inverse=True)[1]
            selector = SelectPercentile(f_regression, percentile=self.percentile)
            is_kept[is_kept] = selector.fit(variables[:, is_kept], ranks).get_support()
        self.support_[columns] = is_kept
        return self

    def transform(self, X: Any) -> Any:
        """Return the columns that are kept."""
        check_is_fitted(self)
        return super().transform(X)

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        return self.support_
