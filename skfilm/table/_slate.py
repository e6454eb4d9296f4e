"""What a slate knows of a film."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skfilm.table._cells import parse_list
from skfilm.table._schema import LIST_COLUMNS
from skfilm.table._validation import as_frame

# How many names, or values, of these columns a slate has. It has the others whole.
SLATE = {
    "cast": 2,
    "studios": 1,
    "writers": 1,
    "countries": 0,
    "languages": 0,
    "runtime": 0,
    "certificate": 0,
}
# A bare idea lacks these too.
UNSETTLED_IN_IDEA = ("budget", "cast", "release_date")
BARE_IDEA = SLATE | dict.fromkeys(UNSETTLED_IN_IDEA, 0)
# An encoder would be slow to read these again.
WITHOUT_TEXT = {"synopsis": 0, "poster": 0}
# A film with no collection stands alone, and one with no year is next year's.
NEVER_UNDECIDED = ("imdb_id", "title", "year", "collection", "sequel")

_TEXT_COLUMNS = ("synopsis", "certificate", "poster")


def with_lists(X: Any) -> pd.DataFrame:
    """Return a table whose list columns hold lists, as polars' or a user's may not."""
    films, parsed = as_frame(X), {}
    for column in films.columns.intersection(LIST_COLUMNS):
        if set(map(type, cells := films[column].tolist())) != {list}:
            parsed[column] = np.fromiter(map(parse_list, cells), object, len(cells))
    return films.assign(**parsed)


def cut(
    films: pd.DataFrame,
    stops: Mapping[str, int],
    starts: Mapping[str, int] | None = None,
) -> pd.DataFrame:
    """Slice the lists of a clean table, and blank its other cells if stop is 0."""
    changed: dict[str, Any] = {}
    for column in films.columns.intersection(list(stops)):
        start, stop = (starts or {}).get(column, 0), stops[column]
        if column in LIST_COLUMNS:
            cells = (cell[start:stop] for cell in films[column].tolist())
            changed[column] = np.fromiter(cells, dtype=object, count=len(films))
        elif stop == 0 and column in _TEXT_COLUMNS:
            changed[column] = ""
        elif stop == 0:
            changed[column] = films[column].mask(np.ones(len(films), bool)).array
    return films.assign(**changed)


def cell_sizes(films: pd.DataFrame) -> pd.DataFrame:
    """Return the length of each list of a clean table, and 1 for any other value."""
    columns = [column for column in films if column not in NEVER_UNDECIDED]
    sizes = np.array([_sizes(films[column]) for column in columns], dtype=np.intp)
    return pd.DataFrame(sizes.reshape(len(columns), len(films)).T, columns=columns)


def _sizes(cells: pd.Series) -> NDArray[np.intp]:
    if cells.name in LIST_COLUMNS:
        return np.fromiter(map(len, cells.tolist()), np.intp, len(cells))
    is_filled = cells.notna().to_numpy()
    if cells.dtype.kind in "biufM":
        return is_filled
    lengths = [len(c) if hasattr(c, "__len__") else 1 for c in cells.tolist()]
    return is_filled & (np.array(lengths) > 0)
