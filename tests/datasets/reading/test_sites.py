"""Each site's export of ratings, and watchlists."""

import io
import json

import pandas as pd
import pytest

from skfilm.datasets import ReadWarning, read_films, read_ratings
from skfilm.datasets._reading import _movielens
from tests.datasets.reading.helpers import reported, zipped

FERRY = {"title": "Ferry", "year": 2011, "ids": {"trakt": 1, "imdb": "tt0000001"}}
SHOW = {"title": "Docks", "year": 2012, "ids": {"trakt": 2, "imdb": "tt0000002"}}
RATED = {"rated_at": "2020-01-05T00:00:00.000Z", "rating": 4}
LETTERBOXD = "Date,Name,Year,Letterboxd URI,Rating\n"
CATALOGUE = pd.DataFrame(
    {
        "imdb_id": ["tt0000001", "tt0000003"],
        "title": ["Ferry", "Salt &amp; Tin"],
        "year": [2011, 2014],
        "genres": ["Drama|Science Fiction", "Crime"],
        "budget": [9000, 8000],
    }
)


@pytest.mark.parametrize(
    "export",
    [
        "TMDb ID,IMDb ID,Type,Name,Rating,Your Rating,Date Rated\n"
        "1,tt0000001,movie,Ferry,7.1,4.0,2020-01-05T00:00:00Z\n"
        "2,tt0000002,tv,Docks,8.2,3.0,2020-02-05T00:00:00Z",
        json.dumps({"movies": [FERRY | RATED], "shows": [SHOW | RATED]}),
        json.dumps(
            [
                RATED | {"type": "movie", "movie": FERRY | {"rating": 7.1}},
                RATED | {"type": "show", "show": SHOW},
            ]
        ),
    ],
    ids=["tmdb", "trakt", "trakt nested"],
)
def test_sites_that_rate_out_of_ten(export):
    ratings, report = reported(read_ratings, io.StringIO(export))
    assert ratings[["imdb_id", "title", "user_rating", "rated_on"]].values.tolist() == [
        ["tt0000001", "Ferry", 4, pd.Timestamp(2020, 1, 5)]
    ]
    assert "Series, episodes and games, left out: 1" in report


@pytest.mark.parametrize(
    "export",
    [
        "movie_id,imdb_id,tmdb_id,rating,average_rating,title\n1,1,1,2.0,3.8,A (2011)",
        "Title,Year,Rating10,WatchedDate\nA,2011,4,2020-01-05",
    ],
)
def test_a_header_shows_the_scale(export):
    assert read_ratings(io.StringIO(export)).iloc[0, :3].tolist() == ["A", 2011, 4]


@pytest.mark.parametrize("n_many", [10**6, 1])
def test_movielens_100k(monkeypatch, n_many):
    monkeypatch.setattr(_movielens, "_MANY_RATINGS", n_many)
    flags = "|0|1" + "|0" * 15 + "|1|0"
    files = {
        "ml-100k/u.data": "3\t1\t4\t86400\n4\t1\t2\t0\n",
        "ml-100k/u.item": f"1|Café (1995)|01-Jan-1995||link{flags}\n".encode("latin-1"),
        "ml-100k/u.user": "3|24|M|technician|85711\n",
    }
    ratings = read_ratings(zipped(files))
    assert ratings[["user", "user_rating"]].values.tolist() == [[3, 8], [4, 4]]
    assert ratings.loc[0, ["title", "genres"]].tolist() == ["Café", ["Action", "War"]]


def test_two_films_of_one_name_and_a_list_called_movies():
    export = LETTERBOXD + "2020-01-01,Moth,2014,a,4\n2020-01-02,Moth,2014,b,2\n"
    download = {
        "ratings.csv": export,
        "watched.csv": "Date,Name,Year,Letterboxd URI\n2020-01-01,Moth,2014,a\n",
        "lists/movies.csv": "Position,Name,Year\n1,Moth,2014\n",
    }
    for source in zipped(download), io.StringIO(export):
        assert read_ratings(source)["user_rating"].tolist() == [8, 4]


def test_an_italian_export_has_one_name_a_genre():
    export = (
        "Const,Your Rating,Title,Genres\ntt0000001,8,Traghetto,Drammatico\n"
        'tt0000009,5,Altro,"Drammatico, Fantascienza, Giallo"'
    )
    ratings, _ = reported(read_ratings, io.StringIO(export), CATALOGUE)
    assert ratings["genres"][1] == ["Drama", "Science Fiction", "Mystery"]


@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_catalogue_fills_in_a_watchlist(is_zipped):
    unknown = [f"Unknown {number}" for number in range(60)]
    rows = [f"2024-01-01,{title},2014,x\n" for title in ["Salt & Tin", *unknown]]
    watchlist = "Date,Name,Year,Letterboxd URI\n" + "".join(rows)
    download = {"watchlist.csv": watchlist, "ratings.csv": LETTERBOXD + ",A,2011,x,4"}
    source = zipped(download) if is_zipped else io.StringIO(watchlist)
    with pytest.warns(ReadWarning, match="as they are: 60.*Unknown 49") as caught:
        films = read_films(source, catalogue=CATALOGUE)
    assert caught[0].message.unmatched == unknown
    assert films.iloc[0, :5].tolist() == [
        "tt0000003",
        "Salt & Tin",
        2014,
        ["Crime"],
        8e3,
    ]
    assert (films["title"][1], films["genres"][1]) == ("Unknown 0", [])


def test_a_catalogue_leaves_a_typed_budget():
    slate = io.StringIO("imdb_id,budget\ntt0000001,7000\ntt0000003,")
    assert read_films(slate, catalogue=CATALOGUE)["budget"].tolist() == [7000, 8000]
