"""Normal scores: a skewed target mapped to a bell curve, and back."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from skfilm._fitting import all_or_nothing

Array = NDArray[np.float64]

# No probability that a float can hold lies further out.
_FARTHEST_SCORE = 40
# A slope through fewer is so noisy that a 99% range may end at the sample's record.
_FEWEST_TAIL_VALUES = 15


class NormalScores(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Map each column to the normal quantile of its rank in the training sample.

    Unlike ``QuantileTransformer`` it goes on past the sample's range, at the slope of
    the outer tenth, so a film may be given a chance of breaking the record.

    Parameters
    ----------
    log : bool, default=False
        Whether to interpolate and extrapolate on the log scale, for amounts of money.

    Attributes
    ----------
    knots_ : list of (values, scores)
        The points of each column's map.

    Examples
    --------
    >>> from skfilm import NormalScores
    >>> scores = NormalScores(log=True).fit([[1e5], [1e7], [1e8]])
    >>> scores.transform([[1e7], [1e8], [1e9]]).ravel().round(2)
    array([0.  , 0.97, 1.93])
    """

    def __init__(self, log: bool = False) -> None:
        self.log = log

    @all_or_nothing
    def fit(self, X: Any, y: Any = None) -> Self:
        """Rank each column."""
        X = self._on_scale(validate_data(self, X, dtype=np.float64))
        self.knots_ = [_knots(column) for column in X.T]
        return self

    def transform(self, X: Any) -> Array:
        """Return the score of each value."""
        check_is_fitted(self)
        X = self._on_scale(validate_data(self, X, dtype=np.float64, reset=False))
        pairs = zip(X.T, self.knots_, strict=True)
        return np.column_stack([np.interp(column, *knots) for column, knots in pairs])

    def inverse_transform(self, X: Any) -> Array:
        """Return the value at each score."""
        check_is_fitted(self)
        pairs = zip(check_array(X).T, self.knots_, strict=True)
        values = np.column_stack([np.interp(c, *knots[::-1]) for c, knots in pairs])
        return np.exp(values) if self.log else values

    def _on_scale(self, X: Array) -> Array:
        if self.log and (X <= 0).any():
            raise ValueError(f"log=True needs positive values, but got {X.min():g}.")
        return np.log(X) if self.log else X


def _knots(sample: Array) -> tuple[Array, Array]:
    values, counts = np.unique(sample, return_counts=True)
    scores = ndtri((np.cumsum(counts) - counts / 2) / len(sample))
    if len(values) == 1:
        values, scores = values + np.array([-1e-6, 1e-6]), np.array([-1.0, 1.0])
    inner = min(max(len(values) // 10, _FEWEST_TAIL_VALUES), len(values) // 2)
    low, high = (
        _FARTHEST_SCORE * (values[end] - values[start]) / (scores[end] - scores[start])
        for start, end in ((0, inner), (-1 - inner, -1))
    )
    return (
        np.r_[values[0] - low, values, values[-1] + high],
        np.r_[scores[0] - _FARTHEST_SCORE, scores, scores[-1] + _FARTHEST_SCORE],
    )
