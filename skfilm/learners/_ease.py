"""What goes with what, by a ridge of each column on all the others."""

from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags, check_scalar
from sklearn.utils.extmath import randomized_svd, row_norms
from sklearn.utils.validation import check_is_fitted, validate_data

from skfilm._fitting import all_or_nothing

_FLOATS = (np.float64, np.float32)


class LowRankEASE(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Score each film for a person, from the other films in their row.

    This is EASE (Steck, 2019): a ridge of each column of a people-by-films matrix on
    all the others. EASE inverts a films-by-films matrix. Here its leading components
    are kept and the rest taken as noise, so time and memory grow with the ratings. With
    as many components as people or films, the two are equal.

    Parameters
    ----------
    n_components : int, default=256
        The most components to keep.
    alpha : float, default=200.0
        The ridges' penalty. A higher one favours the most rated films.
    random_state : int, RandomState or None, default=0
        Seeds the SVD.

    Attributes
    ----------
    factors_ : ndarray of shape (n_films, n_components)
        Two films go together as far as their rows' product is high.

    Examples
    --------
    >>> from skfilm import LowRankEASE
    >>> liked = [[1, 1, 0], [1, 1, 0], [0, 0, 1]]
    >>> LowRankEASE(alpha=1).fit(liked).transform([[1, 0, 0]]).round(2) + 0
    array([[0.  , 0.67, 0.  ]])
    """

    def __init__(
        self, n_components: int = 256, *, alpha: float = 200.0, random_state: Any = 0
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.random_state = random_state

    @all_or_nothing
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from a matrix of people by films, which is best sparse."""
        check_scalar(self.n_components, "n_components", Integral, min_val=1)
        check_scalar(self.alpha, "alpha", Real, min_val=0, include_boundaries="neither")
        X = validate_data(self, X, accept_sparse="csr", dtype=_FLOATS)
        rank = min(self.n_components, *X.shape)
        _, values, components = randomized_svd(
            X, rank, n_iter=2, random_state=self.random_state
        )
        variances = values**2
        noise = variances[-1] if rank < min(X.shape) else 0
        gains = np.sqrt((variances - noise) / (variances + self.alpha))
        self.factors_ = np.ascontiguousarray(components.T * gains)
        self._own_shares = row_norms(self.factors_, squared=True)
        return self

    def transform(self, X: Any) -> NDArray[np.floating]:
        """Return every film's score for each row."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=_FLOATS, reset=False)
        scores = (self.factors_ @ (X @ self.factors_).T).T
        # A film is left out of its own ridge.
        scores -= sparse.csr_array(X).toarray() * self._own_shares
        return (scores / (1 - self._own_shares)).astype(X.dtype)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
