"""The model of a film that is still on a slate.

Among released films, a short cast list or a blank runtime marks an obscure one. On a
slate it only means "not yet". So a learner of its own is fitted to the training films
as a slate would show them. What a row has less than that is filled with its expected
features, and what it has more adds a linear effect.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skfilm.compose._blanks import ExpectedFeatures
from skfilm.compose._details import Details
from skfilm.table._slate import SLATE, UNSETTLED_IN_IDEA, WITHOUT_TEXT, cell_sizes, cut

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Describe = Callable[[pd.DataFrame], Array]

# The regressions among features hardly change with more of the latest films.
_MOST_REFERENCE_FILMS, _OFFSET_FILMS = 1500, 400
# The ideas' correction grows faster than the unknown; chosen on 2000 to 2008.
_IDEA_POWER = 1.5
# Blanks that hide less of the forecasts' variance need no such correction.
_LEAST_HIDDEN_SHARE = 0.03
# A column that would leave fewer films without a blank is one that most films lack.
_LEAST_COMPLETE_SHARE, _FEWEST_COMPLETE_FILMS = 0.15, 10


class SlateModel:
    """A learner of slate rows, with a way to read rows that know less, or more.

    Parameters
    ----------
    films : DataFrame
        The training films, cleaned, in order of time.
    X : ndarray of shape (n_films, n_features)
        Their features, from ``fit_transform``.
    scores, weights : ndarray of shape (n_films,)
        Their targets and weights.
    describe : callable
        Returns the features of any clean table.
    sources : DataFrame
        The result of `feature_sources`.
    learn : callable
        Returns a learner that is fitted to some features of these films.
    """

    def __init__(
        self,
        films: pd.DataFrame,
        X: Array,
        scores: Array,
        weights: Array,
        *,
        describe: Describe,
        sources: pd.DataFrame,
        learn: Callable[[Array], Any],
    ) -> None:
        textless = cut(films, WITHOUT_TEXT)
        # A feature that transform gives otherwise than fit_transform did was either
        # made from the text, or kept from the film's own result. It must stay as it is.
        is_stable = np.isclose(describe(textless), X, equal_nan=True)
        slate = np.where(is_stable, describe(cut(textless, SLATE)), X)
        self._learner = learn(slate)

        self._fillable, rows = _complete_films(cell_sizes(films))
        self._sources = sources[self._fillable].to_numpy()
        rows = rows[-_MOST_REFERENCE_FILMS:]
        forecasts = np.ravel(self._learner.predict(slate[rows]))
        self._expected = ExpectedFeatures(slate[rows], forecasts, weights[rows])
        self._fit_ideas(slate, learn, _LEAST_HIDDEN_SHARE * forecasts.var())
        self._fit_offsets(slate[rows[-_OFFSET_FILMS:]], forecasts[-_OFFSET_FILMS:])
        self._details = Details(
            films.iloc[rows],
            self._expected.predictors(slate[rows]),
            scores[rows] - forecasts,
            weights[rows],
            describe=describe,
            is_stable=is_stable[rows],
            sources=sources,
        )

    def predict(self, films: pd.DataFrame, describe: Describe) -> tuple[Array, Array]:
        """Return each film's forecast, and the variance due to what is undecided."""
        sizes = cell_sizes(films)
        tables = [cut(films, SLATE), self._details.table(films, sizes)]
        told, details = np.split(describe(pd.concat(tables)), [len(films)])
        is_blank = sizes[self._fillable].to_numpy() == 0
        slate, forecasts, variances = self._forecast(told, is_blank)
        predictors = self._expected.predictors(slate)
        effects, untold = self._details.effects(details, predictors, sizes)
        return forecasts + is_blank @ self._offsets + effects, variances + untold

    def _forecast(self, told: Array, is_blank: Mask) -> tuple[Array, Array, Array]:
        """Return the filled features, the forecasts, and the blanks' variances."""
        slate, variances = self._fill(told, is_blank)
        forecasts = np.ravel(self._learner.predict(slate)).astype(float)
        shares = (is_blank @ self._idea_shares) ** _IDEA_POWER
        if len(rows := np.flatnonzero(shares)):
            ideas, _ = self._fill(told[rows], is_blank[rows] | (self._idea_shares > 0))
            gaps = self._idea_learner.predict(self._as_ideas(ideas))
            forecasts[rows] += shares[rows] * np.ravel(
                gaps - self._learner.predict(ideas)
            )
        return slate, forecasts, variances

    def _fit_offsets(self, slate: Array, forecasts: Array) -> None:
        """Even out the shares, so that each blank moves as many films up as down."""
        self._offsets = np.zeros(len(self._fillable))
        for column in np.flatnonzero(self._idea_shares):
            is_blank = np.zeros((len(slate), len(self._fillable)), dtype=bool)
            is_blank[:, column] = True
            _, withheld, _ = self._forecast(slate, is_blank)
            self._offsets[column] = np.median(forecasts - withheld)

    def _fit_ideas(
        self, slate: Array, learn: Callable[[Array], Any], least: float
    ) -> None:
        """Fit a learner to the films with no budget, cast or date.

        With so much unknown, the forecast at the expected features is far from the
        expected forecast. This learner shows how far, and each of the three blanks
        brings a share of that correction: its share of the variance that they hide.
        """
        is_unsettled = np.isin(self._fillable, UNSETTLED_IN_IDEA)
        alone = np.diag(is_unsettled)
        _, hidden = self._fill(np.zeros((len(alone), slate.shape[1])), alone)
        self._idea_shares = np.zeros(len(hidden))
        if hidden.sum() > least:
            self._idea_shares = hidden / hidden.sum()
            self._idea_learner = learn(self._as_ideas(slate))

    def _as_ideas(self, slate: Array) -> Array:
        return np.where(self._sources @ (self._idea_shares > 0), 0, slate)

    def _fill(self, slate: Array, is_blank: Mask) -> tuple[Array, Array]:
        return self._expected.fill(slate, is_blank @ self._sources.T)


def _complete_films(sizes: pd.DataFrame) -> tuple[list[str], NDArray[np.intp]]:
    """Return the slate's columns that can be filled, and the films that have all."""
    columns: list[str] = []
    is_complete = np.ones(len(sizes), dtype=bool)
    fewest = max(_LEAST_COMPLETE_SHARE * len(sizes), _FEWEST_COMPLETE_FILMS)
    for column in (sizes == 0).sum().sort_values(kind="stable").index:
        is_left = is_complete & (sizes[column].to_numpy() > 0)
        if SLATE.get(column) != 0 and is_left.sum() >= fewest:
            columns, is_complete = [*columns, column], is_left
    return columns, np.flatnonzero(is_complete)
