"""How one person departs from the public."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import Ridge

from skfilm.compose._public_opinion import PublicOpinion, has_rating
from skfilm.compose._viewer import Array, ViewerRegressor, before_release

# What is assumed of a person before their ratings are read, in standard scores: how far
# they follow the public's rating and the crowd's prediction, and how unsure that is.
_PUBLIC_SLOPE, _CROWD_SLOPE, _SLOPE_SPREAD = 0.5, 0.22, 0.25
# This many imaginary ratings steady whatever is estimated from a handful of real ones.
_N_IMAGINED = 5
_USUAL_OPINION_SPREAD = 0.85
# A new film's squared error is about this many times the noise, as the effects of most
# of its names are unknown. Measured on the later training ratings of 230 people.
_ERROR_TO_NOISE = 2.2


class TasteRegressor(ViewerRegressor):
    """Predict a person's rating as the general opinion, plus their own departures.

    There are two fits. Films with a public ``rating`` start from that. The others start
    from the crowd's prediction, which says less, so that their content counts for more.

    Parameters
    ----------
    crowd : FrozenEstimator or None
        The fitted model of the public's rating.
    features : transformer
        From the gate's output to a sparse matrix, each column scaled to the effect that
        it is expected to have.
    alpha : float, default=1.0
        The ridges' penalty. A higher one keeps the person closer to the public.
    """

    def __init__(self, crowd: Any, *, features: Any, alpha: float = 1.0) -> None:
        self.crowd = crowd
        self.features = features
        self.alpha = alpha

    def _fit_scores(self, films: pd.DataFrame, scores: Array) -> None:
        self.public_ = PublicOpinion(films)
        features = clone(self.features)
        if "genres" in films and "text" in features.get_params():
            # Beside a rating and genres the words add nothing, and are slow to read.
            features.set_params(text="drop")
        self.rated_ = _Departure(features, self.alpha, _PUBLIC_SLOPE)
        self.rated_.fit(films, self.public_(films), scores)
        self.unrated_ = _Departure(clone(self.features), self.alpha, _CROWD_SLOPE)
        self.unrated_.fit(
            films.drop(columns="votes"), self._crowd_opinion(films), scores
        )

    def _predict_scores(self, films: pd.DataFrame) -> tuple[Array, Array]:
        # The question is how the person would rate a film now, whenever they did.
        films = films.assign(rated_on=np.inf)
        is_rated = has_rating(films)
        scores = np.empty(len(films))
        for rows, fit, opinion in (
            (is_rated, self.rated_, self.public_),
            (~is_rated, self.unrated_, self._crowd_opinion),
        ):
            if rows.any():
                scores[rows] = fit.predict(some := films[rows], opinion(some))
        return scores, np.where(is_rated, self.rated_.error, self.unrated_.error)

    def _crowd_opinion(self, films: pd.DataFrame) -> Array:
        if self.crowd is None:
            return np.zeros(len(films))
        return self.crowd.predict(before_release(films))


class _Departure:
    """A ridge on what is left of a person's scores after following an opinion."""

    def __init__(self, features: Any, alpha: float, slope: float) -> None:
        self.features, self.slope = features, slope
        self.ridge = Ridge(alpha, solver="lsqr", tol=1e-10)

    def fit(self, films: pd.DataFrame, opinion: Array, scores: Array) -> None:
        self.centre = opinion.mean()
        self.spread = (
            _steadied(opinion.var(), _USUAL_OPINION_SPREAD**2, len(films)) ** 0.5
        )
        X, followed = self._inputs(self.features.fit_transform(films), opinion)
        departures = scores - followed
        residuals = departures - self.ridge.fit(X, departures).predict(X)
        # The noise of greatest likelihood, were the ridge read as a Bayesian model.
        noise = np.mean(departures * residuals)
        self.error = _steadied(_ERROR_TO_NOISE * noise, 1.0, len(films)) ** 0.5

    def predict(self, films: pd.DataFrame, opinion: Array) -> Array:
        X, followed = self._inputs(self.features.transform(films), opinion)
        return followed + self.ridge.predict(X)

    def _inputs(self, content: Any, opinion: Array) -> tuple[Any, Array]:
        standard = (opinion - self.centre) / self.spread
        slope_column = sparse.csr_array(_SLOPE_SPREAD * standard[:, None])
        return sparse.hstack(
            [content, slope_column], format="csr"
        ), self.slope * standard


def _steadied(estimate: float, usual: float, n_ratings: int) -> float:
    return (n_ratings * estimate + _N_IMAGINED * usual) / (n_ratings + _N_IMAGINED)
