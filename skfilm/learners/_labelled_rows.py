"""The training rows of a classifier of vectors, with their weights."""

from typing import Any

import numpy as np
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from skfilm._fitting import check_weights


def check_labelled(
    estimator: Any, X: Any, y: Any, sample_weight: Any
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return X, the classes, and each row's weight in the column of its class.

    A class whose rows all weigh nothing is left out.
    """
    X, y = validate_data(estimator, X, y, dtype=np.float64)
    check_classification_targets(y)
    weights = check_weights(sample_weight, len(X))
    classes = np.unique(y[weights > 0])
    if len(classes) < 2:
        raise ValueError(f"y has one class, {classes[0]}. Give two or more.")
    return X, classes, (y[:, None] == classes) * weights[:, None]


def distinct_rows(X: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return where each distinct labelled row first stands, and each row's number.

    They are numbered by class and then by value, whatever the order of X. A held-out
    row whose copy was trained on would make a model too sure of itself.
    """
    _, first, numbers = np.unique(
        np.column_stack([codes, X]), axis=0, return_index=True, return_inverse=True
    )
    return first, numbers
