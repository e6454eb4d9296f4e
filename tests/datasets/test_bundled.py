import numpy as np
import pandas as pd
import pytest

from skfilm.datasets import constant_dollars, load_films, make_films
from skfilm.table._schema import FILM_COLUMNS


def test_bundled_films_are_clean():
    films = load_films()
    assert len(films) == films["imdb_id"].nunique() == 17_470
    assert set(films) < set(FILM_COLUMNS)
    assert films["revenue"].min() > 1000
    assert not (films["release_date"].dt.day_of_year == 1).any()
    assert "Robert Downey Jr." in films.set_index("imdb_id")["cast"]["tt0848228"]


def test_bundled_budgets_and_grosses_belong_to_their_films():
    films = load_films().set_index("imdb_id")
    assert len(films.dropna(subset=["budget", "revenue"])) >= 1200
    titanic, halloween_1978, the_avengers = "tt0120338", "tt0077651", "tt0848228"
    assert films["budget"][titanic] == 200e6
    # FiveThirtyEight has their namesakes' figures.
    assert films["budget"][[halloween_1978, the_avengers]].isna().all()
    assert films["revenue"][the_avengers] > 1.5e9
    rush_hour_3, la_confidential = "tt0293564", "tt0119488"
    assert films["budget"][rush_hour_3] > 100e6
    assert films["revenue"][la_confidential] > 100e6


def test_generated_films_have_every_column_and_follow_the_seed():
    films = make_films(30, random_state=1)
    assert tuple(films) == FILM_COLUMNS
    pd.testing.assert_frame_equal(films, make_films(30, random_state=1))
    assert not films.equals(make_films(30, random_state=2))


def test_constant_dollars():
    converted = constant_dollars([82.4, 1, 5], [1980, None, 2040], to_year=2000)
    np.testing.assert_allclose(converted, [172.2, np.nan, 5 * 172.2 / 321.943])
    with pytest.raises(ValueError, match="starts in 1913"):
        constant_dollars(1, 1900)
