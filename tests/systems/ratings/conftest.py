import numpy as np
import pandas as pd
import pytest

from skfilm import make_personal_regressor
from skfilm.datasets import make_films
from tests.common.cases.ratings import default_crowd


@pytest.fixture(scope="package")
def films():
    return make_films(700)


@pytest.fixture(scope="package")
def crowd(films):
    model = default_crowd().set_params(model__learner__n_estimators=100)
    return model.fit(films[:500], films["rating"][:500])


@pytest.fixture(scope="package")
def viewer(films):
    """Ratings from 1 to 10 of every film, by someone who loves horror."""
    rng = np.random.default_rng(0)
    is_horror = films["genres"].map(lambda genres: "Horror" in genres)
    opinions = rng.normal(films["rating"] - 1 + 2.5 * is_horror, 0.6)
    return pd.Series(opinions).round().clip(1, 10)


@pytest.fixture(scope="package")
def person(crowd, films, viewer):
    return make_personal_regressor(crowd).fit(films[:200], viewer[:200])
