"""Measuring a box-office model's errors on films later than it has seen."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state
from tqdm.auto import tqdm

from skfilm.compose._masking import blank_cells, undecided_copies
from skfilm.compose._table_model import Array, TableModel

_CALIBRATION_SHARE = 0.2
_MOST_CALIBRATION_FILMS = 3000


class Trial(NamedTuple):
    """Forecasts of the latest training films, by a model of the earlier ones.

    The films come first, then an undecided copy of each.
    """

    forecasts: Array
    ignorance: Array
    scores: Array


class Forecaster(TableModel):
    """What the box-office regressor and classifier share.

    Both learn the normal score of a film's outcome. They first learn from the earlier
    films alone and forecast the latest fifth, which shows how wrong forecasts of the
    future are; then they learn from all. The parameters are `TableModel`'s.
    """

    def _fit_twice(
        self, films: pd.DataFrame, y: Any, scores: Array, sample_weight: Any
    ) -> Trial:
        days, scores, weights = self._arrange(films, y, scores, sample_weight)
        rng = check_random_state(self.random_state)
        n_earlier = _calibration_start(days)
        with tqdm(total=2, desc="Calibrate, fit", disable=not self.verbose) as bar:
            self._fit_first(n_earlier, scores, weights, rng)
            later = self.films_.iloc[n_earlier:]
            trial = Trial(
                *self._forecast(pd.concat([later, undecided_copies(later, rng)])),
                scores=np.tile(scores[n_earlier:], 2),
            )
            bar.update()
            del self.features_, self.learner_  # Lest both fits be in memory at once.
            self._fit_first(len(films), scores, weights, rng)
            bar.update()
        return trial

    def _forecast(self, films: pd.DataFrame) -> tuple[Array, Array]:
        """Return each film's forecast score, and its signs that little is known."""
        return self._predict_scores(films), _ignorance(films)


def _ignorance(films: pd.DataFrame) -> Array:
    lacks_budget = films["budget"].isna() if "budget" in films else np.zeros(len(films))
    return np.column_stack([blank_cells(films).mean(axis=1), lacks_budget])


def _calibration_start(days: Array) -> int:
    """Return where the latest films start, between two dates if a break is near."""
    wanted = len(days) - min(
        round(_CALIBRATION_SHARE * len(days)), _MOST_CALIBRATION_FILMS
    )
    start = int(np.searchsorted(days, days[wanted]))
    return start if start >= 0.4 * len(days) else wanted
