"""The rules of thumb that a box-office model has to beat."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, RegressorMixin

from skfilm._dates import release_year
from skfilm._validation import as_numbers

_RECENT_YEARS = 5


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
    """Forecast ln(revenue) by a line through ln(budget), or else by the median."""

    def fit(self, X: pd.DataFrame, y: NDArray[np.float64]) -> Self:
        """Fit the line."""
        self.fallback_ = RecentMedian().fit(X, y)
        terms = _terms(X)
        known = ~np.isnan(terms[:, 1])
        self.line_ = np.linalg.lstsq(terms[known], np.log(y[known]))[0]
        if known.sum() < 2:
            self.line_[:] = np.nan
        return self

    def predict(self, X: pd.DataFrame) -> NDArray[np.float64]:
        """Return each film's point on it."""
        forecast = np.exp(_terms(X) @ self.line_)
        return np.where(np.isnan(forecast), self.fallback_.predict(X), forecast)


def baselines_for(films: pd.DataFrame) -> dict[str, Any]:
    """Return the baselines that the table has the columns for, by name."""
    has_budgets = "budget" in films and films["budget"].notna().any()
    by_budget = {"budget alone": BudgetAlone()} if has_budgets else {}
    return {**by_budget, "recent median": RecentMedian()}


def _terms(films: pd.DataFrame) -> NDArray[np.float64]:
    budget = as_numbers(films["budget"])
    return np.column_stack(
        [np.ones(len(films)), np.log(np.where(budget > 0, budget, np.nan))]
    )
