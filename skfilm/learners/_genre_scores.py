"""A wide block of features, boiled down to two scores for each genre."""

from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.preprocessing import StandardScaler
from sklearn.utils import Tags, check_consistent_length
from sklearn.utils.validation import check_is_fitted, validate_data

from skfilm._fitting import all_or_nothing, plain_output
from skfilm.learners._folds import held_out_folds
from skfilm.table._genre_matrix import as_genre_matrix

# Jeffreys's prior, for naive Bayes's counts.
_SMOOTHING = 0.5
# Chosen on the English and Chinese training films.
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
    cv : int or splitter, default=5
        The folds. A number gives shuffled ones. A film that no fold tests scores 0.
    random_state : int, RandomState or None, default=None
        Seeds the folds.

    Attributes
    ----------
    coef_ : ndarray of shape (n_features_in_, 2 * n_genres)
        The weights of each genre's ridge score, then of its naive Bayes score.

    Examples
    --------
    >>> from skfilm import GenreScores, TermWeights
    >>> words = TermWeights().fit_transform(["ghost house", "first kiss"] * 5)
    >>> scores = GenreScores().fit(words, [[1, 0], [0, 1]] * 5).transform(words[:2])
    >>> (scores > 0).astype(int)
    array([[1, 0, 1, 0],
           [0, 1, 0, 1]])
    """

    def __init__(
        self, alpha: float = 3.0, *, cv: Any = 5, random_state: Any = None
    ) -> None:
        self.alpha = alpha
        self.cv = cv
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from X and y: an indicator matrix, or one genre's number a film."""
        self.fit_transform(X, y)
        return self

    @all_or_nothing
    @plain_output
    def fit_transform(self, X: Any, y: Any) -> np.ndarray:
        """Fit, and return each film's scores from the models that never saw it."""
        X = self._validate(X, reset=True)
        genres = _indicators(y).astype(np.float32)
        self.scaler_ = None if sparse.issparse(X) else StandardScaler().fit(X)
        X = self._prepare(X)
        check_consistent_length(X, genres)
        values = X.data if sparse.issparse(X) else X
        length = np.sqrt(np.square(values).sum() / len(genres)) or np.float32(1)
        X = X * (1 / length)
        learn = _from_vectors if (values < 0).any() else _from_weights

        self._n_features_out = 2 * genres.shape[1]
        self.coef_ = np.zeros((X.shape[1], self._n_features_out), dtype=np.float32)
        scores = np.zeros((len(genres), self._n_features_out), dtype=np.float32)
        folds = held_out_folds(
            self.cv, X, genres, np.arange(len(genres)), self.random_state
        )
        for train, test in folds:
            coef = learn(X[train], genres[train], self.alpha)
            scores[test] = X[test] @ coef
            self.coef_ += coef / (len(folds) * length)
        return scores

    @plain_output
    def transform(self, X: Any) -> np.ndarray:
        """Return each genre's ridge score, then its naive Bayes score."""
        check_is_fitted(self)
        return self._prepare(self._validate(X, reset=False)) @ self.coef_

    def _validate(self, X: Any, *, reset: bool) -> Any:
        # A small table may leave a branch with no terms, and so no columns.
        return validate_data(
            self,
            X,
            accept_sparse="csr",
            ensure_min_features=0 if sparse.issparse(X) else 1,
            reset=reset,
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.required = True
        tags.target_tags.multi_output = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def _prepare(self, X: Any) -> Any:
        if self.scaler_ is None:
            return sparse.csr_array(X, dtype=np.float32)
        X = X.toarray() if sparse.issparse(X) else X
        # An encoder gives zeros for a blank cell, and they must score 0.
        is_filled = np.asarray(X).any(axis=1, keepdims=True)
        return np.asarray(self.scaler_.transform(X), dtype=np.float32) * is_filled


def _indicators(y: Any) -> np.ndarray:
    if not sparse.issparse(y) and y is not None:
        numbers = np.asarray(y, dtype=object)
        if numbers.ndim == 1 and all(isinstance(n, Real) for n in numbers):
            return pd.get_dummies(numbers).to_numpy()
    return as_genre_matrix(y)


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
