"""Standard scores that stop at the edge of what was seen."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

# Beyond this, one rare label or outlier would outweigh the rest of a row.
_MOST_DEVIATIONS = 4
# Less than this is rounding error in a constant.
_LEAST_DEVIATION = 1e-9


class ZScores:
    """Standardise columns. Outliers, and years after the last, count as the edge.

    A constant column, and any NaN, becomes zero.
    """

    def __init__(self, X: Array) -> None:
        is_known = ~np.isnan(X)
        n_known = np.maximum(is_known.sum(axis=0), 1)
        self.mean = X.sum(axis=0, where=is_known) / n_known
        centred = np.where(is_known, X - self.mean, 0)
        self.deviation = np.sqrt((centred**2).sum(axis=0) / n_known)
        self.varies = self.deviation > _LEAST_DEVIATION
        self._scale = self.varies / np.maximum(self.deviation, _LEAST_DEVIATION)
        ends = np.array([centred.min(axis=0), centred.max(axis=0)]) * self._scale
        self._ends = ends.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)

    def __call__(self, X: Array) -> Array:
        scores = X - self.mean
        scores *= self._scale
        scores[np.isnan(scores)] = 0
        return scores.clip(*self._ends, out=scores)
