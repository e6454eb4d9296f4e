"""A number as the quantiles that it has passed."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin


class QuantileIndicators(TransformerMixin, BaseEstimator):
    """Tell which of the training quantiles each value of one column lies above.

    A ridge on these draws a curve that bends where the data say so, in any unit, and
    stays level past the values that it has seen. A blank counts as the median.

    Parameters
    ----------
    n_steps : int
        The number of quantiles.
    """

    def __init__(self, n_steps: int) -> None:
        self.n_steps = n_steps

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        """Learn the quantiles."""
        values = X.iloc[:, 0].dropna()
        levels = (np.arange(self.n_steps) + 0.5) / self.n_steps
        self.cuts_: NDArray[Any] = values.quantile(levels).to_numpy()
        self.median_ = values.median()
        return self

    def transform(self, X: pd.DataFrame) -> sparse.csr_array:
        """Return one column a quantile. The lowest and highest rows are 1 apart."""
        values = X.iloc[:, 0].fillna(self.median_).to_numpy()
        return sparse.csr_array(values[:, None] > self.cuts_) / np.sqrt(self.n_steps)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return names like ``step0``, from the lowest quantile up."""
        return np.array([f"step{n}" for n in range(self.n_steps)], dtype=object)
