"""A table of ratings as arrays: who rated which film, in what order."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skfilm.table._matching import match_films, title_key
from skfilm.table._rating_columns import RATING_COLUMNS, rating_times
from skfilm.table._time import listed_year
from skfilm.table._validation import as_numbers

Rows = NDArray[np.intp]


class Histories(NamedTuple):
    """Ratings in order of person, then of time. An undated one is the oldest."""

    people: NDArray[np.int32]
    films: NDArray[np.int32]
    ratings: NDArray[np.float32]
    times: NDArray[np.float64]
    weights: NDArray[np.float32]

    def take(self, rows: Any) -> "Histories":
        """Return some of the ratings."""
        return Histories(*(column[rows] for column in self))

    def of(self, person: int) -> "Histories":
        """Return one person's ratings."""
        ends = np.searchsorted(self.people, np.array([person, person + 1], np.int32))
        return self.take(slice(*ends))


def read_histories(
    table: pd.DataFrame, weights: NDArray[np.float32], rng: np.random.RandomState
) -> tuple[Histories, pd.Index, pd.DataFrame]:
    """Return each person's latest rating of each film, the people, and the films."""
    # At tens of millions of rows, each array of 64 bits is a quarter of a gigabyte.
    films: NDArray[Any]
    films, film_table = distinct_films(table)
    people, names = pd.factorize(table["user"], sort=True)
    people, films, times = (
        people.astype(np.int32),
        films.astype(np.int32),
        times_of(table),
    )
    # With no dates, the order of the rows may be that of the films, and not of time.
    is_dated = np.isfinite(times).any()
    order = np.lexsort((times if is_dated else rng.rand(len(times)), people))
    order = order[_is_last(people[order] * np.int64(len(film_table)) + films[order])]
    histories = Histories(
        people[order],
        films[order],
        as_numbers(table["user_rating"]).astype(np.float32)[order],
        times[order],
        weights[order],
    )
    return histories, pd.Index(names), film_table


def times_of(table: pd.DataFrame) -> NDArray[np.float64]:
    """Return when each rating was given, or minus infinity."""
    if "rated_on" not in table:
        return np.full(len(table), -np.inf)
    return np.nan_to_num(rating_times(table["rated_on"]), nan=-np.inf)


def distinct_films(table: pd.DataFrame) -> tuple[Rows, pd.DataFrame]:
    """Return the number of each row's film, and each film's first row."""
    numbers = np.zeros(len(table), np.intp)
    for column in table.columns.intersection(["imdb_id", "title", "year"]):
        codes, values = pd.factorize(table[column], use_na_sentinel=False)
        numbers = pd.factorize(numbers * len(values) + codes)[0]
    if "year" not in table and "release_date" in table:
        numbers = pd.factorize(numbers * 10_000 + np.nan_to_num(listed_year(table)))[0]
    films = table.iloc[_first_rows(numbers)].drop(
        columns=[*RATING_COLUMNS], errors="ignore"
    )

    # Several spellings may be one film, and one row may have the id that another lacks.
    names = films.reindex(columns=["imdb_id", "title"]).astype("str").fillna("")
    keys = names["imdb_id"].to_numpy(dtype=object, copy=True)
    if (lacks_id := keys == "").any():
        unnamed, ids = films[lacks_id], np.r_[keys[~lacks_id], [""]]
        found = ids[match_films(unnamed, films[~lacks_id])]
        titles = zip(names["title"][lacks_id], listed_year(unnamed), strict=True)
        own = [f"{title_key(title)} {year}" for title, year in titles]
        keys[lacks_id] = np.where(found == "", np.array(own, dtype=object), found)
    merged = pd.factorize(keys)[0]
    # Of a film's rows, the one with an id is likeliest to be described.
    best = pd.Series(lacks_id).groupby(merged).idxmin().to_numpy()
    return merged[numbers], films.iloc[best].reset_index(drop=True)


def later_counts(people: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return how many of its person's ratings follow each, and how many they have.

    The ratings are in order of person, then of time.
    """
    sizes = np.bincount(people).astype(np.int32)
    lasts = np.cumsum(sizes, dtype=np.int32) - 1
    return lasts[people] - np.arange(len(people), dtype=np.int32), sizes[people]


def is_latest(people: NDArray[Any], share: float) -> NDArray[np.bool_]:
    """Tell which ratings are in the last share of their person's, bar the first."""
    later, sizes = later_counts(people)
    return later < np.minimum(np.ceil(share * sizes - 1e-9), sizes - 1)


def _is_last(keys: NDArray[Any]) -> NDArray[np.bool_]:
    """Tell which keys don't occur again. Only the repeated ones go in a hash table."""
    ordered = np.sort(keys)
    is_last = ~pd.Index(keys, copy=False).isin(ordered[1:][ordered[1:] == ordered[:-1]])
    is_last[~is_last] = ~pd.Index(keys[~is_last]).duplicated("last")
    return is_last


def _first_rows(numbers: Rows) -> Rows:
    """Return where each number first occurs, given that they first occur in order."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=-1))
