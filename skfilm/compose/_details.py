"""What a fact that slates seldom have, such as a third actor, adds to a forecast."""

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import Ridge

from skfilm.learners._z_scores import ZScores

Array = NDArray[np.float64]

# How many names of a list are read after those that a slate has.
FURTHER_NAMES = 3
# As a share of a feature's variance, and as a number of films.
_PENALTY, _PENALTY_FILMS = 0.1, 100
# So large an indicator is all but free of the ridge's penalty.
_UNPENALISED = 100


class DetailEffect:
    """The linear effect of one column's further names, or of its value.

    It is the gain of a ridge that reads the detail over one that doesn't. So only the
    surprise in a detail counts, and its effect averages zero, however many names it has.

    Parameters
    ----------
    details, slate : ndarray of shape (n_rows, n_features)
        The features of the detail, and the standardised ones of the rest of the film.
    n_names, residuals, weights : ndarray of shape (n_rows,)
        The detail's number of names, what is left to explain, and each row's weight.

    Attributes
    ----------
    variance : float
        The variance of the effect.
    """

    def __init__(
        self,
        details: Array,
        slate: Array,
        n_names: NDArray[np.intp],
        residuals: Array,
        weights: Array,
    ) -> None:
        self._z_scores, self._most_names = ZScores(details), n_names.max()
        columns = self._columns(details, slate, n_names)
        alpha = _PENALTY * len(columns) + _PENALTY_FILMS * self._most_names
        weights = weights / weights.mean()
        told = Ridge(alpha).fit(columns, residuals, weights)
        untold = Ridge(alpha).fit(columns[:, details.shape[1] :], residuals, weights)
        self._coef = told.coef_ - np.pad(untold.coef_, (details.shape[1], 0))
        self._intercept = told.intercept_ - untold.intercept_
        self.variance = np.var(self(details, slate, n_names))

    def __call__(
        self, details: Array, slate: Array, n_names: NDArray[np.intp]
    ) -> Array:
        return self._columns(details, slate, n_names) @ self._coef + self._intercept

    def _columns(
        self, details: Array, slate: Array, n_names: NDArray[np.intp]
    ) -> Array:
        lengths = np.eye(self._most_names)[n_names.clip(max=self._most_names) - 1]
        return np.hstack([self._z_scores(details), slate, _UNPENALISED * lengths])
