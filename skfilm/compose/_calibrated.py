"""What the box-office regressor and classifier share: a fit checked on later films."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.model_selection import check_cv
from sklearn.utils.validation import check_is_fitted
from tqdm.auto import tqdm

from skfilm._fitting import check_weights
from skfilm.compose._budgets import has_stray_budget
from skfilm.compose._film_regressor import (
    FEWEST_FILMS,
    FilmRegressor,
    Scores,
    training_rows,
)
from skfilm.compose._prices import PriceLevels
from skfilm.table._slate import BARE_IDEA, SLATE, cut
from skfilm.table._time import release_span
from skfilm.table._validation import TableInputMixin, as_frame
from skfilm.tabular._normal_scores import NormalScores

Array = NDArray[np.float64]
Rows = NDArray[np.intp]

# A fifth of the films is held out: more of a small table, and less of a huge one.
_HELD_OUT_SHARES = (0.2, 0.4)
_HELD_OUT_FILMS = (150, 3000)


class CalibratedModel(TableInputMixin, BaseEstimator):
    """Hold a `FilmRegressor` of normal scores, and forecasts of films that it hid."""

    __metadata_request__fit: ClassVar = {"sample_weight": True}
    __metadata_request__score: ClassVar = {"sample_weight": True}

    def __init__(
        self,
        features: Any,
        *,
        learner: Any,
        half_life: float | None = 5.0,
        undecided: str | bool = "auto",
        prices: Any = None,
        cv: Any = None,
        verbose: bool = False,
    ) -> None:
        self.features = features
        self.learner = learner
        self.half_life = half_life
        self.undecided = undecided
        self.prices = prices
        self.cv = cv
        self.verbose = verbose

    @property
    def features_(self) -> Any:
        """The features that were fitted on all films."""
        return self.regressor_.features_

    @property
    def learner_(self) -> Any:
        """The learner that was fitted on all films."""
        return self.regressor_.learner_

    def is_undecided(self, X: Any) -> NDArray[np.bool_]:
        """Tell which rows are read as still being planned, not as they stand."""
        check_is_fitted(self, "regressor_")
        return self.regressor_.is_undecided(X)

    def _fit_and_hold_out(
        self,
        films: pd.DataFrame,
        y: NDArray[Any],
        sample_weight: Any,
        *,
        is_money: bool,
    ) -> tuple[Rows, Array, Scores]:
        """Fit ``regressor_``; return held-out rows, their weights and their forecasts.

        A film comes as it stands, then as a slate row and as a bare idea, a line each.
        """
        rows = training_rows(films, y, sample_weight, FEWEST_FILMS)
        weights = check_weights(sample_weight, len(y))
        self.films_, self.outcomes_ = films.iloc[rows], y[rows]
        self._price_levels = PriceLevels(self.prices, self.films_)
        targets = y / self._price_levels(films) if is_money else y
        films = self._price_levels.deflate(films)
        folds = self._folds(films, y, rows)
        shapes = [{}, SLATE, BARE_IDEA] if self.undecided else [{}]

        def fit(train: Rows) -> FilmRegressor:
            regressor = FilmRegressor(
                self.features,
                learner=self.learner,
                transformer=NormalScores(log=is_money),
                half_life=self.half_life,
                undecided=self.undecided,
                min_films=2,
            )
            own_weights = None if sample_weight is None else weights[train]
            return regressor.fit(films.iloc[train], targets[train], own_weights)

        def forecast(train: Rows, test: Rows) -> list[NDArray[Any]]:
            regressor, later = fit(train), films.iloc[test]
            if (is_stray := has_stray_budget(later, regressor.budget_range_)).any():
                later = later.assign(budget=later["budget"].mask(is_stray))
            scores = regressor.predict_scores(pd.concat(cut(later, s) for s in shapes))
            # Each fit ranks its own films, so its scores are not quite the last fit's.
            values = regressor.transformer_.inverse_transform(scores.forecast[:, None])
            scores = scores._replace(forecast=values if is_money else scores.forecast)
            return [part.reshape(len(shapes), -1) for part in scores]

        with tqdm(
            total=len(folds) + 1, desc="Fitting", disable=not self.verbose
        ) as bar:
            parts = []
            for train, test in folds:
                parts.append(forecast(train, test))
                bar.update()
            self.regressor_ = fit(rows)
            bar.update()
        tested = np.concatenate([test for _, test in folds])
        scores = Scores(*(np.hstack(part).ravel() for part in zip(*parts, strict=True)))
        if is_money:
            scores = scores._replace(forecast=self._to_scores(scores.forecast))
        shares = weights[tested] / weights[tested].mean() / len(shapes)
        return np.tile(tested, (len(shapes), 1)), np.tile(shares, len(shapes)), scores

    def _folds(
        self, films: pd.DataFrame, y: Any, rows: Rows
    ) -> list[tuple[Rows, Rows]]:
        if self.cv is None:
            start = _held_out_start(release_span(films)[1][rows])
            return [(rows[:start], rows[start:])]
        if isinstance(self.cv, int):
            raise ValueError(
                f"cv={self.cv} would learn from the future. "
                f"Pass TemporalSplit({self.cv})."
            )
        folds = check_cv(self.cv).split(films, y)
        return [(rows[np.isin(rows, a)], rows[np.isin(rows, b)]) for a, b in folds]

    def _predict_scores(self, X: Any, undecided: Any = None) -> Scores:
        check_is_fitted(self, "regressor_")
        films = self._price_levels.deflate(as_frame(X))
        return self.regressor_.predict_scores(films, undecided)

    def _to_scores(self, targets: NDArray[Any]) -> Array:
        return np.ravel(self.regressor_.transformer_.transform(targets[:, None]))


def _held_out_start(days: Array) -> int:
    """Return where the latest films start, between two dates if a break is near."""
    usual, most = (round(share * len(days)) for share in _HELD_OUT_SHARES)
    wanted = len(days) - min(np.clip(usual, *_HELD_OUT_FILMS), most)
    days = np.nan_to_num(days, nan=-np.inf)
    start = int(np.searchsorted(days, days[wanted]))
    return start if start >= 0.4 * len(days) else wanted
