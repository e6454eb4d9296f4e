"""Telling text from numbers, where a ``ColumnTransformer`` has put them together."""

import numpy as np
from numpy.typing import NDArray


def holds_text(cells: NDArray[np.generic]) -> NDArray[np.bool_]:
    """Tell, for each column of a matrix, whether it has text or lists of words."""
    if cells.dtype != object:
        return np.full(cells.shape[1], cells.dtype.kind in "UT")
    kinds = str | list | tuple | np.ndarray
    return np.array(
        [any(issubclass(t, kinds) for t in set(map(type, c))) for c in cells.T], bool
    )
