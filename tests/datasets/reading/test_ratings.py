"""Exports, and their catalogue."""

import io
import pickle

import pandas as pd
import pytest

from skfilm.datasets import read_films, read_ratings
from skfilm.table._matching import is_seen
from tests.datasets.reading.helpers import reported, zipped

IMDB = """\
Const,Your Rating,Date Rated,Title,Original Title,Title Type,IMDb Rating,\
Runtime (mins),Year,Genres,Num Votes,Release Date,Directors
tt0000123,4,2024-01-13,Il traghetto,Night Ferry,Film TV,7.7,90,2008,"Drama, War",\
6644,2008-08-14,"Director 1,Director 2"
tt0000124,9,2024-01-14,Lunga,Long,Mini serie TV,8.0,45,2019,Drama,10,2019-01-01,
"""
OLD_IMDB = """\
position,const,created,description,Title,Title type,Directors,You rated,IMDb Rating,\
Runtime (mins),Year,Genres,Num. Votes,Release Date (month/day/year)
1,tt0000123,Sat Jan 13 00:00:00 2024,Loved it,Il traghetto,Video,\
"Director 1, Director 2",4,7.7,90,2008,"Drama, War",6644,2008-08-14
2,tt0000124,Sun Jan 14 00:00:00 2024,,Pilot,TV Episode,,9,8.0,45,2019,Drama,10,2019-01
"""
WATCHLIST = """\
Position,Const,Created,Description,Title,Title Type,IMDb Rating,Year,Your Rating
1,tt0000125,2024-02-01,From a friend,Paper Moons,Movie,6.5,2021,
"""
DIARY = """\
Date,Name,Year,Letterboxd URI,Rating,Rewatch,Tags,Watched Date
2024-05-01,Night Ferry,2008,a,3.5,Yes,,2024-03-19
2024-05-02,Night Ferry,2008,b,2,,,2024-01-13
2024-05-03,Night Ferry,2008,c,,Yes,,2024-04-01
2024-05-04,Paper Moons,2021,d,,,,2024-04-04
"""
WATCHED = "Date,Name,Year,Letterboxd URI\n2024-01-01,Old Pier,1950,e\n"
CATALOGUE = pd.DataFrame(
    {
        "title": ["Night Ferry", "Paper Moons", "Old Pier", "Unseen"],
        "year": [2008, 2021, 1950, 2000],
        "genres": ["Thriller", "", "Drama", "War"],
        "synopsis": ["A crossing.", None, "A pier.", "New."],
    }
)


def read(text, *args, **options):
    return reported(read_ratings, io.StringIO(text), *args, **options)


@pytest.mark.parametrize("export", [IMDB, OLD_IMDB])
def test_imdb_layouts_give_the_same_table(export):
    ratings, report = read(export)
    assert ratings.to_dict("records") == [
        {
            "title": "Il traghetto",
            "year": 2008,
            "user_rating": 4,
            "rated_on": pd.Timestamp(2024, 1, 13),
            "imdb_id": "tt0000123",
            "genres": ["Drama", "War"],
            "release_date": pd.Timestamp(2008, 8, 14),
            "directors": ["Director 1", "Director 2"],
            "runtime": 90,
            "rating": 7.7,
            "votes": 6644,
        }
    ]
    assert "Series, episodes and games, left out: 1" in report


@pytest.mark.parametrize("text", [WATCHLIST, WATCHED, "title,rating,votes\nA,7.5,100"])
def test_a_watchlist_or_catalogue_is_not_ratings(text):
    with pytest.raises(ValueError, match=r"no ratings.*watchlist.*read_films"):
        read(text)


def test_watchlists_are_film_tables():
    films = read_films(io.StringIO(WATCHLIST))
    assert list(films)[:4] == ["imdb_id", "title", "year", "rating"]
    assert "synopsis" not in films
    assert "release_date" not in read_films(io.StringIO(WATCHED))


def test_a_diary_gives_the_latest_rating():
    ratings, report = read(DIARY)
    assert ratings.values.tolist() == [
        ["Night Ferry", 2008, 7, pd.Timestamp(2024, 3, 19)]
    ]
    assert "Earlier ratings of a film, left out: 1" in report
    assert "no rating, left out: 1" in report


