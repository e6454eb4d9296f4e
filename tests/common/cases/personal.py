from functools import cache

import numpy as np
from sklearn.frozen import FrozenEstimator

import skfilm
from skfilm.datasets import make_films, make_ratings
from tests.common.cases import Case, films_and
from tests.common.cases.ratings import default_crowd, paper_crowd


@cache
def fitted_crowd(network=None):
    films = make_films(100, random_state=1)
    crowd = paper_crowd(network) if network else default_crowd()
    return FrozenEstimator(crowd.fit(films, films["rating"]))


def viewer(folder):
    films = make_films(60)
    stars = (films["rating"] / 2).round()
    return films.assign(rating=films["rating"].mask(films.index % 3 == 0)), stars


def few_peoples_ratings(folder):
    """Few people, as each costs a pass, in an order that mixes them."""
    ratings = make_ratings(make_films(40), n_people=4, n_ratings=12)
    columns = ["user", "user_rating", "rated_on", "title", "year", "genres", "votes"]
    return ratings[columns].sort_values("rated_on", ignore_index=True), None


def ratings_alone(folder):
    return few_peoples_ratings(folder)[0].drop(columns="genres"), None


def liked_films(folder):
    return np.random.default_rng(0).poisson(0.4, (30, 12)).astype(float), None


CASES = [
    Case(
        "make_personal_regressor",
        lambda: skfilm.make_personal_regressor(fitted_crowd()),
        viewer,
    ),
    Case(
        "make_personal_regressor-paper",
        lambda: skfilm.make_personal_regressor(fitted_crowd("word2vec")),
        viewer,
        tolerance=1e-4,
        slow=True,
    ),
    Case("ViewerColumns", skfilm.ViewerColumns, viewer),
    Case(
        "TasteRegressor",
        lambda: skfilm.TasteRegressor(None, features=skfilm.NameWeights({"cast": 1})),
        viewer,
    ),
    Case(
        "FineTunedRegressor",
        lambda: skfilm.FineTunedRegressor(fitted_crowd("word2vec"), random_state=0),
        viewer,
        tolerance=1e-4,
        slow=True,
    ),
    Case(
        "QuantileIndicators",
        lambda: skfilm.QuantileIndicators(4),
        films_and(None, "runtime", 40),
    ),
    Case("make_recommender", skfilm.make_recommender, few_peoples_ratings, 1e-4),
    Case(
        "FilmRecommender",
        lambda: skfilm.make_recommender()["model"],
        few_peoples_ratings,
        tolerance=1e-4,
        slow=True,
    ),
    Case("RatingColumns", skfilm.RatingColumns, ratings_alone),
    Case(
        "HashedNames",
        lambda: skfilm.HashedNames(n_features=64),
        films_and(None, "cast", 40),
    ),
    Case("LowRankEASE", lambda: skfilm.LowRankEASE(4, alpha=2.0), liked_films),
    Case("NeighbourVotes", lambda: skfilm.NeighbourVotes(5), liked_films),
]
