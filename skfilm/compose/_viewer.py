"""What the models of one person share: their scale, and their films."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import special
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_consistent_length
from sklearn.utils.validation import check_is_fitted

from skfilm.table._schema import PREPRODUCTION_COLUMNS
from skfilm.table._targets import check_ratings
from skfilm.table._validation import TableInputMixin

Array = NDArray[np.float64]

# How gradually predictions level off at the ends of the scale, in standard scores.
_SOFTNESS = 0.2


class ViewerRegressor(TableInputMixin, RegressorMixin, BaseEstimator):
    """Learn one person's ratings as standard scores, and answer on their own scale.

    A subclass defines ``_fit_scores(films, scores)``, and ``_predict_scores(films)``,
    which returns each film's expected score and the standard error of that.

    Attributes
    ----------
    own_films_ : DataFrame
        The films that the person rated.
    ratings_ : ndarray
        Their ratings.
    levels_ : ndarray
        The distinct ratings in rising order, which stand for the person's scale.
    """

    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        """Learn from the person's films, as the gate gives them, and their ratings."""
        ratings = check_ratings(y)
        check_consistent_length(X, ratings)
        described = X.drop(
            columns=["year", "release_date", "rated_on"], errors="ignore"
        )
        if described.filter([*PREPRODUCTION_COLUMNS, "rating"]).isna().all(axis=None):
            raise ValueError(
                f"Nothing is known of these {len(X)} films but their titles and years, "
                "so there is no taste to learn. Read the export with a catalogue that "
                "holds them: read_ratings(path, catalogue=...)."
            )
        self.levels_ = np.unique(ratings)
        self._mean, self._unit = ratings.mean(), ratings.std()
        if len(self.levels_) == 1:
            self._mean, self._unit = ratings[0], 1.0
        self._fit_scores(X, self._as_scores(ratings))
        self.own_films_, self.ratings_ = X, ratings
        return self

    def predict(self, X: pd.DataFrame) -> Array:
        """Return expected ratings, from the person's lowest rating to their highest."""
        check_is_fitted(self, "ratings_")
        scores, _ = self._predict_scores(X)
        lowest, highest = self._as_scores(self.levels_[[0, -1]])
        # A plain clip would tie the very films that a recommendation has to rank.
        scores = lowest + _ramp(scores - lowest) - _ramp(scores - highest)
        return np.clip(self._mean + self._unit * scores, *self.levels_[[0, -1]])

    def predict_chance_above(self, X: pd.DataFrame, amount: ArrayLike) -> Array:
        """Return each film's chance of a rating strictly above its amount."""
        check_is_fitted(self, "ratings_")
        scores, errors = self._predict_scores(X)
        # A person rounds their opinion to the nearest rating that they use.
        halfway = np.r_[-np.inf, (self.levels_[:-1] + self.levels_[1:]) / 2, np.inf]
        marks = halfway[np.searchsorted(self.levels_, amount, side="right")]
        marks = np.where(np.isnan(amount), np.nan, self._as_scores(marks))
        return special.stdtr(len(self.ratings_), (scores - marks) / errors)

    def _as_scores(self, ratings: Array) -> Array:
        return (ratings - self._mean) / self._unit

    def _fit_scores(self, films: pd.DataFrame, scores: Array) -> None:
        raise NotImplementedError

    def _predict_scores(self, films: pd.DataFrame) -> tuple[Array, Array]:
        raise NotImplementedError


def before_release(films: pd.DataFrame) -> pd.DataFrame:
    """Return the table for a crowd model: no results, and no column absent."""
    known = films.drop(columns=["rating", "votes", "rated_on"])
    return known.reindex(columns=known.columns.union(PREPRODUCTION_COLUMNS, sort=False))


def _ramp(values: Array) -> Any:
    return _SOFTNESS * np.logaddexp(0, values / _SOFTNESS)
