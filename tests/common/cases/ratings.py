from functools import cache

from sklearn.frozen import FrozenEstimator

from skfilm import make_personal_regressor, make_rating_regressor
from skfilm.datasets import make_films
from tests.common.cases import Case, films_and


def default_crowd():
    return make_rating_regressor().set_params(
        model__learner__n_estimators=20,
        model__features__names__n_periods=3,
        model__features__text__n_periods=3,
    )


def paper_crowd(network):
    model = make_rating_regressor("paper", network=network)
    return model.set_params(
        **{name: 2 for name in model.get_params() if name.endswith("__epochs")}
    )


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
    Case("make_rating_regressor", default_crowd, films_and("rating", n_films=80)),
    *(
        Case(
            f"make_rating_regressor-{network}",
            lambda network=network: paper_crowd(network),
            films_and("rating", n_films=80),
            tolerance=1e-4,
            slow=True,
        )
        for network in ("autoencoder", "word2vec", "rnn")
    ),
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
