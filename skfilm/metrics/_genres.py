"""Scores for multi-label predictions."""

from typing import Any

import numpy as np

from skfilm.table._genre_matrix import as_genre_matrices


def label_accuracy(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    """Return the share of film and genre pairs that are right: 1 - Hamming loss.

    Most pairs are 0, so predicting no genre at all scores high. Report F1 beside it.

    Parameters
    ----------
    y_true, y_pred : array-like or sparse matrix of shape (n_films, n_genres)
        Indicator matrices.
    sample_weight : array-like of shape (n_films,), default=None
        The weight of each film.

    Examples
    --------
    >>> from skfilm.metrics import label_accuracy
    >>> label_accuracy([[1, 0], [1, 1]], [[1, 0], [0, 1]])
    0.75
    """
    truth, predicted = as_genre_matrices(y_true, y_pred)
    return float(np.average((truth == predicted).mean(axis=1), weights=sample_weight))
