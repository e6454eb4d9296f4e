"""How well predicted ratings pick and rank films."""

from functools import partial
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

from skfilm._fitted import unwrap
from skfilm.compose._recommender import mean_ndcg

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

    It ranks only the test rows: films that the person went on to watch. To score a
    choice from a whole catalogue, see `make_top_k_scorer`.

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


def make_top_k_scorer(
    k: int = 10,
    *,
    metric: str = "ndcg",
    threshold: float | None = None,
    films: Any = None,
) -> Any:
    """Make a scorer of the k films that a recommender picks for each person.

    It ranks every film that the person hadn't rated in the training rows. A hit is one
    that they liked in the test rows. The score is the mean over the people who liked
    any. Use it with ``cv=PersonSplit()``.

    Parameters
    ----------
    k : int, default=10
        How many places count.
    metric : {"ndcg", "precision", "recall"}, default="ndcg"
        What to measure.
    threshold : float, default=None
        The least rating that is a hit. By default the model's: 80% of the highest.
    films : DataFrame, default=None
        The films to choose from. By default, those of the training and test rows.

    Returns
    -------
    callable
        For ``scoring=``, with `make_recommender`. It needs no y.

    Examples
    --------
    >>> from sklearn.model_selection import cross_val_score
    >>> from skfilm import make_recommender
    >>> from skfilm.datasets import make_films, make_ratings
    >>> from skfilm.metrics import make_top_k_scorer
    >>> from skfilm.model_selection import PersonSplit
    >>> ratings = make_ratings(make_films(100), n_people=30)
    >>> recall = make_top_k_scorer(metric="recall")
    >>> model = make_recommender()
    >>> cross_val_score(model, ratings, scoring=recall, cv=PersonSplit()) > 0.5
    array([ True])
    """
    check_scalar(k, "k", Integral, min_val=1)
    if metric not in ("ndcg", "precision", "recall"):
        raise ValueError(
            f"metric must be 'ndcg', 'precision' or 'recall', not {metric!r}."
        )
    return partial(_top_k_score, k=k, metric=metric, threshold=threshold, films=films)


def _top_k_score(
    model: Any,
    X: Any,
    y: Any = None,
    *,
    k: int,
    metric: str,
    threshold: Any,
    films: Any,
) -> float:
    prepare, recommender = unwrap(model, needs="hits", source="make_recommender")
    films = None if films is None else prepare(films)
    hits, n_liked = recommender.hits(prepare(X), k, threshold=threshold, films=films)
    if metric == "ndcg":
        return mean_ndcg(hits, n_liked)
    return float(np.mean(hits.sum(axis=1) / (k if metric == "precision" else n_liked)))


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
