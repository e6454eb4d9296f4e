"""A slate's films drawn together, in a market that they share."""

from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr
from sklearn.utils import check_random_state, check_scalar

from skfilm._fitted import last_step
from skfilm.inspection._forecasts import (
    Array,
    as_slate_table,
    is_revenue,
    predict_quantiles,
)
from skfilm.inspection._market import market_swing

# Each film's quantiles are read at these normal scores: out to one draw in 2,000.
_SCORES = np.linspace(-3.3, 3.3, 133)
# However narrow a film's range, some of it is the film's own.
_MOST_LOADING = 0.95


def simulate(
    model: Any,
    films: Any,
    n_draws: int = 10_000,
    random_state: Any = 0,
    *,
    market_change: float = 0.0,
) -> Array:
    """Draw the revenues of a whole slate, many times.

    Each film's draws follow its own forecast range. The films of one draw share a
    market, which swings as much as it did from year to year in the training films, so
    a large slate spreads the risk of its films but not that of the year.

    Parameters
    ----------
    model : estimator
        A fitted box-office regressor, any Pipeline that ends in ``RevenueRegressor``,
        or a search over one.
    films : DataFrame
        The slate.
    n_draws : int, default=10000
        How many times to draw it.
    random_state : int, RandomState or None, default=0
        Seeds the draws.
    market_change : float, default=0.0
        A scenario: -0.2 is a market 20% below the forecast one. It still swings.

    Returns
    -------
    ndarray of shape (n_draws, n_films)
        Revenues.

    Examples
    --------
    >>> from skfilm import make_box_office_regressor
    >>> from skfilm.datasets import make_films
    >>> from skfilm.inspection import simulate
    >>> films = make_films(100)
    >>> model = make_box_office_regressor().fit(films[:95], films["revenue"][:95])
    >>> totals = simulate(model, films[95:], n_draws=1000).sum(axis=1)
    >>> totals.shape
    (1000,)
    """
    revenues = Revenues(model, as_slate_table(films), market_change)
    return np.column_stack(list(revenues.draws(n_draws, random_state)))


class Revenues:
    """The joint distribution of a slate's revenues: a one-factor Gaussian copula.

    A film's forecast range already holds the market's swing, so the market takes a
    share of that range rather than widening it.
    """

    def __init__(self, model: Any, films: pd.DataFrame, market_change: float) -> None:
        check_scalar(market_change, "market_change", Real)
        if not -1 < market_change < np.inf:
            raise ValueError(
                f"market_change is {market_change:g}, but must be above -1. For a "
                "market 20% down, give -0.2."
            )
        quantiles = predict_quantiles(model, films, ndtr(_SCORES))
        if not is_revenue(model, quantiles):
            raise TypeError(
                "Expected a model of revenue, such as make_box_office_regressor, but "
                f"got a {type(last_step(model)).__name__}."
            )
        self._logs = np.log(quantiles) + np.log1p(market_change)
        self.swing = market_swing(model)

    def quantiles(self, levels: list[float]) -> Array:
        """Return a column for each quantile."""
        known = ndtr(_SCORES)
        return np.exp([np.interp(levels, known, logs) for logs in self._logs])

    def means(self) -> Array:
        """Return each film's mean."""
        edges = np.r_[0, ndtr((_SCORES[1:] + _SCORES[:-1]) / 2), 1]
        return np.exp(self._logs) @ np.diff(edges)

    def chances_below(self, amounts: Array) -> Array:
        """Return each film's chance of grossing less than its amount."""
        pairs = zip(np.log(amounts), self._logs, strict=True)
        return ndtr([np.interp(log, logs, _SCORES) for log, logs in pairs])

    def draws(self, n_draws: int, random_state: Any) -> Iterator[Array]:
        """Yield each film's draws in turn."""
        check_scalar(n_draws, "n_draws", Integral, min_val=1)
        rng = check_random_state(random_state)
        market = rng.standard_normal(n_draws)
        for logs in self._logs:
            spread = np.ptp(np.interp([-1, 1], _SCORES, logs)) / 2
            # So that a good year lifts every film by the same proportion.
            loading = min(self.swing / max(spread, 1e-9), _MOST_LOADING)
            own = np.sqrt(1 - loading**2) * rng.standard_normal(n_draws)
            yield np.exp(np.interp(loading * market + own, _SCORES, logs))
