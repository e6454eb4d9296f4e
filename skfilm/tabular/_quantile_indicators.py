"""A number as the quantiles that it has passed."""

from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted

from skfilm._fitting import all_or_nothing
from skfilm.table._column_step import ColumnStep
from skfilm.table._validation import as_column, as_numbers


class QuantileIndicators(ColumnStep):
    """Tell which of the training quantiles each value of one column lies above.

    A ridge on these draws a curve that bends where the data say so, in any unit, and
    stays level past the values that it has seen. A blank counts as the median. The
    rows of the lowest and the highest value are a distance of 1 apart.

    Parameters
    ----------
    n_steps : int, default=10
        The number of quantiles.

    Attributes
    ----------
    cuts_ : ndarray
        The quantiles.
    median_ : float
        What a blank counts as.

    Examples
    --------
    >>> from skfilm import QuantileIndicators
    >>> QuantileIndicators(4).fit([80, 90, 100, 120, 180]).transform([70, 100, 240])
    array([[0. , 0. , 0. , 0. ],
           [0.5, 0.5, 0. , 0. ],
           [0.5, 0.5, 0.5, 0.5]])
    """

    def __init__(self, n_steps: int = 10) -> None:
        self.n_steps = n_steps

    @all_or_nothing
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the quantiles."""
        check_scalar(self.n_steps, "n_steps", Integral, min_val=1)
        self._note_column(X)
        values = pd.Series(as_numbers(as_column(X))).dropna()
        levels = (np.arange(self.n_steps) + 0.5) / self.n_steps
        self.cuts_: NDArray[Any] = values.quantile(levels).to_numpy()
        self.median_ = values.median()
        return self

    def transform(self, X: Any) -> NDArray[np.float64]:
        """Return one column a quantile, from the lowest up."""
        check_is_fitted(self)
        values = np.nan_to_num(as_numbers(as_column(X)), nan=self.median_)
        return (values[:, None] > self.cuts_) / np.sqrt(len(self.cuts_))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return names like ``step0``."""
        check_is_fitted(self)
        return np.array([f"step{n}" for n in range(len(self.cuts_))], dtype=object)
