"""The features that a blank cell is expected to have, once it is decided."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve

from skfilm.learners._z_scores import ZScores

Array = NDArray[np.float64]

# As a share of a feature's variance, and as a number of films.
_PENALTY, _PENALTY_FILMS = 0.02, 30
# More than the default recipes have. It bounds the cost of an encoder's wide vectors.
_MOST_PREDICTORS = 256


class ExpectedFeatures:
    """Regress a row's unknown features on its known ones, whichever those are.

    Parameters
    ----------
    X : ndarray of shape (n_films, n_features)
        The features of films with no blanks.
    scores, weights : ndarray of shape (n_films,)
        Those films' forecasts and weights.
    """

    def __init__(self, X: Array, scores: Array, weights: Array) -> None:
        shares = weights / weights.sum()
        self._z_scores = ZScores(X)
        # The last target is the forecast, whose variance tells how much is unknown.
        targets = np.column_stack(
            [np.where(np.isnan(X), self._z_scores.mean, X), scores]
        )
        self._means = shares @ targets
        predictors = self._z_scores(X)
        self._centre = shares @ predictors
        predictors -= self._centre
        strength = np.abs((shares * scores) @ predictors)
        varied = np.flatnonzero(self._z_scores.varies)
        self.predictors = np.sort(
            varied[np.argsort(-strength[varied])[:_MOST_PREDICTORS]]
        )
        predictors = predictors[:, self.predictors]
        weighted = predictors.T * shares
        self._cross = weighted @ (targets - self._means)
        penalty = _PENALTY + _PENALTY_FILMS / len(X)
        self._covariance = weighted @ predictors + penalty * np.eye(
            len(self.predictors)
        )
        self._explained = self._solve(
            np.ones(len(self.predictors), bool), predictors[:0]
        )[1]

    def fill(self, X: Array, is_unknown: NDArray[np.bool_]) -> tuple[Array, Array]:
        """Return X with its unknown features filled, and the variance that they hide."""
        X, variances = X.copy(), np.zeros(len(X))
        patterns: dict[bytes, list[int]] = {}
        for row in np.flatnonzero(is_unknown.any(axis=1)).tolist():
            patterns.setdefault(is_unknown[row].tobytes(), []).append(row)
        for rows in patterns.values():
            unknown = is_unknown[rows[0]]
            predictors = (self._z_scores(X[rows]) - self._centre)[:, self.predictors]
            expected, explained = self._solve(~unknown[self.predictors], predictors)
            X[rows] = np.where(unknown, expected, X[rows])
            variances[rows] = max(self._explained - explained, 0)
        return X, variances

    def _solve(
        self, known: NDArray[np.bool_], predictors: Array
    ) -> tuple[Array, float]:
        """Return the expected features, and the variance of the expected forecast."""
        cross = self._cross[known]
        factor = cho_factor(self._covariance[known][:, known], check_finite=False)
        sides = np.column_stack([predictors[:, known].T, cross[:, -1]])
        solved = cho_solve(factor, sides, check_finite=False).T @ cross
        return (self._means + solved[:-1])[:, :-1], solved[-1, -1]
