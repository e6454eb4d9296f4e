"""The default learner: boosted trees and a kernel machine, averaged."""

from typing import Any, Self

import numpy as np
from lightgbm import LGBMRegressor
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.metrics import euclidean_distances
from sklearn.svm import SVR
from sklearn.utils import gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

Array = NDArray[np.float64]


class TreeKernelRegressor(RegressorMixin, BaseEstimator):
    """Average boosted trees with a support vector machine that they inform.

    Trees find sharp interactions and the kernel smooth ones, so their errors differ.
    The kernel weighs each column by how much the trees gained from it.

    Parameters
    ----------
    n_estimators, learning_rate, num_leaves : int, float, int
        LightGBM's parameters of the same names.
    C : float, default=1.5
        The support vector machine's penalty on errors.
    kernel_share : float, default=0.5
        The kernel's share of the average. At 0 it isn't fitted.
    forest_share : float, default=0.0
        The share of the result that then goes to a forest of extra trees, which
        steadies it when y is very noisy.
    max_kernel_rows : int, default=7000
        The kernel's cost is quadratic, so it and the forest learn from this many rows
        at most: those of greatest weight.
    n_jobs : int, default=None
        The trees' threads.
    random_state : int, RandomState or None, default=None
        Seeds the trees.
    """

    def __init__(
        self,
        n_estimators: int = 400,
        *,
        learning_rate: float = 0.04,
        num_leaves: int = 31,
        C: float = 1.5,
        kernel_share: float = 0.5,
        forest_share: float = 0.0,
        max_kernel_rows: int = 7000,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.num_leaves = num_leaves
        self.C = C
        self.kernel_share = kernel_share
        self.forest_share = forest_share
        self.max_kernel_rows = max_kernel_rows
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Array | None = None) -> Self:
        """Fit both to y, which should be on a scale of about one."""
        X, y = validate_data(self, X, y, dtype=np.float64)
        weights = (
            np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight)
        )
        self.trees_ = LGBMRegressor(
            objective="huber",
            alpha=0.8,
            n_estimators=self.n_estimators,
            learning_rate=self.learning_rate,
            num_leaves=self.num_leaves,
            min_child_samples=10,
            colsample_bytree=0.5,
            extra_trees=True,
            max_bin=63,
            importance_type="gain",
            deterministic=True,
            force_col_wise=True,
            n_jobs=self.n_jobs or 1,
            random_state=self.random_state,
            verbose=-1,
        ).fit(X, y, sample_weight=weights)
        heaviest = np.argsort(weights, kind="stable")[-self.max_kernel_rows :]
        X, y, weights = X[heaviest], y[heaviest], weights[heaviest]
        if self.kernel_share > 0:
            self._fit_kernel(X, y, weights)
        if self.forest_share > 0:
            self.forest_ = ExtraTreesRegressor(
                60, min_samples_leaf=4, max_features=0.3, random_state=self.random_state
            ).fit(X, y, sample_weight=weights)
        return self

    def predict(self, X: Any) -> Array:
        """Return the weighted average of the forecasts."""
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        forecasts = np.asarray(
            self.trees_.booster_.predict(X, num_threads=self.n_jobs or 1)
        )
        # A target that hardly varies leaves the machine no support vectors.
        if self.kernel_share > 0 and len(self.support_):
            for rows in gen_batches(len(X), 1000):
                smooth = _kernel(self._place(X[rows]), self.support_) @ self.dual_coef_
                forecasts[rows] += self.kernel_share * (
                    smooth + self.intercept_ - forecasts[rows]
                )
        if self.forest_share > 0:
            forecasts += self.forest_share * (self.forest_.predict(X) - forecasts)
        return forecasts

    def _fit_kernel(self, X: Array, y: Array, weights: Array) -> None:
        self._centre, deviation = X.mean(axis=0), X.std(axis=0)
        # Outliers, and years after the last, count as the edge of what was seen.
        self._lowest = np.maximum(X.min(axis=0), self._centre - 4 * deviation)
        self._highest = np.minimum(X.max(axis=0), self._centre + 4 * deviation)
        relevance = np.sqrt(self.trees_.feature_importances_ + 1e-9)
        relevance *= 0.5 / relevance.sum()
        self._stretch = np.sqrt(relevance) / np.where(
            deviation > 1e-9, deviation, np.inf
        )

        places = self._place(X)
        machine = SVR(kernel="precomputed", C=self.C, epsilon=0.15, tol=0.01)
        # SVR takes no seed, yet draws one from numpy's global state unless it has one.
        machine.random_state = 0
        machine.fit(_kernel(places, places), y, sample_weight=weights)
        self.support_ = places[machine.support_]
        self.dual_coef_, self.intercept_ = machine.dual_coef_[0], machine.intercept_[0]

    def _place(self, X: Array) -> Array:
        return (np.clip(X, self._lowest, self._highest) - self._centre) * self._stretch


def _kernel(rows: Array, columns: Array) -> Array:
    distances = euclidean_distances(rows, columns)
    return np.exp(np.negative(distances, out=distances), out=distances)
