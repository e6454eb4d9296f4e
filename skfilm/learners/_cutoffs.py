"""Choosing each genre's cut-off from out-of-fold probabilities."""

from collections.abc import Callable

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.special import expit

Metric = str | Callable[[np.ndarray, np.ndarray], float]

# Even in log-odds, so that rare genres have small cut-offs to choose from.
_CANDIDATES = expit(np.linspace(-7, 5, 121))
_NAMED_METRICS = ("f1", "f1_micro", "f1_macro", "accuracy", "balanced_accuracy")


def check_metric(metric: Metric) -> None:
    """Refuse a metric that is neither known by name nor callable."""
    if not callable(metric) and metric not in _NAMED_METRICS:
        raise ValueError(
            f"metric={metric!r} is not known. Use one of {_NAMED_METRICS}, or a "
            "function metric(y_true, y_pred) of one genre's column."
        )


def tune_cutoffs(
    genres: np.ndarray,
    probabilities: np.ndarray,
    metric: Metric,
    shrinkage: float,
    weights: np.ndarray | None = None,
) -> np.ndarray:
    """Return each genre's best cut-off, drawn toward the shared one if it is rare."""
    gains = _gains(genres, probabilities, metric, weights)
    own = np.array([_best(row) for row in gains])
    n_films = genres.sum(axis=0)
    trust = n_films / np.maximum(n_films + shrinkage, 1)
    return trust * own + (1 - trust) * _best(gains.sum(axis=0))


def _best(gains: np.ndarray) -> float:
    """Return the middle of the best stretch, rather than a lucky spike or an edge."""
    smooth = gaussian_filter1d(gains.astype(float), 1.5, mode="nearest")
    (ties,) = np.nonzero(smooth >= smooth.max() - 1e-12)
    return _CANDIDATES[ties[len(ties) // 2]]


def _gains(
    genres: np.ndarray,
    probabilities: np.ndarray,
    metric: Metric,
    weights: np.ndarray | None,
) -> np.ndarray:
    """Return what each genre adds to the metric, genres by candidate cut-offs."""
    columns = list(zip(genres.T, probabilities.T, strict=True))
    if callable(metric):
        options = {} if weights is None else {"sample_weight": weights}
        return np.array(
            [
                [
                    metric(truth, (chance >= cut).astype(int), **options)
                    for cut in _CANDIDATES
                ]
                for truth, chance in columns
            ]
        )
    weights = np.ones(len(genres)) if weights is None else weights
    hits = np.array([_reaching(chance, weights * truth) for truth, chance in columns])
    false_alarms = (
        np.array([_reaching(chance, weights) for _, chance in columns]) - hits
    )
    n_films = (weights @ genres)[:, None]
    if metric == "accuracy":
        return hits - false_alarms
    if metric == "balanced_accuracy":
        n_others = weights.sum() - n_films
        return hits / np.maximum(n_films, 1) - false_alarms / np.maximum(n_others, 1)

    sizes = np.maximum(hits + false_alarms + n_films, 1)
    macro = 2 * hits / sizes / len(columns)
    # Micro F1 is a ratio of sums. Near its best value it is a sum over the genres too.
    pooled = 2 * hits.sum(axis=0) / sizes.sum(axis=0)
    micro = (2 * hits - pooled.max() * sizes) / sizes[:, pooled.argmax()].sum()
    return {"f1": micro + macro, "f1_micro": micro, "f1_macro": macro}[metric]


def _reaching(probabilities: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the weight of the films whose probability reaches each candidate."""
    n_reached = np.searchsorted(_CANDIDATES, probabilities, side="right")
    totals = np.bincount(n_reached, weights, minlength=len(_CANDIDATES) + 1)
    return np.cumsum(totals[::-1])[::-1][1:]
