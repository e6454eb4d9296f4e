"""How far the whole market moves from one year to the next."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from skfilm._fitted import last_step
from skfilm.inspection._forecasts import Array
from skfilm.table._time import release_year
from skfilm.table._validation import as_amounts

_YEARS_MEASURED = 20
# The box-office model's half-life: its idea of the market is about this old.
_YEARS_REMEMBERED = 5
# The mean of an exponential prior. Tables from IMDb, TMDB and The Numbers give 0.04 to
# 0.14.
_USUAL_SWING = 0.1
_SWINGS = np.linspace(0.0025, 2, 800)


def market_swing(model: Any) -> float:
    """Return how far a year's films all land from those of the five years before.

    It is a standard deviation of ln(revenue). Budgets and a steady trend are allowed
    for, and so is the luck of which films a year happens to hold. A table of few films
    or years leaves it uncertain, so it is a posterior mean.
    """
    last = last_step(model)
    if not hasattr(last, "films_"):
        return _USUAL_SWING
    surprises, luck = _yearly_surprises(last.films_, np.log(last.outcomes_))
    if len(surprises) < 2:
        return _USUAL_SWING
    variances = _SWINGS[:, None] ** 2 + luck
    precision = (1 / variances).sum(axis=1)
    trend = (surprises / variances).sum(axis=1) / precision
    misfit = (surprises - trend[:, None]) ** 2 / variances + np.log(variances)
    log_likelihood = -(misfit.sum(axis=1) + np.log(precision)) / 2
    return float(_SWINGS @ softmax(log_likelihood - _SWINGS / _USUAL_SWING))


def _yearly_surprises(films: pd.DataFrame, log_revenue: Array) -> tuple[Array, Array]:
    """Return each year's departure from the last few, and the variance due to luck."""
    years = release_year(films)
    residuals, weights = _beyond_budget(films, log_revenue)
    sums = pd.DataFrame({"weight": weights, "sum": weights * residuals})
    sums = sums.groupby(years).sum()
    before = sums.rolling(_YEARS_REMEMBERED, min_periods=1).sum().shift()
    levels = sums["sum"] / sums["weight"]
    surprises = (
        (levels - before["sum"] / before["weight"]).iloc[1:].tail(_YEARS_MEASURED)
    )

    departures = residuals - levels.reindex(years).to_numpy()
    is_measured = np.isin(years, surprises.index)
    if (n_spare := is_measured.sum() - len(surprises)) < 1:
        return np.array([]), np.array([])
    variance = np.sum((weights * departures**2)[is_measured]) / n_spare
    luck = variance * (1 / sums["weight"] + 1 / before["weight"])
    return surprises.to_numpy(), luck.loc[surprises.index].to_numpy()


def _beyond_budget(films: pd.DataFrame, log_revenue: Array) -> tuple[Array, Array]:
    """Return the residuals of a line through ln(budget), and how precise each is.

    Large films land much nearer the line, so they say more about their year.
    """
    budget = films.get("budget", pd.Series(np.nan, films.index))
    log_budget = np.log(as_amounts(budget))
    terms = np.c_[np.ones(len(films)), np.nan_to_num(log_budget), np.isnan(log_budget)]
    residuals = log_revenue - terms @ np.linalg.lstsq(terms, log_revenue)[0]
    log_variance = terms @ np.linalg.lstsq(terms, np.log(residuals**2 + 1e-4))[0]
    return residuals, np.exp(-log_variance)
