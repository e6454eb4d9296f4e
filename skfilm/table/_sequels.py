"""The collection rule.

A first film has a collection only because sequels followed, so the column tells its
future. A film may use its collection only if an earlier film belongs to it too.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skfilm.table._names import name_key, read_credits
from skfilm.table._time import release_span
from skfilm.table._validation import refuse_unread

_FLAGS = {"true": 1, "yes": 1, "1": 1, "1.0": 1, "false": 0, "no": 0, "0": 0, "0.0": 0}


def collection_starts(films: pd.DataFrame) -> dict[str, float]:
    """Return the day by which each collection's first film had surely opened."""
    _, last_day = release_span(films)
    starts = pd.Series(last_day).groupby(np.array(_collection_keys(films))).min()
    return starts.dropna().drop("", errors="ignore").to_dict()


def is_sequel(films: pd.DataFrame, starts: dict[str, float]) -> NDArray[np.bool_]:
    """Tell which films follow an earlier one. A ``sequel`` cell has the last word."""
    first_day, _ = release_span(films)
    started = np.array([starts.get(key, np.inf) for key in _collection_keys(films)])
    implied = started < np.nan_to_num(first_day, nan=np.inf)
    stated = stated_sequels(films)
    return np.where(np.isnan(stated), implied, stated == 1)


def stated_sequels(films: pd.DataFrame) -> NDArray[np.float64]:
    """Return the ``sequel`` column as 1, 0 or NaN."""
    if "sequel" not in films:
        return np.full(len(films), np.nan)
    column = films["sequel"]
    if column.dtype == bool:  # What FilmColumns gives every later step.
        return column.to_numpy(dtype=float)
    flags = np.full(len(films), np.nan)
    is_stated = column.notna().to_numpy()
    cells = (str(cell).strip().lower() for cell in column[is_stated].tolist())
    flags[is_stated] = [_FLAGS.get(cell, np.nan) for cell in cells]
    refuse_unread(column, np.isnan(flags), "true or false")
    return flags


def _collection_keys(films: pd.DataFrame) -> list[str]:
    if "collection" not in films:
        return [""] * len(films)
    credits = read_credits(films["collection"])
    keys = {name: name_key(name) for name in credits.names}
    return [keys[names[0]] if names else "" for names in credits.lists()]
