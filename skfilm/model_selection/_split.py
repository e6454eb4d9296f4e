"""Splits in which every training film precedes every test film."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils import (
    _safe_indexing,
    check_consistent_length,
    check_scalar,
    indexable,
)

from skfilm.table._time import release_span, release_year
from skfilm.table._validation import as_column, as_frame

Rows = NDArray[np.intp]


class TemporalSplit(BaseCrossValidator):
    """Cross-validate on consecutive periods, each after all of its training films.

    Time is read from X, whose rows may be in any order: ``release_date``, else
    ``year``. Periods are whole calendar years, unless there are too few of those.
    Films of one date are never on both sides. Where X has no time, such as a list of
    synopses or a matrix, give each row's year or date as ``groups``.

    Parameters
    ----------
    n_splits : int, default=5
        The number of test periods. The last ends with the latest film.
    test_years : int, default=None
        The length of each period. By default the periods hold about equally many
        films, as does the first training set.
    gap : int, default=0
        Years left out before each period: the time from forecast to release.
    time_column : str, default=None
        A column of years or dates to use instead, such as ``"rated_on"``.

    Examples
    --------
    >>> import pandas as pd
    >>> from skfilm.model_selection import TemporalSplit
    >>> films = pd.DataFrame({"year": [2003, 2001, 2002, 2002, 2001, 2003, 2002]})
    >>> for train, test in TemporalSplit(2).split(films):
    ...     print(train, test)
    [1 4] [2 3 6]
    [1 2 3 4 6] [0 5]
    """

    __metadata_request__split: ClassVar = {"groups": True}

    def __init__(
        self,
        n_splits: int = 5,
        *,
        test_years: int | None = None,
        gap: int = 0,
        time_column: str | None = None,
    ) -> None:
        self.n_splits = n_splits
        self.test_years = test_years
        self.gap = gap
        self.time_column = time_column

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Return the number of test periods."""
        return self.n_splits

    def split(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[Rows, Rows]]:
        """Yield the positions of each period's training films, and of its own."""
        check_scalar(self.n_splits, "n_splits", Integral, min_val=1)
        check_scalar(self.gap, "gap", Integral, min_val=0)
        times = _timing(X, self.time_column, groups)
        years = release_year(times)
        if self.test_years is not None:
            check_scalar(self.test_years, "test_years", Integral, min_val=1)
            moments = years
            starts = years.max() + 1 - self.test_years * np.arange(self.n_splits, 0, -1)
        else:
            is_short = len(np.unique(years)) <= self.n_splits and self.gap == 0
            moments = _moments(times) if is_short else years
            starts = _even_starts(
                moments, np.arange(1, self.n_splits + 1) / (self.n_splits + 1)
            )

        periods = np.digitize(moments, starts) - 1
        folds = [
            (np.flatnonzero(moments < start - self.gap), np.flatnonzero(periods == n))
            for n, start in enumerate(starts)
        ]
        if not all(len(train) and len(test) for train, test in folds):
            raise ValueError(
                f"{self!r} leaves a fold with no training or no test films: they span "
                f"{years.min():.0f} to {years.max():.0f}. "
                "Lower n_splits, test_years or gap."
            )
        yield from folds


def temporal_train_test_split(
    *arrays: Any,
    test_size: float = 0.2,
    test_from: int | None = None,
    time_column: str | None = None,
) -> list[Any]:
    """Split films, and arrays that match them, into the earlier and the later.

    Parameters
    ----------
    *arrays : sequences of the same length
        The first is the film table, from which time is read.
    test_size : float or int, default=0.2
        The share or number of later films, as nearly as is possible without putting
        films of one date, or of a year that some of them only know, on both sides.
    test_from : int, default=None
        The first test year, in place of ``test_size``.
    time_column : str, default=None
        A column of years or dates to use instead of ``release_date`` and ``year``.

    Returns
    -------
    list
        The training and test part of each array, as in ``train_test_split``.

    Examples
    --------
    >>> from skfilm.datasets import make_films
    >>> from skfilm.model_selection import temporal_train_test_split
    >>> train, test = temporal_train_test_split(make_films(100))
    >>> len(test), train["release_date"].max() < test["release_date"].min()
    (20, True)
    """
    if not arrays:
        raise ValueError("Pass the film table to split.")
    times = _timing(arrays[0], time_column)
    if test_from is None:
        share = test_size / len(times) if isinstance(test_size, Integral) else test_size
        if not 0 < share < 1:
            raise ValueError(
                f"test_size={test_size} leaves one side of {len(times)} films empty."
            )
        moments = _moments(times)
        is_test = moments >= _even_starts(moments, np.array([1 - share]))[0]
    else:
        is_test = release_year(times) >= test_from
        if is_test.all() or not is_test.any():
            raise ValueError(
                f"No films come both before and after test_from={test_from}."
            )
    sides = np.flatnonzero(~is_test), np.flatnonzero(is_test)
    return [
        _safe_indexing(array, rows) for array in indexable(*arrays) for rows in sides
    ]


def _timing(X: Any, time_column: str | None, groups: Any = None) -> pd.DataFrame:
    """Return the columns that place X's films in time, if they place them all."""
    wanted = ["release_date", "year"] if time_column is None else [time_column]
    present = [column for column in wanted if column in getattr(X, "columns", ())]
    if present:
        times = as_frame(X[present])
    elif groups is not None and time_column is None:
        check_consistent_length(X, groups)
        times, present = (
            as_column(groups).infer_objects().to_frame("groups"),
            ["groups"],
        )
    else:
        raise ValueError(
            "A temporal split needs X to be a DataFrame with "
            f"{' or '.join(map(repr, wanted))}. Pass the whole film table, name your "
            "column in time_column=, or give each row's year or date as groups=."
        )
    if present[0] not in ("release_date", "year"):
        cells = times[present[0]]
        times = cells.to_frame("year" if _holds_years(cells) else "release_date")
    if n_undated := np.isnan(release_year(times)).sum():
        raise ValueError(
            f"{n_undated} of {len(times)} films have no {' or '.join(present)}, so "
            "they can't be split by time. Date them, or drop them: "
            f"films.dropna(subset={present}, how='all')."
        )
    return times


def _holds_years(cells: pd.Series) -> bool:
    if pd.api.types.is_numeric_dtype(cells):
        return True
    return bool(cells.dropna().astype("str").str.fullmatch(r"\s*\d{4}\s*").all())


def _moments(times: pd.DataFrame) -> NDArray[np.float64]:
    """Return each film's day, or its year's if any film of that year lacks a date."""
    first_day, last_day = release_span(times)
    years = release_year(times)
    vague_years = (
        pd.Series(first_day, years)[first_day != last_day].groupby(level=0).first()
    )
    vague = vague_years.reindex(years).to_numpy()
    return np.where(np.isnan(vague), first_day, vague)


def _even_starts(
    moments: NDArray[np.float64], shares: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Return distinct moments, each with about the given share of films before it."""
    distinct, counts = np.unique(moments, return_counts=True)
    if len(distinct) <= len(shares):
        raise ValueError(
            f"The films have {len(distinct)} distinct dates or years, too few for "
            f"{len(shares)} test periods after a training one. "
            "Give more, or lower n_splits."
        )
    before = (np.cumsum(counts) - counts) / len(moments)
    nearest = np.abs(before - shares[:, None]).argmin(axis=1)
    # Leave each period at least one moment of its own.
    order = np.arange(1, len(shares) + 1)
    slack = np.clip(nearest - order, 0, len(distinct) - 1 - len(shares))
    return distinct[order + np.maximum.accumulate(slack)]
