"""The training rows, and their weights."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.utils import check_array


def count_rows(inputs: Any) -> int:
    """Return the length of a sparse matrix, or of anything else."""
    return inputs.shape[0] if sparse.issparse(inputs) else len(inputs)


def take(matrix: Any, rows: np.ndarray) -> np.ndarray:
    """Return some rows of a dense or sparse matrix, as a dense one."""
    return matrix[rows].toarray() if sparse.issparse(matrix) else matrix[rows]


def check_weights(sample_weight: ArrayLike | None, n_rows: int) -> np.ndarray:
    """Return a valid weight for each row."""
    if sample_weight is None:
        return np.ones(n_rows)
    weights = check_array(
        sample_weight,
        ensure_2d=False,
        ensure_non_negative=True,
        input_name="sample_weight",
    )
    if weights.shape != (n_rows,):
        raise ValueError(
            f"sample_weight has shape {weights.shape}. Give one for each of the "
            f"{n_rows} rows."
        )
    return average_one(weights)


def average_one(weights: np.ndarray) -> np.ndarray:
    """Rescale weights, so that their unit can't tip the loss against the penalty."""
    if not weights.any():
        raise ValueError(
            "Every row's weight is zero. Give at least one a positive weight."
        )
    return weights / weights[weights > 0].mean()
