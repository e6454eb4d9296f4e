"""The check of a films-by-genres indicator matrix."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

_REMEDY = 'Make it with skfilm.MultiLabelBinarizer().fit_transform(films["genres"]).'


def as_genre_matrix(y: Any, name: str = "y") -> np.ndarray:
    """Return a dense array of 0 and 1, with a row a film and a column a genre."""
    if y is None:
        raise ValueError(
            "This estimator requires y to be passed, but the target y is None."
        )
    cells = y.toarray() if sparse.issparse(y) else y
    # Lists of genres are ragged, which numpy accepts only as objects.
    cells = np.asarray(cells, dtype=object if isinstance(cells, list | tuple) else None)
    if cells.ndim != 2 or cells.size == 0:
        raise ValueError(
            f"{name} must be a matrix of 0 and 1, with a row a film and a column a "
            f"genre, but has the shape {cells.shape}. {_REMEDY}"
        )
    is_valid = pd.DataFrame(cells).isin([0, 1]).to_numpy()
    if not is_valid.all():
        raise ValueError(
            f"{name} must hold only 0 and 1, but holds "
            f"{cells[~is_valid].tolist()[0]!r}. {_REMEDY}"
        )
    return cells.astype(np.int64)


def as_genre_matrices(y_true: Any, y_pred: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return the true and the predicted genres, which must have one shape."""
    truth, predicted = (
        as_genre_matrix(y_true, "y_true"),
        as_genre_matrix(y_pred, "y_pred"),
    )
    if truth.shape != predicted.shape:
        raise ValueError(
            f"y_true has the shape {truth.shape}, but y_pred {predicted.shape}. "
            "Make both from the same films, with the same fitted MultiLabelBinarizer."
        )
    return truth, predicted
