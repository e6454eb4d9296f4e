"""How well predicted ratings pick and rank films."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import (
    f1_score,
    make_scorer,
    ndcg_score,
    precision_score,
    recall_score,
)
from sklearn.utils import check_array, check_scalar

_DECISION_METRICS = {
    "precision": precision_score,
    "recall": recall_score,
    "f1": f1_score,
}


def make_threshold_scorer(threshold: float, *, metric: str = "f1") -> Any:
    """Make a scorer of the decision to recommend a film.

    A film is liked if its rating is at least the threshold, and recommended if its
    predicted rating is, as with ``recommend(..., min_rating=threshold)``. Recommending
    nothing scores 0.

    Parameters
    ----------
    threshold : float
        A rating on the person's own scale. Halfway between two ratings is best, such as
        7.5 for "8 or more", as a predicted 7.9 is most likely an 8.
    metric : {"f1", "precision", "recall"}, default="f1"
        What to measure.

    Returns
    -------
    scorer
        For ``scoring=``, with a regressor.

    Examples
    --------
    >>> from sklearn.dummy import DummyRegressor
    >>> from skfilm.metrics import make_threshold_scorer
    >>> films, ratings = [[0]] * 4, [9, 9, 9, 5]
    >>> always_8 = DummyRegressor().fit(films, ratings)
    >>> make_threshold_scorer(7.5, metric="precision")(always_8, films, ratings)
    0.75
    """
    check_scalar(threshold, "threshold", Real)
    if metric not in _DECISION_METRICS:
        raise ValueError(
            f"metric must be 'f1', 'precision' or 'recall', not {metric!r}."
        )
    return make_scorer(_decision_score, threshold=threshold, metric=metric)


def make_ranking_scorer(k: int = 10, *, threshold: float | None = None) -> Any:
    """Make a scorer of the k films that a model ranks highest for one person.

    The score is scikit-learn's NDCG at k, in which a film's gain is its rating less the
    lowest one, so that the scale doesn't matter. With a threshold it is the precision
    at k. Films with equal predictions share their places.

    Parameters
    ----------
    k : int, default=10
        How many places count.
    threshold : float, default=None
        Score the share of the top k whose rating is at least this.

    Returns
    -------
    scorer
        For ``scoring=``, with a regressor.

    Examples
    --------
    >>> from sklearn.linear_model import LinearRegression
    >>> from skfilm.metrics import make_ranking_scorer
    >>> films, ratings = [[1], [2], [3], [4]], [2, 8, 6, 9]
    >>> model = LinearRegression().fit(films, ratings)
    >>> make_ranking_scorer(2, threshold=8)(model, films, ratings)
    0.5
    """
    check_scalar(k, "k", Integral, min_val=1)
    if threshold is None:
        return make_scorer(_ndcg_at, k=k)
    check_scalar(threshold, "threshold", Real)
    return make_scorer(_precision_at, k=k, threshold=threshold)


def _decision_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, threshold: float, metric: str
) -> float:
    liked, recommended = (_ratings(y) >= threshold for y in (y_true, y_pred))
    return float(_DECISION_METRICS[metric](liked, recommended, zero_division=0))


def _ndcg_at(y_true: ArrayLike, y_pred: ArrayLike, *, k: int) -> float:
    gains = _ratings(y_true) - _ratings(y_true).min()
    if not gains.any():
        return 1.0  # Every order of equal films is the best one.
    return float(ndcg_score([gains], [_ratings(y_pred)], k=k))


def _precision_at(
    y_true: ArrayLike, y_pred: ArrayLike, *, k: int, threshold: float
) -> float:
    liked, predicted = _ratings(y_true) >= threshold, _ratings(y_pred)
    top = np.sort(predicted)[-k:]
    above, tied = predicted > top[0], predicted == top[0]
    hits = liked[above].sum() + liked[tied].mean() * (len(top) - above.sum())
    return float(hits / len(top))


def _ratings(y: ArrayLike) -> np.ndarray:
    return check_array(y, ensure_2d=False, input_name="y").ravel()
