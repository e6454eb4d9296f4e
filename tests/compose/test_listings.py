import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from skfilm import FilmNumbers, FilmRegressor

LISTING = {
    "writers": "W",
    "studios": "Big|B|C",
    "countries": "US",
    "languages": "English",
    "budget": 1e7,
    "cast": "A|B|C|D|E|F|G",
    "runtime": 100,
}
NO_CAST = ["cast"]
DEVELOPMENT = ["cast", "budget", "runtime"]


@pytest.mark.parametrize(
    ("absent", "changes", "is_undecided"),
    [
        ([], {}, False),
        ([], {"studios": "Big"}, False),
        ([], {"cast": "A|B|C|D|E"}, True),
        ([], {"runtime": None}, True),
        ([], {"writers": None}, True),
        (NO_CAST, {}, False),
        (NO_CAST, {"studios": "Big|B"}, True),
        (DEVELOPMENT, {"studios": "Big|B"}, False),
        (DEVELOPMENT, {"studios": "Big"}, True),
        (DEVELOPMENT, {"studios": "New"}, False),
        (DEVELOPMENT, {"languages": None}, True),
        (["cast", "studios", "countries", "languages"], {}, True),
    ],
)
def test_which_rows_are_undecided(absent, changes, is_undecided):
    films = pd.DataFrame([LISTING] * 30).drop(columns=absent)
    model = FilmRegressor(FilmNumbers(), learner=Ridge()).fit(films, range(30))
    assert model.is_undecided(films[:1].assign(**changes)).tolist() == [is_undecided]
