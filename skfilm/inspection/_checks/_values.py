"""Cells that can't be read, and numbers and dates that can't be right."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skfilm.inspection._checks._doubt import Doubt
from skfilm.table._schema import NUMBER_COLUMNS
from skfilm.table._time import MARGIN_DAYS, parse_dates, release_span, year_of

_FIRST_YEAR = 1874  # IMDb's earliest title.
# Studios date their sequels up to ten years ahead.
_MOST_YEARS_AHEAD = 15
# A shelved or foreign film can open some years after the year that it is listed under.
_MOST_YEARS_APART = 10
# Sátántangó and Shoah, the longest films that cinemas show, are under ten hours.
_LONGEST_RUNTIME = 600
# Hours are told from minutes only in a table of features.
_SHORTEST_FEATURE, _MOST_HOURS, _MOST_SHORTS = 60, 4, 0.02


def read_values(films: pd.DataFrame) -> tuple[pd.DataFrame, list[Doubt]]:
    """Return every number and date column, with its unusable cells blank and listed."""
    cells = films.reindex(columns=[*NUMBER_COLUMNS, "release_date"])
    values = pd.DataFrame({"release_date": _read_dates(cells["release_date"])})
    doubts = list(_unread(cells, values, "release_date", "a date like 2015-12-18"))
    for column in NUMBER_COLUMNS:
        numbers = pd.to_numeric(cells[column], errors="coerce")
        values[column] = numbers.to_numpy(float, na_value=np.nan)
        doubts += _unread(cells, values, column, "a plain number")
        is_impossible = (values[column] < 0) | np.isinf(values[column])
        doubts += [
            Doubt(position, column, "impossible", "It is negative or infinite.")
            for position in np.flatnonzero(is_impossible)
        ]
        # Film databases write 0 for "unknown", and the models read it so.
        values[column] = values[column].mask(is_impossible | (values[column] == 0))
    return values, doubts


def _read_dates(cells: pd.Series) -> NDArray[np.datetime64]:
    """Parse dates as the models do, but with NaT where they would refuse a cell."""
    if not pd.api.types.is_datetime64_any_dtype(cells):
        days = cells.astype("str").str.strip().str.slice(stop=len("2015-12-18"))
        cells = pd.to_datetime(days, format="%Y-%m-%d", errors="coerce")
    return parse_dates(cells)


def _unread(
    cells: pd.DataFrame, values: pd.DataFrame, column: str, expected: str
) -> Iterator[Doubt]:
    reason = f"It is not {expected}. Retype it, or load the file with read_films."
    is_lost = values[column].isna().to_numpy() & cells[column].notna().to_numpy()
    for position in np.flatnonzero(is_lost):
        if str(cells[column].iat[position]).strip():
            yield Doubt(position, column, "unreadable", reason)


def impossible_numbers(values: pd.DataFrame) -> Iterator[Doubt]:
    """Find ratings that are off the scale, and runtimes that are not in minutes."""
    for position in np.flatnonzero(values["rating"] > 10):
        yield Doubt(position, "rating", "impossible", "Ratings are from 0 to 10.")

    runtimes = values["runtime"]
    reason = "It is over ten hours. Is it in seconds, or is this a series?"
    for position in np.flatnonzero(runtimes > _LONGEST_RUNTIME):
        yield Doubt(position, "runtime", "units", reason)
    n_shorts = runtimes.between(_MOST_HOURS, _SHORTEST_FEATURE, "neither").sum()
    if n_shorts <= _MOST_SHORTS * runtimes.count():
        reason = "Runtimes are in minutes. Is it in hours?"
        for position in np.flatnonzero(runtimes <= _MOST_HOURS):
            yield Doubt(position, "runtime", "units", reason)


def doubtful_dates(values: pd.DataFrame, today: pd.Timestamp) -> Iterator[Doubt]:
    """Find results that can't be known yet, and years that no film has."""
    date_years = year_of(values["release_date"].to_numpy("datetime64[D]"))
    is_dated = ~np.isnan(date_years)
    first_day, _ = release_span(values.assign(year=values["year"].clip(upper=9999)))
    days_out = (today - pd.Timestamp(0)).days - first_day
    has_gross = values["revenue"].notna().to_numpy()

    is_future = has_gross & (days_out < 0)
    for position in np.flatnonzero(is_future):
        yield Doubt(
            position,
            "release_date" if is_dated[position] else "year",
            "future gross",
            "It is in the future, yet the film has a gross. Is the year or century "
            "wrong, or is the gross a forecast?",
        )
    for position in np.flatnonzero(
        has_gross & is_dated & (days_out >= 0) & (days_out < MARGIN_DAYS)
    ):
        reason = "The film opened under a month ago, so its gross is still growing."
        yield Doubt(position, "revenue", "unfinished run", reason)

    for column, years in (("release_date", date_years), ("year", values["year"])):
        for position in np.flatnonzero(years < _FIRST_YEAR):
            yield Doubt(position, column, "impossible", "It is before the first film.")
        is_far_ahead = years > today.year + _MOST_YEARS_AHEAD
        for position in np.flatnonzero(is_far_ahead & ~is_future):
            reason = "It is further ahead than films are planned. Is the century wrong?"
            yield Doubt(position, column, "impossible", reason)

    listed = values["year"].where(values["year"].between(_FIRST_YEAR, today.year))
    for position in np.flatnonzero(abs(date_years - listed) > _MOST_YEARS_APART):
        reason = f"The film's year is {listed[position]:.0f}. Is this a re-release?"
        yield Doubt(position, "release_date", "dates disagree", reason)
