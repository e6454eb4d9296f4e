"""Revenue as a calibrated distribution."""

from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score
from sklearn.utils import check_consistent_length

from skfilm.compose._forecaster import Forecaster
from skfilm.compose._normal_scores import NormalScores
from skfilm.compose._spread import Spread
from skfilm.compose._table_model import Array
from skfilm.table._targets import check_revenue
from skfilm.tabular._inflation import PriceLevels

# Spread is fitted to intervals, so an exact score stands for this much either side.
_HALF_INTERVAL = 0.05


class RevenueRegressor(RegressorMixin, Forecaster):
    """Forecast revenue, its quantiles and its chance of passing an amount.

    A film's distribution is that of the errors on later films, scaled to how much is
    known of it. The model learns in constant US dollars, and answers in those of each
    film's own time. The parameters are `TableModel`'s.
    """

    outcome_name = "revenue"
    __metadata_request__predict: ClassVar = {"quantiles": True}

    def fit(self, X: pd.DataFrame, y: ArrayLike, sample_weight: Any = None) -> Self:
        """Learn from the films X, as ``FilmColumns`` gives them, and their revenue."""
        revenue = check_revenue(y)
        check_consistent_length(X, revenue)
        self._prices = PriceLevels(X)
        log_revenue = np.log(revenue * self._prices(X))
        self._log_revenues = NormalScores(log_revenue)
        scores = self._log_revenues.to_scores(log_revenue)
        trial = self._fit_twice(X, revenue, scores, sample_weight)

        lower, upper = trial.scores - _HALF_INTERVAL, trial.scores + _HALF_INTERVAL
        self._spread = Spread(trial.forecasts, trial.ignorance, lower, upper)
        scale = self._spread.scale(trial.forecasts, trial.ignorance)
        errors = (trial.scores - trial.forecasts) / scale
        self._errors = NormalScores(errors - np.median(errors))
        return self

    def predict(self, X: pd.DataFrame, quantiles: ArrayLike | None = None) -> Array:
        """Return each film's median revenue, or a column for each quantile."""
        levels = _check_quantiles(0.5 if quantiles is None else quantiles)
        forecasts, ignorance = self._forecast(X)
        errors = self._errors.to_values(ndtri(levels))
        scale = self._spread.scale(forecasts, ignorance)
        scores = forecasts[:, None] + np.outer(scale, errors)
        revenue = np.exp(self._log_revenues.to_values(scores))
        revenue /= self._prices(X)[:, None]
        return revenue[:, 0] if quantiles is None else revenue

    def predict_chance_above(self, X: pd.DataFrame, amount: ArrayLike) -> Array:
        """Return each film's chance of grossing more than its amount."""
        forecasts, ignorance = self._forecast(X)
        with np.errstate(divide="ignore"):
            log_amount = np.log(np.maximum(amount, 0) * self._prices(X))
        scores = self._log_revenues.to_scores(log_amount)
        errors = (scores - forecasts) / self._spread.scale(forecasts, ignorance)
        return ndtr(-self._errors.to_scores(errors))

    def score(self, X: pd.DataFrame, y: ArrayLike, sample_weight: Any = None) -> float:
        """Return the R² of ln(revenue), which no single blockbuster can dominate."""
        actual, forecast = np.log(check_revenue(y)), np.log(self.predict(X))
        return float(r2_score(actual, forecast, sample_weight=sample_weight))


def _check_quantiles(quantiles: ArrayLike) -> Array:
    levels = np.atleast_1d(np.asarray(quantiles, dtype=float))
    if levels.ndim > 1 or not ((levels > 0) & (levels < 1)).all():
        raise ValueError(
            "quantiles must lie strictly between 0 and 1, such as [0.1, 0.5, 0.9], "
            f"but got {quantiles!r}."
        )
    return levels
