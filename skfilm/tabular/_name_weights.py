"""A film's names and words as one sparse row."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from skfilm._fitting import all_or_nothing
from skfilm.table._names import Credits, numbered, read_credits
from skfilm.table._validation import TableInputMixin, as_frame
from skfilm.table._words import CONTENT_WORDS


class NameWeights(TableInputMixin, TransformerMixin, BaseEstimator):
    """Give each name, or word of a synopsis, an equal share of its cell's weight.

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

    Examples
    --------
    >>> import pandas as pd
    >>> from skfilm import NameWeights
    >>> films = pd.DataFrame({"cast": ["A|B|C|D", "A"]})
    >>> NameWeights({"cast": 1.0}).fit_transform(films).toarray()
    array([[0.5, 0.5, 0.5, 0.5],
           [1. , 0. , 0. , 0. ]])
    """

    def __init__(self, weights: Mapping[str, float]) -> None:
        self.weights = weights

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn each column's names."""
        self._learn(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> sparse.csr_array:
        """Learn each column's names, and return their weights."""
        return self._weigh(self._learn(X), len(X))

    def transform(self, X: Any) -> sparse.csr_array:
        """Return the weights of the names that were seen in `fit`."""
        check_is_fitted(self)
        return self._weigh(_read(X, self.positions_), len(X))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return names like ``genres_Drama``."""
        check_is_fitted(self)
        columns = self.positions_.items()
        names = [f"{c}_{name}" for c, names in columns for name in names]
        return np.array(names or ["no_names"], dtype=object)

    @all_or_nothing
    def _learn(self, X: Any) -> dict[str, Credits]:
        cells = _read(X, [column for column in self.weights if column in as_frame(X)])
        self.positions_ = {
            column: numbered(sorted(credits.names)) for column, credits in cells.items()
        }
        return cells

    def _weigh(self, cells: dict[str, Credits], n_films: int) -> sparse.csr_array:
        # A ColumnTransformer can't stack a sparse branch that has no columns.
        blocks = [sparse.csr_array((n_films, int(not any(self.positions_.values()))))]
        for column, credits in cells.items():
            weights = self.weights[column] / np.sqrt(credits.sizes[credits.rows])
            blocks.append(credits.matrix(self.positions_[column], weights))
        return sparse.hstack(blocks, format="csr")


def _read(X: Any, columns: Iterable[str]) -> dict[str, Credits]:
    films = as_frame(X)
    return {
        column: read_credits(
            CONTENT_WORDS.split_column(films[column])
            if column == "synopsis"
            else films[column]
        )
        for column in columns
    }
