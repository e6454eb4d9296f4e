"""A film's forecast with one decision changed."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from skfilm._fitted import last_step, unwrap
from skfilm.inspection._forecasts import (
    Array,
    already_warned,
    as_one_film,
    check_regressor,
    columns_read,
    has_quantiles,
    is_revenue,
    predict,
    predict_quantiles,
    range_levels,
    with_columns,
)
from skfilm.inspection._terms import usable_budgets
from skfilm.table._spelling import nearest_names
from skfilm.table._time import parse_dates, year_of
from skfilm.table._validation import as_amounts

# The least ratio that is trusted, in revenue and in a rating. Below it, two models of
# separate films agree on a change's direction little more often than by chance
# (docs/benchmarks/slates.md). A person has only a few films behind them. On a budget
# they always agree, so its limit only keeps out the trivial.
_LEAST_RATIO = (1.2, 1.02)
_LEAST_RATIOS = {
    "budget": (1.05, 1.02),
    **dict.fromkeys(["cast", "directors", "writers"], (1.5, 1.04)),
}
_VERDICTS = {
    1: "associated with more",
    -1: "associated with less",
    0: "too small to trust",
}


def what_if(
    model: Any, film: Any, changes: Mapping[str, Any], *, coverage: float = 0.8
) -> pd.DataFrame:
    """Forecast a film with other leads, directors, budgets or dates, one at a time.

    The answers are associations: a larger budget shows what films with such a budget
    earned, not what the money would buy.

    Parameters
    ----------
    model : estimator
        A fitted regressor of revenue or rating, or a search over one.
    film : DataFrame of one row, Series or dict
        The film as it stands.
    changes : mapping
        From a column to its alternatives. Each replaces the whole cell, so give a cast
        in full, as a list or joined by bars. None means undecided. A new
        ``release_date`` moves the ``year`` with it, and a new ``year`` the date.
    coverage : float, default=0.8
        The chance that the film lands in its range.

    Returns
    -------
    DataFrame
        One row an alternative: its ``column`` and ``value``; the ``forecast``, and its
        range from ``low`` to ``high`` if the model gives one; its ``ratio`` to the
        forecast of the film as it stands; and a ``verdict``. That is "associated
        with more", "associated with less", or "too small to trust". Revenue must move
        by a factor of 1.5 for a change of people, 1.05 for the budget, and 1.2 for
        anything else. A rating must move by 4% for people, and otherwise by 2%.

    Examples
    --------
    >>> from skfilm import make_box_office_regressor
    >>> from skfilm.datasets import make_films
    >>> from skfilm.inspection import what_if
    >>> films = make_films(200)
    >>> model = make_box_office_regressor().fit(films[:199], films["revenue"][:199])
    >>> film = films[199:].assign(budget=1e7)
    >>> what_if(model, film, {"budget": [1e7, 5e7]})[["column", "value", "verdict"]]
       column       value               verdict
    0  budget  10000000.0    too small to trust
    1  budget  50000000.0  associated with more
    """
    check_regressor(model)
    levels = range_levels(coverage)
    film = as_one_film(film)
    if not isinstance(changes, Mapping) or not changes:
        raise ValueError(
            "changes must map a column to its alternatives, such as "
            f"{{'budget': [2e7, 5e7]}}, but got {changes!r:.60}."
        )
    columns = columns_read(
        model, with_columns(film, ["sequel"] * ("sequel" in changes))
    )
    trials = _alternatives(changes, columns)
    films = _changed(with_columns(film, list(changes)), trials)
    if "budget" in changes:
        _refuse_stray_budgets(model, films[1:][[c == "budget" for c, _ in trials]])

    if has_quantiles(model):
        low, forecast, high = predict_quantiles(model, films, levels).T
    else:
        forecast = predict(model, films)
        low = high = np.full(len(films), np.nan)
    is_amount = is_revenue(model, forecast)
    least = np.array([least_ratio(column, is_amount) for column, _ in trials])
    directions = _directions(forecast, least)
    if (is_reread := _is_read_otherwise(model, films)).any():
        with already_warned():
            alike = _directions(predict(model, films, undecided=True), least)
        directions[is_reread & (alike != directions)] = 0
    table = pd.DataFrame(trials, columns=["column", "value"], dtype=object)
    return table.astype({"column": "str"}).assign(
        forecast=forecast[1:],
        low=low[1:],
        high=high[1:],
        ratio=forecast[1:] / forecast[0],
        verdict=[_VERDICTS[direction] for direction in directions],
    )


def _alternatives(
    changes: Mapping[str, Any], columns: list[str]
) -> list[tuple[str, Any]]:
    """Return each column with each of its alternatives."""
    trials = []
    for column, values in changes.items():
        if column not in columns:
            near = nearest_names([str(column)], columns)[str(column)]
            raise ValueError(
                f"changes names {column!r}, which the model doesn't read. "
                + (f"Did you mean {near[0]!r}?" if near else f"It reads {columns}.")
            )
        values = list(values) if pd.api.types.is_list_like(values) else [values]
        if not values:
            raise ValueError(f"changes gives no alternative for {column!r}. Add one.")
        trials += [(column, value) for value in values]
    return trials


def _changed(film: pd.DataFrame, trials: list[tuple[str, Any]]) -> pd.DataFrame:
    """Return the film as it stands, and then with each change."""
    cells = film.astype(object).iloc[0].to_dict()
    rows = [cells, *({**cells, column: value} for column, value in trials)]
    films = pd.DataFrame(rows)
    if "release_date" not in films:
        return films
    dates = parse_dates(films["release_date"])
    if pd.api.types.is_datetime64_any_dtype(film["release_date"]):
        films["release_date"] = dates.astype("datetime64[s]")
    if "year" not in films:
        return films
    years = year_of(dates)
    for row, (column, value) in enumerate(trials, start=1):
        if column == "release_date" and years[row] != years[0] and years[row] > 0:
            rows[row]["year"] = years[row]
        elif column == "year" and not (pd.isna(value) or np.isnat(dates[0])):
            moved = pd.Timestamp(dates[0]) + pd.DateOffset(year=int(value))
            # To the nearest day of the same weekday, which the model reads too.
            days = (pd.Timestamp(dates[0]) - moved).days
            moved += pd.Timedelta(days=(days + 3) % 7 - 3)
            films.loc[row, "release_date"] = f"{moved:%Y-%m-%d}"
    return films.assign(year=[row["year"] for row in rows])


def _refuse_stray_budgets(model: Any, films: pd.DataFrame) -> None:
    budgets = as_amounts(films["budget"])
    if (strays := budgets[(budgets > 0) & np.isnan(usable_budgets(model, films))]).size:
        raise ValueError(
            f"changes gives a 'budget' of {strays[0]:g}, far outside those of the "
            "training films. Give it in the same unit as theirs."
        )


def _is_read_otherwise(model: Any, films: pd.DataFrame) -> Any:
    """Tell which changes turn a released film into a planned one, or the reverse.

    That alone moves a forecast, so such a change must also hold when both are planned.
    """
    if not hasattr(last_step(model), "is_undecided"):
        return np.zeros(len(films) - 1, dtype=bool)
    prepare, last = unwrap(model, needs="is_undecided", source="skfilm")
    with already_warned():
        is_undecided = last.is_undecided(prepare(films))
    return is_undecided[1:] != is_undecided[0]


def _directions(forecast: Array, least_ratios: Array) -> Any:
    """Return 1, -1 or 0 for each forecast that is above, below or near the first."""
    ratios = forecast[1:] / forecast[0]
    is_clear = (ratios > least_ratios) | (ratios < 1 / least_ratios)
    return np.sign(forecast[1:] - forecast[0]) * is_clear


def least_ratio(column: str, is_amount: bool) -> float:
    """Return the factor within which a change to a column is too small to trust."""
    of_amount, of_rating = _LEAST_RATIOS.get(column, _LEAST_RATIO)
    return of_amount if is_amount else of_rating
