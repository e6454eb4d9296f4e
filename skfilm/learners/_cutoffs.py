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
    genres: np.ndarray, probabilities: np.ndarray, metric: Metric, shrinkage: float
) -> np.ndarray:
    """Return each genre's best cut-off, drawn toward the shared one if it is rare."""
    gains = _gains(genres, probabilities, metric)
    own = np.array([_best(row) for row in gains])
    n_films = genres.sum(axis=0)
    trust = n_films / np.maximum(n_films + shrinkage, 1)
    return trust * own + (1 - trust) * _best(gains.sum(axis=0))


def _best(gains: np.ndarray) -> float:
    """Return the middle of the best stretch, rather than a lucky spike or an edge."""
    smooth = gaussian_filter1d(gains.astype(float), 1.5, mode="nearest")
    (ties,) = np.nonzero(smooth >= smooth.max() - 1e-12)
    return _CANDIDATES[ties[len(ties) // 2]]


def _gains(genres: np.ndarray, probabilities: np.ndarray, metric: Metric) -> np.ndarray:
    """Return what each genre adds to the metric, genres by candidate cut-offs."""
    columns = list(zip(genres.T, probabilities.T, strict=True))
    if callable(metric):
        return np.array(
            [
                [metric(truth, (chance >= cut).astype(int)) for cut in _CANDIDATES]
                for truth, chance in columns
            ]
        )
    hits = np.array([_n_reaching(chance[truth == 1]) for truth, chance in columns])
    false_alarms = np.array(
        [_n_reaching(chance[truth == 0]) for truth, chance in columns]
    )
    n_films = genres.sum(axis=0)[:, None]
    if metric == "accuracy":
        return hits - false_alarms
    if metric == "balanced_accuracy":
        n_others = len(genres) - n_films
        return hits / np.maximum(n_films, 1) - false_alarms / np.maximum(n_others, 1)

    sizes = np.maximum(hits + false_alarms + n_films, 1)
    macro = 2 * hits / sizes / len(columns)
    # Micro F1 is a ratio of sums. Near its best value it is a sum over the genres too.
    pooled = 2 * hits.sum(axis=0) / sizes.sum(axis=0)
    micro = (2 * hits - pooled.max() * sizes) / sizes[:, pooled.argmax()].sum()
    return {"f1": micro + macro, "f1_micro": micro, "f1_macro": macro}[metric]


def _n_reaching(probabilities: np.ndarray) -> np.ndarray:
    return len(probabilities) - np.searchsorted(np.sort(probabilities), _CANDIDATES)
