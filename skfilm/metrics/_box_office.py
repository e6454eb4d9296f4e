"""How good a box-office forecast is."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import is_classifier
from sklearn.metrics import (
    make_scorer,
    mean_absolute_error,
    mean_absolute_percentage_error,
)
from sklearn.utils import check_consistent_length, column_or_1d

from skfilm._fitted import last_step
from skfilm.table._targets import check_revenue
from skfilm.tabular._discretizer import RevenueDiscretizer


def log_error(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: Any = None
) -> float:
    """Return the mean absolute error of ln(revenue). 0.69 is a factor of two.

    Parameters
    ----------
    y_true, y_pred : array-like of shape (n_films,)
        Actual and forecast revenue, both positive.
    sample_weight : array-like of shape (n_films,), default=None
        Each film's weight.

    Examples
    --------
    >>> from skfilm.metrics import log_error
    >>> round(log_error([1e6, 4e8], [2e6, 2e8]), 2)
    0.69
    """
    actual, forecast = np.log(check_revenue(y_true)), np.log(check_revenue(y_pred))
    return float(mean_absolute_error(actual, forecast, sample_weight=sample_weight))


def one_away_accuracy(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: Any = None
) -> float:
    """Return the share of films put in the right class or the next one to it.

    Parameters
    ----------
    y_true, y_pred : array-like of int, of shape (n_films,)
        Actual and forecast classes, numbered in rising order.
    sample_weight : array-like of shape (n_films,), default=None
        Each film's weight.

    Examples
    --------
    >>> from skfilm.metrics import one_away_accuracy
    >>> one_away_accuracy([0, 3, 5, 8], [1, 3, 2, 7])
    0.75
    """
    return _share_within(1, y_true, y_pred, sample_weight)


def class_percentage_error(
    revenue: ArrayLike, y_pred: ArrayLike, *, discretizer: RevenueDiscretizer
) -> float:
    """Return the mean absolute percentage error when each class is read as dollars.

    A few tiny grosses can dominate it, so report `log_error` beside it.

    Parameters
    ----------
    revenue : array-like of shape (n_films,)
        Actual revenue.
    y_pred : array-like of int, of shape (n_films,)
        Forecast classes.
    discretizer : RevenueDiscretizer
        The fitted step that made the classes.

    Examples
    --------
    >>> from skfilm import RevenueDiscretizer
    >>> from skfilm.metrics import class_percentage_error
    >>> halves = RevenueDiscretizer(2).fit([1e6, 3e6, 4e7, 6e7])
    >>> class_percentage_error([4e6, 5e7], [0, 1], discretizer=halves)
    0.25
    """
    forecast = discretizer.inverse_transform(y_pred)
    return float(mean_absolute_percentage_error(check_revenue(revenue), forecast))


def picked_return(
    revenue: ArrayLike, scores: ArrayLike, *, budget: ArrayLike, share: float = 0.2
) -> float:
    """Return the gross for each dollar spent on the films that a model would pick.

    Parameters
    ----------
    revenue : array-like of shape (n_films,)
        Actual revenue.
    scores : array-like of shape (n_films,)
        The higher, the sooner a film is picked; for instance its chance of profit.
    budget : array-like of shape (n_films,)
        What each film cost. Films without a budget or a score can't be picked.
    share : float, default=0.2
        The share of films to pick. At 1 it is the return of making them all.

    Examples
    --------
    >>> from skfilm.metrics import picked_return
    >>> picked_return([90, 5, 30], [0.8, 0.1, 0.4], budget=[30, 10, 20], share=1 / 3)
    3.0
    """
    if not 0 < share <= 1:
        raise ValueError(f"share must be above 0 and at most 1, not {share}.")
    check_consistent_length(revenue, scores, budget)
    gross = check_revenue(revenue)
    cost, merit = np.asarray(budget, dtype=float), np.asarray(scores, dtype=float)
    eligible = np.flatnonzero((cost > 0) & ~np.isnan(merit))
    if len(eligible) == 0:
        raise ValueError(
            "No film has both a budget and a score, so none can be picked."
        )
    ranked = eligible[np.argsort(-merit[eligible], kind="stable")]
    picked = ranked[: max(1, round(share * len(ranked)))]
    return float(gross[picked].sum() / cost[picked].sum())


def make_class_scorer(n_classes: int = 9, *, within: int = 0) -> "_ClassScorer":
    """Make a scorer of a box-office regressor's accuracy on revenue classes.

    The classes are cut from the regressor's own training revenue, so each fold has
    its own edges and none is learnt from test films. A model of your own that keeps no
    ``outcomes_`` is scored on classes cut from the revenue of the films being scored.

    Parameters
    ----------
    n_classes : int, default=9
        The number of equal-sized classes.
    within : int, default=0
        How many classes off a forecast may be and still count.

    Examples
    --------
    >>> from skfilm import make_box_office_regressor
    >>> from skfilm.datasets import make_films
    >>> from skfilm.metrics import make_class_scorer
    >>> films = make_films(200)
    >>> past, later = films[:160], films[160:]
    >>> model = make_box_office_regressor().fit(past, past["revenue"])
    >>> make_class_scorer(2)(model, later, later["revenue"]) > 0.6
    True
    """
    return _ClassScorer(n_classes, within)


@dataclass(frozen=True)
class _ClassScorer:
    n_classes: int
    within: int

    def __call__(
        self, model: Any, X: Any, y: ArrayLike, sample_weight: Any = None
    ) -> float:
        if is_classifier(model):
            raise TypeError(
                "make_class_scorer is for regressors. Score a classifier with "
                "'accuracy' or one_away_scorer."
            )
        # A plain linear model can forecast less than nothing, which has no class.
        forecast = np.maximum(np.ravel(model.predict(X)), check_revenue(y).min() / 1e9)
        revenue = getattr(last_step(model), "outcomes_", y)
        classes = RevenueDiscretizer(self.n_classes).fit(revenue)
        actual, forecast = classes.transform(y), classes.transform(forecast)
        return _share_within(self.within, actual, forecast, sample_weight)


def _share_within(
    within: int, y_true: ArrayLike, y_pred: ArrayLike, weights: Any
) -> float:
    check_consistent_length(y_true, y_pred, weights)
    actual, forecast = (
        column_or_1d(classes, dtype=float) for classes in (y_true, y_pred)
    )
    return float(np.average(np.abs(actual - forecast) <= within, weights=weights))


#: Minus `log_error`, as scikit-learn takes the greatest score to be the best.
log_error_scorer = make_scorer(log_error, greater_is_better=False)
#: `one_away_accuracy`, for a classifier.
one_away_scorer = make_scorer(one_away_accuracy)
