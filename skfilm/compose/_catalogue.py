"""A table of films to choose from, read once and known again."""

import copy
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skfilm.compose._film_vectors import ContentIndex, FilmVectors
from skfilm.table._matching import FilmIndex

# A catalogue and a watchlist.
_TABLES_KEPT = 2


class Catalogue(NamedTuple):
    """Films, ready to be matched and scored."""

    films: FilmVectors
    names: FilmIndex
    content: ContentIndex
    is_known: NDArray[np.bool_]


# Beside the models and not in them, so that a saved model holds no one's watchlist.
_READ: WeakKeyDictionary[Any, deque[tuple[dict[str, Any], Catalogue]]] = (
    WeakKeyDictionary()
)


def read_once(
    owner: Any, films: pd.DataFrame, read: Callable[[pd.DataFrame], Catalogue]
) -> Catalogue:
    """Return ``read(films)``, or what it gave `owner` for a table of the same cells.

    Comparing with a copy is several times quicker than hashing columns of lists.
    """
    known = _READ.setdefault(owner, deque(maxlen=_TABLES_KEPT))
    for kept, catalogue in list(known):
        if kept.keys() == {*films} and all(_is_same(films[c], kept[c]) for c in kept):
            return catalogue
    catalogue = read(films)
    known.appendleft(({name: _copy(films[name]) for name in films}, catalogue))
    return catalogue


def _copy(column: pd.Series) -> Any:
    if column.dtype != object:
        return column.array.copy()
    return [
        cell.tolist() if isinstance(cell, np.ndarray) else copy.copy(cell)
        for cell in column.tolist()
    ]


def _is_same(column: pd.Series, kept: Any) -> bool:
    if not isinstance(kept, list):
        return column.dtype != object and column.array.equals(kept)
    cells = column.tolist()
    if np.ndarray in map(type, cells[:100]):  # As Parquet files and polars give lists.
        cells = [cell.tolist() if type(cell) is np.ndarray else cell for cell in cells]
    try:
        return cells == kept
    except (TypeError, ValueError):  # A cell, such as pd.NA, that won't be compared.
        return False
