"""Revenue as a calibrated distribution."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score

from skfilm._fitting import all_or_nothing, plain_output
from skfilm.compose._budgets import has_stray_budget
from skfilm.compose._calibrated import Array, CalibratedModel
from skfilm.compose._errors import ErrorDistribution
from skfilm.compose._film_regressor import Scores
from skfilm.table._slate import with_lists
from skfilm.table._targets import check_revenue
from skfilm.table._time import release_year
from skfilm.table._validation import as_frame
from skfilm.tabular._normal_scores import NormalScores

# Errors are fitted to intervals, so an exact score stands for this much either side.
_HALF_INTERVAL = 0.05


@dataclass(frozen=True)
class RevenueDistribution:
    """Some films' forecasts, which answer any question without reading them again."""

    scores: Scores
    errors: ErrorDistribution
    normal_scores: NormalScores
    price_levels: Array
    has_stray_budget: NDArray[np.bool_]

    def quantiles(self, levels: ArrayLike) -> Array:
        """Return each film's revenue, with a column for each level of probability."""
        scores = self.errors.quantiles(_check_quantiles(levels), self.scores)
        revenue = self.normal_scores.inverse_transform(scores.reshape(-1, 1))
        return revenue.reshape(scores.shape) * self.price_levels[:, None]

    @plain_output
    def chance_above(self, amount: ArrayLike) -> Array:
        """Return each film's chance of grossing more than its amount."""
        amounts = np.asarray(amount, dtype=float) / self.price_levels
        positive = np.nan_to_num(amounts).clip(min=np.finfo(float).tiny)
        edges = self.normal_scores.transform(positive[:, None])
        chances = 1 - self.errors.chance_below(edges, self.scores)[:, 0]
        # An amount that goes with a budget in the wrong unit is likely in it too.
        return np.where(np.isnan(amounts) | self.has_stray_budget, np.nan, chances)


class RevenueRegressor(RegressorMixin, CalibratedModel):
    """Forecast revenue, its quantiles and its chance of passing an amount.

    It builds a `FilmRegressor` of revenue's normal scores. A first one learns from the
    earlier films and forecasts the latest, as they stand and with less known of them.
    Its errors give each film's distribution. Then a second learns from all the films.

    Parameters
    ----------
    features, learner, half_life, undecided
        As in `FilmRegressor`.
    prices : Series or dict, default=None
        A price index by year. The model then learns at constant prices, and answers at
        those of each film's year. By default, amounts are in any one unit.
    cv : splitter or iterable of (train, test), default=None
        Which films to hold out for the errors. By default the latest fifth, or up to
        two fifths of a small table.
    verbose : bool, default=False
        Whether to show a progress bar.

    Attributes
    ----------
    regressor_ : FilmRegressor
        The model of all the films. Its ``features_`` and ``learner_`` are here too.
    films_ : DataFrame
        The training films, in order of time.
    outcomes_ : ndarray
        Their revenue.
    calibration_ : DataFrame
        Each held-out film's ``year``, ``forecast`` and ``actual`` revenue.

    Examples
    --------
    >>> from sklearn.linear_model import Ridge
    >>> from skfilm import FilmColumns, FilmNumbers, RevenueRegressor
    >>> from skfilm.datasets import make_films
    >>> films = make_films(100)
    >>> clean = FilmColumns().fit_transform(films)[["year", "budget"]]
    >>> model = RevenueRegressor(FilmNumbers(), learner=Ridge())
    >>> model = model.fit(clean, films["revenue"])
    >>> model.predict(clean[:3], quantiles=[0.1, 0.9]).shape
    (3, 2)
    """

    outcome_name = "revenue"
    __metadata_request__predict: ClassVar = {"quantiles": True}

    @all_or_nothing
    @plain_output
    def fit(self, X: Any, y: ArrayLike, sample_weight: Any = None) -> Self:
        """Learn from the films X, as ``FilmColumns`` gives them, and their revenue."""
        films, revenue = with_lists(X), check_revenue(y)
        rows, weights, scores = self._fit_and_hold_out(
            films, revenue, sample_weight, is_money=True
        )
        levels = self._price_levels(films)
        actual = self._to_scores((revenue / levels)[rows.ravel()])
        edges = actual[:, None] + [-_HALF_INTERVAL, _HALF_INTERVAL]
        self.errors_ = ErrorDistribution(scores, edges, weights, of_classes=False)

        rows = rows[0]
        medians = self.errors_.quantiles(np.array([0.5]), scores)[: len(rows)]
        forecasts = self.regressor_.transformer_.inverse_transform(medians)[:, 0]
        calibration = {
            "year": release_year(films)[rows],
            "forecast": forecasts * levels[rows],
            "actual": revenue[rows],
        }
        self.calibration_ = pd.DataFrame(calibration, index=films.index[rows])
        return self

    def predict(
        self, X: Any, quantiles: ArrayLike | None = None, undecided: Any = None
    ) -> Array:
        """Return each film's median revenue, or a column for each quantile.

        ``undecided`` marks further rows as still being planned, whatever they hold.
        """
        levels = _check_quantiles(0.5 if quantiles is None else quantiles)
        revenue = self.predict_distribution(X, undecided).quantiles(levels)
        return revenue[:, 0] if quantiles is None else revenue

    def predict_chance_above(self, X: Any, amount: ArrayLike) -> Array:
        """Return each film's chance of grossing more than its amount."""
        return self.predict_distribution(X).chance_above(amount)

    def predict_distribution(
        self, X: Any, undecided: Any = None
    ) -> RevenueDistribution:
        """Return an object with the methods ``quantiles`` and ``chance_above``."""
        films = as_frame(X)
        return RevenueDistribution(
            self._predict_scores(films, undecided),
            self.errors_,
            self.regressor_.transformer_,
            self._price_levels(films),
            has_stray_budget(
                self._price_levels.deflate(films), self.regressor_.budget_range_
            ),
        )

    def score(self, X: Any, y: ArrayLike, sample_weight: Any = None) -> float:
        """Return the R² of ln(revenue), which no single blockbuster can dominate."""
        actual, forecast = np.log(check_revenue(y)), np.log(self.predict(X))
        return float(r2_score(actual, forecast, sample_weight=sample_weight))


def _check_quantiles(quantiles: ArrayLike) -> Array:
    levels = np.atleast_1d(np.asarray(quantiles, dtype=float))
    if levels.ndim > 1 or not ((levels > 0) & (levels < 1)).all():
        raise ValueError(
            "quantiles must lie strictly between 0 and 1, such as [0.1, 0.5, 0.9], "
            f"but got {quantiles!r}."
        )
    return levels
