from io import StringIO

import numpy as np
import pandas as pd
import pytest

from skfilm import make_personal_regressor
from skfilm.datasets import make_films, read_films, read_ratings
from skfilm.inspection import recommend
from skfilm.table._matching import remember_watched
from tests.common.cases.personal import fitted_crowd

FILMS = make_films(200)
OWN, UNSEEN = FILMS[:60], FILMS[60:]


@pytest.fixture(scope="module")
def person():
    return make_personal_regressor().fit(OWN, OWN["rating"].round())


@pytest.fixture(scope="module")
def ranking(person):
    return pd.Series(person.predict(UNSEEN), UNSEEN.index).sort_values(ascending=False)


def test_gives_the_best_unseen_films_in_order(person, ranking):
    picks = recommend(person, FILMS, 7)
    assert picks.index.tolist() == ranking.index[:7].tolist()
    assert picks["title"].tolist() == FILMS["title"][picks.index].tolist()
    np.testing.assert_allclose(picks["predicted_rating"], ranking[:7])


def test_a_remake_resembles_its_original_most(person):
    remake = OWN[17:18].assign(title="Remake", imdb_id="tt9999999")
    (resembles,) = recommend(person, remake)["resembles"]
    assert resembles[0] == "Film 18"
    assert len(resembles) == 3


@pytest.mark.parametrize(
    "form",
    [
        lambda films: films,
        lambda films: films[["title", "year"]],
        lambda films: films["imdb_id"],
        lambda films: set(films["title"].str.upper()),
    ],
)
def test_seen_films_are_left_out(person, ranking, form):
    picks = recommend(person, FILMS, 3, seen=form(FILMS.loc[ranking.index[:2]]))
    assert picks.index.tolist() == ranking.index[2:5].tolist()


def test_films_watched_without_a_rating_are_left_out(person, ranking):
    ratings = OWN.copy()
    remember_watched(ratings, FILMS.loc[ranking.index[:1]])
    assert recommend(person, FILMS, 1, seen=ratings).index[0] == ranking.index[1]


@pytest.mark.parametrize("seen", [[3, 4], FILMS[["year"]]])
def test_seen_films_that_cannot_be_matched_are_an_error(person, seen):
    with pytest.raises(ValueError, match="title"):
        recommend(person, FILMS, seen=seen)


def test_min_rating_is_the_least_that_passes(person, ranking):
    assert len(recommend(person, FILMS, min_rating=ranking.iloc[2] - 1e-9)) == 3
    nothing = recommend(person, FILMS, min_rating=11)
    assert nothing.empty
    assert nothing.columns.equals(recommend(person, FILMS).columns)


def test_an_empty_table_gives_no_films(person):
    assert recommend(person, FILMS[:0]).empty


def test_a_film_listed_twice_is_recommended_once(person, ranking):
    picks = recommend(person, pd.concat([FILMS, FILMS]), 4)
    assert picks.index.tolist() == ranking.index[:4].tolist()


def test_a_film_praised_by_a_handful_does_not_top_the_list(person):
    rows = UNSEEN.copy()
    worst = rows["rating"].idxmin()
    rows.loc[worst, ["rating", "votes"]] = 9.6, 7
    assert worst not in recommend(person, rows).index


def test_needs_a_personal_model():
    with pytest.raises(TypeError, match="make_personal_regressor"):
        recommend(fitted_crowd().estimator, FILMS)


def test_an_imdb_export_ranks_a_watchlist_export():
    imdb = pd.DataFrame(
        {
            "Const": FILMS["imdb_id"],
            "Your Rating": [9 if "Horror" in each else 4 for each in FILMS["genres"]],
            "Date Rated": "2025-01-13",
            "Title": FILMS["title"],
            "Title Type": "Movie",
            "IMDb Rating": FILMS["rating"],
            "Year": FILMS["year"],
            "Genres": FILMS["genres"].str.join(", "),
            "Num Votes": FILMS["votes"].astype(int),
        }
    )
    listed = imdb[60:].assign(**{"Your Rating": None, "Date Rated": None})
    ratings = read_ratings(StringIO(imdb[:60].to_csv(index=False)))
    watchlist = read_films(StringIO(listed.to_csv(index=False)))

    person = make_personal_regressor().fit(ratings, ratings["user_rating"])
    picks = recommend(person, watchlist, 5, seen=ratings)

    assert all("Horror" in genres for genres in watchlist["genres"][picks.index])


def test_films_must_be_a_table(person):
    with pytest.raises(TypeError, match="read_films"):
        recommend(person, "watchlist.csv")
