import numpy as np
from sklearn.linear_model import Ridge

import skfilm
from tests.common.cases import Case, films_and

QUICK = {"model__learner__n_estimators": 20}
COLUMNS = ["year", "budget", "genres", "cast", "runtime", "countries"]


def is_hit(films):
    return films["revenue"] > 2e7


def amounts(folder):
    X = np.random.default_rng(0).lognormal(size=(40, 3))
    return X, X.sum(axis=1)


def over_numbers(name, target):
    def make():
        return getattr(skfilm, name)(skfilm.FilmNumbers(), learner=Ridge())

    return Case(name, make, films_and(target, COLUMNS, n_films=60))


CASES = [
    Case(
        "make_box_office_regressor",
        lambda: skfilm.make_box_office_regressor().set_params(**QUICK),
        films_and("revenue", n_films=80),
    ),
    Case(
        "make_box_office_classifier",
        lambda: skfilm.make_box_office_classifier("development").set_params(**QUICK),
        films_and(is_hit, n_films=80),
    ),
    over_numbers("FilmRegressor", "rating"),
    over_numbers("RevenueRegressor", "revenue"),
    over_numbers("RevenueClassifier", is_hit),
    Case(
        "TreeKernelRegressor",
        lambda: skfilm.TreeKernelRegressor(20, random_state=0),
        amounts,
    ),
    Case("NormalScores", lambda: skfilm.NormalScores(), amounts),
    Case("FilmNumbers", lambda: skfilm.FilmNumbers(), films_and(None, COLUMNS)),
]
