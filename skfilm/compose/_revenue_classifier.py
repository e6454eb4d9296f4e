"""Ordered revenue classes, with calibrated probabilities."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri
from sklearn.base import ClassifierMixin

from skfilm._fitting import all_or_nothing, check_weights, plain_output
from skfilm.compose._calibrated import Array, CalibratedModel
from skfilm.compose._errors import ErrorDistribution
from skfilm.table._slate import with_lists
from skfilm.table._validation import as_column

_MOST_CLASSES = 100
_REMEDY = "Make them with RevenueDiscretizer, or as films['revenue'] > amount."


def check_classes(y: ArrayLike) -> NDArray[Any]:
    """Return y as an array, if it holds integer or boolean classes."""
    classes = as_column(y).infer_objects()
    if n_missing := classes.isna().sum():
        raise ValueError(
            f"The class is missing for {n_missing} films. Drop them first."
        )
    labels = np.array(classes.tolist())
    if labels.dtype.kind not in "biuf" or (labels % 1 != 0).any():
        raise ValueError(
            "Classes must be integers or booleans in rising order of revenue, but y "
            f"holds {classes.iloc[0]!r}; strings would sort wrongly. {_REMEDY}"
        )
    n_classes = len(np.unique(labels))
    if not 2 <= n_classes <= _MOST_CLASSES:
        raise ValueError(
            f"y must hold 2 to {_MOST_CLASSES} classes, but has {n_classes}. {_REMEDY}"
        )
    return labels


class RevenueClassifier(ClassifierMixin, CalibratedModel):
    """Give each film's probability of each of some ordered classes.

    The classes are slices of one scale, so a flop and a near-flop inform each other. It
    is fitted and calibrated as `RevenueRegressor` is, on the classes' normal scores.

    Parameters
    ----------
    features, learner, half_life, undecided
        As in `FilmRegressor`. The features are given each class's rank as y.
    prices : Series or dict, default=None
        A price index by year, which is taken out of the budgets.
    cv, verbose
        As in `RevenueRegressor`.

    Attributes
    ----------
    classes_ : ndarray
        The classes, in rising order.
    regressor_, films_
        As in `RevenueRegressor`.
    outcomes_ : ndarray
        The position of each training film's class in ``classes_``.

    Examples
    --------
    >>> from sklearn.linear_model import Ridge
    >>> from skfilm import FilmColumns, FilmNumbers, RevenueClassifier
    >>> from skfilm.datasets import make_films
    >>> films = make_films(100)
    >>> clean = FilmColumns().fit_transform(films)[["year", "budget"]]
    >>> model = RevenueClassifier(FilmNumbers(), learner=Ridge())
    >>> model.fit(clean, films["revenue"] > 2e7).predict_proba(clean[:3]).shape
    (3, 2)
    """

    outcome_name = "class"

    @all_or_nothing
    @plain_output
    def fit(self, X: Any, y: ArrayLike, sample_weight: Any = None) -> Self:
        """Learn from the films X, as ``FilmColumns`` gives them, and their classes."""
        films, labels = with_lists(X), check_classes(y)
        counted = check_classes(labels[check_weights(sample_weight, len(labels)) > 0])
        self.classes_, counts = np.unique(counted, return_counts=True)
        ranks = np.searchsorted(self.classes_, labels)
        self._edges = ndtri(np.r_[0, np.cumsum(counts)] / len(counted))
        rows, weights, scores = self._fit_and_hold_out(
            films, ranks, sample_weight, is_money=False
        )
        edges = self._edges[ranks[rows.ravel(), None] + [0, 1]]
        self.errors_ = ErrorDistribution(scores, edges, weights, of_classes=True)
        return self

    def predict_proba(self, X: Any) -> Array:
        """Return each film's probability of each class."""
        scores = self._predict_scores(X)
        return np.diff(self.errors_.chance_below(self._edges, scores))

    def predict(self, X: Any) -> NDArray[Any]:
        """Return each film's likeliest class."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]
