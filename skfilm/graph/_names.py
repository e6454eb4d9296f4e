"""The names that link a film into the graph."""

import math
import warnings
from collections import Counter
from collections.abc import Hashable, Mapping
from difflib import get_close_matches
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from skfilm._cells import name_key, parse_lists
from skfilm._schema import FILM_COLUMNS, LIST_COLUMNS, NUMBER_COLUMNS
from skfilm._sequels import collection_starts, is_sequel
from skfilm._validation import as_numbers
from skfilm.tabular._columns import _amounts as as_amounts

DEFAULT_COLUMNS = (*LIST_COLUMNS, "budget", "collection")

# Fixed, so that a film's band doesn't depend on other films.
_BAND_EDGES = [digit * 10**power for power in range(4, 12) for digit in (1, 2, 5)]
_BANDS = [f"under {_BAND_EDGES[0]:,}", *(f"from {edge:,}" for edge in _BAND_EDGES)]


def column_weights(columns: Any, films: pd.DataFrame) -> dict[Hashable, float]:
    """Return the weight of each column that links the films."""
    if columns is None:
        columns = list(films) if films.shape[1] == 1 else DEFAULT_COLUMNS
    if isinstance(columns, str):
        columns = [columns]
    weights = columns if isinstance(columns, Mapping) else dict.fromkeys(columns, 1)

    for column, weight in weights.items():
        if not isinstance(weight, Real) or not 0 <= float(weight) < math.inf:
            raise ValueError(
                f"Column {column!r} has weight {weight!r}. Weights must be finite "
                "numbers, and not negative. Use 0 for no link."
            )
    present = [column for column in weights if column in films]
    # A film table may lack any of its columns, but another name is a misspelling.
    misspelt = [c for c in weights if c not in films and c not in FILM_COLUMNS]
    if misspelt or not present:
        raise ValueError(
            f"X lacks the columns {misspelt or list(weights)}. Set columns to some of "
            f"those that it has: {list(films)[:20]}."
        )
    # Last, so that the other names' numbers are the same with or without it.
    present.sort(key=lambda column: column == "collection")
    return {column: float(weights[column]) for column in present if weights[column]}


class NameIndex:
    """Numbers the names of the training films, and links any film to them."""

    def __init__(self, weights: dict[Hashable, float], separator: str) -> None:
        self.weights = weights
        self.separator = separator

    def learn(self, films: pd.DataFrame, min_frequency: int) -> sparse.csr_array:
        """Learn the names, and return all the films' links, first films' included."""
        self.rows: dict[Hashable, dict[str, int]] = {}
        names: list[tuple[Hashable, str, int]] = []
        keys = {}
        for column in self.weights:
            keys[column], spellings = self._keys(films[column])
            counts = Counter(chain.from_iterable(keys[column]))
            common = sorted(key for key in counts if counts[key] >= min_frequency)
            self.rows[column] = {key: len(names) + n for n, key in enumerate(common)}
            names += [(column, spellings[key], counts[key]) for key in common]
        self.names = pd.DataFrame(names, columns=["column", "name", "n_films"])
        self.starts = collection_starts(films) if self.rows.get("collection") else {}
        return self._matrix(keys, len(films))

    def links(self, films: pd.DataFrame) -> sparse.csr_array:
        """Return the weight of the link from each film to each name."""
        if films.shape[1] == len(self.weights) == 1 and 0 in (*films, *self.weights):
            films = films.set_axis(list(self.weights), axis="columns")  # had no name
        used = [column for column, rows in self.rows.items() if rows]
        absent = [column for column in used if column not in films]
        if absent and absent == used:
            raise ValueError(f"X lacks the columns {absent}, which it had in fit.")
        if absent:
            warnings.warn(
                f"X lacks the columns {absent}: they count as blank.", stacklevel=3
            )
        keys = {c: self._keys(films[c])[0] for c in used if c in films}
        return self.without_futures(self._matrix(keys, len(films)), films)

    def without_futures(
        self, links: sparse.csr_array, films: pd.DataFrame
    ) -> sparse.csr_array:
        """Return `links` less those from a first film to its collection."""
        if not self.rows.get("collection"):
            return links
        links = links.copy()
        is_first = ~is_sequel(films, self.starts).repeat(np.diff(links.indptr))
        is_collection = links.indices >= len(self.names) - len(self.rows["collection"])
        links.data[is_first & is_collection] = 0
        links.eliminate_zeros()
        return links

    def rows_of(self, column: Hashable) -> list[int]:
        """Return the numbers of one column's names."""
        if column not in self.rows:
            raise ValueError(
                f"The graph has no column {column!r}. Choose from {list(self.rows)}."
            )
        return list(self.rows[column].values())

    def find(self, name: str, column: Hashable) -> int:
        """Return a name's number."""
        known = self.names["name"].iloc[self.rows_of(column)]
        row = self.rows[column].get(name_key(str(name)))
        if row is None:
            close = get_close_matches(str(name), known.tolist())
            remedy = f"Did you mean one of {close}?" if close else "See names_."
            raise ValueError(f"The graph has no {name!r} in {column!r}. {remedy}")
        return row

    def _keys(self, cells: pd.Series) -> tuple[list[set[str]], dict[str, str]]:
        """Return the keys of each cell's names, and a spelling for each key."""
        names = _read_names(cells, self.separator)
        keys = {name: name_key(name) for name in dict.fromkeys(chain(*names))}
        spellings = {key: name for name, key in reversed(keys.items())}
        return [{keys[name] for name in cell} for cell in names], spellings

    def _matrix(
        self, keys: dict[Hashable, list[set[str]]], n_films: int
    ) -> sparse.csr_array:
        films, names, weights = [], [], []
        for column, cells in keys.items():
            rows = self.rows[column]
            for film, cell in enumerate(cells):
                known = [rows[key] for key in cell if key in rows]
                films += [film] * len(known)
                names += known
            weights += [self.weights[column]] * (len(names) - len(weights))
        shape = n_films, len(self.names)
        return sparse.csr_array((weights, (films, names)), shape=shape, dtype=float)


def _read_names(cells: pd.Series, separator: str) -> list[list[str]]:
    """Return each film's names in one column. A budget's name is its band."""
    if cells.name == "budget":
        budgets = as_amounts(cells)
        bands = np.searchsorted(_BAND_EDGES, budgets, side="right")
        is_known = (~np.isnan(budgets)).tolist()
        return [[_BANDS[b]] * known for b, known in zip(bands, is_known, strict=True)]
    if cells.name in NUMBER_COLUMNS or pd.api.types.is_float_dtype(cells):
        # One blank turns a column of integers into floats, and 2001.0 is still 2001.
        return [[] if math.isnan(n) else [f"{n:.15g}"] for n in as_numbers(cells)]
    return parse_lists(cells, separator)
