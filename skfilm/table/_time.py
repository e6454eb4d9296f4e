"""Time: a film's date, when its result is known, and how that result fades."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skfilm.table._validation import as_amounts, as_numbers, refuse_unread

_ISO_DAY = r"^\s*(\d{4}-\d{2}-\d{2})(?:[T ].*)?$"
_EPOCH_YEAR = 1970
DAYS_A_YEAR = 365.25
# A wide release has taken most of its gross after a month.
MARGIN_DAYS = 30
# However old, a training film keeps a sixteenth of a new one's weight.
_MOST_HALVINGS = 4


def parse_dates(column: pd.Series) -> NDArray[np.datetime64]:
    """Return a column of typed or ISO dates as days, with NaT for blanks."""
    if pd.api.types.is_datetime64_any_dtype(column):
        dates = column if column.dt.tz is None else column.dt.tz_localize(None)
    else:
        # Only whole dates: pandas would read "2005" as the first of January.
        days = column.astype("str").str.extract(_ISO_DAY, expand=False)
        dates = pd.to_datetime(days, format="%Y-%m-%d", errors="coerce")
        refuse_unread(column, dates.isna().to_numpy(), "a date like 2015-12-18")
    return dates.to_numpy().astype("datetime64[D]")


def year_of(dates: NDArray[np.datetime64]) -> NDArray[np.float64]:
    """Return the year of each date, with NaN for NaT."""
    years = dates.astype("datetime64[Y]").astype(np.int64) + _EPOCH_YEAR
    return np.where(np.isnat(dates), np.nan, years)


def release_dates(films: pd.DataFrame) -> NDArray[np.datetime64]:
    """Return each film's release date, with NaT where there is none."""
    if "release_date" not in films:
        return np.full(len(films), "NaT", dtype="datetime64[D]")
    return parse_dates(films["release_date"])


def release_year(films: pd.DataFrame) -> NDArray[np.float64]:
    """Return the year of each film's release date, else its year, else NaN."""
    return _year_of_dates_or_cells(release_dates(films), films)


def listed_year(films: pd.DataFrame) -> NDArray[np.float64]:
    """Return the year under which each film is listed, else that of its release."""
    if "year" not in films:
        return release_year(films)
    years = as_amounts(films["year"])
    if (is_blank := np.isnan(years)).any():
        years[is_blank] = release_year(films.filter(["release_date"])[is_blank])
    return years


def _year_of_dates_or_cells(
    dates: NDArray[np.datetime64], films: pd.DataFrame
) -> NDArray[np.float64]:
    years = year_of(dates)
    if "year" in films:
        return np.where(np.isnan(years), np.floor(as_numbers(films["year"])), years)
    return years


def release_span(
    films: pd.DataFrame,
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return the first and last day on which each film may have opened.

    Days count from 1970. They are equal for a dated film, a year apart for one with
    only a year, and NaN for one with neither.
    """
    dates = release_dates(films)
    is_dated = ~np.isnat(dates)
    days = dates.astype(np.int64)
    years = _year_of_dates_or_cells(dates, films)
    return (
        np.where(is_dated, days, new_years_day(years)),
        np.where(is_dated, days, new_years_day(years + 1) - 1),
    )


def new_years_day(years: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the first day of each year, counted from 1970, with NaN for NaN."""
    since_epoch = np.nan_to_num(years - _EPOCH_YEAR).astype(np.int64)
    days = since_epoch.astype("datetime64[Y]").astype("datetime64[D]").astype(np.int64)
    return np.where(np.isnan(years), np.nan, days)


def knowledge_cutoffs(films: pd.DataFrame, margin_days: float) -> NDArray[np.float64]:
    """Return the day before which another film must open for each to know its result.

    A film with only a year knows the earlier years, less one for each whole year of
    the margin. An undated film gets NaN.
    """
    first_day, last_day = release_span(films)
    whole_years = new_years_day(release_year(films) - margin_days // 365)
    return np.where(first_day == last_day, first_day - margin_days, whole_years)


def halvings(days: Any, half_life: float) -> NDArray[np.float64]:
    """Return how many half-lives, given in years, make up some days."""
    return days / (DAYS_A_YEAR * half_life)


def recency_weights(
    days: NDArray[np.float64], half_life: float | None, today: float | None = None
) -> NDArray[np.float64]:
    """Return weights that are 1 today and halve with age. Undated rows are middling."""
    is_dated = np.isfinite(days)
    if half_life is None or not is_dated.any():
        return np.ones(len(days))
    if today is None:  # A high quantile, so that one mistyped year can't flatten all.
        today = np.quantile(days[is_dated], 0.98)
    ages = today - np.where(is_dated, days, np.median(days[is_dated]))
    return np.exp2(-np.clip(halvings(ages, half_life), 0, _MOST_HALVINGS))
