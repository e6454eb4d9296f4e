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
from skfilm.compose._details import FURTHER_NAMES, DetailEffect
from skfilm.learners._z_scores import ZScores
from skfilm.table._schema import LIST_COLUMNS
from skfilm.table._slate import SLATE, cell_sizes, cut

Array = NDArray[np.float64]
Rows = NDArray[np.intp]
Describe = Callable[[pd.DataFrame], Array]

# The regressions among features hardly change with more of the latest films.
_MOST_REFERENCE_FILMS = 1500
# A column that would leave fewer films without a blank is one that most films lack.
_LEAST_COMPLETE_SHARE = 0.15
_FEWEST_EXAMPLES = 10
# No detail comes from these, and an encoder would be slow to read them again.
_NO_TEXT = {"synopsis": 0, "poster": 0}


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
        sizes, textless = cell_sizes(films), cut(films, _NO_TEXT)
        # A feature that transform gives otherwise than fit_transform did was either
        # made from the text, or kept from the film's own result. It must stay as it is.
        is_stable = np.isclose(describe(textless), X, equal_nan=True)
        slate = np.where(is_stable, describe(cut(textless, SLATE)), X)
        self.learner = learn(slate)

        self._fillable, rows = _complete_films(sizes)
        self._sources = sources
        rows = rows[-_MOST_REFERENCE_FILMS:]
        slate, scores, weights = slate[rows], scores[rows], weights[rows]
        forecasts = self.learner.predict(slate)
        self._expected = ExpectedFeatures(slate, forecasts, weights)
        self._z_scores = ZScores(slate)
        self._fit_details(
            textless.iloc[rows],
            self._standardised(slate),
            scores - forecasts,
            weights,
            lambda table, which: np.where(
                is_stable[rows[which]], describe(table), np.nan
            ),
        )

    def predict(self, films: pd.DataFrame, describe: Describe) -> tuple[Array, Array]:
        """Return each film's forecast, and the variance due to what is undecided."""
        sizes = cell_sizes(films)
        further = _further_names(sizes, list(self._effects))
        told = np.flatnonzero(further.any(axis=1))
        tables = [cut(films, SLATE), _details_of(films.iloc[told], FURTHER_NAMES)]
        slate, details = np.split(describe(pd.concat(tables)), [len(films)])

        is_blank = sizes[self._fillable].to_numpy() == 0
        is_unknown = is_blank @ self._sources[self._fillable].to_numpy(float).T > 0
        slate, variances = self._expected.fill(slate, is_unknown)
        forecasts = np.array(self.learner.predict(slate), dtype=float)
        standardised = self._standardised(slate[told])
        for n_names, (column, effect) in zip(
            further.T, self._effects.items(), strict=True
        ):
            has = n_names[told] > 0
            forecasts[told[has]] += effect(
                details[has][:, self._own_features(column)],
                standardised[has],
                n_names[told[has]],
            )
            variances += effect.variance * (n_names == 0)
        return forecasts, variances

    def _fit_details(
        self,
        films: pd.DataFrame,
        slate: Array,
        residuals: Array,
        weights: Array,
        describe: Callable[[pd.DataFrame, Rows], Array],
    ) -> None:
        columns = [c for c in SLATE if c in films and self._own_features(c).any()]
        further = _further_names(cell_sizes(films), columns)
        # Each film is an example with one further name, with two, and so on.
        depths, rows = np.nonzero(
            further.max(axis=1, initial=0) > np.c_[:FURTHER_NAMES]
        )
        self._effects: dict[str, DetailEffect] = {}
        if len(rows) == 0:
            return
        tables = [
            _details_of(films.iloc[rows[depths == depth]], depth + 1)
            for depth in range(FURTHER_NAMES)
        ]
        details = describe(pd.concat(tables), rows)
        for column, n_names in zip(columns, further.T, strict=True):
            if np.count_nonzero(n_names) < _FEWEST_EXAMPLES:
                continue
            has = n_names[rows] > depths
            used, lengths = rows[has], depths[has] + 1
            example = details[has][:, self._own_features(column)], slate[used], lengths
            effect = DetailEffect(*example, residuals[used], weights[used])
            self._effects[column] = effect
            # Else a country and its language would both claim what they share.
            is_whole = lengths == n_names[used]
            residuals[used[is_whole]] -= effect(*example)[is_whole]

    def _standardised(self, slate: Array) -> Array:
        return self._z_scores(slate)[:, self._expected.predictors]

    def _own_features(self, column: str) -> NDArray[np.bool_]:
        sources = self._sources.to_numpy()
        return self._sources[column].to_numpy() & (sources.sum(axis=1) == 1)


def _complete_films(sizes: pd.DataFrame) -> tuple[list[str], Rows]:
    """Return the slate's columns that can be filled, and the films that have them all."""
    columns, is_complete = [], np.ones(len(sizes), dtype=bool)
    fewest = max(_LEAST_COMPLETE_SHARE * len(sizes), _FEWEST_EXAMPLES)
    for column in (sizes == 0).sum().sort_values(kind="stable").index:
        is_left = is_complete & (sizes[column].to_numpy() > 0)
        if SLATE.get(column) != 0 and is_left.sum() >= fewest:
            columns, is_complete = [*columns, column], is_left
    return columns, np.flatnonzero(is_complete)


def _further_names(sizes: pd.DataFrame, columns: list[str]) -> Rows:
    on_slate = np.array([SLATE[column] for column in columns], dtype=np.intp)
    return (sizes[columns].to_numpy(np.intp) - on_slate).clip(0, FURTHER_NAMES)


def _details_of(films: pd.DataFrame, n_names: int) -> pd.DataFrame:
    """Return films with only what a slate lacks, and at most so many names of it."""
    stops = {column: start + n_names for column, start in SLATE.items()}
    return cut(films, dict.fromkeys(LIST_COLUMNS, 0) | _NO_TEXT | stops, SLATE)
