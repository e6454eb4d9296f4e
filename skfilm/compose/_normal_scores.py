"""Normal scores: a skewed sample mapped to a bell curve, and back."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri

# No probability that a float can hold lies further out.
_FARTHEST_SCORE = 40


class NormalScores:
    """An increasing map between a sample's values and their normal scores.

    Unlike ``QuantileTransformer`` it goes on past the sample's range, so a film may
    be given a chance of breaking the record.
    """

    def __init__(self, sample: NDArray[np.number]) -> None:
        values, counts = np.unique(sample, return_counts=True)
        scores = ndtri((np.cumsum(counts) - counts / 2) / len(sample))
        if len(values) == 1:
            values, scores = values + np.array([-1e-6, 1e-6]), np.array([-1.0, 1.0])
        # Each tail goes on at the slope of the outer tenth of the sample.
        inner = 1 + len(values) // 10
        low, high = (
            (values[end] - values[start]) / (scores[end] - scores[start])
            for start, end in ((0, inner), (-1 - inner, -1))
        )
        reach = _FARTHEST_SCORE
        self._values = np.r_[values[0] - reach * low, values, values[-1] + reach * high]
        self._scores = np.r_[scores[0] - reach, scores, scores[-1] + reach]

    def to_scores(self, values: ArrayLike) -> NDArray[np.float64]:
        """Return the normal score of each value."""
        return np.interp(np.asarray(values), self._values, self._scores)

    def to_values(self, scores: ArrayLike) -> NDArray[np.float64]:
        """Return the value at each normal score."""
        return np.interp(np.asarray(scores), self._scores, self._values)
