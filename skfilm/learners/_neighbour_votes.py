"""What else is in the rows that are most like this one."""

from itertools import pairwise
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags, check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from skfilm._fitting import all_or_nothing

_FLOATS = (np.float64, np.float32)
# Added to each film's count, so that a film in one row doesn't outweigh all others.
_PRIOR_COUNT = 5


class NeighbourVotes(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Score each film by the training rows that share most with a row.

    Rows are people, or runs of one person's ratings. Sharing a rare film counts for
    more than sharing a common one, and each neighbour votes by its similarity squared.

    Parameters
    ----------
    n_neighbors : int, default=100
        The number of rows that vote.
    max_rows_a_film : int, default=1000
        Neighbours are looked for among at most this many of each film's rows, evenly
        spaced, so that a search takes no longer in a larger crowd.

    Attributes
    ----------
    rows_ : sparse array
        The training matrix.

    Examples
    --------
    >>> from skfilm import NeighbourVotes
    >>> liked = [[1, 1, 0], [1, 1, 0], [0, 0, 1]]
    >>> NeighbourVotes().fit(liked).transform([[1, 0, 0]]).round(2)
    array([[0.14, 0.14, 0.  ]])
    """

    def __init__(self, n_neighbors: int = 100, *, max_rows_a_film: int = 1000) -> None:
        self.n_neighbors = n_neighbors
        self.max_rows_a_film = max_rows_a_film

    @all_or_nothing
    def fit(self, X: Any, y: Any = None) -> Self:
        """Index a matrix of rows by films, which is best sparse."""
        for name in ("n_neighbors", "max_rows_a_film"):
            check_scalar(getattr(self, name), name, Integral, min_val=1)
        X = validate_data(self, X, accept_sparse="csr", dtype=_FLOATS)
        self.rows_ = sparse.csr_array(X)
        by_film = self.rows_.tocsc()
        counts = np.diff(by_film.indptr)
        kept = np.minimum(counts, self.max_rows_a_film)
        starts = np.r_[0, np.cumsum(kept)]
        films = np.repeat(np.arange(len(kept)), kept)
        places = (np.arange(starts[-1]) - starts[films]) * counts[films] // kept[films]
        rows = by_film.indices[by_film.indptr[films] + places]
        lengths = np.diff(self.rows_.indptr)[rows]
        weights = 1 / np.sqrt(lengths * (counts[films] + _PRIOR_COUNT), dtype=X.dtype)
        self._index = sparse.csr_array(
            (weights, rows, starts.astype(rows.dtype)), X.shape[::-1]
        )
        return self

    def transform(self, X: Any) -> NDArray[np.floating]:
        """Return every film's votes for each row."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=_FLOATS, reset=False)
        similarities = sparse.csr_array(X) @ self._index
        votes = np.zeros(X.shape, X.dtype)
        for row, (start, end) in enumerate(pairwise(similarities.indptr)):
            near, rows = similarities.data[start:end], similarities.indices[start:end]
            if len(near) > self.n_neighbors:
                best = np.argpartition(-near, self.n_neighbors)[: self.n_neighbors]
                near, rows = near[best], rows[best]
            votes[row] = self.rows_[rows].T @ near**2
        return votes

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
