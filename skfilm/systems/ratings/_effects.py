"""What a film's names and words were worth, by a ridge on earlier films."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.linear_model import Ridge
from sklearn.utils.validation import check_is_fitted

from skfilm._dates import DAYS_A_YEAR, release_span
from skfilm.systems.ratings._shares import Shares

Array = NDArray[np.float64]

_MARGIN_DAYS = 30
_DAY_BEFORE_FILM = -100 * DAYS_A_YEAR


class PastEffects(TransformerMixin, BaseEstimator):
    """Sum, for each column, the effects on y of a film's names or words.

    A track record credits a film's result to each of its names. A ridge shares it out,
    so that an actor isn't praised for a director's work. One ridge is fitted at the end
    of each period, and a film is described by the last that closed before it opened.
    An undated film comes after all others in `transform`, and is left out of `fit`,
    unless no film has a date: then the rows' order stands for time.

    Parameters
    ----------
    weights : mapping
        The columns to read, each with the prior spread of its effect.
    alpha : float, default=5.0
        The ridges' penalty.
    n_periods : int, default=16
        The number of ridges. The periods hold equal numbers of films.
    half_life : float, default=10.0
        The years over which a film's weight halves.
    """

    def __init__(
        self,
        weights: Mapping[str, float],
        *,
        alpha: float = 5.0,
        n_periods: int = 16,
        half_life: float = 10.0,
    ) -> None:
        self.weights = weights
        self.alpha = alpha
        self.n_periods = n_periods
        self.half_life = half_life

    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        """Fit each period's ridge."""
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: pd.DataFrame, y: Any) -> Array:
        """Fit, and return each training film's effects as of its own release."""
        self.shares_ = Shares(self.weights).set_output(transform="default")
        shares, y = self.shares_.fit_transform(X), np.asarray(y, dtype=float)
        first_day, last_day = release_span(X)
        if is_undated := np.isnan(last_day).all():
            first_day = last_day = np.arange(-len(X), 0.0) + _DAY_BEFORE_FILM
        days = np.sort(last_day[~np.isnan(last_day)])
        periods = np.array_split(days, self.n_periods) if shares.nnz else []
        self.closing_days_ = np.unique([part[-1] for part in periods if len(part)])
        # The first row stands for the time before any period, when nothing is known.
        self.coef_ = np.zeros((len(self.closing_days_) + 1, shares.shape[1]), "float32")
        for coef, today in zip(self.coef_[1:], self.closing_days_, strict=True):
            past = last_day <= today
            ages = (today - last_day[past]) / DAYS_A_YEAR * (not is_undated)
            weights = np.exp2(-np.minimum(ages / self.half_life, 4))
            ridge = Ridge(self.alpha, solver="lsqr", tol=1e-3)
            coef[:] = ridge.fit(shares[past], y[past], weights / weights.mean()).coef_
        return self._effects(shares, np.nan_to_num(first_day, nan=-np.inf))

    def transform(self, X: pd.DataFrame) -> Array:
        """Return each column's effect, then their total."""
        check_is_fitted(self)
        days = np.nan_to_num(release_span(X)[0], nan=np.inf)
        return self._effects(self.shares_.transform(X), days)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return names like ``cast_effect``."""
        columns = [*self.shares_.positions_, "total"]
        return np.array([f"{column}_effect" for column in columns], dtype=object)

    def _effects(self, shares: sparse.csr_array, days: Array) -> Array:
        periods = np.searchsorted(self.closing_days_, days - _MARGIN_DAYS)
        ends = np.cumsum([len(names) for names in self.shares_.positions_.values()])
        entries = shares.tocoo()
        values = entries.data * self.coef_[periods[entries.row], entries.col]
        columns = np.searchsorted(ends, entries.col, side="right")
        shape = len(days), len(ends)
        effects = sparse.coo_array((values, (entries.row, columns)), shape).toarray()
        return np.column_stack([effects, effects.sum(axis=1)])
