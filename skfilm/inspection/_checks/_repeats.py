"""Films that are listed twice."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from skfilm.inspection._checks._doubt import Doubt
from skfilm.table._cells import parse_list
from skfilm.table._names import name_key
from skfilm.table._time import listed_year

# No title is shared by more films in a year, and a bound keeps the time linear.
_MOST_NAMESAKES = 20


def repeated_films(films: pd.DataFrame, values: pd.DataFrame) -> Iterator[Doubt]:
    """Find rows that repeat an earlier film, and grosses copied from a namesake."""
    cells = films.reindex(columns=["imdb_id", "title", "directors"])
    ids, titles = _keys(cells["imdb_id"]), _keys(cells["title"])
    labels = films.index.tolist()

    first_with_id = _first_positions(ids)
    for position in np.flatnonzero(first_with_id < np.arange(len(films))):
        reason = f"Row {labels[int(first_with_id[position])]} has the same IMDb id."
        yield Doubt(position, "imdb_id", "repeated film", reason)

    namesakes = pd.DataFrame(
        {
            "title": titles,
            "id": ids,
            "year": listed_year(values),
            "revenue": values["revenue"],
            "directors": cells["directors"].to_numpy(),
        }
    )[~(first_with_id < np.arange(len(films)))].dropna(subset="title")
    namesakes = namesakes[namesakes["title"].duplicated(keep=False)]
    earlier: dict[str, list[Any]] = {}
    for film in namesakes.sort_values("year", kind="stable").itertuples():
        others = earlier.setdefault(film.title, [])
        for other in others[-_MOST_NAMESAKES:]:
            first, second = sorted([film.Index, other.Index])
            if _are_one_film(film, other):
                reason = f"Row {labels[first]} seems to be the same film."
                yield Doubt(second, "title", "repeated film", reason)
            elif film.revenue == other.revenue:
                reason = (
                    f"Row {labels[first]}, another film of this title, has the very "
                    "same gross. Were two tables joined by title?"
                )
                yield Doubt(second, "revenue", "copied gross", reason)
            else:
                continue
            break
        else:
            others.append(film)


def _keys(cells: pd.Series) -> pd.Series:
    keys = cells.reset_index(drop=True).astype("str").str.strip().replace("", None)
    return keys.map(name_key, na_action="ignore")


def _first_positions(keys: pd.Series) -> np.ndarray:
    return keys.index.to_series().groupby(keys).transform("first").to_numpy(float)


def _are_one_film(film: Any, other: Any) -> bool:
    """Tell whether two rows of one title are one film, rather than namesakes."""
    if pd.notna(film.id) and pd.notna(other.id):
        return False
    years_apart = abs(film.year - other.year)
    directors = [set(map(name_key, parse_list(f.directors))) for f in (film, other)]
    if all(directors):  # A festival and a release may fall either side of a new year.
        return not years_apart > 1 and not directors[0].isdisjoint(directors[1])
    return not years_apart > 0
