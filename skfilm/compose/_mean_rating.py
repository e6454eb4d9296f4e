"""The last step of the default model of the public's rating."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import RegressorMixin
from sklearn.utils import check_random_state
from tqdm.auto import tqdm

from skfilm.compose._table_model import Array, TableModel
from skfilm.table._targets import check_ratings
from skfilm.table._time import release_span

# The learner's losses turn from squared to absolute at errors of about one. Ratings
# have a long low tail, so that would aim above their mean: keep the errors under one.
_DEVIATIONS_A_UNIT = 4


class MeanRatingRegressor(RegressorMixin, TableModel):
    """Predict the public's mean rating. The parameters are `TableModel`'s."""

    outcome_name = "rating"

    def fit(self, X: pd.DataFrame, y: ArrayLike, sample_weight: Any = None) -> Self:
        """Learn from the films X, as ``FilmColumns`` gives them, and their ratings."""
        ratings = check_ratings(y)
        if np.ptp(ratings) == 0:
            raise ValueError(
                f"All {len(ratings)} ratings are equal ({ratings[0]:g}), so there is "
                "nothing to learn. Check that y is the public's mean rating."
            )
        self._mean, self._unit = ratings.mean(), _DEVIATIONS_A_UNIT * ratings.std()
        self._range = ratings.min(), ratings.max()
        scores = (ratings - self._mean) / self._unit
        _, scores, weights = self._arrange(X, ratings, scores, sample_weight)
        rng = check_random_state(self.random_state)
        with tqdm(total=1, desc="Fitting", disable=not self.verbose) as bar:
            self._fit_first(len(X), scores, weights, rng)
            bar.update()
        return self

    def predict(self, X: pd.DataFrame) -> Array:
        """Return each film's expected rating, within the range seen in `fit`."""
        scores = self._predict_scores(X)
        return np.clip(self._mean + self._unit * scores, *self._range)

    def _rows_to_copy(
        self, films: pd.DataFrame, rng: np.random.RandomState
    ) -> NDArray[np.intp]:
        rows = super()._rows_to_copy(films, rng)
        # An undated copy would be described by a ridge that has seen its own rating.
        return rows[~np.isnan(release_span(films)[0][rows])]
