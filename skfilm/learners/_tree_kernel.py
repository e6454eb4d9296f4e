"""The default learner: boosted trees and kernel ridge, averaged."""

from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from lightgbm import LGBMRegressor
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_scalar, gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from skfilm._fitting import all_or_nothing, check_weights, plain_output
from skfilm.learners._z_scores import ZScores

Array = NDArray[np.float64]
Points = NDArray[np.float32]

# These five were chosen on box office from 2000 to 2008, with 60 to 3,000 films.
_RIDGE_ALPHA = 200
_RIDGE_ROUNDS = 2
_TREES_SHARE_OF_RELEVANCE = 0.25
_KERNEL_VARIANCE = 0.2
_LEAST_RELEVANCE = 0.05  # Of the mean. Columns below it would only take time.
# On this grid float32 sums of products are exact, so a row's distances are the same in
# any batch. Points lie within 4 * sqrt(_KERNEL_VARIANCE) of the origin.
_GRID = 2.0**-10
# Below this, float32 can't factorise a kernel with repeated rows.
_LEAST_PENALTY = 1e-3
_ROWS_IN_CACHE = 192


class TreeKernelRegressor(RegressorMixin, BaseEstimator):
    """Average boosted trees with kernel ridge regression.

    Trees find sharp interactions and the kernel smooth ones, so their errors differ.
    A sparse ridge comes first. Its prediction is one more column for the trees, and the
    kernel weighs each column by what the ridge and the trees gained from it.

    Parameters
    ----------
    n_estimators, learning_rate, num_leaves : int, float, int
        LightGBM's parameters of the same names.
    C : float, default=2.5
        The inverse of the kernel ridge's penalty.
    kernel_share : float, default=0.8
        The kernel's share of the average. It is the steadier of the two between refits.
    huber_delta : float or None, default=0.8
        Errors of more than this many standard deviations of y count as absolute, not
        squared, which aims between the mean and the median. None aims at the mean.
    max_kernel_rows : int, default=4000
        The kernel's cost is cubic, so it learns from this many rows at most: those of
        greatest weight.
    n_jobs : int, default=None
        The trees' threads.
    random_state : int, RandomState or None, default=None
        Seeds the trees.

    Attributes
    ----------
    ridge_, trees_ : estimator
        The fitted ridge and trees, on standardised columns and y.
    relevance_ : ndarray of shape (n_features,)
        Each column's share of the kernel's squared distance.

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from skfilm import TreeKernelRegressor
    >>> X, y = make_friedman1(600, random_state=0)
    >>> model = TreeKernelRegressor(random_state=0).fit(X[:500], y[:500])
    >>> model.score(X[500:], y[500:]) > 0.8
    True
    """

    def __init__(
        self,
        n_estimators: int = 250,
        *,
        learning_rate: float = 0.03,
        num_leaves: int = 16,
        C: float = 2.5,
        kernel_share: float = 0.8,
        huber_delta: float | None = 0.8,
        max_kernel_rows: int = 4000,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.num_leaves = num_leaves
        self.C = C
        self.kernel_share = kernel_share
        self.huber_delta = huber_delta
        self.max_kernel_rows = max_kernel_rows
        self.n_jobs = n_jobs
        self.random_state = random_state

    @all_or_nothing
    @plain_output
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the ridge, the trees and the kernel. Only the weights' ratios matter."""
        check_scalar(self.C, "C", Real, min_val=0, include_boundaries="neither")
        check_scalar(self.kernel_share, "kernel_share", Real, min_val=0, max_val=1)
        check_scalar(self.max_kernel_rows, "max_kernel_rows", Integral, min_val=1)
        X, y = validate_data(
            self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=2
        )
        weights = check_weights(sample_weight, len(y))
        X, y, weights = (part[weights > 0] for part in (X, y, weights))
        weights /= weights.mean()
        self.target_scaler_ = StandardScaler()
        y = self.target_scaler_.fit_transform(y[:, None].astype(float))[:, 0]
        self._z_scores = ZScores(X)
        X = self._z_scores(X)

        self.ridge_ = _sparse_ridge(X, y, weights)
        columns = self._tree_columns(X)
        self.trees_ = self._trees().fit(columns, y, sample_weight=weights)
        slopes = _shares(self.ridge_.coef_**2)
        gains = _shares(np.sqrt(self.trees_.feature_importances_[:-1]))
        self.relevance_ = slopes + _TREES_SHARE_OF_RELEVANCE * (gains - slopes)
        if self.kernel_share > 0:
            rows = np.argsort(weights, kind="stable")[-self.max_kernel_rows :]
            X, y, weights = X[rows], y[rows], weights[rows]
            if delta := self.huber_delta:  # Huber's loss, in one step from the trees.
                fitted = self._predict_trees(columns[rows])
                y = y.clip(fitted - delta, fitted + delta)
            self._fit_kernel(X, y, weights)
        return self

    def predict(self, X: Any) -> Array:
        """Return the weighted average of the two predictions."""
        check_is_fitted(self)
        X = self._z_scores(validate_data(self, X, dtype=np.float64, reset=False))
        predicted = self._predict_trees(self._tree_columns(X))
        if self.kernel_share > 0:
            predicted += self.kernel_share * (self._predict_kernel(X) - predicted)
        return self.target_scaler_.inverse_transform(predicted[:, None])[:, 0]

    def _trees(self) -> LGBMRegressor:
        return LGBMRegressor(
            objective="huber" if self.huber_delta else "l2",
            alpha=self.huber_delta or 1,
            n_estimators=self.n_estimators,
            learning_rate=self.learning_rate,
            num_leaves=self.num_leaves,
            min_child_samples=10,
            colsample_bytree=0.5,
            extra_trees=True,
            max_bin=31,
            importance_type="gain",
            deterministic=True,
            force_col_wise=True,
            n_jobs=self.n_jobs or 1,
            random_state=self.random_state,
            verbose=-1,
        )

    def _tree_columns(self, X: Array) -> Points:
        return np.hstack([X, X @ self.ridge_.coef_[:, None]], dtype=np.float32)

    def _predict_trees(self, columns: Points) -> Array:
        booster = self.trees_.booster_
        return np.asarray(booster.predict(columns, num_threads=self.n_jobs or 1))

    def _fit_kernel(self, X: Array, y: Array, weights: Array) -> None:
        self.points_ = self._points(X)
        self.intercept_ = np.average(y, weights=weights)
        kernel = np.empty((len(X), len(X)), np.float32)
        lengths = _squared_lengths(self.points_)
        for rows in gen_batches(len(X), _ROWS_IN_CACHE):  # Its upper half is not read.
            kernel[rows, : rows.stop] = _kernel(
                self.points_[rows], self.points_[: rows.stop], lengths[: rows.stop]
            )
        penalties = np.clip(
            1 / (self.C * weights), _LEAST_PENALTY, 1 / _LEAST_PENALTY**3
        )
        kernel[np.diag_indices(len(X))] += penalties
        factor = cho_factor(kernel.T, overwrite_a=True, check_finite=False)
        centred = (y - self.intercept_).astype(np.float32)
        self.dual_coef_ = cho_solve(factor, centred, check_finite=False)

    def _predict_kernel(self, X: Array) -> Array:
        points, lengths = self._points(X), _squared_lengths(self.points_)
        sums = np.empty(len(X))
        for rows in gen_batches(len(X), _ROWS_IN_CACHE):
            kernel = _kernel(points[rows], self.points_, lengths)
            kernel *= self.dual_coef_
            sums[rows] = kernel.sum(axis=1)  # BLAS's order would depend on the batch.
        return sums + self.intercept_

    def _points(self, X: Array) -> Points:
        is_read = self.relevance_ > _LEAST_RELEVANCE * self.relevance_.mean()
        stretch = np.sqrt(_KERNEL_VARIANCE * self.relevance_[is_read])
        cells = np.rint(X.compress(is_read, axis=1) * (stretch / _GRID))
        return np.ascontiguousarray(cells * _GRID, dtype=np.float32)


def _sparse_ridge(X: Array, y: Array, weights: Array) -> Ridge:
    """Refit a ridge with less penalty where its coefficients were large."""
    ridge, scales = Ridge(_RIDGE_ALPHA), np.ones(X.shape[1])
    for _ in range(_RIDGE_ROUNDS):
        ridge.fit(X * scales, y, sample_weight=weights)
        ridge.coef_ *= scales
        scales = np.sqrt(len(scales) * _shares(np.abs(ridge.coef_)))
    return ridge


def _shares(sizes: Array) -> Array:
    return sizes / (sizes.sum() or 1)


def _squared_lengths(points: Points) -> Points:
    return np.einsum("ij,ij->i", points, points)


def _kernel(rows: Points, columns: Points, column_lengths: Points) -> Points:
    """Return exp(-d) of each Euclidean distance d: the exponential kernel."""
    distances = (-2 * rows) @ columns.T
    distances += column_lengths
    distances += _squared_lengths(rows)[:, None]
    np.sqrt(distances, out=distances)
    return np.exp(np.negative(distances, out=distances), out=distances)
