"""Plots of box-office forecasts."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from skfilm.inspection._forecasts import (
    as_slate_table,
    film_titles,
    predict_quantiles,
    range_levels,
)
from skfilm.metrics._box_office import log_error
from skfilm.model_selection._backtest import Backtest
from skfilm.plotting._amounts import label_amounts
from skfilm.plotting._fonts import with_fonts
from skfilm.plotting._style import (
    ACCENT_COLOR,
    GUIDE_COLOR,
    MAIN_COLOR,
    get_axes,
    plain_text,
)
from skfilm.table._validation import as_numbers


def plot_slate(
    model: Any,
    films: Any,
    *,
    coverage: float = 0.8,
    max_films: int = 30,
    unit: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Plot each film's forecast and range, the largest first, with its budget.

    Parameters
    ----------
    model : estimator
        A fitted box-office regressor, or a search over one.
    films : DataFrame
        The slate. Films are labelled by ``title``, else by their index.
    coverage : float, default=0.8
        The chance that a film lands in its range.
    max_films : int, default=30
        How many of the largest to show.
    unit : str, default=""
        What the amounts are in: a symbol such as ``"$"``, or a word.
    ax : Axes, default=None
        Where to draw.

    Examples
    --------
    >>> from skfilm import make_box_office_regressor
    >>> from skfilm.datasets import make_films
    >>> from skfilm.plotting import plot_slate
    >>> films = make_films(100)
    >>> model = make_box_office_regressor().fit(films[:95], films["revenue"][:95])
    >>> ax = plot_slate(model, films[95:])
    """
    films = as_slate_table(films)
    forecasts = predict_quantiles(model, films, range_levels(coverage))
    shown = np.argsort(forecasts[:, 1])[-max_films:]
    low, median, high = forecasts[shown].T
    rows = np.arange(len(shown))

    ax = get_axes(ax, (7.5, 1.6 + 0.26 * len(shown)))
    ax.hlines(
        rows,
        low,
        high,
        color=MAIN_COLOR,
        alpha=0.35,
        lw=5,
        label=f"{coverage:.0%} range",
    )
    ax.plot(median, rows, "o", color=MAIN_COLOR, label="median")
    if "budget" in films and ((budget := as_numbers(films["budget"])[shown]) > 0).any():
        ax.plot(
            budget[budget > 0],
            rows[budget > 0],
            "|",
            ms=11,
            mew=2,
            color=ACCENT_COLOR,
            label="budget",
        )
    ax.set_yticks(rows, [plain_text(title) for title in film_titles(films.iloc[shown])])
    ax.set(xscale="log", ylim=(-0.7, len(shown) - 0.3))
    top = f", top {len(shown)} of {len(films)}" * (len(shown) < len(films))
    label_amounts(ax.xaxis, f"Forecast revenue{top}", unit)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
    return with_fonts(ax)


def plot_forecasts(
    y_true: Any, y_pred: Any, *, unit: str = "", ax: Axes | None = None
) -> Axes:
    """Plot actual revenue against the forecast, on log scales.

    Parameters
    ----------
    y_true, y_pred : array-like of shape (n_films,)
        Actual and forecast revenue.
    unit : str, default=""
        What the amounts are in: a symbol such as ``"$"``, or a word.
    ax : Axes, default=None
        Where to draw.

    Examples
    --------
    >>> from skfilm.plotting import plot_forecasts
    >>> plot_forecasts([1e6, 4e8], [2e6, 2e8]).get_title()
    'Typically off by a factor of 2.0'
    """
    factor = np.exp(log_error(y_true, y_pred))
    actual, forecast = np.asarray(y_true, dtype=float), np.asarray(y_pred, dtype=float)
    ends = np.array(
        [min(actual.min(), forecast.min()) / 2, max(actual.max(), forecast.max()) * 2]
    )

    ax = get_axes(ax, (5.5, 5.5))
    ax.fill_between(
        ends,
        ends / 2,
        ends * 2,
        color=GUIDE_COLOR,
        alpha=0.2,
        lw=0,
        label="within a factor of 2",
    )
    opacity = np.clip(15 / np.sqrt(len(actual)), 0.1, 0.9)
    ax.scatter(forecast, actual, s=12, color=MAIN_COLOR, alpha=opacity, lw=0)
    ax.set(xscale="log", yscale="log", xlim=ends, ylim=ends)
    ax.set_title(f"Typically off by a factor of {factor:.1f}")
    label_amounts(ax.xaxis, "Forecast", unit)
    label_amounts(ax.yaxis, "Actual", unit)
    ax.legend(loc="upper left", frameon=False)
    return with_fonts(ax)


def plot_backtest(result: Backtest, *, ax: Axes | None = None) -> Axes:
    """Plot each model's error in each test year and, dashed, on slate-shaped rows.

    Parameters
    ----------
    result : Backtest
        What ``backtest`` returned.
    ax : Axes, default=None
        Where to draw.

    Examples
    --------
    >>> from skfilm.datasets import make_films
    >>> from skfilm.model_selection import backtest
    >>> from skfilm.plotting import plot_backtest
    >>> ax = plot_backtest(backtest({}, make_films(300)))
    """
    ax = get_axes(ax)
    lines, names = [], []
    for name, rows in result.predictions.groupby("model", sort=False):
        listed = _yearly_errors(rows, "forecast")
        lines += ax.plot(listed, "o-", ms=4)
        names.append(plain_text(name))
        if not np.allclose(slate := _yearly_errors(rows, "slate_forecast"), listed):
            lines += ax.plot(slate, "--", color=lines[-1].get_color())
            names.append(f"{plain_text(name)}, as a slate")
    ax.set(xlabel="Year of release", ylabel="Mean absolute error of ln(revenue)")
    ax.set_ylim(bottom=0)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.legend(lines, names, loc="lower left", frameon=False)
    return with_fonts(ax)


def _yearly_errors(predictions: pd.DataFrame, column: str) -> pd.Series:
    errors = np.log(predictions[column] / predictions["actual"]).abs()
    return errors.groupby(predictions["year"].to_numpy()).mean()
