"""Ordered revenue classes, with calibrated probabilities."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri
from sklearn.base import ClassifierMixin

from skfilm.compose._forecaster import Forecaster
from skfilm.compose._normal_scores import NormalScores
from skfilm.compose._spread import Spread
from skfilm.compose._table_model import Array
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


class RevenueClassifier(ClassifierMixin, Forecaster):
    """Give each film's probability of each of some ordered classes.

    The classes are slices of one scale, so a flop and a near-flop inform each other.
    The parameters are `TableModel`'s.
    """

    def fit(self, X: pd.DataFrame, y: ArrayLike, sample_weight: Any = None) -> Self:
        """Learn from the films X, as ``FilmColumns`` gives them, and their classes."""
        self.classes_, ranks, counts = np.unique(
            check_classes(y), return_inverse=True, return_counts=True
        )
        self._edges = ndtri(np.r_[0, np.cumsum(counts)] / len(ranks))
        scores = NormalScores(ranks).to_scores(ranks)
        trial = self._fit_twice(X, ranks, scores, sample_weight)
        above = np.searchsorted(self._edges, trial.scores)
        self._spread = Spread(
            trial.forecasts, trial.ignorance, self._edges[above - 1], self._edges[above]
        )
        return self

    def predict_proba(self, X: pd.DataFrame) -> Array:
        """Return each film's probability of each class."""
        forecasts, ignorance = self._forecast(X)
        return np.diff(self._spread.chance_below(self._edges, forecasts, ignorance))

    def predict(self, X: pd.DataFrame) -> NDArray[Any]:
        """Return each film's likeliest class."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]
