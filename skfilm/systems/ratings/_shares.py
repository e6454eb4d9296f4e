"""A film's names and words as one sparse row."""

from collections.abc import Iterable, Mapping
from itertools import repeat
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin

from skfilm._words import CONTENT_WORDS

Flat = tuple[list[str], NDArray[np.intp]]


class Shares(TransformerMixin, BaseEstimator):
    """Give each name or word of a clean table an equal share of its cell's weight.

    One of ten actors says less about a film than its only director. Names unseen in
    `fit` have no column but take their share, so a film's row is the same whichever
    films come after it.

    Parameters
    ----------
    weights : mapping
        The Euclidean length of each column's cells. Columns that X lacks are skipped.

    Attributes
    ----------
    positions_ : dict
        For each column, the output column of each of its names, counted from 0.
    """

    def __init__(self, weights: Mapping[str, float]) -> None:
        self.weights = weights

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        """Learn each column's names."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: pd.DataFrame, y: Any = None) -> sparse.csr_array:
        """Learn each column's names, and return their shares."""
        cells = {column: _flatten(X[column]) for column in self.weights if column in X}
        self.positions_ = {
            column: {name: n for n, name in enumerate(sorted(set(names)))}
            for column, (names, _) in cells.items()
        }
        return self._shares(cells, len(X))

    def transform(self, X: pd.DataFrame) -> sparse.csr_array:
        """Return the shares of the names that were seen in `fit`."""
        cells = {column: _flatten(X[column]) for column in self.positions_}
        return self._shares(cells, len(X))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return names like ``genres_Drama``."""
        columns = self.positions_.items()
        return np.array(
            [f"{c}_{name}" for c, names in columns for name in names], dtype=object
        )

    def _shares(self, cells: dict[str, Flat], n_films: int) -> sparse.csr_array:
        blocks = [sparse.csr_array((n_films, 0))]
        for column, (names, sizes) in cells.items():
            positions = self.positions_[column]
            columns = np.fromiter(map(positions.get, names, repeat(-1)), dtype=np.intp)
            is_known = columns >= 0
            rows = np.repeat(np.arange(n_films), sizes)[is_known]
            shares = self.weights[column] / np.sqrt(sizes[rows])
            shape = n_films, len(positions)
            blocks.append(sparse.csr_array((shares, (rows, columns[is_known])), shape))
        return sparse.hstack(blocks, format="csr")


def _flatten(column: pd.Series) -> Flat:
    """Return the names or words of all the cells, and how many each cell has."""
    cells: Iterable[Any] = column.tolist()
    if column.name == "synopsis":
        cells = map(CONTENT_WORDS, cells)
    elif column.name == "certificate":
        cells = ([cell] if cell else [] for cell in cells)
    # A list kept for each film would double the time, all in garbage collection.
    names: list[str] = []
    sizes = []
    for cell in cells:
        names += cell
        sizes.append(len(cell))
    return names, np.array(sizes, dtype=np.intp)
