"""A film's place in time: its release date, else its year."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skfilm._validation import as_numbers, refuse_unread

_ISO_DAY = r"^\s*(\d{4}-\d{2}-\d{2})(?:[T ].*)?$"
_EPOCH_YEAR = 1970
DAYS_A_YEAR = 365.25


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
