from skfilm import make_rating_regressor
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
]
