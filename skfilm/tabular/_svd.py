"""Truncated SVD at a constant width."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.utils import Tags, check_scalar
from sklearn.utils.extmath import randomized_svd
from sklearn.utils.validation import check_is_fitted, validate_data

from skfilm._fitting import all_or_nothing


class SVD(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Truncated SVD that survives a fold with too few rows or columns.

    The output always has ``n_components`` columns. Those beyond the rank of the
    training data are zero.

    Parameters
    ----------
    n_components : int, default=100
        The width of the output.
    n_iter : int, default=4
        Power iterations of the randomised solver.
    random_state : int, RandomState or None, default=0
        Seeds the solver.

    Attributes
    ----------
    components_ : ndarray of shape (n_components, n_features_in_)
        The right singular vectors.

    Examples
    --------
    >>> from skfilm import SVD
    >>> SVD(4).fit_transform([[3.0, 0.0], [0.0, 2.0]]).round().astype(int)
    array([[3, 0, 0, 0],
           [0, 2, 0, 0]])
    """

    def __init__(
        self, n_components: int = 100, *, n_iter: int = 4, random_state: Any = 0
    ) -> None:
        self.n_components = n_components
        self.n_iter = n_iter
        self.random_state = random_state

    @all_or_nothing
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the leading directions of X, which may be sparse."""
        check_scalar(self.n_components, "n_components", Integral, min_val=1)
        X = self._validate(X, reset=True)
        _, strengths, directions = randomized_svd(
            X,
            min(self.n_components, *X.shape),
            n_iter=self.n_iter,
            random_state=self.random_state,
        )
        # Directions past the rank are rounding noise, which a scaler would inflate.
        rank = np.count_nonzero(strengths > strengths[0] * 100 * np.finfo(X.dtype).eps)
        # Column-major, so that a sparse product needs no copy of it for each call.
        self.components_ = np.zeros((self.n_components, X.shape[1]), X.dtype, order="F")
        self.components_[:rank] = directions[:rank]
        self._n_features_out = self.n_components
        return self

    def transform(self, X: Any) -> NDArray[np.floating]:
        """Project X on the learnt directions."""
        check_is_fitted(self)
        return self._validate(X, reset=False) @ self.components_.T

    def _validate(self, X: Any, *, reset: bool) -> Any:
        floats = [np.float64, np.float32]
        return validate_data(self, X, accept_sparse="csr", dtype=floats, reset=reset)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