def test_the_letterboxd_download():
    current = "Date,Name,Year,Letterboxd URI,Rating\n2020-01-01,Night Ferry,2008,f,5\n"
    download = {
        "deleted/diary.csv": DIARY.replace("Night Ferry", "Unseen"),
        "ratings.csv": current,
        "diary.csv": DIARY,
        "watched.csv": WATCHED,
        "watchlist.csv": WATCHED.replace("Old Pier,1950", "Unseen,2000"),
    }
    ratings, _ = reported(read_ratings, zipped(download), CATALOGUE)
    assert ratings[["title", "user_rating"]].values.tolist() == [["Night Ferry", 10]]
    travelled = pickle.loads(
        pickle.dumps(ratings.sort_values("rated_on")[["title", "year"]])
    )
    assert is_seen(CATALOGUE, travelled).tolist() == [True, True, True, False]


def test_a_catalogue_adds_its_columns(tmp_path):
    CATALOGUE.to_csv(tmp_path / "catalogue.csv", index=False)
    export = IMDB.replace("Mini serie TV", "Film")
    ratings, report = read(export, tmp_path / "catalogue.csv")
    assert ratings["title"].tolist() == ["Night Ferry", "Lunga"]
    assert ratings["genres"].tolist() == [["Thriller"], ["Drama"]]
    assert ratings["synopsis"].fillna("").tolist() == ["A crossing.", ""]
    assert ratings["rating"].tolist() == [7.7, 8]
    assert "not in the catalogue, kept as they are: 1 (file line 3: 'Lunga')" in report


def test_no_film_in_the_catalogue():
    ratings, report = read(DIARY, CATALOGUE[2:])
    assert ratings["genres"].tolist() == [[]]
    assert "not in the catalogue, kept as they are: 1" in report
    with pytest.raises(ValueError, match="can't be matched"):
        read(DIARY, CATALOGUE[["year"]])


@pytest.mark.parametrize(
    "files",
    [
        {
            "ml/ratings.csv": "userId,movieId,rating,timestamp\n1,5,3.5,86400\n"
            "2,5,1,0\n",
            "ml/movies.csv": "movieId,title,genres\n5,Old Pier (Muelle) (1950),A|B\n",
            "ml/links.csv": "movieId,imdbId,tmdbId\n5,0000123,1\n",
        },
        {
            "ratings.dat": "1::5::3.5::86400\n2::5::1::0\n",
            "movies.dat": "5::Old Pier (Muelle) (1950)::A|B\n",
        },
    ],
)
def test_movielens(files):
    ratings = read_ratings(zipped(files), CATALOGUE)
    assert ratings["user"].tolist() == [1, 2]
    assert ratings["user_rating"].tolist() == [7, 2]
    assert ratings["rated_on"][0] == pd.Timestamp(1970, 1, 2)
    assert ratings["synopsis"].tolist() == ["A pier."] * 2


def test_movielens_ratings_alone():
    with pytest.raises(ValueError, match="whole folder or zip"):
        read("userId,movieId,rating,timestamp\n1,5,3.5,964982703")


def test_the_filmaffinity_layout_in_both_readers():
    text = (
        "Titulo;País;Sinopsis;Reparto;Duración;Director;Productora;Géneros;Guion;"
        "URL Cartel;Nota-media;Nota-usuario\n"
        "El ferry;España;Un viaje.;A 1, A 2;95 min.;D;P;Drama|Cine negro;G;u;6,5;3"
    )
    ratings, _ = read(text)
    for film in ratings.iloc[0], read_films(io.StringIO(text)).iloc[0]:
        assert (film["rating"], film["runtime"]) == (6.5, 95)
        assert film["genres"] == ["Drama", "Cine negro"]
    assert list(ratings)[:4] == ["title", "year", "user_rating", "rated_on"]
    assert ratings["user_rating"][0] == 3


@pytest.mark.parametrize(
    ("header", "cells", "options"),
    [
        ("Rating", ["7", "0"], {}),
        ("Rating", ["★★★½", "0/5"], {}),
        ("Score (out of 5)", ["3.5", "0"], {}),
        ("My rating", ["70", "0"], {"scale": 100}),
    ],
)
def test_a_list_of_ones_own(header, cells, options):
    text = f"Film,Date,{header}\nA,2024-01-02,{cells[0]}\nB,,{cells[1]}"
    ratings, _ = read(text, **options)
    assert ratings["user_rating"].tolist() == [7, 0]
    assert ratings["rated_on"][0] == pd.Timestamp(2024, 1, 2)


@pytest.mark.parametrize("rating", [4, 80])
def test_an_unstated_scale_is_an_error(rating):
    with pytest.raises(ValueError, match=r"'Rating'.*scale="):
        read(f"Film,Rating\nA,{rating}")
