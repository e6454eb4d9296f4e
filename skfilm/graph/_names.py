"""The names that link a film into the graph."""

import math
import warnings
from collections.abc import Hashable, Mapping
from itertools import compress, count
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from skfilm.table._names import Credits, name_key, read_credits
from skfilm.table._schema import FILM_COLUMNS, LIST_COLUMNS, NUMBER_COLUMNS
from skfilm.table._sequels import collection_starts, is_sequel
from skfilm.table._spelling import nearest_names
from skfilm.table._validation import as_amounts, as_numbers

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
        names: dict[str, list[Any]] = {"column": [], "name": [], "n_films": []}
        credits = {}
        for column in self.weights:
            spelt = self._read(films[column])
            keys = [name_key(name) for name in spelt.names]
            first_spellings = dict(zip(keys[::-1], spelt.names[::-1], strict=True))
            keyed = credits[column] = spelt.renamed(keys)
            is_common = keyed.counts >= min_frequency
            common = list(compress(keyed.names, is_common))
            self.rows[column] = dict(zip(common, count(len(names["name"]))))
            names["column"] += [column] * len(common)
            names["name"] += [first_spellings[key] for key in common]
            names["n_films"] += keyed.counts[is_common].tolist()
        self.names = pd.DataFrame(names)
        self.starts = collection_starts(films) if self.rows.get("collection") else {}
        return self._matrix(credits, len(films))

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
        spelt = {
            column: self._read(films[column]) for column in used if column in films
        }
        credits = {c: s.renamed([*map(name_key, s.names)]) for c, s in spelt.items()}
        return self.without_first_films(self._matrix(credits, len(films)), films)

    def without_first_films(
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
            close = nearest_names([str(name)], known.tolist(), k=3)[str(name)]
            remedy = f"Did you mean one of {close}?" if close else "See names_."
            raise ValueError(f"The graph has no {name!r} in {column!r}. {remedy}")
        return row

    def _read(self, cells: pd.Series) -> Credits:
        """Read a column as names. A budget's name is its band."""
        if cells.name == "budget":
            budgets = as_amounts(cells)
            bands = np.take(_BANDS, np.searchsorted(_BAND_EDGES, budgets, side="right"))
            return read_credits(np.where(np.isnan(budgets), "", bands))
        if cells.name in NUMBER_COLUMNS or pd.api.types.is_float_dtype(cells):
            # One blank turns integers into floats, and 2001.0 is still 2001.
            numbers = as_numbers(cells)
            return read_credits(["" if math.isnan(n) else f"{n:.15g}" for n in numbers])
        return read_credits(cells, self.separator)

    def _matrix(
        self, credits: dict[Hashable, Credits], n_films: int
    ) -> sparse.csr_array:
        shape = n_films, len(self.names)
        if not credits:
            return sparse.csr_array(shape)
        films = np.concatenate([keyed.rows for keyed in credits.values()])
        names = np.concatenate([k.look_up(self.rows[c]) for c, k in credits.items()])
        sizes = [len(keyed.rows) for keyed in credits.values()]
        weights = np.repeat([self.weights[column] for column in credits], sizes)
        known = names >= 0
        return sparse.csr_array((weights[known], (films[known], names[known])), shape)
