"""The features that a blank cell is expected to have, once it is decided."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve

from skfilm.learners._z_scores import ZScores

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]

# As a share of a feature's variance, and as a number of films.
_PENALTY, _PENALTY_FILMS = 0.02, 30
# More than the default recipes have. It bounds the cost of an encoder's wide vectors.
_MOST_PREDICTORS = 256
_ROUNDING = 1e-12


class ExpectedFeatures:
    """Regress a row's unknown features on its known ones, whichever those are.

    Parameters
    ----------
    X : ndarray of shape (n_films, n_features)
        The features of films with no blanks.
    forecasts, weights : ndarray of shape (n_films,)
        Those films' forecasts and weights.
    """

    def __init__(self, X: Array, forecasts: Array, weights: Array) -> None:
        shares = weights / weights.sum()
        z_scores = ZScores(X)
        # The last target is the forecast, whose variance tells how much is unknown.
        targets = np.column_stack([np.where(np.isnan(X), z_scores.mean, X), forecasts])
        self._means = shares @ targets
        targets -= self._means
        strength = np.abs((shares * targets[:, -1]) @ z_scores(X))
        varied = np.flatnonzero(z_scores.varies)
        self._read = np.sort(varied[np.argsort(-strength[varied])[:_MOST_PREDICTORS]])
        self._z_scores = ZScores(X[:, self._read])
        self._centre = shares @ self._z_scores(X[:, self._read])

        predictors = self.predictors(X)
        weighted = predictors.T * shares
        self._cross = weighted @ targets
        penalty = _PENALTY + _PENALTY_FILMS / len(X)
        self._covariance = weighted @ predictors + penalty * np.eye(len(self._read))
        _, self._explained = self._solve(np.ones(len(self._read), bool), predictors[:0])

    def predictors(self, X: Array) -> Array:
        """Return the features that others are regressed on, standardised."""
        return self._z_scores(X[:, self._read]) - self._centre

    def fill(self, X: Array, is_unknown: Mask) -> tuple[Array, Array]:
        """Return X with its unknown features filled, and the variance that they hid."""
        patterns: dict[bytes, list[int]] = {}
        for row in np.flatnonzero(is_unknown.any(axis=1)).tolist():
            patterns.setdefault(is_unknown[row].tobytes(), []).append(row)
        X, predictors, variances = X.copy(), self.predictors(X), np.zeros(len(X))
        for rows in patterns.values():
            unknown = is_unknown[rows[0]]
            expected, explained = self._solve(~unknown[self._read], predictors[rows])
            X[rows] = np.where(unknown, expected, X[rows])
            variances[rows] = self._explained - explained
        return X, variances * (variances > _ROUNDING)

    def _solve(self, known: Mask, predictors: Array) -> tuple[Array, float]:
        """Return the expected features, and the variance of the expected forecast."""
        cross = self._cross[known]
        factor = cho_factor(self._covariance[known][:, known], check_finite=False)
        sides = np.column_stack([predictors[:, known].T, cross[:, -1]])
        solved = cho_solve(factor, sides, check_finite=False).T @ cross
        return (self._means + solved[:-1])[:, :-1], solved[-1, -1]
