"""A wide block of features, boiled down to two scores for each genre."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_consistent_length, check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted

from skfilm.table._genre_matrix import as_genre_matrix

SCORES_PER_GENRE = 2
_SMOOTHING = 0.5
_SOLVER_STEPS = 8
_TINY = np.float32(1e-12)


class GenreScores(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Score each genre twice: by ridge regression, and by naive Bayes.

    X is sparse weights, such as TF-IDF, or dense vectors. As with scikit-learn's
    ``TargetEncoder``, ``fit_transform`` scores each training film with models that
    never saw it, so that the next step learns how far to trust them. ``transform`` uses
    the mean of those models.

    Parameters
    ----------
    alpha : float, default=3.0
        The ridge penalty, for rows scaled to a typical length of 1.
    cv : int, default=5
        The number of folds.
    random_state : int, RandomState or None, default=None
        Seeds the folds.
    """

    def __init__(
        self, alpha: float = 3.0, *, cv: int = 5, random_state: Any = None
    ) -> None:
        self.alpha = alpha
        self.cv = cv
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Any, y: Any) -> np.ndarray:
        check_scalar(self.cv, "cv", Integral, min_val=2)
        genres = as_genre_matrix(y).astype(np.float32)
        self.scaler_ = None if sparse.issparse(X) else StandardScaler().fit(X)
        X = self._prepare(X)
        check_consistent_length(X, genres)
        values = X.data if sparse.issparse(X) else X
        length = np.sqrt(np.square(values).sum() / len(genres)) or np.float32(1)
        X = X * (1 / length)
        learn = _from_vectors if (values < 0).any() else _from_weights

        self._n_features_out = SCORES_PER_GENRE * genres.shape[1]
        self.coef_ = np.zeros((X.shape[1], self._n_features_out), dtype=np.float32)
        scores = np.zeros((len(genres), self._n_features_out), dtype=np.float32)
        folds = check_random_state(self.random_state).permutation(len(genres)) % self.cv
        for fold in range(self.cv):
            train = folds != fold
            coef = learn(X[train], genres[train], self.alpha)
            scores[~train] = X[~train] @ coef
            self.coef_ += coef / (self.cv * length)
        return scores

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self._prepare(X) @ self.coef_

    def _prepare(self, X: Any) -> Any:
        if self.scaler_ is None:
            return sparse.csr_array(X, dtype=np.float32)
        # An encoder gives zeros for a blank cell, and they must score 0.
        is_filled = np.asarray(X).any(axis=1, keepdims=True)
        return np.asarray(self.scaler_.transform(X), dtype=np.float32) * is_filled


def _from_weights(X: Any, genres: np.ndarray, alpha: float) -> np.ndarray:
    mass = X.sum(axis=0)[:, None]
    inside = X.T @ genres
    outside = np.maximum(mass - inside, 0)
    share = np.clip(inside.sum(axis=0) / (mass.sum() + _TINY), 1e-6, 1 - 1e-6)
    log_odds = np.log(
        (inside / share + _SMOOTHING) / (outside / (1 - share) + _SMOOTHING)
    )
    # Each genre's ridge may lean harder on the terms that tell that genre apart.
    freedom = np.abs(log_odds) + 0.1
    freedom *= mass.sum() / (mass.T @ freedom + _TINY)
    return np.hstack(
        [_ridge(X, genres - genres.mean(axis=0), alpha, freedom), log_odds]
    )


def _from_vectors(X: Any, genres: np.ndarray, alpha: float) -> np.ndarray:
    targets = genres - genres.mean(axis=0)
    # With equal variances, Gaussian naive Bayes points along the difference of the
    # means.
    return np.hstack([_ridge(X, targets, alpha, 1.0), X.T @ targets / len(targets)])


def _ridge(
    X: Any, targets: np.ndarray, alpha: float, freedom: np.ndarray | float
) -> np.ndarray:
    """Solve every genre's ridge at once, by conjugate gradients on the dual problem.

    A coefficient's penalty is ``alpha / freedom``. scikit-learn's ``Ridge`` has no such
    penalty, and passes over sparse X once for each target.
    """
    dual = np.zeros_like(targets)
    residual, direction = targets.copy(), targets.copy()
    error = np.square(residual).sum(axis=0) + _TINY
    for _ in range(_SOLVER_STEPS):
        change = X @ (freedom * (X.T @ direction)) + alpha * direction
        step = error / ((direction * change).sum(axis=0) + _TINY)
        dual += step * direction
        residual -= step * change
        previous, error = error, np.square(residual).sum(axis=0) + _TINY
        direction = residual + error / previous * direction
    return freedom * (X.T @ dual)
