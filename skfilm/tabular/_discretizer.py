"""Revenue as classes of equal size."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags, check_scalar
from sklearn.utils.validation import check_is_fitted, column_or_1d

from skfilm._fitting import all_or_nothing
from skfilm.table._targets import check_revenue


class RevenueDiscretizer(TransformerMixin, BaseEstimator):
    """Cut revenue into classes of equal size, from flop (0) to blockbuster.

    Input and output are 1-D, so that it can make a classifier's y.

    Parameters
    ----------
    n_classes : int, default=9
        The number of classes.

    Attributes
    ----------
    edges_ : ndarray of shape (n_classes - 1,)
        The revenue at which each class after the first starts.
    medians_ : ndarray of shape (n_classes,)
        The middle revenue of each class, which `inverse_transform` returns.

    Examples
    --------
    >>> from skfilm import RevenueDiscretizer
    >>> classes = RevenueDiscretizer(2).fit([1e6, 2e6, 3e6, 4e7, 5e7, 6e7])
    >>> classes.transform([5e5, 9e7])
    array([0, 1])
    >>> classes.inverse_transform([0, 1])
    array([ 2000000., 50000000.])
    """

    def __init__(self, n_classes: int = 9) -> None:
        self.n_classes = n_classes

    @all_or_nothing
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the class edges from the revenues X."""
        check_scalar(self.n_classes, "n_classes", Integral, min_val=2)
        revenue = check_revenue(X)
        if (n_distinct := len(np.unique(revenue))) < self.n_classes:
            raise ValueError(
                f"Can't cut {n_distinct} distinct revenues into {self.n_classes} "
                "classes. Give more films, or lower n_classes."
            )
        self.edges_ = np.quantile(
            revenue, np.arange(1, self.n_classes) / self.n_classes
        )
        classes = self.transform(revenue)
        members = [revenue[classes == number] for number in range(self.n_classes)]
        if not all(map(len, members)):
            raise ValueError(
                f"So many films share one revenue that some of the {self.n_classes} "
                "classes would be empty. Drop placeholder values, or lower n_classes."
            )
        self.medians_ = np.array([np.median(amounts) for amounts in members])
        return self

    def transform(self, X: Any) -> NDArray[np.intp]:
        """Return the class of each revenue."""
        check_is_fitted(self)
        return np.digitize(check_revenue(X), self.edges_)

    def inverse_transform(self, X: Any) -> NDArray[np.float64]:
        """Return the median training revenue of each class."""
        check_is_fitted(self)
        classes = column_or_1d(X)
        if not np.isin(classes, np.arange(self.n_classes)).all():
            raise ValueError(
                f"Classes must be whole numbers from 0 to {self.n_classes - 1}."
            )
        return self.medians_[classes.astype(int)]

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return the name of the one output."""
        check_is_fitted(self)
        return np.array(["revenue_class"], dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = False
        return tags
