"""What a film's names and words were worth, by a ridge on earlier films."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.linear_model import Ridge
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from skfilm._fitting import all_or_nothing, plain_output
from skfilm.table._time import (
    DAYS_A_YEAR,
    MARGIN_DAYS,
    knowledge_cutoffs,
    recency_weights,
    release_span,
)
from skfilm.table._validation import TableInputMixin, as_column, as_frame, as_numbers
from skfilm.tabular._name_weights import NameWeights

Array = NDArray[np.float64]

_DAY_BEFORE_FILM = -100 * DAYS_A_YEAR


class PastEffects(TableInputMixin, TransformerMixin, BaseEstimator):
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
    margin_days : int, default=30
        How long after its release a film's result counts as known.

    Attributes
    ----------
    names_ : NameWeights
        The fitted names and words.
    closing_days_ : ndarray
        The last day of each period, counted from 1970.
    coef_ : ndarray of shape (n_periods + 1, n_names)
        Each name's effect before the first period, and after each.

    Examples
    --------
    >>> import pandas as pd
    >>> from skfilm import PastEffects
    >>> films = pd.DataFrame({"year": [2000, 2000, 2001], "cast": ["A", "B", "A"]})
    >>> effects = PastEffects({"cast": 1.0}, alpha=1)
    >>> effects.fit_transform(films, [9, 5, 1])[:, 0].round(2)
    array([0., 0., 1.])
    """

    def __init__(
        self,
        weights: Mapping[str, float],
        *,
        alpha: float = 5.0,
        n_periods: int = 16,
        half_life: float = 10.0,
        margin_days: int = MARGIN_DAYS,
    ) -> None:
        self.weights = weights
        self.alpha = alpha
        self.n_periods = n_periods
        self.half_life = half_life
        self.margin_days = margin_days

    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        """Fit each period's ridge."""
        self.fit_transform(X, y)
        return self

    @all_or_nothing
    @plain_output
    def fit_transform(self, X: Any, y: Any) -> Array:
        """Fit, and return each training film's effects as of its own release."""
        films, y = as_frame(X), as_numbers(as_column(y).rename("y"))
        self.names_ = NameWeights(self.weights)
        shares = self.names_.fit_transform(films)
        _, last_day = release_span(films)
        cutoffs = knowledge_cutoffs(films, self.margin_days)
        if is_undated := np.isnan(last_day).all():
            cutoffs = last_day = np.arange(-len(films), 0.0) + _DAY_BEFORE_FILM
        days = np.sort(last_day[~np.isnan(last_day)])
        periods = np.array_split(days, self.n_periods) if shares.nnz else []
        self.closing_days_ = np.unique([part[-1] for part in periods if len(part)])
        # The first row stands for the time before any period, when nothing is known.
        self.coef_ = np.zeros((len(self.closing_days_) + 1, shares.shape[1]), "float32")
        for coef, today in zip(self.coef_[1:], self.closing_days_, strict=True):
            past = last_day <= today
            half_life = None if is_undated else self.half_life
            weights = recency_weights(last_day[past], half_life, today)
            ridge = Ridge(self.alpha, solver="lsqr", tol=1e-3)
            coef[:] = ridge.fit(shares[past], y[past], weights / weights.mean()).coef_
        return self._effects(shares, np.nan_to_num(cutoffs, nan=-np.inf))

    @plain_output
    def transform(self, X: Any) -> Array:
        """Return each column's effect, then their total."""
        check_is_fitted(self)
        films = as_frame(X)
        cutoffs = np.nan_to_num(knowledge_cutoffs(films, self.margin_days), nan=np.inf)
        return self._effects(self.names_.transform(films), cutoffs)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return names like ``cast_effect``."""
        columns = [*self.names_.positions_, "total"]
        return np.array([f"{column}_effect" for column in columns], dtype=object)

    def _effects(self, shares: sparse.csr_array, cutoffs: Array) -> Array:
        periods = np.searchsorted(self.closing_days_, cutoffs)
        ends = np.cumsum([len(names) for names in self.names_.positions_.values()])
        entries = shares.tocoo()
        values = entries.data * self.coef_[periods[entries.row], entries.col]
        columns = np.searchsorted(ends, entries.col, side="right")
        shape = len(cutoffs), len(ends)
        effects = sparse.coo_array((values, (entries.row, columns)), shape).toarray()
        return np.column_stack([effects, effects.sum(axis=1)])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
