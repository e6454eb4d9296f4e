"""The rules of thumb that a box-office model has to beat."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import QuantileRegressor

from skfilm.table._time import release_year
from skfilm.table._validation import as_amounts

_RECENT_YEARS = 5
_FEWEST_BUDGETS = 10


class RecentMedian(RegressorMixin, BaseEstimator):
    """Forecast the median revenue of the last five years, for every film."""

    def fit(self, X: pd.DataFrame, y: NDArray[np.float64]) -> Self:
        """Take the median."""
        years = release_year(X)
        self.median_ = np.median(y[~(years <= np.nanmax(years) - _RECENT_YEARS)])
        return self

    def predict(self, X: pd.DataFrame) -> NDArray[np.float64]:
        """Return it for each film."""
        return np.full(len(X), self.median_)


class BudgetAlone(RegressorMixin, BaseEstimator):
    """Forecast ln(revenue) by a median line through ln(budget), else by the median."""

    def fit(self, X: pd.DataFrame, y: NDArray[np.float64]) -> Self:
        """Fit the line."""
        self.fallback_ = RecentMedian().fit(X, y)
        log_budget = np.log(as_amounts(X["budget"]))
        known = ~np.isnan(log_budget)
        self.line_ = np.array([np.nan, np.nan])
        if known.sum() >= _FEWEST_BUDGETS:
            line = QuantileRegressor(alpha=0, solver="highs-ipm")
            line.fit(log_budget[known, None], np.log(y[known]))
            self.line_ = np.array([line.coef_[0], line.intercept_])
        return self

    def predict(self, X: pd.DataFrame) -> NDArray[np.float64]:
        """Return each film's point on it."""
        forecast = np.exp(np.polyval(self.line_, np.log(as_amounts(X["budget"]))))
        return np.where(np.isnan(forecast), self.fallback_.predict(X), forecast)


def baselines_for(films: pd.DataFrame) -> dict[str, Any]:
    """Return the baselines that the table has the columns for, by name."""
    has_budgets = "budget" in films and films["budget"].notna().any()
    by_budget = {"budget alone": BudgetAlone()} if has_budgets else {}
    return {**by_budget, "recent median": RecentMedian()}
