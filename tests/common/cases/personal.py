from functools import cache

from sklearn.frozen import FrozenEstimator

from skfilm import make_personal_regressor
from skfilm.datasets import make_films
from tests.common.cases import Case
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


CASES = [
    Case(
        "make_personal_regressor",
        lambda: make_personal_regressor(fitted_crowd()),
        viewer,
    ),
    Case(
        "make_personal_regressor-paper",
        lambda: make_personal_regressor(fitted_crowd("word2vec")),
        viewer,
        tolerance=1e-4,
        slow=True,
    ),
]
