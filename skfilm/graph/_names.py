"""The names that link a film into the graph."""

import math
import warnings
from collections.abc import Hashable, Mapping
from difflib import get_close_matches
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from skfilm.graph._credits import Credits, read_credits
from skfilm.table._names import name_key
from skfilm.table._schema import FILM_COLUMNS, LIST_COLUMNS
from skfilm.table._sequels import collection_starts, is_sequel

DEFAULT_COLUMNS = (*LIST_COLUMNS, "budget", "collection")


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
        credits = {c: read_credits(films[c], self.separator) for c in self.weights}
        for column, (_, credited, keys, spellings) in credits.items():
            counts = np.bincount(credited, minlength=len(keys))
            common = np.flatnonzero(counts >= min_frequency).tolist()
            rows = enumerate(common, start=len(names["name"]))
            self.rows[column] = {keys[name]: row for row, name in rows}
            names["column"] += [column] * len(common)
            names["name"] += [spellings[name] for name in common]
            names["n_films"] += counts[common].tolist()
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
        credits = {
            c: read_credits(films[c], self.separator) for c in used if c in films
        }
        return self.without_futures(self._matrix(credits, len(films)), films)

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

    def _matrix(
        self, credits: dict[Hashable, Credits], n_films: int
    ) -> sparse.csr_array:
        links = sparse.csr_array((n_films, len(self.names)))
        for column, (films, credited, keys, _) in credits.items():
            rows = self.rows[column]
            names = np.array([rows.get(key, -1) for key in keys], dtype=int)[credited]
            ends = films[names >= 0], names[names >= 0]
            weights = np.full(len(ends[0]), self.weights[column])
            links += sparse.csr_array((weights, ends), shape=links.shape)
        return links
