"""What a slate may make or lose, under an investor's terms."""

from typing import Any

import numpy as np
import pandas as pd

from skfilm.inspection._forecasts import (
    Array,
    as_slate_table,
    check_regressor,
    film_titles,
    range_levels,
)
from skfilm.inspection._simulate import Revenues
from skfilm.inspection._terms import (
    GROSS_SHARE,
    MARKETING,
    Terms,
    usable_budgets,
    why_no_profit,
)

N_DRAWS = 10_000
_N_BINS = 40


def slate_outcomes(
    model: Any,
    films: Any,
    *,
    gross_share: Any = GROSS_SHARE,
    marketing: Any = MARKETING,
    stake: Any = 1.0,
    market_change: float = 0.0,
    profit: bool = True,
    coverage: float = 0.8,
    n_draws: int = N_DRAWS,
    random_state: Any = 0,
) -> pd.DataFrame:
    """Return what each film, and the whole slate, may gross, make and lose.

    The investor's profit on a film is
    ``stake * (gross_share * revenue - (1 + marketing) * budget)``. At the defaults, a
    film breaks even at 2.5 times its budget.

    Parameters
    ----------
    model : estimator
        As in `simulate`. For a profit, it must have learnt from budgets.
    films : DataFrame
        The slate. For a profit, every film needs a ``budget``.
    gross_share : float or array-like of shape (n_films,), default=0.6
        What comes back for each unit of gross, from cinemas and later sales.
    marketing : float or array-like of shape (n_films,), default=0.5
        The cost of marketing and release, as a share of the budget.
    stake : float or array-like of shape (n_films,), default=1.0
        The investor's share of the costs, and of what comes back.
    market_change : float, default=0.0
        A scenario: -0.2 is a market 20% below the forecast one.
    profit : bool, default=True
        Whether to work out the profit, or only the revenue.
    coverage : float, default=0.8
        The chance that an outcome lands in its range.
    n_draws : int, default=10000
        How many draws of the slate give the total's range and chance of loss.
    random_state : int, RandomState or None, default=0
        Seeds them.

    Returns
    -------
    DataFrame
        One row a film, under its own index, and then ``"total"``. After the ``title``
        comes the whole revenue: its ``mean``, its median ``forecast``, and its range
        from ``low`` to ``high``. Then comes the investor's part: the ``cost``; the
        mean ``profit``, and its range from ``profit_low`` to ``profit_high``; and the
        ``chance_of_loss``. Means and costs add up, but medians and ranges don't.

    Examples
    --------
    >>> from skfilm import make_box_office_regressor
    >>> from skfilm.datasets import make_films
    >>> from skfilm.inspection import slate_outcomes
    >>> films = make_films(100)
    >>> model = make_box_office_regressor().fit(films[:98], films["revenue"][:98])
    >>> slate = films[98:].assign(budget=[1e7, 3e7])
    >>> slate_outcomes(model, slate, stake=0.25)[["title", "cost"]]
              title        cost
    98      Film 99   3750000.0
    99     Film 100  11250000.0
    total     Total  15000000.0
    """
    check_regressor(model)
    films = as_slate_table(films)
    if profit and (reason := why_no_profit(model, films)):
        raise ValueError(f"{reason} For the revenue alone, pass profit=False.")
    terms = Terms(gross_share, marketing, stake, market_change)
    outcomes = SlateOutcomes(model, films, terms, profit=profit)
    return outcomes.table(coverage, *outcomes.totals(n_draws, random_state))


class SlateOutcomes:
    """A slate's revenues and, if asked for, the investor's profits.

    A film with no usable budget has no profit, and is left out of the total's.
    """

    def __init__(
        self, model: Any, films: pd.DataFrame, terms: Terms, *, profit: bool
    ) -> None:
        self.films, self.has_profit = films, profit
        self.revenues = Revenues(model, films, terms.market_change)
        self.returned = self.costs = np.zeros(len(films))
        self.break_evens = np.full(len(films), np.nan)
        if not profit:
            return
        gross_share, marketing, stake = terms.by_film(len(films))
        whole_costs = (1 + marketing) * usable_budgets(model, films)
        self.returned = np.where(np.isnan(whole_costs), 0, stake * gross_share)
        self.costs = stake * whole_costs
        self.break_evens = whole_costs / gross_share

    def totals(self, n_draws: int, random_state: Any) -> tuple[Array, Array]:
        """Return draws of the slate's whole revenue, and of the investor's profit."""
        revenue: Any = 0.0
        profit: Any = -np.nansum(self.costs)
        draws = self.revenues.draws(n_draws, random_state)
        for returned, of_film in zip(self.returned, draws, strict=True):
            revenue, profit = revenue + of_film, profit + returned * of_film
        return revenue, profit

    def mean_profits(self) -> Array:
        """Return the investor's mean profit on each film, and then on all."""
        return _with_sum(self.returned * self.revenues.means() - self.costs)

    def table(self, coverage: float, revenue: Array, profit: Array) -> pd.DataFrame:
        """Return what `slate_outcomes` does, given the draws of `totals`."""
        levels = range_levels(coverage)
        means, ranges = self.revenues.means(), self.revenues.quantiles(levels)
        low, median, high = np.vstack([ranges, np.quantile(revenue, levels)]).T
        table = pd.DataFrame(
            {"title": [*film_titles(self.films), "Total"], "mean": _with_sum(means)},
            index=pd.Index([*self.films.index, "total"], tupleize_cols=False),
        ).assign(forecast=median, low=low, high=high)
        if not self.has_profit:
            return table
        profits = self.returned[:, None] * ranges - self.costs[:, None]
        low, _, high = np.vstack([profits, np.quantile(profit, levels)]).T
        chances = self.revenues.chances_below(self.break_evens) * (self.costs > 0)
        return table.assign(
            cost=_with_sum(self.costs),
            profit=self.mean_profits(),
            profit_low=low,
            profit_high=high,
            chance_of_loss=np.r_[chances, np.mean(profit < 0)],
        )


def profit_histogram(profits: Array) -> tuple[Array, Array]:
    """Return the edges and chances of bins, none of which mixes gains with losses.

    The best 1% of draws are left out, as they would squeeze the rest into a corner.
    """
    low, high = profits.min(), np.quantile(profits, 0.99)
    width = (high - low) / _N_BINS or 1.0
    edges = width * np.arange(np.floor(low / width), np.floor(high / width) + 2)
    return edges, np.histogram(profits, edges)[0] / len(profits)


def _with_sum(values: Array) -> Array:
    return np.r_[values, np.nansum(values)]
