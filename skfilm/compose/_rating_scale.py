"""One person's scale, between their ratings and standard scores."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special
from sklearn.preprocessing import StandardScaler

Array = NDArray[np.float64]

# How gradually predictions level off at the ends of the scale, in standard scores.
# Small enough to leave the middle of the scale alone.
_SOFTNESS = 0.2


class RatingScale:
    """Turn ratings into standard scores, and expected scores into ratings and chances.

    Attributes
    ----------
    levels : ndarray
        The distinct ratings in rising order.
    """

    def __init__(self, ratings: Array, weights: Array | None = None) -> None:
        self.levels = np.unique(ratings)
        self._n_ratings = len(ratings)
        self._scaler = StandardScaler().set_output(transform="default")
        self._scaler.fit(ratings[:, None], sample_weight=weights)

    def scores(self, ratings: Array) -> Array:
        """Return the standard score of each rating."""
        return self._scaler.transform(ratings[:, None])[:, 0]

    def ratings(self, scores: Array) -> Array:
        """Return ratings from the person's lowest to their highest."""
        if not len(scores):
            return scores
        lowest, highest = self.scores(self.levels[[0, -1]])
        # A plain clip would tie the very films that a recommendation has to rank.
        scores = lowest + _ramp(scores - lowest) - _ramp(scores - highest)
        ratings = self._scaler.inverse_transform(scores[:, None])[:, 0]
        return np.clip(ratings, *self.levels[[0, -1]])

    def chances_above(self, amount: ArrayLike, scores: Array, errors: Any) -> Array:
        """Return the chance of a rating above each amount, given the score's error."""
        # A person rounds their opinion to the nearest rating that they use.
        levels = self.scores(self.levels)
        halfway = np.r_[-np.inf, (levels[:-1] + levels[1:]) / 2, np.inf]
        marks = halfway[np.searchsorted(self.levels, amount, side="right")]
        marks = np.where(np.isnan(amount), np.nan, marks)
        return special.stdtr(self._n_ratings, (scores - marks) / errors)


def _ramp(values: Array) -> Any:
    return _SOFTNESS * np.logaddexp(0, values / _SOFTNESS)
