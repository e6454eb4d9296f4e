"""When in the year and the week a film opens."""

from datetime import MINYEAR
from functools import cache
from typing import Any, Self

import numpy as np
import pandas as pd
from dateutil.relativedelta import MO, TH
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from skfilm._fitting import all_or_nothing
from skfilm.table._time import DAYS_A_YEAR, parse_dates, year_of
from skfilm.table._validation import TableInputMixin, as_column, as_frame

# The US holidays around which the box office peaks, and Halloween, for horror.
# Each is found by adding its offset to the first of January.
_HOLIDAYS = {
    "valentines_day": pd.DateOffset(month=2, day=14),
    "easter": pd.offsets.Easter(),
    "memorial_day": pd.DateOffset(month=5, day=31, weekday=MO(-1)),
    "independence_day": pd.DateOffset(month=7, day=4),
    "labor_day": pd.DateOffset(month=9, day=1, weekday=MO(1)),
    "halloween": pd.DateOffset(month=10, day=31),
    "thanksgiving": pd.DateOffset(month=11, day=1, weekday=TH(4)),
    "christmas": pd.DateOffset(month=12, day=25),
}
_WEEKDAYS = (
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
)
_SEASONS = ("winter", "spring", "summer", "autumn")
_NEAR_DAYS = 14


class ReleaseCalendar(TableInputMixin, TransformerMixin, BaseEstimator):
    """Describe a release date by its season, weekday and nearness to US holidays.

    The output is the time of year as a sine and a cosine, the northern season and the
    weekday as indicators, and ``near_christmas`` and the like, which fall from 1 on the
    day to 0 at two weeks from it. A film with no date gets zeros. X is one column of
    dates, or a table with a ``release_date``.

    Examples
    --------
    >>> from skfilm import ReleaseCalendar
    >>> calendar = ReleaseCalendar().set_output(transform="pandas")
    >>> calendar.fit_transform(["2015-12-18"])[["winter", "friday", "near_christmas"]]
       winter  friday  near_christmas
    0     1.0     1.0             0.5
    """

    @all_or_nothing
    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the dates. There is nothing to learn."""
        _dates(X)
        self.holidays_ = list(_HOLIDAYS)
        return self

    def transform(self, X: Any) -> NDArray[np.float64]:
        """Return each date's features."""
        check_is_fitted(self)
        dates = _dates(X)
        is_dated = ~np.isnat(dates)
        dates = dates[is_dated]
        days = dates.astype(np.int64)
        day_of_year = (dates - dates.astype("datetime64[Y]")).astype(np.int64)
        angle = 2 * np.pi * day_of_year / DAYS_A_YEAR
        month = dates.astype("datetime64[M]").astype(np.int64) % 12

        features = np.zeros((len(is_dated), len(self.get_feature_names_out())))
        features[is_dated] = np.column_stack(
            [
                np.sin(angle),
                np.cos(angle),
                np.eye(4)[(month + 1) // 3 % 4],
                np.eye(7)[(days + 3) % 7],  # day 0 was a Thursday
                _nearness(dates),
            ]
        )
        return features

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return the names of the output columns."""
        check_is_fitted(self)
        near = [f"near_{name}" for name in self.holidays_]
        names = ["year_sine", "year_cosine", *_SEASONS, *_WEEKDAYS, *near]
        return np.array(names, dtype=object)


def _dates(X: Any) -> NDArray[np.datetime64]:
    films = as_frame(X)
    return parse_dates(
        films["release_date"] if "release_date" in films else as_column(films)
    )


def _nearness(dates: NDArray[np.datetime64]) -> NDArray[np.float64]:
    years, rows = np.unique(year_of(dates).astype(int), return_inverse=True)
    holidays = np.array([_holidays_around(year) for year in years.tolist()])
    holidays = holidays.reshape(len(years), 2, len(_HOLIDAYS))
    distance = np.abs(holidays[rows] - dates.astype(np.int64)[:, None, None]).min(
        axis=1
    )
    return np.clip(1 - distance / _NEAR_DAYS, 0, None)


def _holidays_around(year: int) -> list[list[int]]:
    # Early January is near last year's Christmas.
    return [_holiday_days(max(year - 1, MINYEAR)), _holiday_days(year)]


@cache
def _holiday_days(year: int) -> list[int]:
    start = pd.Timestamp(year=year, month=1, day=1)
    dates = np.array([start + offset for offset in _HOLIDAYS.values()], "datetime64[D]")
    return dates.astype(np.int64).tolist()
