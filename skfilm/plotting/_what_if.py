"""One film's forecast as one decision changes."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import ConciseDateFormatter

from skfilm._fitted import last_step
from skfilm.inspection._forecasts import as_one_film, film_titles, is_revenue
from skfilm.inspection._what_if import least_ratio, what_if
from skfilm.inspection._wording import column_name, format_cell, is_filled
from skfilm.plotting._amounts import label_amounts
from skfilm.plotting._fonts import with_fonts
from skfilm.plotting._style import (
    ACCENT_COLOR,
    GUIDE_COLOR,
    MAIN_COLOR,
    get_axes,
    plain_text,
)
from skfilm.table._time import parse_dates, release_dates, release_year
from skfilm.table._validation import as_amounts, as_numbers

_FRIDAY = 4
_BAND: dict[str, Any] = {
    "color": GUIDE_COLOR,
    "alpha": 0.3,
    "lw": 0,
    "label": "too small to trust",
}


def plot_what_if(
    model: Any,
    film: Any,
    column: str,
    values: Any = None,
    *,
    coverage: float = 0.8,
    unit: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Plot a film's forecast and range for each alternative in one column.

    Numbers and dates give a curve, and names a row each. A grey band holds the
    differences that are too small to trust.

    Parameters
    ----------
    model : estimator
        A fitted regressor of revenue or rating, or a search over one.
    film : DataFrame of one row, Series or dict
        The film as it stands.
    column : str
        The decision to change.
    values : sequence, default=None
        Its alternatives, as in ``what_if``. For ``"budget"``, the default is from a
        quarter to four times the film's own, within those that the model saw. For
        ``"release_date"``, it is each week of the film's year.
    coverage : float, default=0.8
        The chance that the film lands in its range.
    unit : str, default=""
        What the amounts are in: a symbol such as ``"$"``, or a word.
    ax : Axes, default=None
        Where to draw.

    Examples
    --------
    >>> from skfilm import make_box_office_regressor
    >>> from skfilm.datasets import make_films
    >>> from skfilm.plotting import plot_what_if
    >>> films = make_films(100)
    >>> model = make_box_office_regressor().fit(films[:99], films["revenue"][:99])
    >>> ax = plot_what_if(model, films[99:], "budget", unit="$")
    >>> ax = plot_what_if(model, films[99:], "directors", ["Director 1", "Director 2"])
    """
    film = as_one_film(film)
    if values is None:
        values = _usual_alternatives(model, film, column)
    table = what_if(model, film, {column: values}, coverage=coverage)
    now = table["forecast"].iloc[0] / table["ratio"].iloc[0]
    is_amount = is_revenue(model, table["forecast"].to_numpy())
    band = now * least_ratio(column, is_amount) ** np.array([-1, 1])
    blue: dict[str, Any] = {"color": MAIN_COLOR, "label": f"{coverage:.0%} range"}
    has_range = table["low"].notna().all()

    if (places := _places(table["value"].rename(column))) is not None:
        ax = get_axes(ax, (7.5, 4.5))
        table = table.set_axis(places).sort_index()
        ax.plot(table["forecast"], color=MAIN_COLOR, label="forecast")
        if has_range:
            ax.fill_between(table.index, "low", "high", data=table, alpha=0.13, **blue)
        ax.axhspan(*band, **_BAND)
        if column in film and (own := _places(film[column])) is not None:
            ax.plot(own, [now], "o", color=ACCENT_COLOR, label="as it stands")
        ax.set_yscale("log" if is_amount else "linear")
        _label_decision(ax, column, unit)
    else:
        ax = get_axes(ax, (7.5, 2 + 0.3 * len(table)))
        table = table.sort_values("forecast")
        rows = np.arange(len(table))
        ax.plot(table["forecast"], rows, "o", color=MAIN_COLOR, label="forecast")
        if has_range:
            ax.hlines(rows, table["low"], table["high"], alpha=0.35, lw=5, **blue)
        ax.axvspan(*band, **_BAND)
        ax.axvline(now, color=ACCENT_COLOR, label="as it stands")
        labels = [format_cell(column, value, unit) for value in table["value"]]
        ax.set_yticks(rows, [plain_text(label) for label in labels])
        ax.set(xscale="log" if is_amount else "linear", ylim=(-0.6, len(rows) - 0.4))

    axis = ax.xaxis if places is None else ax.yaxis
    if is_amount:
        label_amounts(axis, "Forecast revenue", unit)
    else:
        axis.set_label_text("Forecast")
    title = plain_text(film_titles(film)[0])
    ax.set_title(f"{title}: how such films fared, not cause and effect", pad=26)
    place: dict[str, Any] = {"loc": "lower center", "bbox_to_anchor": (0.5, 1)}
    ax.legend(ncols=4, frameon=False, fontsize="small", borderaxespad=0, **place)
    return with_fonts(ax)


def _usual_alternatives(model: Any, film: pd.DataFrame, column: str) -> Any:
    if column == "release_date" and not np.isnan(year := release_year(film)[0]):
        date = pd.Timestamp(release_dates(film)[0])
        days = pd.date_range(f"{year:.0f}-01-01", f"{year:.0f}-12-31")
        # On one weekday throughout, as the model reads that too.
        return days[
            days.day_of_week == (_FRIDAY if pd.isna(date) else date.day_of_week)
        ]
    if column == "budget":
        own, seen = _budgets(film), _budgets(getattr(last_step(model), "films_", film))
        if len(own):
            ends = own[0] * np.array([1 / 4, 4])
            if len(seen) > 1:
                ends = ends.clip(min(*seen, *own), max(*seen, *own))
            return np.geomspace(ends[0], ends[1], 41)
        if len(seen):
            return np.geomspace(np.quantile(seen, 0.05), np.quantile(seen, 0.95), 41)
    raise ValueError(
        f"Give the alternatives for {column!r} as values=. Only a budget, and the "
        "release date of a film that has a year, have usual ones."
    )


def _budgets(films: pd.DataFrame) -> Any:
    budgets = as_amounts(films["budget"]) if "budget" in films else np.array([])
    return budgets[~np.isnan(budgets)]


def _places(cells: pd.Series) -> Any:
    """Return cells as points on an axis, or None unless all are numbers or dates."""
    if not all(map(is_filled, cells)):
        return None
    if cells.name == "release_date":
        return parse_dates(cells)
    return as_numbers(cells) if cells.infer_objects().dtype.kind in "iuf" else None


def _label_decision(ax: Axes, column: str, unit: str) -> None:
    ax.set_xlabel(plain_text(column_name(column)))
    if column == "budget":
        ax.set_xscale("log")
        label_amounts(ax.xaxis, "Budget", unit)
    elif column == "release_date":
        locator = ax.xaxis.get_major_locator()
        ax.xaxis.set_major_formatter(ConciseDateFormatter(locator, show_offset=False))
    ax.margins(x=0.01)
