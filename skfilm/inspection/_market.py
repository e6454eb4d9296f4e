"""How far the whole market moves from one year to the next."""

from typing import Any

import numpy as np
import pandas as pd

from skfilm._fitted import last_step
from skfilm.inspection._forecasts import Array
from skfilm.table._time import release_year
from skfilm.table._validation import as_amounts

_YEARS = 20
# The swing of docs/benchmarks/slates.md's films. It counts as one more pair of years,
# which matters only for a table of very few.
_USUAL_SWING = 0.08


def market_swing(model: Any) -> float:
    """Return the standard deviation of a year's effect on every film's ln(revenue).

    It comes from the changes between neighbouring years of the training films, so a
    steady trend adds nothing. Budgets are allowed for, and so is the chance of which
    films a year happens to hold.
    """
    last = last_step(model)
    if not hasattr(last, "films_"):
        return _USUAL_SWING
    residuals, weights = _beyond_budget(last.films_, np.log(last.outcomes_))
    films = pd.DataFrame({"weight": weights, "sum": weights * residuals})
    by_year = films.groupby(years := release_year(last.films_)).sum().tail(_YEARS + 1)
    levels = by_year["sum"] / by_year["weight"]
    departures = residuals - levels.reindex(years).to_numpy()
    n_spare = np.isfinite(departures).sum() - len(levels)
    if len(levels) < 3 or n_spare < 1:
        return _USUAL_SWING
    noise = np.nansum(weights * departures**2) / n_spare / by_year["weight"].to_numpy()
    pair_noise = noise[1:] + noise[:-1]
    precision = 1 / (pair_noise + 2 * _USUAL_SWING**2) ** 2
    changes = np.diff(levels) - np.average(np.diff(levels), weights=precision)
    measured = max(np.average(changes**2 - pair_noise, weights=precision) / 2, 0)
    return float(np.sqrt((len(changes) * measured + _USUAL_SWING**2) / len(levels)))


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
