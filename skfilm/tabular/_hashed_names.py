"""A column's names or words as a sparse row, with no vocabulary to learn."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import ClassNamePrefixFeaturesOutMixin
from sklearn.utils import Tags

from skfilm.table._column_step import ColumnStep
from skfilm.table._names import name_key, read_credits
from skfilm.table._validation import as_column
from skfilm.table._words import CONTENT_WORDS


class HashedNames(ClassNamePrefixFeaturesOutMixin, ColumnStep):
    """Turn one column's names, or its words, into sparse rows of unit length.

    A name's output column is its hash, whatever its case or punctuation. So, unlike
    with `NameWeights`, two films can share a director whom no training film has.

    Parameters
    ----------
    words : bool, default=False
        Whether the cells are text, to be split into words.
    n_features : int, default=2**22
        The width of the output. Names share a column by chance, once in so many pairs.

    Examples
    --------
    >>> from skfilm import HashedNames
    >>> rows = HashedNames().fit_transform(["Ann Lee|Bo Ek", "ANN LEE", "Cy Orr"])
    >>> (rows @ rows[[1]].T).toarray().ravel().round(2)
    array([0.71, 1.  , 0.  ], dtype=float32)
    """

    def __init__(self, words: bool = False, *, n_features: int = 2**22) -> None:
        self.words = words
        self.n_features = n_features

    def fit(self, X: Any, y: Any = None) -> Self:
        """Do nothing, as there is nothing to learn."""
        self._note_column(X)
        return self

    def transform(self, X: Any) -> sparse.csr_array:
        """Return each cell's row. A blank cell's is zero."""
        cells = as_column(X)
        credits = read_credits(
            CONTENT_WORDS.split_column(cells) if self.words else cells
        )
        keys = np.array([name_key(name) for name in credits.names], dtype=object)
        columns = pd.util.hash_array(keys, categorize=False) % np.uint64(
            self.n_features
        )
        weights = 1 / np.sqrt(credits.sizes[credits.rows], dtype=np.float32)
        places = credits.rows.astype(np.int32), columns[credits.codes].astype(np.int32)
        return sparse.csr_array((weights, places), (len(cells), self.n_features))

    @property
    def _n_features_out(self) -> int:
        return self.n_features

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags
