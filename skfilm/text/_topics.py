"""A synopsis as a few topics."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import ClassNamePrefixFeaturesOutMixin
from sklearn.utils.validation import check_is_fitted

from skfilm._fitting import all_or_nothing, plain_output
from skfilm.table._column_step import ColumnStep
from skfilm.table._words import CONTENT_WORDS
from skfilm.tabular._svd import SVD
from skfilm.text._terms import TermWeights

# Synopses' topics are about equally strong. After the usual 4 they are still largely
# random, which was the main reason that forecasts moved between refits.
_POWER_ITERATIONS = 30


class TextTopics(ClassNamePrefixFeaturesOutMixin, ColumnStep):
    """Represent raw text by the SVD of its words' TF-IDF: latent semantic analysis.

    Stop words are left out. The width is the same on any fold, even one with no words,
    and a blank or unknown text gives zeros.

    Parameters
    ----------
    n_components : int, default=16
        The number of topics.
    random_state : int, RandomState or None, default=0
        Seeds the solver.

    Attributes
    ----------
    terms_ : TermWeights
        The fitted TF-IDF.
    svd_ : SVD
        The fitted topics.

    Examples
    --------
    >>> from skfilm import TextTopics
    >>> synopses = ["A shark attacks.", "The shark returns.", "Two lovers meet."]
    >>> TextTopics(1).fit_transform(synopses).ravel().round(2).tolist()
    [1.0, 1.0, 0.0]
    """

    def __init__(self, n_components: int = 16, *, random_state: Any = 0) -> None:
        self.n_components = n_components
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the topics."""
        self.fit_transform(X)
        return self

    @all_or_nothing
    @plain_output
    def fit_transform(self, X: Any, y: Any = None) -> NDArray[np.floating]:
        """Learn the topics, and return each text's."""
        self._note_column(X)
        self.terms_ = TermWeights(pieces=False)
        weights = self.terms_.fit_transform(CONTENT_WORDS.split_column(X))
        self.svd_ = SVD(
            self.n_components, n_iter=_POWER_ITERATIONS, random_state=self.random_state
        )
        self._n_features_out = self.n_components
        return self.svd_.fit_transform(_never_empty(weights))

    @plain_output
    def transform(self, X: Any) -> NDArray[np.floating]:
        """Return each text's topics."""
        check_is_fitted(self)
        weights = self.terms_.transform(CONTENT_WORDS.split_column(X))
        return self.svd_.transform(_never_empty(weights))


def _never_empty(weights: sparse.csr_array) -> sparse.csr_array:
    weights.resize(weights.shape[0], max(weights.shape[1], 1))
    return weights.astype(float)
