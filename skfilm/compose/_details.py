"""What a fact that slates seldom have, such as a third actor, adds to a forecast."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.linear_model import Ridge

from skfilm.learners._z_scores import ZScores
from skfilm.table._schema import LIST_COLUMNS
from skfilm.table._slate import SLATE, WITHOUT_TEXT, cell_sizes, cut

Array = NDArray[np.float64]
Counts = NDArray[np.intp]

# How many names of a list are read after those that a slate has.
_FURTHER_NAMES = 3
_FEWEST_EXAMPLES = 10
# As a share of a feature's variance, and as a number of films.
_PENALTY, _PENALTY_FILMS = 0.1, 100
# So large an indicator is all but free of the ridge's penalty.
_UNPENALISED = 100


class Details:
    """The effects of further names, and of the runtime, certificate and the like.

    Parameters
    ----------
    films : DataFrame
        Released films, cleaned.
    slate : ndarray of shape (n_films, n_predictors)
        The standardised features of their slate rows.
    residuals, weights : ndarray of shape (n_films,)
        What the forecasts of those rows left unexplained, and each film's weight.
    describe, sources
        As in `SlateModel`.
    is_stable : ndarray of shape (n_films, n_features)
        Which of these films' features ``describe`` may be trusted with.
    """

    def __init__(
        self,
        films: pd.DataFrame,
        slate: Array,
        residuals: Array,
        weights: Array,
        *,
        describe: Callable[[pd.DataFrame], Array],
        is_stable: NDArray[np.bool_],
        sources: pd.DataFrame,
    ) -> None:
        own = sources & (sources.sum(axis=1) == 1).to_numpy()[:, None]
        columns = [column for column in SLATE if column in own and own[column].any()]
        further = _further_names(cell_sizes(films), columns)
        # Each film is an example with one further name, with two, and so on.
        depths, rows = np.nonzero(
            further.max(axis=1, initial=0) > np.c_[:_FURTHER_NAMES]
        )
        self._effects: dict[str, _Effect] = {}
        if len(rows) == 0:
            return
        tables = [
            _only_details(films.iloc[rows[depths == depth]], depth + 1)
            for depth in range(_FURTHER_NAMES)
        ]
        details = np.where(is_stable[rows], describe(pd.concat(tables)), np.nan)
        for column, n_names in zip(columns, further.T, strict=True):
            if np.count_nonzero(n_names) < _FEWEST_EXAMPLES:
                continue
            has = n_names[rows] > depths
            used, lengths = rows[has], depths[has] + 1
            example = details[has], slate[used], lengths
            effect = _Effect(
                own[column].to_numpy(), *example, residuals[used], weights[used]
            )
            self._effects[column] = effect
            # Else a country and its language would both claim what they share.
            is_whole = lengths == n_names[used]
            residuals[used[is_whole]] -= effect(*example)[is_whole]

    def table(self, films: pd.DataFrame, sizes: pd.DataFrame) -> pd.DataFrame:
        """Return the details of those films that have any, to be described."""
        has_any = _further_names(sizes, list(self._effects)).any(axis=1)
        return _only_details(films[has_any], _FURTHER_NAMES)

    def effects(
        self, details: Array, slate: Array, sizes: pd.DataFrame
    ) -> tuple[Array, Array]:
        """Return each film's total effect, and the variance of those that it lacks."""
        further = _further_names(sizes, list(self._effects))
        told = np.flatnonzero(further.any(axis=1))
        totals, variances = np.zeros((2, len(sizes)))
        for n_names, effect in zip(further.T, self._effects.values(), strict=True):
            has = n_names[told] > 0
            rows = told[has]
            totals[rows] += effect(details[has], slate[rows], n_names[rows])
            variances += effect.variance * (n_names == 0)
        return totals, variances


class _Effect:
    """The gain of a ridge that reads one column's detail over a ridge that doesn't.

    So only the surprise in a detail counts, and its effect averages zero, however many
    names it has.
    """

    def __init__(
        self,
        is_read: NDArray[np.bool_],
        details: Array,
        slate: Array,
        n_names: Counts,
        residuals: Array,
        weights: Array,
    ) -> None:
        self._is_read, self._most_names = is_read, n_names.max()
        self._z_scores = ZScores(details[:, is_read])
        columns, width = self._columns(details, slate, n_names), is_read.sum()
        alpha = _PENALTY * len(columns) + _PENALTY_FILMS * self._most_names
        weights = weights / weights.mean()
        told = Ridge(alpha).fit(columns, residuals, weights)
        untold = Ridge(alpha).fit(columns[:, width:], residuals, weights)
        self._coef = told.coef_ - np.pad(untold.coef_, (width, 0))
        self._intercept = told.intercept_ - untold.intercept_
        self.variance = np.var(columns @ self._coef)

    def __call__(self, details: Array, slate: Array, n_names: Counts) -> Array:
        return self._columns(details, slate, n_names) @ self._coef + self._intercept

    def _columns(self, details: Array, slate: Array, n_names: Counts) -> Array:
        lengths = np.eye(self._most_names)[n_names.clip(max=self._most_names) - 1]
        own = self._z_scores(details[:, self._is_read])
        return np.hstack([own, slate, _UNPENALISED * lengths])


def _further_names(sizes: pd.DataFrame, columns: list[str]) -> Counts:
    on_slate = np.array([SLATE[column] for column in columns], dtype=np.intp)
    return (sizes[columns].to_numpy(np.intp) - on_slate).clip(0, _FURTHER_NAMES)


def _only_details(films: pd.DataFrame, n_names: int) -> pd.DataFrame:
    """Return films with only what a slate lacks, and at most so many names of it."""
    stops = {column: start + n_names for column, start in SLATE.items()}
    return cut(films, dict.fromkeys(LIST_COLUMNS, 0) | WITHOUT_TEXT | stops, SLATE)
