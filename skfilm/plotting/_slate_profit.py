"""What a whole slate may make or lose."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from skfilm.inspection._forecasts import as_slate_table, check_regressor
from skfilm.inspection._outcomes import (
    N_DRAWS,
    SlateOutcomes,
    profit_histogram,
)
from skfilm.inspection._terms import Terms, why_no_profit
from skfilm.inspection._wording import format_chance
from skfilm.plotting._amounts import label_amounts, short_amount
from skfilm.plotting._fonts import with_fonts
from skfilm.plotting._style import ACCENT_COLOR, MAIN_COLOR, get_axes


def plot_slate_profit(
    model: Any,
    films: Any,
    *,
    unit: str = "",
    random_state: Any = 0,
    ax: Axes | None = None,
    **terms: Any,
) -> Axes:
    """Plot the chance of each profit or loss on the whole slate.

    Parameters
    ----------
    model : estimator
        A fitted box-office regressor that learnt from budgets, or a search over one.
    films : DataFrame
        The slate, with a ``budget`` for every film.
    unit : str, default=""
        What the amounts are in: a symbol such as ``"$"``, or a word.
    random_state : int, RandomState or None, default=0
        Seeds the draws.
    ax : Axes, default=None
        Where to draw.
    **terms
        ``gross_share``, ``marketing``, ``stake`` and ``market_change``, as in
        ``slate_outcomes``.

    Examples
    --------
    >>> from skfilm import make_box_office_regressor
    >>> from skfilm.datasets import make_films
    >>> from skfilm.plotting import plot_slate_profit
    >>> films = make_films(100)
    >>> model = make_box_office_regressor().fit(films[:90], films["revenue"][:90])
    >>> ax = plot_slate_profit(model, films[90:], unit="$", market_change=-0.2)
    """
    check_regressor(model)
    films = as_slate_table(films)
    if reason := why_no_profit(model, films):
        raise ValueError(f"{reason} plot_slate shows the revenue alone.")
    outcomes = SlateOutcomes(model, films, Terms(**terms), profit=True)
    _, profits = outcomes.totals(N_DRAWS, random_state)
    edges, shares = profit_histogram(profits)

    ax = get_axes(ax, (7.5, 4))
    colors = np.where(edges[:-1] < 0, ACCENT_COLOR, MAIN_COLOR)
    ax.bar(edges[:-1], shares, 0.92 * np.diff(edges), align="edge", color=colors)
    mean = outcomes.mean_profits()[-1]
    label = f"mean: {short_amount(mean, unit=unit)}"
    ax.axvline(mean, color="black", ls=":", label=label)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    chance = format_chance(float(np.mean(profits < 0)))
    ax.set(ylabel="Chance", title=f"Chance of a loss on the slate: {chance}")
    label_amounts(ax.xaxis, "Profit, without the best 1% of outcomes", unit)
    ax.legend(frameon=False)
    return with_fonts(ax)
