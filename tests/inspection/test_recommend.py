from io import StringIO

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline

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
    original = OWN.nlargest(1, "rating")
    remake = original.assign(title="Remake", imdb_id="tt9999999", collection=None)
    (pick,) = recommend(person, remake).itertuples()
    (title,), ((director,),) = original["title"], original["directors"]
    assert pick.resembles[0] == title
    assert len(pick.resembles) == 3
    assert pick.reason == f"Directed by {director}, like {title}"


def test_a_film_that_the_person_disliked_is_never_the_reason(person):
    remakes = OWN.nsmallest(20, "rating").assign(
        title="Remake", imdb_id=None, year=range(1950, 1970)
    )
    cited = recommend(person, remakes, 20)["resembles"].explode()
    assert OWN.set_index("title")["rating"][cited].round().min() >= 7


def test_a_rated_film_is_left_out_under_another_sites_title():
    own = OWN.drop(columns="imdb_id").replace(
        {"title": {"Film 1": "The Night Ferry Returns"}}
    )
    person = make_personal_regressor().fit(own, own["rating"])
    films = FILMS[:62].replace(
        {"title": {"Film 1": "Moons: Episode V - The Night Ferry Returns"}}
    )
    assert sorted(recommend(person, films).index) == [60, 61]


def test_filters_keep_only_what_was_asked_for(person):
    picks = FILMS.loc[
        recommend(
            person,
            FILMS,
            200,
            years=(2005, None),
            runtime=(90, 110),
            genres=["horror", "Drama"],
            exclude_genres="Comedy",
        ).index
    ]
    genres = UNSEEN["genres"].str.join("|")
    expected = UNSEEN[
        (UNSEEN["year"] >= 2005)
        & UNSEEN["runtime"].between(90, 110)
        & genres.str.contains("Horror|Drama")
        & ~genres.str.contains("Comedy")
    ]
    assert sorted(picks.index) == expected.index.tolist() != []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"genres": "Horor"}, "Did you mean 'Horror'"),
        ({"years": 1999}, "a pair of limits"),
        ({"years": (2010, 2000)}, "lower limit first"),
        ({"runtime": (None, 90)}, "need a 'runtime' column"),
        ({"variety": 2}, "variety == 2"),
    ],
)
def test_a_bad_choice_is_named(person, options, message):
    with pytest.raises(ValueError, match=message):
        recommend(person, FILMS.drop(columns="runtime"), **options)


def test_variety_and_novelty_change_the_list_as_asked(person):
    plain, varied, novel = (
        FILMS.loc[recommend(person, FILMS, **options).index]
        for options in ({}, {"variety": 1}, {"novelty": 1})
    )
    assert varied.index[0] == plain.index[0]
    assert varied["genres"].explode().nunique() > plain["genres"].explode().nunique()
    assert novel["votes"].median() < plain["votes"].median() / 2


def test_a_watchlist_of_bare_titles_is_refused(person):
    with pytest.raises(ValueError, match=r"titles and years.*catalogue="):
        recommend(person, UNSEEN[["title", "year"]].assign(uri="https://boxd.it/x"))


def test_a_film_that_the_catalogue_lacked_comes_last(person):
    bare = pd.DataFrame({"title": ["Home Video"], "year": [2010]}, index=[999])
    picks = recommend(person, pd.concat([bare, UNSEEN.nsmallest(3, "rating")]))
    assert picks.index[-1] == 999
    assert picks["predicted_rating"].isna().tolist() == [False] * 3 + [True]


def test_a_regressor_of_ones_own_ranks_given_the_ratings():
    ratings = OWN.assign(user_rating=OWN["rating"].round())
    model = make_pipeline(make_column_transformer(("passthrough", ["rating"])), Ridge())
    model.fit(OWN, ratings["user_rating"])
    picks = recommend(model, FILMS, 3, seen=ratings)
    assert (
        FILMS["rating"][picks.index].tolist() == UNSEEN["rating"].nlargest(3).tolist()
    )
    assert picks["resembles"].explode().isin(OWN["title"]).all()


def test_polars_films_give_the_same_list(person):
    picks = recommend(person, pl.from_pandas(FILMS), seen=pl.from_pandas(FILMS[:70]))
    expected = recommend(person, FILMS, seen=FILMS[:70])
    pd.testing.assert_frame_equal(picks, expected)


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
