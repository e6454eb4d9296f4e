"""How one person departs from the public."""

from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.linear_model import Ridge
from sklearn.utils.validation import check_is_fitted

from skfilm._fitting import all_or_nothing, plain_output
from skfilm.compose._public_opinion import PublicOpinion, has_rating
from skfilm.compose._rating_scale import Array, RatingScale
from skfilm.compose._viewer import before_release, check_own_films
from skfilm.table._rating_columns import is_filled, rating_times
from skfilm.table._validation import TableInputMixin, as_amounts, as_frame

# The priors, from the training ratings of 230 MovieLens people, in standard scores: how
# far a person follows the public's rating and the crowd's prediction, and the standard
# deviation of those slopes, and of the opinions themselves.
_PUBLIC_SLOPE, _CROWD_SLOPE, _SLOPE_DEVIATION = 0.5, 0.22, 0.25
_OPINION_DEVIATION = 0.85
# A prior variance counts as this many ratings.
_PRIOR_RATINGS = 5
# A new film's squared error is about this many times the noise, as the effects of most
# of its names are unknown. Measured on the same people's later training ratings.
_ERROR_TO_NOISE = 2.2


class TasteRegressor(TableInputMixin, RegressorMixin, BaseEstimator):
    """Predict a person's rating as the general opinion, plus their own departures.

    There are two fits. Films with a public ``rating`` start from that. The others start
    from the crowd's prediction, which says less, so that their content counts for more.
    Predictions lie between the person's lowest rating and their highest.

    Parameters
    ----------
    crowd : FrozenEstimator or None
        A fitted model of the public's rating, which takes this step's X.
    features : transformer
        From the films to a matrix, each column scaled to the effect that it is expected
        to have. A branch named ``text`` is dropped for rated films that have genres.
    alpha : float, default=1.0
        The ridges' penalty. A higher one keeps the person closer to the public.

    Attributes
    ----------
    own_films_ : DataFrame
        The films that the person rated.
    ratings_ : ndarray
        Their ratings.
    levels_ : ndarray
        The distinct ratings in rising order, which stand for the person's scale.

    Examples
    --------
    >>> import pandas as pd
    >>> from skfilm import NameWeights, TasteRegressor
    >>> films = pd.DataFrame({"genres": ["Horror", "Horror", "Romance"], "rating": 7})
    >>> person = TasteRegressor(None, features=NameWeights({"genres": 1.0}))
    >>> person.fit(films, [9, 8, 3]).predict(films).round(1)
    array([7.7, 7.7, 4.6])
    """

    __metadata_request__fit: ClassVar = {"sample_weight": True}

    def __init__(self, crowd: Any, *, features: Any, alpha: float = 1.0) -> None:
        self.crowd = crowd
        self.features = features
        self.alpha = alpha

    @all_or_nothing
    @plain_output
    def fit(self, X: Any, y: ArrayLike, sample_weight: Any = None) -> Self:
        """Learn from one person's films, as `ViewerColumns` gives them."""
        own_films, own_ratings, weights = check_own_films(X, y, sample_weight)
        counts = weights > 0
        films, weights = _with_numbers(own_films[counts]), weights[counts]
        self.scale_ = RatingScale(own_ratings[counts], weights)
        scores = self.scale_.scores(own_ratings[counts])

        self.public_ = PublicOpinion(films)
        features = clone(self.features)
        has_genres = "genres" in films and is_filled(films["genres"]).any()
        if has_genres and "text" in features.get_params():
            # Beside a rating and genres the words add nothing, and are slow to read.
            features.set_params(text="drop")
        self.rated_ = _Departure(features, self.alpha, _PUBLIC_SLOPE)
        self.rated_.fit(films, self.public_(films), scores, weights)
        self.unrated_ = _Departure(clone(self.features), self.alpha, _CROWD_SLOPE)
        self.unrated_.fit(
            films.assign(votes=np.nan), self._crowd_opinion(films), scores, weights
        )
        self.own_films_, self.ratings_ = own_films, own_ratings
        self.levels_ = self.scale_.levels
        return self

    def predict(self, X: Any) -> Array:
        """Return each film's expected rating."""
        scores, _ = self._predict_scores(X)
        return self.scale_.ratings(scores)

    def predict_chance_above(self, X: Any, amount: ArrayLike) -> Array:
        """Return each film's chance of a rating strictly above its amount."""
        scores, errors = self._predict_scores(X)
        return self.scale_.chances_above(amount, scores, errors)

    @plain_output
    def _predict_scores(self, X: Any) -> tuple[Array, Array]:
        check_is_fitted(self)
        # The question is how the person would rate a film now, whenever they did.
        films = _with_numbers(as_frame(X)).assign(rated_on=np.finfo(float).max)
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

    def fit(
        self, films: pd.DataFrame, opinion: Array, scores: Array, weights: Array
    ) -> None:
        self.centre = np.average(opinion, weights=weights)
        variance = np.average((opinion - self.centre) ** 2, weights=weights)
        self.deviation = _with_prior(variance, _OPINION_DEVIATION**2, len(films)) ** 0.5
        filled = films[[column for column in films if is_filled(films[column]).any()]]
        self.columns = filled.columns
        X, followed = self._inputs(self.features.fit_transform(filled), opinion)
        departures = scores - followed
        residuals = departures - self.ridge.fit(X, departures, weights).predict(X)
        # The noise of greatest likelihood, were the ridge read as a Bayesian model.
        noise = np.average(departures * residuals, weights=weights)
        self.error = _with_prior(_ERROR_TO_NOISE * noise, 1.0, len(films)) ** 0.5

    def predict(self, films: pd.DataFrame, opinion: Array) -> Array:
        content = self.features.transform(films.reindex(columns=self.columns))
        X, followed = self._inputs(content, opinion)
        return followed + self.ridge.predict(X)

    def _inputs(self, content: Any, opinion: Array) -> tuple[Any, Array]:
        standard = (opinion - self.centre) / self.deviation
        slope_column = sparse.csr_array(_SLOPE_DEVIATION * standard[:, None])
        X = sparse.hstack([sparse.csr_array(content), slope_column], format="csr")
        return X, self.slope * standard


def _with_numbers(films: pd.DataFrame) -> pd.DataFrame:
    given = films.reindex(columns=["rating", "votes", "rated_on"])
    return films.assign(
        rating=as_amounts(given["rating"]),
        votes=as_amounts(given["votes"]),
        rated_on=rating_times(given["rated_on"]),
    )


def _with_prior(variance: float, prior: float, n_ratings: int) -> float:
    total = n_ratings * variance + _PRIOR_RATINGS * prior
    return total / (n_ratings + _PRIOR_RATINGS)
